//! `ironwill numbers`: the paths that `--set` and `--vary` take.

use std::io::Write;
use std::path::PathBuf;

use ironwill_sim::GameBuilder;

use super::Failure;
use super::changes::Changes;
use crate::print::say;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// Only the paths that have these letters in them
    part: Option<String>,
    /// Those of this team, if it has rules of its own
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    #[command(flatten)]
    changes: Changes,
}

pub(super) fn main(builder: &GameBuilder, arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let level = arguments.changes.level(builder, crate::open::game(builder, &arguments.level, None)?.level())?;
    let team = arguments.team.map(|name| level.team_names.find(&name)).transpose();
    let part = arguments.part.unwrap_or_default().to_lowercase();
    for (path, value) in level.numbers(team.map_err(|mistake| Failure::Other(mistake.to_string()))?) {
        if path.to_lowercase().contains(&part) {
            say(out, &format!("{path}={value}"))?;
        }
    }
    Ok(())
}
