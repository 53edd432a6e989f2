//! What differs from a level as it is written: a rule file, a number, or who commands.

use std::path::Path;

use ironwill_sim::{GameBuilder, Level, Revision, Source, TeamId};

use crate::Error;

/// One change to a level, for all its teams or for one.
#[derive(Clone, Debug)]
pub struct Change {
    team: Option<String>,
    what: What,
}

#[derive(Clone, Debug)]
enum What {
    /// What the file is called, and its layers.
    Rules(String, Vec<Source>),
    Number(String, f64),
    Commander(String),
}

impl Change {
    /// Lays the rule file at `path` over the level's rules.
    pub fn file(builder: &GameBuilder, path: &Path) -> Result<Self, Error> {
        Ok(Self { team: None, what: What::Rules(path.display().to_string(), builder.read_rules(path)?) })
    }

    /// The same for rules that are in memory, and include nothing.
    pub fn rules(source: Source) -> Self {
        Self { team: None, what: What::Rules(source.name().to_owned(), vec![source]) }
    }

    /// Sets the number at `path`, such as `goals.attack.weight`.
    pub fn number(path: &str, value: f64) -> Self {
        Self { team: None, what: What::Number(path.to_owned(), value) }
    }

    /// Puts a commander of this kind in charge.
    pub fn commander(kind: &str) -> Self {
        Self { team: None, what: What::Commander(kind.to_owned()) }
    }

    /// The same change for that team alone.
    pub fn for_team(self, team: &str) -> Self {
        Self { team: Some(team.to_owned()), ..self }
    }

    /// The flag by which the command line makes it, and that flag's value.
    pub fn flag(&self) -> [String; 2] {
        let (flag, value) = match &self.what {
            What::Rules(name, _) => ("--rules", name.clone()),
            What::Number(path, value) => ("--set", format!("{path}={value}")),
            What::Commander(kind) => ("--commander", kind.clone()),
        };
        [flag.to_owned(), self.team.as_ref().map_or_else(|| value.clone(), |team| format!("{team}:{value}"))]
    }

    /// The path and the value, if it sets a number.
    pub fn as_number(&self) -> Option<(&str, f64)> {
        if let What::Number(path, value) = &self.what { Some((path, *value)) } else { None }
    }

    /// `level` with `changes`: the files in order, then the numbers for all teams, then those for one.
    pub fn apply(changes: &[Self], level: &Level) -> Result<Level, Error> {
        let mut level = level.clone();
        let mut layers = Vec::new();
        let mut for_all = Vec::new();
        let mut for_one: Vec<(TeamId, (String, f64))> = Vec::new();
        let mut commanders = Vec::new();
        for Self { team, what } in changes {
            let team = team.as_ref().map(|name| playing_team(&level, name)).transpose()?;
            match (what, team) {
                (What::Rules(_, sources), _) => layers.extend(sources.iter().map(|source| (team, source.clone()))),
                (What::Number(path, value), None) => for_all.push((path.clone(), *value)),
                (What::Number(path, value), Some(team)) => for_one.push((team, (path.clone(), *value))),
                (What::Commander(kind), _) => commanders.push((team, kind)),
            }
        }
        if !layers.is_empty() {
            level = level.overridden(layers)?;
        }
        if !for_all.is_empty() || !for_one.is_empty() {
            level = level.overridden(settings(&level, &for_all, &for_one)?)?;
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

/// All but that of what belongs to nobody.
pub(crate) fn playing_teams(level: &Level) -> Vec<TeamId> {
    level.team_names.iter().map(|(team, _)| team).filter(|&team| Some(team) != level.nobody()).collect()
}

fn playing_team(level: &Level, name: &str) -> Result<TeamId, Error> {
    let team = Some(level.team_names.find(name)?).filter(|&team| Some(team) != level.nobody());
    team.ok_or_else(|| Error::Request(format!("{name:?} has no rules of its own; change those of all teams")))
}

/// A number may stand in a list that a team has written in its own way, so each such team gets a file of its own.
fn settings(
    level: &Level,
    for_all: &[(String, f64)],
    for_one: &[(TeamId, (String, f64))],
) -> Result<Vec<(Option<TeamId>, Source)>, Error> {
    const NAME: &str = "the numbers given";
    let has_path = |team, number: &(String, f64)| level.rules_setting(team, std::slice::from_ref(number), NAME).is_ok();
    let teams = playing_teams(level);
    let own_rules = Vec::from_iter(teams.iter().copied().filter(|&team| level.has_own_rules(team)));
    // One that no rules have stays in, to be reported.
    let is_only_a_teams =
        |number: &_| own_rules.iter().any(|&team| has_path(Some(team), number)) && !has_path(None, number);
    let mut layers = Vec::new();
    let common = Vec::from_iter(for_all.iter().filter(|number| !is_only_a_teams(number)).cloned());
    if !common.is_empty() {
        layers.push((None, level.rules_setting(None, &common, NAME)?));
    }
    for team in teams {
        let own = Vec::from_iter(for_one.iter().filter(|(other, _)| *other == team).map(|(_, number)| number.clone()));
        let shared = for_all.iter().filter(|number| has_path(Some(team), number)).cloned();
        if !own.is_empty() || !for_all.is_empty() && own_rules.contains(&team) {
            layers.push((Some(team), level.rules_setting(Some(team), &Vec::from_iter(shared.chain(own)), NAME)?));
        }
    }
    Ok(layers)
}
