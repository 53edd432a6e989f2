//! `ironwill numbers`: the paths that `--set` and `--vary` take.

use std::io::Write;
use std::path::PathBuf;

use ironwill_engine::GameBuilder;
use ironwill_text::print::print_line;

use super::Failure;
use super::changes::RuleFlags;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// Only the paths that have these letters in them
    part: Option<String>,
    /// Those of this team, if it has rules of its own [default: the one that a flag names]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    #[command(flatten)]
    changes: RuleFlags,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (level, team) =
        arguments
            .changes
            .level_and_team(builder, &arguments.level, arguments.team.as_deref())?;
    let part = arguments.part.unwrap_or_default().to_lowercase();
    let mut numbers = level.numbers(team);
    numbers.retain(|(path, _)| path.to_lowercase().contains(&part));
    if numbers.is_empty() {
        level
            .merged_rules(team, &part)
            .map_err(|mistake| Failure::Other(mistake.to_string()))?;
        return Err(Failure::Other(format!(
            "no number that is written has {part:?} in its path; try fewer letters"
        )));
    }
    Ok(numbers
        .iter()
        .try_for_each(|(path, value)| print_line(out, &format!("{path}={value}")))?)
}
