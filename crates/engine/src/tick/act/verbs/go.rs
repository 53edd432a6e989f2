//! Verbs of movement.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::Mistake;
use ironwill_rules::{Arguments, Care, TICK_SECONDS, Tables, Thing, not_negative, ticks};
use serde::Deserialize;

use crate::state::{Aim, closing_range};
use crate::tick::act::actor::MOVING_COURSE_TICKS;
use crate::tick::act::{Actor, AddVerb, Progress};

const SHOT_WAIT_SECONDS: f32 = 2.0;

/// Cells beyond the least range of its weapon from which a unit that has backed off fires.
const MIN_RANGE_MARGIN: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.add_verb("GoTo", |actor, aim, arguments| actor.go_to(aim, arguments))
        .about(
            "Walks to within a given distance of the target, keeping as clear of known \
             enemies as it is told to.",
        )
        .arguments(&[
            (
                "within",
                "How near the target the unit must get, in cells, and 0 unless given.",
            ),
            (
                "care",
                "How it treats the enemies that it knows of: `Bold`, `Wary` or `Unseen`. It \
                 is `Bold` unless given.",
            ),
            (
                "shoot",
                "Whether it takes the shots that need no stop as it walks, which it does not \
                 unless given.",
            ),
            (
                "to_fire",
                "Whether it goes to the nearest place from which the target is in range, such \
                 as the bank of a river, which it does not unless given.",
            ),
        ])
        .self_scheduled();
    app.add_verb("Follow", |actor, aim, (): &()| actor.follow(aim))
        .about(
            "Keeps up with the target without end, and fires at enemies when it is in no \
             hurry.",
        )
        .keeps_watch()
        .self_scheduled()
        .endless();
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoTo {
    #[serde(default)]
    within: f32,
    #[serde(default)]
    care: Care,
    #[serde(default)]
    shoot: bool,
    #[serde(default)]
    to_fire: bool,
}

impl Arguments for GoTo {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        not_negative(written.within)?;
        Ok(written)
    }
}

impl Actor<'_> {
    fn go_to(
        &mut self,
        aim: &Aim,
        &GoTo {
            within,
            care,
            shoot,
            to_fire,
        }: &GoTo,
    ) -> Progress {
        let is_forced = self.board.order().is_some_and(|order| order.forced);
        let place = self.track(aim);
        let care = if is_forced && care == Care::Wary {
            Care::Bold
        } else {
            care
        };
        let progress = match self
            .board
            .targets
            .nearby_pickup
            .filter(|&(id, _)| aim.thing != Thing::Pickup(id))
        {
            Some((id, position)) if position.distance(self.body.at) < 0.5 => {
                self.attempt_to_take(id);
                self.board.targets.set_nearby_pickup(None);
                self.move_intent.expire();
                Progress::Going
            }
            Some((id, position)) => {
                if self.walk(Footprint::point(position), 0.0, care) != Progress::Going {
                    self.blacklist(Thing::Pickup(id));
                    self.move_intent.expire();
                    self.board.targets.set_nearby_pickup(None);
                }
                Progress::Going
            }
            None if to_fire && let Some(spot) = self.firing_spot(place) => {
                match self.walk(Footprint::point(spot), 0.0, care) {
                    // With an empty gun there is no shot to wait for.
                    Progress::Done if self.arms.gun().is_some_and(|gun| gun.rounds == 0) => {
                        Progress::Done
                    }
                    // The step ends when the enemy is sensed to be in range.
                    Progress::Done if self.has_waited_under_fire() => {
                        Progress::Failed("it has no shot from there")
                    }
                    Progress::Done => {
                        self.face(place.centre);
                        Progress::Going
                    }
                    progress => progress,
                }
            }
            None => self.walk(place, within, care),
        };
        if shoot {
            self.fire_opportunistically();
        }
        if let Some((point, _)) = self
            .board
            .memory
            .glance
            .filter(|_| care == Care::Bold && self.attempt.interaction.is_none())
        {
            self.face(point);
        }
        // Getting as near as possible is enough for a place, but not for a thing.
        if progress == Progress::Done
            && !matches!(aim.thing, Thing::Ground(_))
            && !self.ground.can_reach(self.body.at, place)
        {
            return Progress::Failed("it cannot get there");
        }
        progress
    }

    /// Whether the unit has waited too long for a shot while being hit. If unharmed it waits on,
    /// since the enemy may reappear.
    fn has_waited_under_fire(&mut self) -> bool {
        // The wait is counted tick by tick, and not as work, since it has no progress to show.
        self.move_intent.expire();
        self.activity.worked += 1;
        self.activity.worked >= ticks(SHOT_WAIT_SECONDS)
            && self
                .board
                .wounds
                .last_hit
                .is_some_and(|hit| self.now.since(hit) < SHOT_WAIT_SECONDS)
    }

    /// Where to go to have `enemy` in range, if that beats walking at it, as across a river.
    fn firing_spot(&self, enemy: Footprint) -> Option<Vec2> {
        let map = self.world.map();
        let range = self.arms.range(self.kind, self.body, self.rules);
        let least = self
            .arms
            .weapon(self.kind, self.rules)
            .map_or(0.0, |weapon| weapon.min_range);
        if least > 0.0 && enemy.distance(self.body.at) < least + MIN_RANGE_MARGIN {
            let away = (self.body.at - enemy.centre).normalize_or(Vec2::X);
            let spot = map.clamp(Cell::of(
                enemy.centre + away * (enemy.half + least + 2.0 * MIN_RANGE_MARGIN),
            ));
            return Some(
                self.ground
                    .nearest_reachable(Cell::of(self.body.at), spot)
                    .centre(),
            );
        }
        if let Some(walk) = self
            .activity
            .walk
            .as_ref()
            .filter(|walk| !walk.is_due_for_check(self.now))
        {
            return Some(walk.goal.centre)
                .filter(|&spot| (1.0..=range).contains(&enemy.distance(spot)));
        }
        let at = self.body.at;
        let can_walk_straight = self.ground.can_walk(
            at,
            enemy.nearest(at).move_towards(at, 0.5),
            self.kind.radius,
        );
        if can_walk_straight {
            None
        } else {
            self.ground
                .approach(map, at, enemy, closing_range(range))?
                .spot
        }
    }

    /// Keeps up with a moving target, and stands watch while it is still. The unit fires only while
    /// it moves slowly.
    fn follow(&mut self, aim: &Aim) -> Progress {
        let place = self.track(aim);
        let walking = self.activity.walk.is_some();
        let slack =
            if aim.thing.unit().is_some() { 1.5 } else { 0.1 } + if walking { 0.0 } else { 0.5 };
        match self.walk(place, slack, Care::Bold) {
            Progress::Done => {
                self.look_around();
                self.rerun_within(MOVING_COURSE_TICKS);
            }
            Progress::Going => {
                // Easing off near the place turns a series of short dashes into a steady walk.
                self.move_intent.step *= (0.3 + 0.6 * place.distance(self.body.at)).min(1.0);
                self.rerun_within(MOVING_COURSE_TICKS);
            }
            failure => return failure,
        }
        if self.move_intent.step.length() < 0.5 * self.speed() * TICK_SECONDS {
            self.fire_opportunistically();
        }
        Progress::Going
    }
}
