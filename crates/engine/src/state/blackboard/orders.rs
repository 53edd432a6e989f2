//! What a unit has been told to do, and how far it has got.

use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{OrderId, Rulebook, Thing, Tick};
use serde::{Deserialize, Serialize};

/// An order that has not ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StandingOrder {
    /// The kind of order, as an index into the names of all orders.
    pub id: OrderId,
    /// The order's target.
    pub thing: Thing,
    /// Where this unit is to go or aim.
    pub place: Footprint,
    /// Whether the order outranks staying alive.
    pub forced: bool,
    /// Where the unit last had nothing to fight. An attack-move strays no further from here than it
    /// can see.
    pub(crate) leash: Vec2,
    /// The speed of the slowest unit that was sent with this one, if that is less than its own.
    pub(crate) pace: Option<f32>,
}

/// Seconds without a failure after which an order counts as going well again.
const RECOVERY_SECONDS: f32 = 12.0;
/// Cells that a unit must gain on its order's place for the same.
const RECOVERY_DISTANCE: f32 = 3.0;

/// A run of failures of one order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Failing {
    pub since: Tick,
    pub last: Tick,
    /// How far the unit was from the order's place at the first.
    pub distance: f32,
}

part!(Orders(OrdersFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OrdersFields {
    pub current: Option<StandingOrder>,
    /// The queued orders, next first.
    pub queued: Vec<StandingOrder>,
    /// Why the order last failed.
    pub failure_reason: Option<String>,
    pub failing: Option<Failing>,
    /// How far along its route the unit is.
    pub waypoint: usize,
}

impl Orders {
    /// Replaces the current order. The queued orders stay.
    pub fn begin(&mut self, order: StandingOrder) {
        self.0.current = Some(order);
    }

    /// Queues `order`. Returns false if there is nothing to wait for, since only the next order
    /// would end the current one.
    pub fn enqueue(&mut self, order: StandingOrder, rules: &Rulebook) -> bool {
        let is_endless = |order: &StandingOrder| rules.order(order.id).endless;
        if self
            .current
            .as_ref()
            .or(self.queued.first())
            .is_none_or(is_endless)
        {
            return false;
        }
        self.0.queued.pop_if(|last| is_endless(last));
        self.0.queued.push(order);
        true
    }

    /// Takes the next order out of the queue, if the one before it has ended.
    pub fn take_next(&mut self) -> Option<StandingOrder> {
        (self.current.is_none() && !self.queued.is_empty()).then(|| self.0.queued.remove(0))
    }

    pub fn end_current(&mut self) {
        self.0.current = None;
        self.0.failure_reason = None;
        self.0.failing = None;
    }

    /// Records that a unit `at` this place cannot go on with its order. Returns the seconds for
    /// which it has made no headway.
    pub fn record_failure(&mut self, at: Vec2, now: Tick) -> f32 {
        let distance = self.current.map_or(0.0, |order| order.place.distance(at));
        let run = self.failing.filter(|run| {
            now.since(run.last) < RECOVERY_SECONDS && distance > run.distance - RECOVERY_DISTANCE
        });
        let run = run.unwrap_or(Failing {
            since: now,
            last: now,
            distance,
        });
        self.0.failing = Some(Failing { last: now, ..run });
        now.since(run.since)
    }

    pub fn record_success(&mut self) {
        self.0.failing = None;
    }

    pub fn clear(&mut self) {
        self.end_current();
        self.0.queued.clear();
    }

    pub fn set_failure_reason(&mut self, reason: String) {
        self.0.failure_reason = Some(reason);
    }

    /// The leash moves on only along the unit's way, so one chase cannot lead to the next.
    pub fn advance_leash(&mut self, at: Vec2) {
        if let Some(order) = &mut self.0.current
            && order.place.distance(at) < order.place.distance(order.leash)
        {
            order.leash = at;
        }
    }

    pub fn set_waypoint(&mut self, waypoint: usize) {
        self.0.waypoint = waypoint;
    }

    pub fn waypoint_on(&self, route: &[Cell]) -> Option<Cell> {
        Some(route[self.waypoint.checked_rem(route.len())?])
    }
}
