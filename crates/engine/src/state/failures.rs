//! What a game could not do: the hard limits that it has reached, and what has failed outside any
//! plan.

use std::collections::BTreeSet;
use std::fmt;

use bevy_ecs::prelude::*;
use ironwill_level::MAX_UNITS;
use ironwill_rules::{Event, Holder, Thing, Tick};
use serde::{Deserialize, Serialize};

use super::{Assignment, GameEvent, GameEvents, Task, UnitEntities, UnitEvent, UnitEvents};

/// A hard limit. A game that reaches one no longer does all that its rules say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// Living units.
    Units,
    /// Standing buildings, for effects to make more.
    Buildings,
    /// Deposits that hold something or grow back, for effects to make more.
    Deposits,
    /// Pickups that lie on the map, for effects to make more.
    Pickups,
    /// Signals that can still be sensed.
    Signals,
    /// Orders in one unit's queue.
    QueuedOrders,
    /// A team's open tasks.
    Tasks,
    /// The members of one squad that get a role.
    Roles,
    /// Events that wait to be answered in one tick.
    Events,
}

impl Limit {
    /// How many there can be.
    pub const fn max_count(self) -> usize {
        match self {
            Self::Units => MAX_UNITS,
            Self::Buildings | Self::Deposits | Self::Pickups => 10_000,
            Self::Signals | Self::Events => 100_000,
            Self::QueuedOrders => 4096,
            Self::Tasks => Task::MAX_OPEN,
            Self::Roles => Assignment::MAX_PER_SQUAD,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, outcome) = match self {
            Self::Units => ("living units", "no more are made"),
            Self::Buildings => ("standing buildings", "effects make no more"),
            Self::Deposits => ("deposits", "effects make no more"),
            Self::Pickups => ("pickups on the map", "effects make no more"),
            Self::Signals => ("live signals", "the oldest fade early"),
            Self::QueuedOrders => ("queued orders for a unit", "further ones are refused"),
            Self::Tasks => ("open tasks for a team", "further ones are not posted"),
            Self::Events => ("events in a tick", "further ones have no effects"),
            Self::Roles => (
                "roles in a squad",
                "its other members are left to themselves",
            ),
        };
        write!(
            formatter,
            "the limit of {} {what} is reached, so {outcome}",
            self.max_count()
        )
    }
}

/// The part of the rules or of the level that has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum FailureSource {
    /// The routine at this position in its kind's list.
    Routine(usize),
    Start,
    Death,
    /// The effects of the trigger at this position in the level's list.
    Trigger(usize),
    /// The effects of a squad's or a commander's step.
    Step,
    /// An order of the level's, or a command of a commander's.
    Order,
    Event(Event),
}

impl FailureSource {
    /// The source's name in the trace, with its number, counted from 1, if it has one.
    pub fn name(self) -> (&'static str, Option<usize>) {
        match self {
            Self::Routine(index) => ("routine", Some(index + 1)),
            Self::Start => ("on_start", None),
            Self::Death => ("on_death", None),
            Self::Trigger(index) => ("trigger", Some(index + 1)),
            Self::Step => ("does", None),
            Self::Order => ("order", None),
            Self::Event(event) => (event.field(), None),
        }
    }
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Failures {
    /// The limits that have been reached, each with when that first happened, earliest first.
    pub limits: Vec<(Limit, Tick)>,
    /// The failures that the trace has reported, with their reasons, so that none is reported
    /// twice.
    pub reported: BTreeSet<(Holder, FailureSource, String)>,
}

impl Failures {
    /// What has failed for `holder`, and why.
    pub fn of(&self, holder: Holder) -> impl Iterator<Item = (FailureSource, &str)> {
        let own = self
            .reported
            .range((holder, FailureSource::Routine(0), String::new())..);
        own.take_while(move |(whose, ..)| *whose == holder)
            .map(|(_, what, why)| (*what, why.as_str()))
    }
}

pub(crate) fn report_limit(world: &mut World, limit: Limit) {
    let now = *world.resource::<Tick>();
    let limits = &mut world.resource_mut::<Failures>().into_inner().limits;
    if limits.iter().all(|(reached, _)| *reached != limit) {
        limits.push((limit, now));
        world
            .resource_mut::<GameEvents>()
            .0
            .push(GameEvent::Limit(limit.to_string()));
    }
}

/// Reports a failure of `holder`'s in the trace, unless the same one has been reported before.
pub(crate) fn report_failure_once(
    world: &mut World,
    holder: Holder,
    what: FailureSource,
    why: &str,
) {
    if world
        .resource::<Failures>()
        .of(holder)
        .any(|told| told == (what, why))
    {
        return;
    }
    world
        .resource_mut::<Failures>()
        .reported
        .insert((holder, what, why.to_owned()));
    let unit = if let Holder::Thing(Thing::Unit(id)) = holder {
        world.resource::<UnitEntities>().entity(id)
    } else {
        None
    };
    let Some(mut events) = unit.and_then(|unit| world.get_mut::<UnitEvents>(unit)) else {
        return world.resource_mut::<GameEvents>().0.push(GameEvent::Failed(
            holder,
            what,
            why.to_owned(),
        ));
    };
    events.0.push(match what {
        FailureSource::Routine(index) => UnitEvent::RoutineFailed(index, why.to_owned()),
        FailureSource::Trigger(_) => {
            UnitEvent::Caused(format!("none of the trigger's, since {why}"))
        }
        _ => UnitEvent::Caused(format!("none of {}, since {why}", what.name().0)),
    });
}
