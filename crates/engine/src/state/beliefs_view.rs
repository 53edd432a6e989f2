//! A blackboard as a mind reads it.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::Ground;
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Sighting, TargetId};
use ironwill_rules::{
    Choice, Measure, MeasureFamily, MindKind, MindRules, Rulebook, Thing, Tick, amount_of,
};

use super::{Blackboard, Body, Buildings, Fields, HolderStates, SpatialIndex, Team, Unit};
use crate::state::{Aim, Group, HolderContext, MeasureReaders, Reservations, SharedState};

/// Whose beliefs they are.
#[derive(Clone, Copy)]
pub(crate) enum Thinker<'a> {
    Unit(&'a Unit, &'a Body),
    Group(&'a Group<'a>),
}

/// A candidate that is read in place of a target.
#[derive(Clone, Copy)]
pub(crate) struct Substitute<'a> {
    pub target: TargetId,
    pub aim: &'a Aim,
    /// The query's `value` for it.
    pub value: f32,
}

/// The blackboard of a unit, a squad, a commander or a building as its mind reads it: by the
/// measures and targets of the rules.
#[derive(Clone, Copy)]
pub struct BeliefsView<'a> {
    pub(crate) board: &'a Blackboard,
    pub(crate) team: &'a Team,
    pub(crate) thinker: Thinker<'a>,
    pub(crate) level: &'a Level,
    pub(crate) rules: &'a Rulebook,
    pub(crate) mind: &'a MindRules,
    pub(crate) holder_states: &'a HolderStates,
    pub(crate) reservations: &'a Reservations,
    pub(crate) ground: &'a Ground,
    pub(crate) fields: &'a Fields,
    pub(crate) spatial_index: &'a SpatialIndex,
    pub(crate) buildings: &'a Buildings,
    pub(crate) substitute: Option<Substitute<'a>>,
    /// The damage of the event that is being answered.
    pub(crate) damage: f32,
    readers: &'a MeasureReaders,
}

impl<'a> BeliefsView<'a> {
    /// The boost of a goal that the debugger forces.
    pub const FORCED: f32 = 100.0;

    #[inline]
    pub(crate) fn new(
        world: &SharedState<'a>,
        thinker: Thinker<'a>,
        board: &'a Blackboard,
    ) -> Self {
        let (team, kind, ground) = match thinker {
            Thinker::Unit(unit, _) => (unit.team, MindKind::Unit, world.ground_of(unit)),
            Thinker::Group(group) => (
                group.holder.team,
                group.kind,
                world.ground(group.holder.team),
            ),
        };
        let rules = world.rules(team);
        Self {
            team: &world.teams[team],
            level: world.config,
            mind: rules.of(kind),
            holder_states: world.holder_states,
            reservations: world.reservations,
            ground,
            fields: world.fields,
            spatial_index: world.spatial_index,
            buildings: world.buildings,
            substitute: None,
            damage: 0.0,
            readers: world.measures,
            board,
            thinker,
            rules,
        }
    }

    pub(crate) fn of(
        world: &'a World,
        unit: &'a Unit,
        body: &'a Body,
        board: &'a Blackboard,
    ) -> Self {
        SharedState::of(world).beliefs_view(unit, body, board)
    }

    /// What the mind knows.
    pub fn board(&self) -> &'a Blackboard {
        self.board
    }

    /// The mind's team.
    pub fn team(&self) -> &'a Team {
        self.team
    }

    /// The squad, commander or building that thinks. `None` for a unit.
    pub fn group(&self) -> Option<&'a Group<'a>> {
        match self.thinker {
            Thinker::Unit(..) => None,
            Thinker::Group(group) => Some(group),
        }
    }

    /// What the mind believes of `target`. Under `for_each` that is the candidate in question,
    /// which the blackboard does not know.
    #[inline]
    pub fn aim(&self, target: TargetId) -> Option<&'a Aim> {
        match self.substitute {
            Some(substitute) if substitute.target == target => Some(substitute.aim),
            _ => self.board.aim(target),
        }
    }

    #[inline]
    pub(crate) fn unit(&self) -> Option<(&'a Unit, &'a Body)> {
        match self.thinker {
            Thinker::Unit(unit, body) => Some((unit, body)),
            Thinker::Group(_) => None,
        }
    }

    #[inline]
    pub(crate) fn holder(&self) -> HolderContext {
        match self.thinker {
            Thinker::Unit(unit, _) => HolderContext::unit(unit),
            Thinker::Group(group) => group.holder,
        }
    }

    /// Where distances are measured from.
    #[inline]
    pub(crate) fn at(&self) -> Vec2 {
        self.group()
            .map_or(self.board.readings.at, |group| group.at)
    }

    /// Where walks are measured from.
    pub(crate) fn origin(&self) -> Vec2 {
        self.group()
            .map_or(self.board.readings.at, |group| group.origin)
    }

    /// The time of the beliefs.
    #[inline]
    pub(crate) fn now(&self) -> Tick {
        self.group()
            .map_or(self.board.readings.sensed, |group| group.now)
    }

    /// The beliefs with the candidate that `goal` has chosen, if it has `for_each`.
    #[inline]
    pub(crate) fn for_goal(&self, goal: Option<GoalId>) -> Self {
        Self {
            substitute: self.substitute.or_else(|| self.choice_of(goal?)),
            ..*self
        }
    }

    #[inline]
    fn choice_of(&self, goal: GoalId) -> Option<Substitute<'a>> {
        let Choice { target, chosen, .. } = self.mind.choice(goal)?;
        let value = self
            .board
            .rule_memory
            .query_stats(chosen)
            .map_or(0.0, |stats| stats.value);
        Some(Substitute {
            target,
            aim: self.board.aim(chosen)?,
            value,
        })
    }

    /// How much of `thing` others on the mind's side have claimed before it.
    pub(crate) fn claimed(&self, thing: Thing) -> f32 {
        let HolderContext { holder, team, .. } = self.holder();
        let side = self.level.teams[team.index()].side;
        self.reservations.0.ahead_of((side, thing), holder)
    }

    #[inline(never)]
    fn measure_with_choice(&self, goal: GoalId, measure: MeasureId) -> f32 {
        self.for_goal(Some(goal)).measure(measure)
    }

    #[inline(never)]
    fn read_uncommon(&self, id: MeasureId) -> f32 {
        if let Some(formula) = self.mind.vocabulary().formula(id) {
            return formula.value(&|input| self.measure(input));
        }
        let measure = self.mind.measures[id.index()];
        let place = measure
            .target()
            .and_then(|target| self.aim(target))
            .map(|aim| aim.place.centre);
        match self.group().filter(|_| self.substitute.is_none()) {
            Some(group) => group.remembered(id, place, || self.read(measure)),
            None => self.read(measure),
        }
    }

    #[inline]
    fn read(&self, measure: Measure) -> f32 {
        self.readers.0[self.mind.kind][usize::from(measure.reader)](self, measure.subject.into())
    }

    fn supposing(&self, measure: MeasureId, changed: MeasureId, value: f32) -> f32 {
        if measure == changed {
            return value;
        }
        match self
            .mind
            .vocabulary()
            .formula(measure)
            .filter(|_| self.board.overridden(measure).is_none())
        {
            Some(formula) => formula.value(&|id| self.supposing(id, changed, value)),
            None => self
                .felt_measure_supposing(measure, changed, value)
                .unwrap_or_else(|| self.measure(measure)),
        }
    }

    /// What `measure` would be if `changed` were `value`, provided that it is a health or a
    /// distance scaled by caution.
    fn felt_measure_supposing(
        &self,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> Option<f32> {
        let (_, body) = self.unit()?;
        let [own, other] = [measure, changed].map(|id| self.mind.measures[id.index()]);
        let (raw, is_raw_changed, aim) = match own.pattern {
            "felt_health" => (body.health, other.pattern == "health", None),
            "{}.felt_distance" | "{}.clearance" => {
                let aim = self.aim(own.target()?)?;
                let is_its_distance =
                    other.pattern == "{}.distance" && other.subject == own.subject;
                (
                    aim.place.distance(self.board.readings.at),
                    is_its_distance,
                    Some(aim),
                )
            }
            _ => return None,
        };
        let (raw, caution) = match other.pattern {
            "caution" => (raw, value),
            _ if is_raw_changed => (value, self.board.caution(self.team)),
            _ => return None,
        };
        Some(match aim.filter(|_| own.pattern == "{}.clearance") {
            Some(aim) => raw / self.board.wariness_with(caution) - aim.danger_radius,
            None => raw / super::danger::wariness_at(caution),
        })
    }
}

impl Beliefs for BeliefsView<'_> {
    #[inline]
    fn measure(&self, id: MeasureId) -> f32 {
        self.board.overridden(id).unwrap_or_else(|| {
            match (self.mind.measures[id.index()], self.thinker) {
                (measure, Thinker::Unit(..)) if measure.family != MeasureFamily::Derived => {
                    self.read(measure)
                }
                _ => self.read_uncommon(id),
            }
        })
    }

    #[inline]
    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        match self.mind.choices[..] {
            [] => self.measure(measure),
            _ => self.measure_with_choice(goal, measure),
        }
    }

    #[inline]
    fn derived_measure(&self, _: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        self.board.overridden(measure)
    }

    #[inline]
    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.aim(target)
            .map(|aim| Sighting::flat(aim.place.centre.into()))
    }

    #[inline]
    fn target_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        match self.mind.choices[..] {
            [] => self.target(target),
            _ => self.for_goal(Some(goal)).target(target),
        }
    }

    fn position(&self) -> [f32; 3] {
        self.at().extend(0.0).into()
    }

    fn measure_supposing(
        &self,
        goal: GoalId,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> f32 {
        self.for_goal(Some(goal)).supposing(measure, changed, value)
    }

    #[inline]
    fn liking(&self, goal: GoalId) -> f32 {
        let Some((unit, _)) = self
            .unit()
            .filter(|_| self.level.optional_systems.personalities)
        else {
            return 1.0;
        };
        let personalities = self.level.personalities(unit.id, unit.kind, unit.team);
        personalities
            .filter_map(|personality| amount_of(&personality.weights, goal))
            .product()
    }

    #[inline]
    fn suggestion(&self, goal: GoalId) -> f32 {
        if self.board.overrides.forced_goal == Some(goal) {
            return Self::FORCED;
        }
        self.board
            .suggestion()
            .filter(|suggestion| suggestion.goal == goal)
            .map_or(0.0, |suggestion| suggestion.boost)
    }
}
