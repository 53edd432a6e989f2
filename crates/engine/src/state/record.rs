//! What happened to whom, for traces, tests and the screen. No part of the simulation reads it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Event, GoalId};
use ironwill_rules::{Holder, MindRules, OrderId, ResourceId, TaskKindId, Thing, Tick, UnitId};
use smallvec::SmallVec;

use super::{FailureSource, TaskEvent};

/// Why an order or a task is given up when its place cannot be reached.
pub(crate) const NO_WAY: &str = "there is no way there";

/// Something that happened to a unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum UnitEvent {
    /// The unit switched to a different goal.
    Goal(GoalId),
    /// The unit let go of a goal, for this reason.
    GoalDropped(GoalId, String),
    /// The unit has a new plan.
    Plan(GoalId, SmallVec<[ActionId; 8]>),
    /// The unit started a step.
    Action(ActionId),
    /// A step failed, for this reason.
    StepFailed(ActionId, String),
    /// A search failed, for this reason.
    NoPlan(GoalId, String),
    /// The unit's squad, of this name, suggested a goal.
    Suggested(GoalId, Arc<str>),
    /// The unit was damaged by this unit or building.
    Hit(Thing),
    /// The unit was killed by this unit or building.
    Died(Thing),
    /// The unit was given an order, or with `None` released.
    Ordered(Option<OrderId>),
    /// The unit is not following its order, for this reason.
    Refused(String),
    /// The unit has ended an order that it cannot carry out, for this reason.
    GaveUp(String),
    /// The unit unloaded this much.
    Delivered(ResourceId, u32),
    /// The unit caused effects, which this text sums up.
    Caused(String),
    /// The routine at this index in the kind's list has failed for the first time for this reason.
    RoutineFailed(usize, String),
    /// An outside agent's unit has reached the place that it was sent to.
    Arrived,
    /// An outside agent's unit has run into this unit, or else into something that does not move.
    Collided(Option<UnitId>),
    /// The unit's raw verb has succeeded.
    VerbDone,
    /// The unit's raw verb has failed, for this reason.
    VerbFailed(String),
    /// Something happened in the mind of the squad that the unit leads. The ids are those of the
    /// squads' rules.
    InSquad(Arc<str>, Box<UnitEvent>),
    /// Something happened in the mind of the team's commander. The ids are those of the commanders'
    /// rules.
    InCommand(Box<UnitEvent>),
    /// The party that the unit leads has done something about a task of this kind.
    OnTask(TaskKindId, TaskEvent),
}

impl UnitEvent {
    /// Whether a timeline marks the event. Plans and steps are too many to keep for a whole game.
    pub(crate) fn is_notable(&self) -> bool {
        match self {
            Self::InSquad(_, what) | Self::InCommand(what) => what.is_notable(),
            _ => !matches!(
                self,
                Self::Plan(..)
                    | Self::GoalDropped(..)
                    | Self::Action(_)
                    | Self::Delivered(..)
                    | Self::Caused(_)
                    | Self::Suggested(..)
                    | Self::Collided(_)
                    | Self::VerbDone
                    | Self::Arrived
            ),
        }
    }

    pub(crate) fn of(event: Event, rules: &MindRules) -> Option<Self> {
        Some(match event {
            Event::GoalDropped(goal, reason) => Self::GoalDropped(goal, reason.describe(rules)),
            Event::Goal(goal) => Self::Goal(goal),
            Event::Plan(goal, steps) => Self::Plan(goal, steps),
            Event::Step(action) => Self::Action(action),
            Event::StepInvalid(action, reason) => Self::StepFailed(action, reason),
            Event::NoPlan(goal, reason) => Self::NoPlan(goal, reason),
            _ => return None,
        })
    }
}

/// A [`UnitEvent`] with its time and place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// When the event happened.
    pub tick: Tick,
    /// The unit that the event happened to.
    pub unit: UnitId,
    /// Where the unit was.
    pub at: Vec2,
    /// The event.
    pub what: UnitEvent,
    /// For a hit by a unit, where that unit was.
    pub from: Option<Vec2>,
}

/// What has happened to one unit in this tick.
#[derive(Component, Default)]
pub(crate) struct UnitEvents(pub Vec<UnitEvent>);

/// An event that belongs to no unit.
pub(crate) enum GameEvent {
    /// An event in the mind of a building, or of the commander of a team that has no unit.
    Thought(Holder, Vec2, UnitEvent),
    /// The trigger at this position in the level's list fired.
    Trigger(usize),
    /// Something of a building's, a squad's or a team's has failed for the first time for this
    /// reason.
    Failed(Holder, FailureSource, String),
    /// A hard limit has been reached, which this text describes.
    Limit(String),
}

/// The game events of the last tick.
#[derive(Resource, Default)]
pub(crate) struct GameEvents(pub Vec<GameEvent>);

/// The records of the last tick, by unit.
#[derive(Resource, Default)]
pub(crate) struct EventLog(pub Vec<Record>);
