//! Walking: following a path, stepping round others, and knowing when to stop.

use bevy_math::Vec2;

use super::actor::STEERS_EVERY;
use super::{Actor, Progress};
use crate::ids::Thing;
use crate::map::Footprint;
use crate::rules::Care;
use crate::state::{Aim, Milestone};
use crate::time::{TICK_SECONDS, Tick, ticks};

/// Ticks without headway after which a unit slips past friends.
const PATIENCE: u16 = 5;
const GIVES_UP_SECONDS: f32 = 3.0;
const GIVES_UP_UNDER_FIRE_SECONDS: f32 = 2.0;
/// Cells that a unit must get from where it was, for that to count as getting anywhere.
const GETTING_ON: f32 = 0.8;
/// The same for one who is hit and cannot fire back. Being jostled to and fro in a corner must not count.
const GETTING_AWAY: f32 = 1.5;
/// Seconds of getting nowhere in which a unit goes straight through friends, since stepping round has not worked.
const BARGES_AFTER: std::ops::Range<f32> = 1.5..3.5;
/// Seconds of getting nowhere after which it steers in every tick.
const HELD_UP_SECONDS: f32 = 1.0;
/// Cells within which a unit settles for being near a place on which others stand.
const CROWDED_WITHIN: f32 = 2.5;
/// Cells ahead within which others are stepped round.
const LOOK_AHEAD: f32 = 1.6;

impl Milestone {
    fn is_fresh(&self, now: Tick) -> bool {
        now.0 <= self.last_walked.0.saturating_add(PATIENCE.into())
    }
}

impl Actor<'_> {
    /// Where `aim` is: a unit in view is followed with the eyes between two thoughts.
    pub fn track(&self, aim: &Aim) -> Footprint {
        match aim.thing {
            Thing::Unit(id) if aim.visible => Footprint::point(self.world.spatial_index.figure(id).at),
            _ => aim.place,
        }
    }

    /// Takes a step toward `goal`. Done within `within` cells of `goal`, or as near as the unit can get.
    pub fn walk(&mut self, goal: Footprint, within: f32, care: Care) -> Progress {
        let at = self.body.at;
        let stride = self.kind.speed * TICK_SECONDS;
        let distance = goal.distance(at);
        if distance <= within.max(0.05)
            && self.world.map().has_line_of_sight(at, goal.nearest(at).lerp(goal.centre, 0.1))
        {
            return Progress::Done;
        }
        let mut walk = match self.path_to(goal, care) {
            Ok(walk) => walk,
            Err(why) => return Progress::Failed(why),
        };
        while let [.., next, corner] = walk.corners[..] {
            let near = corner.distance(at);
            if near > stride && (near > 0.9 || !self.ground.can_walk(at, next, self.kind.radius)) {
                break;
            }
            walk.corners.pop();
        }
        let Some(&corner) = walk.corners.last().filter(|corner| walk.corners.len() > 1 || corner.distance(at) > 0.05)
        else {
            self.course.end();
            return if walk.goal == goal { Progress::Done } else { Progress::Going };
        };

        // Pushing two friends along still gives about a third of a stride.
        let slowed = walk.heading != Vec2::ZERO && (at - self.body.before).dot(walk.heading) < 0.4 * stride;
        walk.stuck = if slowed && walk.waiting_since.is_none() {
            walk.stuck.saturating_add(1)
        } else {
            walk.stuck.saturating_sub(1)
        };
        let end = walk.corners[0];
        if walk.stuck > 0 && walk.corners.len() == 1 && goal.half == 0.0 && self.is_crowded_out(end) {
            return Progress::Done;
        }
        let is_under_fire = self.board.wounds.last_hit.is_some_and(|hit| self.now.since(hit) < 1.0);
        let headway = if is_under_fire && self.arms.gun().is_none() { GETTING_AWAY } else { GETTING_ON };
        let delayed = self.delay(walk.waiting_since.is_some(), care, headway);
        let is_told_to = self.board.order().is_some_and(|order| order.forced) || self.board.advice.drive().is_some();
        let patience = if is_under_fire && !is_told_to { GIVES_UP_UNDER_FIRE_SECONDS } else { 2.0 * GIVES_UP_SECONDS };
        if u32::from(walk.stuck) > ticks(GIVES_UP_SECONDS) || delayed > patience {
            self.activity.milestone = None;
            return Progress::Failed("the way is blocked");
        }
        if delayed > 0.0 && ticks(delayed).is_multiple_of(ticks(BARGES_AFTER.start)) {
            self.go_round_blockers(&mut walk);
        }
        let (heading, length) = (*walk.corners.last().unwrap_or(&corner) - at).normalize_and_length();
        walk.heading = heading;
        let barges = BARGES_AFTER.contains(&delayed);
        self.course.squeeze = slowed && walk.stuck >= PATIENCE || barges;
        // If that has not worked either, it is an enemy who is in the way, and there may be room on its other side.
        let hand = if barges {
            0.0
        } else if delayed < BARGES_AFTER.start {
            1.0
        } else {
            -1.0
        };
        self.course.step = (heading + hand * self.sidestep(heading, length)).normalize() * stride.min(length);
        self.course.face = Some(heading);
        // It steers in every tick while it is held up, and must not step past a corner or its goal.
        let is_held_up = slowed || walk.stuck > 0 || delayed > HELD_UP_SECONDS;
        let free_strides = if is_held_up { 0.0 } else { length.min(distance - within) / stride };
        self.look_again_within(STEERS_EVERY.min(free_strides as u32));
        self.activity.walk = Some(walk);
        Progress::Going
    }

    /// The care with which to walk the last of the way to `place`. Round an obstacle it is that of the walk before,
    /// or the two could choose opposite sides and undo each other for ever.
    pub(super) fn care_for_last_steps(&self, place: Footprint) -> Care {
        let at = self.body.at;
        let radius = self.kind.radius;
        let is_clear = || self.ground.can_walk(at, place.nearest(at).move_towards(at, radius + 0.1), radius - 0.1);
        let before = self.activity.milestone.filter(|last| last.care != Care::Bold && last.is_fresh(self.now));
        before.filter(|_| !is_clear()).map_or(Care::Bold, |last| last.care)
    }

    /// Seconds for which the unit has been walking, without a break, and getting nowhere.
    fn delay(&mut self, awaits_path: bool, care: Care, headway: f32) -> f32 {
        let at = self.body.at;
        let now = self.now;
        let far = headway.min(0.5 * self.kind.speed);
        let holds = |last: &Milestone| !awaits_path && last.at.distance(at) <= far && last.is_fresh(now);
        let last =
            self.activity.milestone.filter(holds).unwrap_or(Milestone { at, reached: now, last_walked: now, care });
        self.activity.milestone = Some(Milestone { last_walked: now, care, ..last });
        now.since(last.reached)
    }

    /// Whether others have already settled on `end`, and the unit is as near as they let it come.
    fn is_crowded_out(&self, end: Vec2) -> bool {
        let settled = self
            .world
            .spatial_index
            .crowd(end, CROWDED_WITHIN)
            .filter(|(id, other)| *id != self.unit.id && other.stands_still() && other.heading == Vec2::ZERO);
        let (count, on_it) = settled
            .fold((0.0, false), |(count, on_it), (_, other)| (count + 1.0f32, on_it || other.at.distance(end) < 0.7));
        on_it && end.distance(self.body.at) < 0.6 + 0.5 * count.sqrt()
    }

    /// What bends `heading` away from whoever is in the next `clear` cells of the way. Head on, both keep to the same hand.
    fn sidestep(&self, heading: Vec2, clear: f32) -> Vec2 {
        let at = self.body.at;
        let right = heading.perp() * self.ground.lean.hand();
        let mut sidestep = 0.0;
        for (_, other) in self.world.spatial_index.crowd(at, LOOK_AHEAD).filter(|(id, _)| *id != self.unit.id) {
            let ahead = (other.at - at).dot(heading);
            let aside = (other.at - at).dot(right);
            let width = self.kind.radius + other.radius + 0.1;
            let closing = 1.0 - other.velocity.dot(heading) / self.kind.speed;
            if ahead > 0.0 && ahead < clear + 0.2 && aside.abs() < width && closing > 0.15 {
                let side = if aside > 0.1 { -1.0 } else { 1.0 };
                sidestep += side * (1.2 - aside.abs() / width) * (1.3 - ahead / LOOK_AHEAD) * closing.min(1.2);
            }
        }
        right * sidestep.clamp(-1.2, 1.2)
    }
}
