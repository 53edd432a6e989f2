//! Tweaks: changes made in the debugger, written into the level's text.

use ironwill_mind::{Curve, GoalId, Id, IdSet, Key, Rules};

use super::{Files, Level};
use crate::ids::TeamId;
use crate::text::{Diagnostic, Diagnostics, Source, quoted};

/// Whose goals are changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owner {
    /// The entry in the level that makes the unit of this name, and so all of its `count`.
    Entry(String),
    /// A kind.
    Kind(String),
}

/// One of the three sorts of mind, each of which has rules of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Whose {
    Units,
    Squads,
    Commanders,
}

/// A change to a level. It goes by names, so it can be made again on a file that has been edited since.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Tweak {
    /// Sets the weight of a goal.
    Weight { whose: Whose, goal: String, weight: f32 },
    /// Sets the curve of one of a goal's factors, given by its position.
    Curve { whose: Whose, goal: String, factor: usize, curve: Curve },
    /// Gives a goal, or takes it away.
    Goal { owner: Owner, goal: String, on: bool },
    /// Makes a change of weight or curve in one team's own rules.
    ForTeam { team: String, tweak: Box<Tweak> },
}

impl Level {
    /// The level with `tweak` written into its own file, which is the last layer of its rules. Comments and layout are kept.
    pub fn tweaked(&self, tweak: &Tweak) -> Result<Self, Diagnostics> {
        self.tweaked_for(None, tweak)
    }

    fn tweaked_for(&self, team: Option<TeamId>, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let rules = team.map_or(&self.rules, |team| self.rules_of(team));
        let source = &self.files.level;
        let path = |whose: Whose, goal: &str, field| {
            let section = [None, Some("squads"), Some("command")][whose as usize];
            let lists = ["rules"].into_iter().chain(section).chain(["goals"]).map(Key::Field);
            top_of(team)
                .into_iter()
                .chain(lists)
                .chain([Key::Named(goal.to_owned()), Key::Field(field)])
                .collect::<Vec<_>>()
        };
        self.with_source(match tweak {
            Tweak::Weight { whose, goal, weight } => {
                source.with_value(&path(*whose, goal, "weight"), &weight.to_string())
            }
            Tweak::Curve { whose, goal, factor, curve } => {
                let list = path(*whose, goal, "factors");
                let in_place = source
                    .with_value(&[&list[..], &[Key::Index(*factor), Key::Index(1)]].concat(), &format!("{curve:?}"));
                let all = match whose {
                    Whose::Units => factors_with(&rules.mind, goal, *factor, curve),
                    Whose::Squads => factors_with(&rules.squads, goal, *factor, curve),
                    Whose::Commanders => factors_with(&rules.command, goal, *factor, curve),
                };
                // The whole list takes in what this layer had added.
                let added = path(*whose, goal, "add_factors");
                in_place.or_else(|| source.with_value(&list, &all?)?.without(&added))
            }
            Tweak::ForTeam { team, tweak } => match self.team_names.get(team).filter(|&team| Some(team) != self.nobody)
            {
                Some(team) => return self.tweaked_for(Some(team), tweak),
                None => None,
            },
            Tweak::Goal { owner, goal, on } => return self.with_goal(owner, goal, *on),
        })
    }

    /// The names of the units that the same entry of the level makes as the one called `name`. Empty for a trained unit.
    pub fn entry_of(&self, name: &str) -> Vec<&str> {
        let entry = self.units.iter().find(|unit| *unit.name == *name).map(|unit| unit.entry);
        self.units.iter().filter(|unit| Some(unit.entry) == entry).map(|unit| &*unit.name).collect()
    }

    /// The goals that are written for `owner`.
    pub fn goals_of(&self, owner: &Owner) -> Option<&IdSet<GoalId>> {
        Some(match owner {
            Owner::Entry(name) => &self.units.iter().find(|unit| *unit.name == **name)?.repertoire.goals,
            Owner::Kind(name) => &self.rules.kind(self.rules.names.kinds.get(name)?).repertoire.goals,
        })
    }

    pub(crate) fn with_source(&self, source: Option<Source>) -> Result<Self, Diagnostics> {
        let lost = || {
            Diagnostic::of_file(
                self.files.level.name(),
                "what was to be changed is not in the level",
                "make the change in the file",
            )
        };
        self.with_files(&Files { level: source.ok_or_else(lost)?, ..self.files.clone() })
    }

    fn with_goal(&self, owner: &Owner, name: &str, on: bool) -> Result<Self, Diagnostics> {
        let mind = &self.rules.mind;
        let Some((goal, before)) = mind.goals().get(name).zip(self.goals_of(owner)) else {
            return self.with_source(None);
        };
        let mut level = self.clone();
        // A list that the level now writes hides the same list in an earlier layer, whose other goals must then be put back.
        let others = mind.goals().iter().filter(|&(other, _)| other != goal && mind.goal(other).part_of != Some(goal));
        for (goal, on) in [(goal, on); 3].into_iter().chain(others.map(|(other, _)| (other, before.contains(other)))) {
            if level.goals_of(owner).is_some_and(|goals| goals.contains(goal) != on) {
                level = level.with_source(level.nudge(owner, &mind.goals()[goal], on))?;
            }
        }
        Ok(level)
    }

    /// Takes the goal out of a list that works against the change, or else adds it to the list that makes it.
    fn nudge(&self, owner: &Owner, goal: &str, on: bool) -> Option<Source> {
        let entry = match owner {
            Owner::Kind(name) => vec![Key::Field("rules"), Key::Field("kinds"), Key::Named(name.clone())],
            Owner::Entry(name) => {
                let (troop, index) = self.units.iter().find(|unit| *unit.name == **name)?.entry;
                troop.keys(index)
            }
        };
        let source = &self.files.level;
        let list = |name| [&entry[..], &[Key::Field(name)]].concat();
        let (against, toward): (&[&'static str], _) =
            if on { (&["remove_goals"], "add_goals") } else { (&["add_goals", "goals"], "remove_goals") };
        against
            .iter()
            .find_map(|name| source.without_word(&list(name), goal))
            .or_else(|| source.with_word(&list(toward), goal))
    }
}

/// The way to what holds the field `rules`.
fn top_of(team: Option<TeamId>) -> Vec<Key> {
    team.map_or(Vec::new(), |team| vec![Key::Field("teams"), Key::Index(team.index())])
}

fn factors_with<V>(rules: &Rules<V>, goal: &str, changed: usize, new: &Curve) -> Option<String> {
    let factors = rules.goal(rules.goals().get(goal)?).factors().iter().enumerate();
    let written = factors.map(|(index, (measure, curve))| {
        format!(
            "({}, {:?})",
            quoted(&rules.vocabulary().measures[*measure]),
            if index == changed { new } else { curve }
        )
    });
    Some(format!("[{}]", written.collect::<Vec<_>>().join(", ")))
}
