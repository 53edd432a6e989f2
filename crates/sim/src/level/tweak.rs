//! Tweaks: changes made in the debugger, written into the level's text.

use ironwill_mind::{Curve, Id, Key, Rules};
use serde::{Deserialize, Serialize};

use super::{Files, Level, Override};
use crate::ids::TeamId;
use crate::text::{Diagnostic, Diagnostics, Source, quoted};

/// Whose goals or actions are changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Owner {
    /// The entry in the level that makes the unit of this name, and so all of its `count`.
    Entry(String),
    /// A kind.
    Kind(String),
}

/// One of the three sorts of mind, each of which has rules of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Whose {
    Units,
    Squads,
    Commanders,
}

/// A change to a level. It goes by names, so it can be made again on a file that has been edited since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Tweak {
    /// Sets the weight of a goal.
    Weight { whose: Whose, goal: String, weight: f32 },
    /// Sets the curve of one of a goal's factors, given by its position.
    Curve { whose: Whose, goal: String, factor: usize, curve: Curve },
    /// Gives a goal, or takes it away.
    Goal { owner: Owner, goal: String, on: bool },
    /// Makes a change of weight, curve or cost in one team's own rules.
    ForTeam { team: String, tweak: Box<Tweak> },
    /// Gives an action, or takes it away.
    Action { owner: Owner, action: String, on: bool },
    /// Sets the weight of a cost, given by its position, in the query that finds `target`.
    Cost { target: String, cost: usize, weight: f32 },
}

/// How the level of a saved game differs from that level as it was last saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelChanges {
    /// A hash of the saved level's text.
    pub base: u64,
    /// `None` if it was changed in other ways too.
    pub tweaks: Option<Vec<Tweak>>,
}

impl Tweak {
    /// Whether both set the same thing, so that the later leaves nothing of the earlier.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Weight { whose, goal, .. }, Self::Weight { whose: theirs, goal: other, .. }) => {
                (whose, goal) == (theirs, other)
            }
            (Self::Curve { whose, goal, factor, .. }, Self::Curve { whose: theirs, goal: other, factor: at, .. }) => {
                (whose, goal, factor) == (theirs, other, at)
            }
            (Self::Goal { owner, goal: name, .. }, Self::Goal { owner: theirs, goal: other, .. })
            | (Self::Action { owner, action: name, .. }, Self::Action { owner: theirs, action: other, .. }) => {
                (owner, name) == (theirs, other)
            }
            (Self::Cost { target, cost, .. }, Self::Cost { target: other, cost: at, .. }) => {
                (target, cost) == (other, at)
            }
            (Self::ForTeam { team, tweak }, Self::ForTeam { team: theirs, tweak: other }) => {
                team == theirs && tweak.has_subject_of(other)
            }
            _ => false,
        }
    }
}

impl Level {
    /// The level with `tweak` written into its own file. Comments and layout are kept.
    pub fn tweaked(&self, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let level = self.tweaked_for(None, tweak)?;
        // What a team's own rules give would lie over it.
        let mut teams = self.team_names.iter().map(|(team, _)| team).filter(|&team| self.has_own_rules(team));
        teams.try_fold(level, |level, team| {
            if level.shows(Some(team), tweak) { Ok(level) } else { level.tweaked_for(Some(team), tweak) }
        })
    }

    fn tweaked_for(&self, team: Option<TeamId>, tweak: &Tweak) -> Result<Self, Diagnostics> {
        let level = self.with_written(team, tweak)?;
        if level.shows(team, tweak) {
            return Ok(level);
        }
        let Tweak::Weight { whose, goal, weight } = tweak else { return Err(self.is_overruled()) };
        let path = format!("{}goals.{goal}.weight", ["", "squads.", "command."][*whose as usize]);
        let mut files = level.with_number_set(team, tweak, &path, *weight).ok_or_else(|| self.is_overruled())?;
        files.overrides = level.files.overrides.clone();
        let level = level.with_files(&files)?;
        if level.shows(team, tweak) {
            return Ok(level);
        }
        // Flags lie over the whole level, so the newer change goes over them.
        let name = format!("the live edit of {path}");
        let team = team.map(|team| self.team_names[team].to_owned());
        files.overrides.retain(|over| over.source.name() != name || over.team != team);
        let source = Source::setting(name, &[(path, weight.to_string().parse().unwrap_or_default())]);
        files.overrides.push(Override { team, source });
        level.with_files(&files)
    }

    /// Its files without any overrides, changed where a `set` gives the number: in the level, or in a tuned file.
    fn with_number_set(&self, team: Option<TeamId>, tweak: &Tweak, path: &str, number: f32) -> Option<Files> {
        let bare = Files { overrides: Vec::new(), ..self.files.clone() };
        let with_number = |source: &Source, top: Vec<Key>| {
            source.with_pair(&[top, vec![Key::Field("set")]].concat(), path, &number.to_string())
        };
        let own = with_number(&bare.level, [top_of(team), vec![Key::Field("rules")]].concat());
        let in_level = own.map(|level| Files { level, ..bare.clone() });
        let tuned = bare.others.iter().filter(|(_, source)| source.has_any_field(&["last"]));
        let in_tuned = tuned.filter_map(|(name, source)| {
            let mut files = bare.clone();
            files.others.insert(name.clone(), with_number(source, Vec::new())?);
            Some(files)
        });
        let spares_others = |level: &Self| team.is_none() || self.shows(None, tweak) || !level.shows(None, tweak);
        let works =
            |files: &Files| self.with_files(files).is_ok_and(|level| level.shows(team, tweak) && spares_others(&level));
        [bare.clone()].into_iter().chain(in_level).chain(in_tuned).find(works)
    }

    /// Whether the rules of `team`, or those of all, are as `tweak` would have them.
    fn shows(&self, team: Option<TeamId>, tweak: &Tweak) -> bool {
        let rules = team.map_or(&self.rules, |team| self.rules_of(team));
        let goal_of = |whose: Whose, name: &str| match whose {
            Whose::Units => Some(rules.mind.goal(rules.mind.goals().get(name)?)),
            Whose::Squads => Some(rules.squads.goal(rules.squads.goals().get(name)?)),
            Whose::Commanders => Some(rules.command.goal(rules.command.goals().get(name)?)),
        };
        match tweak {
            Tweak::Weight { whose, goal, weight } => goal_of(*whose, goal).is_none_or(|goal| goal.weight == *weight),
            Tweak::Curve { whose, goal, factor, curve } => {
                goal_of(*whose, goal).and_then(|goal| goal.factors().get(*factor)).is_none_or(|(_, own)| own == curve)
            }
            Tweak::Cost { target, cost, weight } => {
                let query =
                    rules.mind.vocabulary().targets.get(target).and_then(|id| rules.queries[id.index()].as_ref());
                query.and_then(|query| query.costs.get(*cost)).is_none_or(|cost| cost.with == *weight)
            }
            Tweak::Goal { owner: Owner::Kind(kind), goal, on } => {
                let both = rules.names.kinds.get(kind).zip(rules.mind.goals().get(goal));
                both.is_none_or(|(kind, goal)| rules.kind(kind).repertoire.goals.contains(goal) == *on)
            }
            Tweak::Action { owner: Owner::Kind(kind), action, on } => {
                let both = rules.names.kinds.get(kind).zip(rules.mind.actions().get(action));
                both.is_none_or(|(kind, action)| rules.kind(kind).repertoire.actions.contains(action) == *on)
            }
            _ => true,
        }
    }

    pub(super) fn is_overruled(&self) -> Diagnostics {
        let cause = "a flag, a `set`, or a file that comes last gives this too, and lies over the level";
        Diagnostic::of_file(self.files.level.name(), cause, "change it there; ironwill rules shows where").into()
    }

    fn with_written(&self, team: Option<TeamId>, tweak: &Tweak) -> Result<Self, Diagnostics> {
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
            Tweak::Goal { owner, goal, on } => return self.with_goal(team, owner, goal, *on),
            Tweak::Action { owner, action, on } => return self.with_action(team, owner, action, *on),
            Tweak::Cost { target, cost, weight } => self.with_cost(team, target, *cost, *weight),
        })
    }

    /// The target is given all the costs that it has, so that a query which others share stays as it is.
    fn with_cost(&self, team: Option<TeamId>, target: &str, changed: usize, weight: f32) -> Option<Source> {
        let rules = team.map_or(&self.rules, |team| self.rules_of(team));
        let query = rules.queries[rules.mind.vocabulary().targets.get(target)?.index()].as_ref()?;
        query.costs.get(changed)?;
        let costs = query.costs.iter().enumerate().map(|(index, cost)| {
            format!("({}, {})", quoted(&cost.text), if index == changed { weight } else { cost.with })
        });
        let find = self.written_rules(team).find_with_costs(target, &Vec::from_iter(costs).join(", "))?;
        let inner = [Key::Field("rules"), Key::Field("targets"), Key::Named(target.to_owned()), Key::Field("find")];
        self.files.level.with_value(&[top_of(team), inner.into()].concat(), &find)
    }

    /// The names of the units that the same entry of the level makes as the one called `name`. Empty for a trained unit.
    pub fn entry_of(&self, name: &str) -> Vec<&str> {
        let entry = self.units.iter().find(|unit| *unit.name == *name).map(|unit| unit.entry);
        self.units.iter().filter(|unit| Some(unit.entry) == entry).map(|unit| &*unit.name).collect()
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
}

/// The way to what holds the field `rules`.
pub(super) fn top_of(team: Option<TeamId>) -> Vec<Key> {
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
