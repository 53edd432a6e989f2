//! A blackboard as a mind reads it.

use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Point, TargetId};

use super::{Blackboard, FAR, Team};
use crate::Rulebook;
use crate::rules::{Measure, Property};

/// A blackboard as a mind reads it: by the measures and targets of the rules.
#[derive(Clone, Copy)]
pub struct Mindset<'a> {
    pub(crate) board: &'a Blackboard,
    pub(crate) team: &'a Team,
    pub(crate) rules: &'a Rulebook,
}

impl Mindset<'_> {
    /// What is suggested for a goal that the debugger forces.
    pub const FORCED: f32 = 100.0;

    fn property(&self, target: TargetId, property: Property) -> f32 {
        let Some(aim) = self.board.aim(target) else {
            return if matches!(property, Property::Distance | Property::FeltDistance | Property::Age) {
                FAR
            } else {
                0.0
            };
        };
        match property {
            Property::Known => 1.0,
            Property::Distance => aim.place.distance(self.board.at),
            Property::FeltDistance => aim.place.distance(self.board.at) / self.team.wariness(),
            Property::Age => self.board.sensed.since(aim.seen),
            Property::Visible => aim.visible.into(),
            Property::InRange => aim.in_range.into(),
            Property::Health => aim.health,
            Property::Sheltered => aim.sheltered.into(),
            Property::Still => aim.still,
            Property::Wait => aim.wait,
            Property::Need => aim.resource.map_or(0.0, |resource| self.team.need(resource)),
        }
    }
}

impl Beliefs for Mindset<'_> {
    #[inline]
    fn measure(&self, measure: MeasureId) -> f32 {
        let board = self.board;
        board.overridden(measure).unwrap_or_else(|| match self.rules.measures[measure.index()] {
            Measure::Gauge(gauge) => board.gauge(gauge),
            Measure::Of(target, property) => self.property(target, property),
            Measure::Order(kind) => board.is_ordered_to(kind).into(),
            Measure::Carrying(resource) => {
                board.load.filter(|load| load.0 == resource).map_or(0.0, |load| load.1 as f32)
            }
            Measure::Need(resource) => self.team.need(resource),
            Measure::Stock(resource) => self.team.stock(resource) as f32,
            Measure::Has(goal) => board.goals.contains(goal).into(),
        })
    }

    #[inline]
    fn target(&self, target: TargetId) -> Option<Point> {
        self.board.aim(target).map(|aim| aim.place.centre.into())
    }

    fn position(&self) -> Point {
        self.board.at.into()
    }

    #[inline]
    fn suggestion(&self, goal: GoalId) -> f32 {
        if self.board.forced_goal == Some(goal) {
            return Self::FORCED;
        }
        self.board.suggestion.filter(|suggestion| suggestion.goal == goal).map_or(0.0, |suggestion| suggestion.boost)
    }
}
