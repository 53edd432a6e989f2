//! Verbs that go nowhere: waiting and watching, and ticking things off.

use bevy_math::{Vec2, ops};
use ironwill_mind::Id;

use super::{Actor, Progress};
use crate::Aim;
use crate::time::ticks;

/// Degrees off its first facing to which a standing unit looks, in turn. With the narrowest standard cone they cover all round.
const GLANCES: [f32; 8] = [0.0, 0.0, 100.0, 180.0, 100.0, 0.0, -100.0, 0.0];
const GLANCE_SECONDS: f32 = 0.9;
/// Seconds after its last shot before a unit can hide again.
const GIVEN_AWAY_SECONDS: f32 = 3.0;

impl Actor<'_> {
    pub(super) fn wait(&mut self, seconds: Option<f32>, hold: bool, hide: bool, aim: Option<Aim>) -> Progress {
        self.attempt.anchored = hold;
        self.attempt.hidden = hide && (self.arms.ready.0 == 0 || self.now.since(self.arms.ready) > GIVEN_AWAY_SECONDS);
        self.look_around();
        if let Some(aim) = aim.filter(|aim| aim.place.distance(self.body.at) > 1.0) {
            self.face(aim.place.centre);
        }
        if hold && !hide {
            self.take_easy_shot();
        }
        if seconds.is_some_and(|seconds| self.work_for(seconds)) { Progress::Done } else { Progress::Going }
    }

    /// Looks toward a noise, else the nearest armed enemy, else this way and that.
    pub(super) fn look_around(&mut self) {
        let at = self.body.at;
        let recent =
            self.board.contacts.iter().filter(|contact| contact.threat > 0.0 && self.now.since(contact.seen) < 4.0);
        let enemy = recent.map(|contact| contact.place.centre).min_by_key(|enemy| enemy.distance(at).to_bits());
        if let Some(point) = self.board.glance.map(|glance| glance.0).or(enemy) {
            self.face(point);
            self.activity.rest_facing = None;
            return;
        }
        let placed = || self.world.map().spots_near(at, 0.5).next().map(|spot| spot.facing.direction());
        let rest = *self.activity.rest_facing.get_or_insert_with(|| placed().unwrap_or(self.body.facing));
        let turn = (self.now.0 + self.unit.id.index() as u32 * 71) / ticks(GLANCE_SECONDS);
        let (sine, cosine) = ops::sin_cos(GLANCES[turn as usize % GLANCES.len()].to_radians());
        self.attempt.face = Some(Vec2::new(cosine, sine).rotate(rest));
    }

    pub(super) fn next_waypoint(&mut self) -> Progress {
        self.board.waypoint = (self.board.waypoint + 1) % self.unit.route.len().max(1);
        Progress::Done
    }

    pub(super) fn finish_order(&mut self) -> Progress {
        self.board.end_order();
        Progress::Done
    }
}
