//! Conditions: what wins or loses a level, and what fires a trigger.

use std::sync::Arc;

use ironwill_map::{Cell, MAX_MAP_SIDE};
use ironwill_mind::{Checker, GoalId, Key, MeasureId, Mistake, did_you_mean, in_range};
use ironwill_rules::{
    BuildingKindId, Formula, KindId, KindRef, ResourceId, TeamId, Thing, Tick, UnitId,
};

use crate::HolderSelector;
use crate::compile::{LevelScope, to_tick};
use crate::spec::ConditionSpec;
use crate::unit_table::is_unit;

/// A compiled condition. It is evaluated for the first team, unless it names another.
#[derive(Clone, Debug)]
pub enum Condition {
    Stock(ResourceId, u32),
    Lasted(Tick),
    Built(BuildingKindId),
    Eliminate(TeamId),
    Lost(KindRef),
    Have(KindRef, u32),
    Wants(ResourceId, u32),
    CautionAbove(f32),
    Sees(TeamId),
    Near(UnitSelector, Cell, f32),
    Dead(UnitSelector),
    Pursues(UnitSelector, GoalId),
    HasGoal(UnitSelector, GoalId),
    /// A trigger's index, and how long ago that trigger must have fired.
    After(usize, Tick),
    Compare(Box<Comparison>),
    /// The formula adds up to more for the first holders than for the second. No bound is used.
    Outscores(Box<[Comparison; 2]>),
    Of(TeamId, Box<Self>),
    Not(Box<Self>),
    Any(Vec<Self>),
    Titled(String, Box<Self>),
}

impl Condition {
    /// This condition and all that are nested in it, each with the team that an enclosing `Of`
    /// names, or else `team`.
    pub fn parts(&self, team: Option<TeamId>) -> Vec<(&Self, Option<TeamId>)> {
        let inner = match self {
            Self::Of(other, inner) => inner.parts(Some(*other)),
            Self::Not(inner) | Self::Titled(_, inner) => inner.parts(team),
            Self::Any(choices) => choices
                .iter()
                .flat_map(|choice| choice.parts(team))
                .collect(),
            _ => Vec::new(),
        };
        [vec![(self, team)], inner].concat()
    }

    pub(super) fn reads_measures(&self) -> bool {
        let mut parts = self.parts(None).into_iter();
        parts.any(|(part, _)| matches!(part, Self::Compare(_) | Self::Outscores(_)))
    }
}

/// Holds when the formula, for any one of the selected holders, is on the right side of `bound`.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub holders: HolderSelector,
    pub formula: Formula<MeasureId>,
    pub bound: f32,
    pub at_least: bool,
    /// The holders' name and the formula, as the level writes them.
    pub texts: [String; 2],
}

/// Selects units by the name of a unit, a counted group, a squad, a kind or a team.
#[derive(Clone, Debug, Default)]
pub struct UnitSelector {
    pub name: String,
    units: Arc<[Thing]>,
    kind: Option<KindId>,
    team: Option<TeamId>,
}

impl UnitSelector {
    pub fn includes(&self, unit: UnitId, kind: KindId, team: TeamId) -> bool {
        self.kind == Some(kind)
            || self.team == Some(team)
            || self.units.binary_search(&Thing::Unit(unit)).is_ok()
    }

    pub fn kind(&self) -> Option<KindId> {
        self.kind
    }

    pub fn is_by_kind(&self) -> bool {
        self.kind.is_some()
    }
}

impl LevelScope<'_> {
    pub fn who(&self, name: &str) -> Result<UnitSelector, Mistake> {
        let who = UnitSelector {
            name: name.to_owned(),
            ..UnitSelector::default()
        };
        match (
            self.unit_table.get(name, is_unit),
            self.placement.rules.names.kinds.get(name),
            self.placement.teams.get(name),
        ) {
            (Some(units), ..) => Ok(UnitSelector { units, ..who }),
            (_, kind @ Some(_), _) => Ok(UnitSelector { kind, ..who }),
            (.., team @ Some(_)) => Ok(UnitSelector { team, ..who }),
            _ => Err(self.unit_table.unknown_name_error(name)),
        }
    }

    pub fn condition(&self, spec: &ConditionSpec) -> Result<Condition, Mistake> {
        use ConditionSpec::*;
        let names = &self.placement.rules.names;
        let teams = self.placement.teams;
        let goals = self.placement.rules.mind.goals();
        let inner = |spec| self.condition(spec).map(Box::new);
        Ok(match spec {
            Stock(resource, amount) => Condition::Stock(names.resources.find(resource)?, *amount),
            Survive(seconds) | TimeUp(seconds) => Condition::Lasted(to_tick(*seconds)?),
            Built(kind) => Condition::Built(names.buildings.find(kind)?),
            Eliminate(team) => Condition::Eliminate(teams.find(team)?),
            Lost(kind) => Condition::Lost(names.find_kind(kind)?),
            Have(kind, count) => Condition::Have(names.find_kind(kind)?, *count),
            Wants(resource, amount) => Condition::Wants(names.resources.find(resource)?, *amount),
            CautionAbove(caution) => Condition::CautionAbove(in_range(*caution, 0.0..=1.0)?),
            Sees(team) => Condition::Sees(teams.find(team)?),
            Near(who, cell, within) => Condition::Near(
                self.who(who)?,
                self.placement.on_map(*cell)?,
                distance(*within)?,
            ),
            Dead(who) => Condition::Dead(self.who(who)?),
            Pursues(who, goal) => Condition::Pursues(self.who(who)?, goals.find(goal)?),
            HasGoal(who, goal) => Condition::HasGoal(self.who(who)?, goals.find(goal)?),
            After(trigger, seconds) => Condition::After(self.trigger(trigger)?, to_tick(*seconds)?),
            AtLeast(who, text, bound) => {
                Condition::Compare(Box::new(self.at_least(who, text, *bound)?))
            }
            Below(who, text, bound) => Condition::Compare(Box::new(Comparison {
                at_least: false,
                ..self.at_least(who, text, *bound)?
            })),
            Outscores(who, other, text) => Condition::Outscores(Box::new([
                self.at_least(who, text, 0.0)?,
                self.at_least(other, text, 0.0)?,
            ])),
            Of(team, spec) => Condition::Of(teams.find(team)?, inner(spec)?),
            Not(spec) => Condition::Not(inner(spec)?),
            Any(specs) => Condition::Any(
                specs
                    .iter()
                    .map(|spec| self.condition(spec))
                    .collect::<Result<_, _>>()?,
            ),
            Titled(title, spec) => Condition::Titled(title.clone(), inner(spec)?),
        })
    }

    fn at_least(&self, who: &str, text: &str, bound: f32) -> Result<Comparison, Mistake> {
        let holders = self.holders(who)?;
        let formula = self.compile_with_symbols_of(&holders, |symbols| {
            let formula = symbols.formula(text);
            let read = formula.as_ref().map(Formula::measures).unwrap_or_default();
            (formula, read)
        })?;
        Ok(Comparison {
            holders,
            formula,
            bound,
            at_least: true,
            texts: [who.to_owned(), text.to_owned()],
        })
    }

    /// Reports each mistake in the conditions nested in `spec`, or else `first`, the one that
    /// `spec` was refused for.
    pub(super) fn report_nested(
        &self,
        spec: &ConditionSpec,
        first: Mistake,
        checker: &mut Checker,
    ) {
        let mut inside = |keys: &[usize], inner: &ConditionSpec| {
            let Some(Err(mistake)) = checker.has_room().then(|| self.condition(inner)) else {
                return;
            };
            checker.within(keys.iter().copied().map(Key::Index), |checker| {
                self.report_nested(inner, mistake, checker)
            });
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
                if let Err(mistake) = self.placement.teams.find(team) {
                    checker.report(mistake);
                }
            }
            _ => checker.report(first),
        }
    }

    fn trigger(&self, name: &str) -> Result<usize, Mistake> {
        self.triggers
            .get(&name.to_lowercase())
            .copied()
            .ok_or_else(|| {
                let fix = did_you_mean(name, self.triggers.keys().map(String::as_str));
                Mistake::new(format!("no trigger is called {name:?}"), fix).word(name)
            })
    }
}

pub(super) fn distance(cells: f32) -> Result<f32, Mistake> {
    in_range(cells, 0.0..=2.0 * MAX_MAP_SIDE as f32)
}
