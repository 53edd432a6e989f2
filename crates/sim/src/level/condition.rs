//! Conditions: what wins or loses a level, and what fires a trigger. `docs/levels.md` describes each.

use std::sync::Arc;

use ironwill_mind::{GoalId, Key, MeasureId, Mistake, did_you_mean};

use super::Whom;
use super::cast::is_unit;
use super::compile::{LevelScope, moment};
use super::spec::ConditionSpec;
use crate::ids::{BuildingKindId, KindId, ResourceId, TeamId, Thing, UnitId};
use crate::map::{Cell, LONGEST_SIDE};
use crate::rules::{Formula, KindRef};
use crate::text::{Checker, in_range};
use crate::time::Tick;

/// A condition is judged for a team, which is the first unless it says otherwise.
#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Stock(ResourceId, u32),
    Lasted(Tick),
    Built(BuildingKindId),
    Eliminate(TeamId),
    Lost(KindRef),
    Have(KindRef, u32),
    Wants(ResourceId, u32),
    CautionAbove(f32),
    Sees(TeamId),
    Near(Who, Cell, f32),
    Dead(Who),
    Pursues(Who, GoalId),
    HasGoal(Who, GoalId),
    /// A trigger, and how long ago it must have fired.
    After(usize, Tick),
    Compare(Box<Comparison>),
    Of(TeamId, Box<Self>),
    Not(Box<Self>),
    Any(Vec<Self>),
    Titled(String, Box<Self>),
}

impl Condition {
    /// It and all that is inside it, each with the team that it is judged for, if that is not the one that is asked.
    pub fn parts(&self, team: Option<TeamId>) -> Vec<(&Self, Option<TeamId>)> {
        let inner = match self {
            Self::Of(other, inner) => inner.parts(Some(*other)),
            Self::Not(inner) | Self::Titled(_, inner) => inner.parts(team),
            Self::Any(choices) => choices.iter().flat_map(|choice| choice.parts(team)).collect(),
            _ => Vec::new(),
        };
        [vec![(self, team)], inner].concat()
    }

    pub(super) fn reads_units(&self) -> bool {
        let compares_units =
            |part: &Self| matches!(part, Self::Compare(comparison) if matches!(comparison.whom, Whom::Units(_)));
        self.parts(None).into_iter().any(|(part, _)| compares_units(part))
    }
}

/// Holds when a measure of any one of `whom` is on the right side of `bound`.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub whom: Whom,
    pub formula: Formula<MeasureId>,
    pub bound: f32,
    pub at_least: bool,
    /// Whom and what, as they are written.
    pub words: [String; 2],
}

/// Units, by the name of one, of a counted group, of a squad, of a kind or of a team.
#[derive(Clone, Debug, Default)]
pub(crate) struct Who {
    pub name: String,
    units: Arc<[Thing]>,
    kind: Option<KindId>,
    team: Option<TeamId>,
}

impl Who {
    pub fn includes(&self, unit: UnitId, kind: KindId, team: TeamId) -> bool {
        self.kind == Some(kind) || self.team == Some(team) || self.units.binary_search(&Thing::Unit(unit)).is_ok()
    }

    pub fn kind(&self) -> Option<KindId> {
        self.kind
    }

    pub fn is_a_kind(&self) -> bool {
        self.kind.is_some()
    }
}

impl LevelScope<'_> {
    pub fn who(&self, name: &str) -> Result<Who, Mistake> {
        let who = Who { name: name.to_owned(), ..Who::default() };
        match (self.cast.get(name, is_unit), self.scenery.rules.names.kinds.get(name), self.scenery.teams.get(name)) {
            (Some(units), ..) => Ok(Who { units, ..who }),
            (_, kind @ Some(_), _) => Ok(Who { kind, ..who }),
            (.., team @ Some(_)) => Ok(Who { team, ..who }),
            _ => Err(self.cast.unknown(name)),
        }
    }

    pub fn condition(&self, spec: &ConditionSpec) -> Result<Condition, Mistake> {
        use ConditionSpec::*;
        let names = &self.scenery.rules.names;
        let teams = self.scenery.teams;
        let goals = self.scenery.rules.mind.goals();
        let inner = |spec| self.condition(spec).map(Box::new);
        Ok(match spec {
            Stock(resource, amount) => Condition::Stock(names.resources.find(resource)?, *amount),
            Survive(seconds) | TimeUp(seconds) => Condition::Lasted(moment(*seconds)?),
            Built(kind) => Condition::Built(names.buildings.find(kind)?),
            Eliminate(team) => Condition::Eliminate(teams.find(team)?),
            Lost(kind) => Condition::Lost(names.sort(kind)?),
            Have(kind, count) => Condition::Have(names.sort(kind)?, *count),
            Wants(resource, amount) => Condition::Wants(names.resources.find(resource)?, *amount),
            CautionAbove(caution) => Condition::CautionAbove(in_range(*caution, 0.0..=1.0)?),
            Sees(team) => Condition::Sees(teams.find(team)?),
            Near(who, cell, within) => Condition::Near(self.who(who)?, self.scenery.on_map(*cell)?, distance(*within)?),
            Dead(who) => Condition::Dead(self.who(who)?),
            Pursues(who, goal) => Condition::Pursues(self.who(who)?, goals.find(goal)?),
            HasGoal(who, goal) => Condition::HasGoal(self.who(who)?, goals.find(goal)?),
            After(trigger, seconds) => Condition::After(self.trigger(trigger)?, moment(*seconds)?),
            AtLeast(who, text, bound) | Below(who, text, bound) => {
                let whom = self.whom(who)?;
                let formula = self.in_the_words_of(&whom, |symbols| {
                    let formula = symbols.formula(text);
                    let read = formula.as_ref().map(Formula::measures).unwrap_or_default();
                    (formula, read)
                })?;
                let at_least = matches!(spec, AtLeast(..));
                Condition::Compare(Box::new(Comparison {
                    whom,
                    formula,
                    bound: *bound,
                    at_least,
                    words: [who.clone(), text.clone()],
                }))
            }
            Of(team, spec) => Condition::Of(teams.find(team)?, inner(spec)?),
            Not(spec) => Condition::Not(inner(spec)?),
            Any(specs) => Condition::Any(specs.iter().map(|spec| self.condition(spec)).collect::<Result<_, _>>()?),
            Titled(title, spec) => Condition::Titled(title.clone(), inner(spec)?),
        })
    }

    /// Reports `first`, the mistake that `spec` was refused for, or each of those inside it.
    pub(super) fn blame(&self, spec: &ConditionSpec, first: Mistake, checker: &mut Checker) {
        let mut inside = |keys: &[usize], inner: &ConditionSpec| {
            let Some(Err(mistake)) = checker.has_room().then(|| self.condition(inner)) else { return };
            checker.within(keys.iter().copied().map(Key::Index), |checker| self.blame(inner, mistake, checker));
        };
        match spec {
            ConditionSpec::Any(choices) => {
                for (at, inner) in choices.iter().enumerate() {
                    inside(&[0, at], inner);
                }
            }
            ConditionSpec::Not(inner) => inside(&[0], inner),
            ConditionSpec::Titled(_, inner) => inside(&[1], inner),
            ConditionSpec::Of(team, inner) => {
                inside(&[1], inner);
                if let Err(mistake) = self.scenery.teams.find(team) {
                    checker.report(mistake);
                }
            }
            _ => checker.report(first),
        }
    }

    fn trigger(&self, name: &str) -> Result<usize, Mistake> {
        self.triggers.get(&name.to_lowercase()).copied().ok_or_else(|| {
            let fix = did_you_mean(name, self.triggers.keys().map(String::as_str));
            Mistake::new(format!("no trigger is called {name:?}"), fix).word(name)
        })
    }
}

pub(super) fn distance(cells: f32) -> Result<f32, Mistake> {
    in_range(cells, 0.0..=2.0 * LONGEST_SIDE as f32)
}
