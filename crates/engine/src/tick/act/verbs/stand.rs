//! Verbs without movement: waiting, watching, and finishing a waypoint or an order.

use std::sync::LazyLock;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2, ops};
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Mistake, in_range};
use ironwill_rules::{Arguments, CallTraits, TICK_SECONDS, Tables, not_negative};
use serde::Deserialize;

use crate::state::{Aim, NO_WAY, UnitEvent};
use crate::tick::act::{Actor, AddVerb, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_aimless_verb("Wait", |actor, aim, arguments| actor.wait(aim, arguments))
        .about(
            "Stands and looks around, for a given time or else without end. The unit only \
             fires back, unless it is told to hold its place or to hide.",
        )
        .arguments(&[
            (
                "seconds",
                "How long the unit waits, and without end unless given.",
            ),
            (
                "hold",
                "Whether it holds its place, so that it is not pushed aside and fires at any \
                 enemy in range. It is false unless given.",
            ),
            (
                "hide",
                "Whether it hides, so that it is seen only from close by and holds its fire. \
                 It is false unless given.",
            ),
            (
                "apart",
                "A fighter that knows of no enemy edges away from friends within this many \
                 cells, from 0 to 4. It cannot be given together with `seconds`.",
            ),
        ])
        .stands_still()
        .keeps_watch()
        .self_scheduled();
    app.add_aimless_verb("NextWaypoint", |actor, _, (): &()| actor.next_waypoint())
        .about(
            "Makes the next point of the unit's route the one to go to, and after the last \
             point the first.",
        );
    app.add_aimless_verb("FinishOrder", |actor, _, (): &()| actor.finish_order())
        .about("Ends the unit's current order.");
    app.add_aimless_verb("Nothing", |_, _, (): &()| Progress::Done)
        .about(
            "Ends at once, which serves to join two parts of a plan or only to apply the \
             action's effects.",
        )
        .stands_still();
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wait {
    seconds: Option<f32>,
    #[serde(default)]
    hold: bool,
    #[serde(default)]
    hide: bool,
    apart: Option<f32>,
}

impl Arguments for Wait {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        not_negative(written.seconds.unwrap_or(0.0))?;
        in_range(written.apart.unwrap_or(0.0), 0.0..=4.0)?;
        if written.apart.is_some() && written.seconds.is_some() {
            return Err(Mistake::new(
                "apart is for a wait without end",
                "leave out apart, or seconds",
            ));
        }
        Ok(written)
    }

    fn declare(&self, traits: &mut CallTraits) {
        if self.seconds.is_none() {
            traits.endless();
        }
    }
}

/// The sines and cosines of the angles off its first facing to which a standing unit looks, in
/// turn. With the narrowest standard cone they cover all round.
static GLANCES: LazyLock<[(f32, f32); 8]> = LazyLock::new(|| {
    [0.0, 0.0, 100.0, 180.0, 100.0, 0.0, -100.0, 0.0]
        .map(|degrees: f32| ops::sin_cos(degrees.to_radians()))
});
/// Cells from its order's place at which a unit that can get no nearer has arrived.
const NEAR_ENOUGH: f32 = 1.5;
const GLANCE_SECONDS: f32 = 0.9;
/// Seconds after its last shot before a unit can hide again.
const REVEALED_SECONDS: f32 = 3.0;
/// How often in one wait a unit tries to make room. The limit lets even a packed crowd come to
/// rest.
const MAX_SHUFFLES: u32 = 12;
/// Cells a second.
const SHUFFLE_SPEED: f32 = 0.9;
/// Cells of crowding that are not worth a step.
const MIN_CROWDING: f32 = 0.05;

impl Actor<'_> {
    fn wait(
        &mut self,
        aim: Option<&Aim>,
        &Wait {
            seconds,
            hold,
            hide,
            apart,
        }: &Wait,
    ) -> Progress {
        self.move_intent.anchored = hold;
        self.move_intent.hidden =
            hide && (self.arms.ready.0 == 0 || self.now.since(self.arms.ready) > REVEALED_SECONDS);
        self.look_around();
        if let Some(aim) =
            aim.filter(|aim| aim.thing.unit().is_some() || aim.place.distance(self.body.at) > 1.0)
        {
            self.face(aim.place.centre);
        }
        let is_under_fire = self
            .board
            .wounds
            .last_hit
            .is_some_and(|hit| self.now.since(hit) < REVEALED_SECONDS);
        if (hold || is_under_fire) && !hide {
            self.fire_opportunistically();
        }
        if let Some(apart) = apart.filter(|_| !is_under_fire) {
            self.make_room(apart);
        }
        if seconds.is_some_and(|seconds| self.work_for(seconds)) {
            Progress::Done
        } else {
            Progress::Going
        }
    }

    /// A fighter with no enemy near edges away from friends who stand within `apart`, unless it is
    /// on a spot.
    fn make_room(&mut self, apart: f32) {
        if self.kind.worker || !self.unit.ai || self.activity.worked >= MAX_SHUFFLES {
            return;
        }
        self.activity.worked += 1;
        let at = self.body.at;
        if !self.board.contacts().is_empty()
            || self.world.map().spots_near(at, 0.5).next().is_some()
        {
            return;
        }
        let crowding = self.crowding(apart);
        if crowding.length() > MIN_CROWDING {
            self.move_intent.step =
                crowding.normalize() * SHUFFLE_SPEED.min(self.speed()) * TICK_SECONDS;
        }
    }

    /// The step that would take the unit clear of the friends who are within `apart`.
    pub(super) fn crowding(&self, apart: f32) -> Vec2 {
        let at = self.body.at;
        let near = self.world.spatial_index.units_near(at, apart);
        near.filter(|(_, other)| other.team == self.unit.team)
            .map(|(_, friend)| at - friend.at)
            .map(|away| away.normalize_or_zero() * (apart - away.length()))
            .sum()
    }

    /// Looks toward a noise, or else at the nearest armed enemy, or else scans all round.
    pub(super) fn look_around(&mut self) {
        let at = self.body.at;
        let recent = self
            .board
            .contacts()
            .iter()
            .filter(|contact| contact.is_armed() && self.now.since(contact.seen) < 4.0);
        let enemy = recent
            .map(|contact| contact.place.centre)
            .min_by_key(|enemy| FloatOrd(enemy.distance(at)));
        if let Some(point) = self.board.memory.glance.map(|glance| glance.0).or(enemy) {
            self.face(point);
            self.activity.rest_facing = None;
            return;
        }
        let placed = || {
            self.world
                .map()
                .spots_near(at, 0.5)
                .next()
                .map(|spot| spot.facing.direction())
        };
        let rest = *self
            .activity
            .rest_facing
            .get_or_insert_with(|| placed().unwrap_or(self.body.facing));
        let phase = self.period_count(GLANCE_SECONDS);
        let (sine, cosine) = GLANCES[phase as usize % GLANCES.len()];
        self.move_intent.face =
            Some(Vec2::new(cosine, sine * self.ground.tie_break.handedness()).rotate(rest));
    }

    fn next_waypoint(&mut self) -> Progress {
        let next = (self.board.orders.waypoint + 1) % self.unit.route.len().max(1);
        self.board.orders.set_waypoint(next);
        Progress::Done
    }

    fn finish_order(&mut self) -> Progress {
        // As near as can be is good enough for a wall or for water, but not for open ground.
        let at = self.body.at;
        let is_cut_off = |place: Footprint| {
            place.distance(at) > NEAR_ENOUGH
                && self.ground.is_open(Cell::of(place.centre))
                && self.ground.is_cut_off(at, place)
        };
        if self
            .board
            .order()
            .is_some_and(|order| is_cut_off(order.place))
        {
            self.events.0.push(UnitEvent::GaveUp(NO_WAY.to_owned()));
        }
        self.board.orders.end_current();
        if self.board.agent_control().is_some() {
            self.events.0.push(UnitEvent::Arrived);
        }
        Progress::Done
    }
}
