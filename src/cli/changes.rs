//! The flags that change a level from outside: `--rules`, `--set` and `--commander`.

use std::path::Path;
use std::sync::Arc;

use ironwill_engine::{Game, GameBuilder, History};
use ironwill_lab::RuleChange;
use ironwill_lab::open::Opened;
use ironwill_level::Level;
use ironwill_rules::TeamId;
use ironwill_text::Diagnostic;

use super::Failure;

#[derive(clap::Args, Default)]
pub(super) struct RuleFlags {
    /// Lay this rule file over the level's rules, for all teams or for one
    #[arg(long, value_name = "[TEAM:]FILE")]
    rules: Vec<String>,
    /// Change a number in the rules, as in goals.attack.weight=1.1; `ironwill numbers` lists them
    #[arg(long, value_name = "[TEAM:]PATH=N", value_parser = parse_setting)]
    set: Vec<(String, f64)>,
    /// Put a commander of this kind in charge
    #[arg(long, value_name = "[TEAM:]KIND")]
    commander: Vec<String>,
}

fn parse_setting(text: &str) -> Result<(String, f64), String> {
    let (path, value) = text
        .rsplit_once('=')
        .ok_or("write PATH=NUMBER, as in goals.attack.weight=1.1")?;
    Ok((path.trim().to_owned(), parse_number(value)?))
}

pub(super) fn parse_number(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("{text:?} is not a number; write one such as 1.1"))
}

/// Splits off the team or side before the colon, if there is one.
fn split_prefix(text: &str) -> (Option<&str>, &str) {
    text.split_once(':')
        .map_or((None, text), |(prefix, rest)| (Some(prefix), rest))
}

impl RuleFlags {
    /// Each change, with the team or side that is named before its colon.
    pub fn read(&self, builder: &GameBuilder) -> Result<Vec<(Option<&str>, RuleChange)>, Failure> {
        let mut changes = Vec::new();
        for text in &self.rules {
            let (prefix, file) = if Path::new(text).exists() {
                (None, text.as_str())
            } else {
                split_prefix(text)
            };
            changes.push((prefix, RuleChange::file(builder, file.as_ref())?));
        }
        changes.extend(self.set.iter().map(|(path, value)| {
            (
                split_prefix(path).0,
                RuleChange::number(split_prefix(path).1, *value),
            )
        }));
        changes.extend(self.commander.iter().map(|text| {
            (
                split_prefix(text).0,
                RuleChange::commander(split_prefix(text).1),
            )
        }));
        Ok(changes)
    }

    pub fn for_teams(&self, builder: &GameBuilder) -> Result<Vec<RuleChange>, Failure> {
        Ok(self.read(builder)?.into_iter().map(for_team).collect())
    }

    pub fn level(&self, builder: &GameBuilder, level: &Level) -> Result<Arc<Level>, Failure> {
        Ok(RuleChange::apply(&self.for_teams(builder)?, level)?.into())
    }

    /// The level called `name` with the changes applied, and the team to ask about: `team`, or else
    /// the first that a flag names.
    pub fn level_and_team(
        &self,
        builder: &GameBuilder,
        name: &Path,
        team: Option<&str>,
    ) -> Result<(Arc<Level>, Option<TeamId>), Failure> {
        let level = self.level(
            builder,
            ironwill_lab::open::game(builder, name, None)?.level(),
        )?;
        let changed = self.read(builder)?.into_iter().find_map(|(team, _)| team);
        let team = team
            .or(changed)
            .map(|name| level.team_names.find(name))
            .transpose();
        Ok((
            level,
            team.map_err(|mistake| Failure::Other(mistake.to_string()))?,
        ))
    }

    /// Like [`ironwill_lab::open::open`], with the changes applied.
    pub fn open(
        &self,
        builder: &GameBuilder,
        name: &Path,
        seed: Option<u64>,
    ) -> Result<Opened, Failure> {
        let opened = ironwill_lab::open::open(builder, name, seed)?;
        let changed = self.game(builder, name, opened.history.game())?;
        Ok(Opened {
            history: changed.map_or(opened.history, History::new),
            ..opened
        })
    }

    /// Restarts `game`, which was opened from `name`, with the changes. Returns `None` if there are
    /// no changes.
    pub fn game(
        &self,
        builder: &GameBuilder,
        name: &Path,
        game: &Game,
    ) -> Result<Option<Game>, Failure> {
        if self.rules.is_empty() && self.set.is_empty() && self.commander.is_empty() {
            return Ok(None);
        }
        if builder.read_stored(name).is_some() {
            let (cause, fix) = (
                "a stored game keeps the rules that it began with",
                "leave out --rules, --set and --commander",
            );
            return Err(Diagnostic::of_file(&name.display().to_string(), cause, fix).into());
        }
        Ok(Some(Game::new(
            self.level(builder, game.level())?,
            game.seed(),
        )))
    }
}

pub(super) fn for_team((team, change): (Option<&str>, RuleChange)) -> RuleChange {
    match team {
        Some(team) => change.for_team(team),
        None => change,
    }
}
