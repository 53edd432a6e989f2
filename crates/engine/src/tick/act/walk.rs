//! Path following: steering along a path, avoiding other units, and giving up when stuck.

use bevy_math::Vec2;
use ironwill_map::Footprint;
use ironwill_rules::{Care, TICK_SECONDS, Tag, Thing, Tick, ticks};

use super::actor::{MOVING_COURSE_TICKS, STANDING_COURSE_TICKS};
use super::{Actor, Progress};
use crate::state::{Aim, LastProgress};

/// Ticks without progress after which a unit squeezes past friends.
const SQUEEZE_AFTER_TICKS: u16 = 5;
const GIVE_UP_SECONDS: f32 = 3.0;
const GIVE_UP_UNDER_FIRE_SECONDS: f32 = 2.0;
/// Cells that a unit must move for that to count as progress.
const MIN_PROGRESS: f32 = 0.8;
/// The same for a unit that is hit and cannot fire back. Being jostled in a corner must not count.
const MIN_PROGRESS_UNDER_FIRE: f32 = 1.5;
/// The span of seconds without progress in which a unit pushes straight through friends, since
/// sidestepping has failed.
const PUSH_THROUGH_SECONDS: std::ops::Range<f32> = 1.5..3.5;
/// How many times as soon a unit that is hit, and cannot fire back, tries each way past a block.
const HASTE_UNDER_FIRE: f32 = 3.0;
/// Seconds without progress after which a unit steers in every tick.
const HELD_UP_SECONDS: f32 = 1.0;
/// Cells within which a unit settles for being near a place on which others stand.
const CROWDED_WITHIN: f32 = 2.5;
/// Cells ahead within which other units are avoided.
const LOOK_AHEAD: f32 = 1.6;
/// Cells ahead within which another unit may have to be avoided before a long course is over.
const WATCH_AHEAD: f32 = 2.2;

impl LastProgress {
    fn is_fresh(&self, now: Tick) -> bool {
        now.0 <= self.last_walked.0.saturating_add(STANDING_COURSE_TICKS)
    }
}

impl Actor<'_> {
    /// Where `aim` is. A unit in view is tracked between two thoughts.
    pub fn track(&self, aim: &Aim) -> Footprint {
        match aim.thing {
            Thing::Unit(id) if aim.visible => {
                Footprint::point(self.world.spatial_index.unit(id).at)
            }
            _ => aim.place,
        }
    }

    /// Takes a step toward `goal`. Done within `within` cells of `goal`, or as near as the unit can
    /// get.
    pub fn walk(&mut self, goal: Footprint, within: f32, care: Care) -> Progress {
        let at = self.body.at;
        let stride = self.pace_to(goal) * TICK_SECONDS;
        let distance = goal.distance(at);
        if distance <= within.max(0.05)
            && self
                .world
                .map()
                .has_line_of_sight(at, goal.nearest(at).lerp(goal.centre, 0.1))
        {
            return Progress::Done;
        }
        if self.body.inside.is_some() {
            return Progress::Failed("it is inside something");
        }
        // A unit that is held to the spot waits, since its way is not blocked.
        if stride == 0.0 {
            return Progress::Going;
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
        let Some(&corner) = walk
            .corners
            .last()
            .filter(|corner| walk.corners.len() > 1 || corner.distance(at) > 0.05)
        else {
            self.move_intent.expire();
            return if walk.goal == goal {
                Progress::Done
            } else {
                Progress::Going
            };
        };

        // Pushing two friends along still gives about a third of a stride.
        let slowed = walk.heading != Vec2::ZERO
            && (at - self.body.previous).dot(walk.heading) < 0.4 * stride;
        walk.stuck = if slowed && walk.waiting_since.is_none() {
            walk.stuck.saturating_add(1)
        } else {
            walk.stuck.saturating_sub(1)
        };
        let end = walk.corners[0];
        if walk.stuck > 0 && walk.corners.len() == 1 && goal.half == 0.0 && self.is_crowded_out(end)
        {
            return Progress::Done;
        }
        let is_under_fire = self
            .board
            .wounds
            .last_hit
            .is_some_and(|hit| self.now.since(hit) < 1.0);
        let (min_progress, haste) = if is_under_fire && self.arms.gun().is_none() {
            (MIN_PROGRESS_UNDER_FIRE, HASTE_UNDER_FIRE)
        } else {
            (MIN_PROGRESS, 1.0)
        };
        let stalled = self.track_stall(walk.waiting_since.is_some(), care, min_progress);
        let is_forced = self.board.order().is_some_and(|order| order.forced)
            || self.board.guidance.drive().is_some();
        let timeout = if is_under_fire && !is_forced {
            GIVE_UP_UNDER_FIRE_SECONDS
        } else {
            2.0 * GIVE_UP_SECONDS
        };
        if u32::from(walk.stuck) > ticks(GIVE_UP_SECONDS) || stalled > timeout {
            self.activity.last_progress = None;
            return Progress::Failed("the way is blocked");
        }
        let stalled = stalled * haste;
        if stalled > 0.0 && ticks(stalled).is_multiple_of(ticks(PUSH_THROUGH_SECONDS.start)) {
            self.go_round_blockers(&mut walk);
        }
        let (heading, length) =
            (*walk.corners.last().unwrap_or(&corner) - at).normalize_and_length();
        walk.heading = heading;
        let pushes_through = PUSH_THROUGH_SECONDS.contains(&stalled);
        self.move_intent.squeeze = slowed && walk.stuck >= SQUEEZE_AFTER_TICKS || pushes_through;
        // If pushing through has failed too, the blocker is an enemy, and there may be room on its
        // other side.
        let sidestep_sign = if pushes_through {
            0.0
        } else if stalled < PUSH_THROUGH_SECONDS.start {
            1.0
        } else {
            -1.0
        };
        let sidestep = self.sidestep(heading, length);
        self.move_intent.step = (heading + sidestep_sign * sidestep.unwrap_or_default())
            .normalize()
            * stride.min(length);
        self.move_intent.face = Some(heading);
        // The unit steers in every tick while it is held up, and must not step past a corner or its
        // goal.
        let is_held_up = slowed || walk.stuck > 0 || stalled > HELD_UP_SECONDS;
        let free_strides = if is_held_up {
            0.0
        } else {
            length.min(distance - within) / stride
        };
        // One that may have to flee turns as soon as it can.
        let is_hunted = || {
            self.rules.any_tagged(self.board.goals(), Tag::Flees)
                && self.board.memory.armed().next().is_some()
        };
        let course = if sidestep.is_some() || is_hunted() {
            MOVING_COURSE_TICKS
        } else {
            STANDING_COURSE_TICKS
        };
        self.rerun_within(course.min(free_strides as u32));
        self.activity.walk = Some(walk);
        Progress::Going
    }

    /// A unit that was sent with slower ones keeps to their speed, unless it could be fired on.
    fn pace_to(&self, goal: Footprint) -> f32 {
        let is_safe = |_: &f32| {
            let mut enemies = self.board.memory.armed();
            enemies.all(|enemy| self.world.field_of_fire(enemy).clearance(self.body.at) > 0.0)
        };
        let pace = self
            .board
            .order()
            .and_then(|order| order.pace.filter(|_| order.place == goal));
        pace.filter(is_safe)
            .map_or(self.speed(), |pace| pace.max(0.0).min(self.speed()))
    }

    /// The care with which to walk the last stretch to `place`. Round an obstacle it is that of the
    /// previous walk. Otherwise the two walks could choose opposite sides and undo each other for
    /// ever.
    pub(super) fn final_approach_care(&self, place: Footprint) -> Care {
        let at = self.body.at;
        let radius = self.kind.radius;
        let is_clear = || {
            self.ground.can_walk(
                at,
                place.nearest(at).move_towards(at, radius + 0.1),
                radius - 0.1,
            )
        };
        let before = self
            .activity
            .last_progress
            .filter(|last| last.care != Care::Bold && last.is_fresh(self.now));
        before
            .filter(|_| !is_clear())
            .map_or(Care::Bold, |last| last.care)
    }

    /// Updates the unit's milestone, and returns the seconds for which it has walked without a
    /// break and without progress.
    fn track_stall(&mut self, awaits_path: bool, care: Care, min_progress: f32) -> f32 {
        let at = self.body.at;
        let now = self.now;
        let far = min_progress.min(0.5 * self.speed());
        let holds =
            |last: &LastProgress| !awaits_path && last.at.distance(at) <= far && last.is_fresh(now);
        let last = self
            .activity
            .last_progress
            .filter(holds)
            .unwrap_or(LastProgress {
                at,
                reached: now,
                last_walked: now,
                care,
            });
        self.activity.last_progress = Some(LastProgress {
            last_walked: now,
            care,
            ..last
        });
        now.since(last.reached)
    }

    /// Whether others have already settled on `end`, and the unit is as near as they let it come.
    fn is_crowded_out(&self, end: Vec2) -> bool {
        let settled = self
            .world
            .spatial_index
            .units_near(end, CROWDED_WITHIN)
            .filter(|(id, other)| {
                *id != self.unit.id && other.stands_still() && other.heading == Vec2::ZERO
            });
        let (count, on_it) = settled.fold((0.0, false), |(count, on_it), (_, other)| {
            (count + 1.0f32, on_it || other.at.distance(end) < 0.7)
        });
        on_it && end.distance(self.body.at) < 0.6 + 0.5 * count.sqrt()
    }

    /// The steering offset that bends `heading` away from units in the next `clear` cells. Two
    /// units that meet head on both keep to the same side. `None` if the unit is closing with nobody.
    fn sidestep(&self, heading: Vec2, clear: f32) -> Option<Vec2> {
        let at = self.body.at;
        let right = heading.perp() * self.ground.tie_break.handedness();
        let mut sidestep = None;
        // Only what is ahead matters, so the circle is moved forward.
        let centre = at + heading * (WATCH_AHEAD / 2.0);
        for (_, other) in self
            .world
            .spatial_index
            .units_near(centre, WATCH_AHEAD / 2.0 + 0.3)
            .filter(|(id, _)| *id != self.unit.id)
        {
            let ahead = (other.at - at).dot(heading);
            let aside = (other.at - at).dot(right);
            let width = self.kind.radius + other.radius + 0.1;
            let closing = 1.0 - other.velocity.dot(heading) / self.speed();
            if ahead <= 0.0 || closing <= 0.15 {
                continue;
            }
            let sidestep = sidestep.get_or_insert(0.0);
            if ahead < clear + 0.2 && aside.abs() < width && other.at.distance(at) <= LOOK_AHEAD {
                let side = if aside > 0.1 { -1.0 } else { 1.0 };
                *sidestep += side
                    * (1.2 - aside.abs() / width)
                    * (1.3 - ahead / LOOK_AHEAD)
                    * closing.min(1.2);
            }
        }
        sidestep.map(|sidestep: f32| right * sidestep.clamp(-1.2, 1.2))
    }
}
