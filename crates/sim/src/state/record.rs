//! What happened to whom, for traces, tests and the screen. No part of the simulation reads it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Event, GoalId};
use smallvec::SmallVec;

use super::{Attempted, TaskNews};
use crate::ids::{Holder, OrderId, ResourceId, TaskKindId, TeamId, Thing, UnitId};
use crate::rules::OrderKind;
use crate::time::Tick;

/// Something that happened to a unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum UnitEvent {
    /// It took up a different goal.
    Goal(GoalId),
    /// It has a new plan.
    Plan(GoalId, SmallVec<[ActionId; 8]>),
    /// It started a step.
    Action(ActionId),
    /// A step failed, for this reason.
    StepFailed(ActionId, String),
    /// A search failed, for this reason.
    NoPlan(GoalId, String),
    /// Its squad, of this name, suggested a goal.
    Suggested(GoalId, Arc<str>),
    /// This unit or building damaged it.
    Hit(Thing),
    /// This unit or building killed it.
    Died(Thing),
    /// It was given an order, or with `None` released.
    Ordered(Option<OrderKind>),
    /// It was given an order for which [`OrderKind`] has no name.
    OrderedOther(OrderId),
    /// It is not following its order, for this reason.
    Refused(String),
    /// It unloaded this much.
    Delivered(ResourceId, u32),
    /// It brought effects about, which these words sum up.
    Caused(String),
    /// The routine at this position in its kind's list has failed for the first time for this reason.
    RoutineFailed(usize, String),
    /// It is an outside agent's, and has got to where it was sent.
    Arrived,
    /// It is an outside agent's, and has run into this unit, or else into something that does not move.
    Collided(Option<UnitId>),
    /// Its raw verb has ended well.
    VerbDone,
    /// Its raw verb has failed, for this reason.
    VerbFailed(String),
    /// Something happened in the mind of the squad that it leads. The ids are those of the squads' rules.
    InSquad(Arc<str>, Box<UnitEvent>),
    /// Something happened in the mind of its team's commander. The ids are those of the commanders' rules.
    InCommand(Box<UnitEvent>),
    /// The party that it leads has done something about a task of this kind.
    OnTask(TaskKindId, TaskNews),
}

impl UnitEvent {
    /// Whether a timeline marks it. Plans and steps are too many to keep for a whole game.
    pub(crate) fn is_landmark(&self) -> bool {
        match self {
            Self::InSquad(_, what) | Self::InCommand(what) => what.is_landmark(),
            _ => !matches!(
                self,
                Self::Plan(..)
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

    pub(crate) fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Goal(goal) => Self::Goal(goal),
            Event::Plan(goal, steps) => Self::Plan(goal, steps),
            Event::Step(action) => Self::Action(action),
            Event::StepInvalid(action, why) => Self::StepFailed(action, why),
            Event::NoPlan(goal, why) => Self::NoPlan(goal, why),
            _ => return None,
        })
    }
}

/// A [`UnitEvent`] with its time and place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// When.
    pub tick: Tick,
    /// To whom.
    pub unit: UnitId,
    /// Where the unit was.
    pub at: Vec2,
    /// What.
    pub what: UnitEvent,
}

/// What has happened to one unit in this tick.
#[derive(Component, Default)]
pub(crate) struct UnitEvents(pub Vec<UnitEvent>);

/// Something that happened, and to no unit.
pub(crate) enum GameEvent {
    /// In the mind of the commander of a team that has no unit. It is a [`UnitEvent::InCommand`].
    Command(TeamId, Vec2, UnitEvent),
    /// The trigger at this position in the level's list fired.
    Trigger(usize),
    /// Something of a building's, a squad's or a team's has failed for the first time for this reason.
    Failed(Holder, Attempted, String),
    /// A hard limit has been reached, which these words tell of.
    Limit(String),
}

/// Those of the last tick.
#[derive(Resource, Default)]
pub(crate) struct GameEvents(pub Vec<GameEvent>);

/// The records of the last tick, by unit.
#[derive(Resource, Default)]
pub(crate) struct EventLog(pub Vec<Record>);
