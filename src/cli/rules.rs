//! `ironwill rules`: what the layers of a level's rules come to, and where each value comes from.

use std::io::Write;
use std::path::PathBuf;

use ironwill_engine::GameBuilder;
use ironwill_text::print::{print_error, print_json};

use super::Failure;
use super::changes::RuleFlags;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, the name of a built-in level, a generated map, or a saved game
    level: PathBuf,
    /// Only what lies under this path, such as kinds.attacker or squads.goals.flank.weight
    path: Option<String>,
    /// Those that this team plays by [default: the team that a flag names, or else the rules of
    /// all]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// Print a JSON list of each value with its path, file and line
    #[arg(long)]
    json: bool,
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
    let path = arguments.path.unwrap_or_default();
    let values = |team| {
        level
            .merged_rules(team, &path)
            .map(|rules| rules.values())
            .ok()
    };
    if team.is_none() {
        let own = level
            .team_names
            .iter()
            .filter(|&(team, _)| level.has_own_rules(team));
        for (_, name) in own.filter(|&(team, _)| values(Some(team)) != values(None)) {
            print_error(format!(
                "note: the team {name:?} has other rules here; --team shows them"
            ));
        }
    }
    let rules = level
        .merged_rules(team, &path)
        .map_err(|mistake| Failure::Other(mistake.to_string()))?;
    if arguments.json {
        Ok(print_json(out, &rules.values())?)
    } else {
        Ok(write!(out, "{rules}")?)
    }
}
