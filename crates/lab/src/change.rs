//! Changes to a level for an experiment: an extra rule file, a number, or a commander.

use std::collections::BTreeMap;
use std::path::Path;

use ironwill_engine::GameBuilder;
use ironwill_level::{Level, Revision};
use ironwill_rules::TeamId;
use ironwill_text::Source;

use crate::Error;

/// One change to a level, for all its teams or for one.
#[derive(Clone, Debug)]
pub struct RuleChange {
    team: Option<String>,
    what: ChangeKind,
}

#[derive(Clone, Debug)]
enum ChangeKind {
    /// The file's name, and its layers.
    Rules(String, Vec<Source>),
    Number(String, f64),
    Commander(String),
}

impl RuleChange {
    /// Lays the rule file at `path` over the level's rules.
    pub fn file(builder: &GameBuilder, path: &Path) -> Result<Self, Error> {
        Ok(Self {
            team: None,
            what: ChangeKind::Rules(path.display().to_string(), builder.read_rules(path)?),
        })
    }

    /// Lays rules that are in memory over the level's rules. They cannot include other files.
    pub fn rules(source: Source) -> Self {
        Self {
            team: None,
            what: ChangeKind::Rules(source.name().to_owned(), vec![source]),
        }
    }

    /// Sets the number at `path`, such as `goals.attack.weight`.
    pub fn number(path: &str, value: f64) -> Self {
        Self {
            team: None,
            what: ChangeKind::Number(path.to_owned(), value),
        }
    }

    /// Puts a commander of this kind in charge.
    pub fn commander(kind: &str) -> Self {
        Self {
            team: None,
            what: ChangeKind::Commander(kind.to_owned()),
        }
    }

    /// Limits this change to one team.
    pub fn for_team(self, team: &str) -> Self {
        Self {
            team: Some(team.to_owned()),
            ..self
        }
    }

    /// The command-line flag that makes this change, and the flag's value.
    pub fn flag(&self) -> [String; 2] {
        let (flag, value) = match &self.what {
            ChangeKind::Rules(name, _) => ("--rules", name.clone()),
            ChangeKind::Number(path, value) => ("--set", format!("{path}={value}")),
            ChangeKind::Commander(kind) => ("--commander", kind.clone()),
        };
        [
            flag.to_owned(),
            self.team
                .as_ref()
                .map_or_else(|| value.clone(), |team| format!("{team}:{value}")),
        ]
    }

    /// The path and the value, if this change sets a number.
    pub fn as_number(&self) -> Option<(&str, f64)> {
        if let ChangeKind::Number(path, value) = &self.what {
            Some((path, *value))
        } else {
            None
        }
    }

    /// Whether this change lays a rule file over the level's rules.
    pub fn is_rules(&self) -> bool {
        matches!(self.what, ChangeKind::Rules(..))
    }

    /// Returns `level` with `changes` applied: the files in order, then the numbers for all teams,
    /// then those for one.
    pub fn apply(changes: &[Self], level: &Level) -> Result<Level, Error> {
        let mut level = level.clone();
        let mut layers = Vec::new();
        let mut numbers: BTreeMap<Option<TeamId>, Vec<(String, f64)>> = BTreeMap::new();
        let mut commanders = Vec::new();
        for Self { team, what } in changes {
            let team = team
                .as_ref()
                .map(|name| playing_team(&level, name))
                .transpose()?;
            match what {
                ChangeKind::Rules(_, sources) => {
                    layers.extend(sources.iter().map(|source| (team, source.clone())))
                }
                ChangeKind::Number(path, value) => numbers
                    .entry(team)
                    .or_default()
                    .push((path.clone(), *value)),
                ChangeKind::Commander(kind) => commanders.push((team, kind)),
            }
        }
        layers.extend(
            numbers
                .iter()
                .map(|(team, numbers)| (*team, Source::setting("the numbers given", numbers))),
        );
        if !layers.is_empty() {
            level = level.overridden(layers)?;
        }
        for (only, kind) in commanders {
            let kind = Some(level.rules.names.commanders.find(kind)?);
            for team in only.map_or_else(|| playing_teams(&level), |team| vec![team]) {
                if level.commander_of(team) != kind {
                    level = level.revised(&Revision::Commander(team, kind))?;
                }
            }
        }
        Ok(level)
    }
}

/// All teams except the neutral one.
pub(crate) fn playing_teams(level: &Level) -> Vec<TeamId> {
    level
        .team_names
        .iter()
        .map(|(team, _)| team)
        .filter(|&team| Some(team) != level.nobody())
        .collect()
}

fn playing_team(level: &Level, name: &str) -> Result<TeamId, Error> {
    let team = Some(level.team_names.find(name)?).filter(|&team| Some(team) != level.nobody());
    team.ok_or_else(|| {
        Error::Request(format!(
            "{name:?} has no rules of its own; change those of all teams"
        ))
    })
}
