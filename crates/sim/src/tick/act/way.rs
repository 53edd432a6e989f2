//! The path that a walker has: kept while it serves, and searched for again when it does not.

use bevy_math::Vec2;

use super::Actor;
use crate::map::{Footprint, Hazards, PathRequest, legs};
use crate::rules::Care;
use crate::state::Walk;

/// Ticks between two looks at whether the path still serves.
const CHECK_EVERY: u32 = 8;
/// Cells within which an enemy is supposed to notice someone who wants to go unseen.
const WATCHED_WITHIN: f32 = 10.0;
/// Cells. In a crowded game, a path to anywhere further is not searched for on the spot.
const LONG_PATH: f32 = 24.0;

/// Cells within which a standing enemy may be what holds a walker up, and by which a way round keeps clear of one.
const BLOCKS_WITHIN: f32 = 2.5;
const BERTH: f32 = 1.2;

impl Actor<'_> {
    /// Gives a walker that is held up a path clear of the enemies who stand by it, since those never give way.
    pub(super) fn go_round_blockers(&self, walk: &mut Walk) {
        let world = self.world;
        let at = self.body.at;
        let near = world.census.enemies(self.unit.team, at, BLOCKS_WITHIN);
        let blockers: Vec<Vec2> = near.filter(|(_, enemy)| enemy.stands_still()).map(|(_, enemy)| enemy.at).collect();
        if blockers.is_empty() {
            return;
        }
        let hazards = Hazards { map: world.map(), sources: &blockers, radius: BERTH };
        walk.corners = world.ground.path(&PathRequest { from: at, goal: walk.goal, radius: self.kind.radius, hazards });
        walk.planned = self.now;
        walk.checked = self.now;
    }

    /// The path that the unit has, if it still serves, or else a new one.
    pub(super) fn path_to(&mut self, goal: Footprint, care: Care) -> Result<Walk, &'static str> {
        let world = self.world;
        let at = self.body.at;
        let now = self.now;
        let radius = self.kind.radius;
        let mut kept = self.activity.walk.take().filter(|walk| walk.care == care);
        if let Some(mut walk) = kept.take_if(|walk| {
            let moved = walk.goal.centre.distance(goal.centre);
            moved < 0.2 * goal.distance(at).max(1.0) && now.0 < walk.checked.0.saturating_add(CHECK_EVERY)
        }) {
            if walk.corners.len() == 1
                && goal.half == 0.0
                && walk.goal != goal
                && world.ground.can_walk(at, goal.centre, radius)
            {
                walk.goal = goal;
                walk.corners[0] = goal.centre;
            }
            return Ok(walk);
        }

        let dangers = if care == Care::Bold { Default::default() } else { self.board.memory.dangers() };
        let reach = if care == Care::Wary { world.danger_radius(self.unit.team) } else { WATCHED_WITHIN };
        let hazards = Hazards { map: world.map(), sources: &dangers, radius: reach };
        let closest = |corners: &[Vec2]| {
            legs(at, corners).filter_map(|(from, to)| hazards.exposure_along(from, to)).fold(f32::MAX, f32::min)
        };
        // A unit that is already near an enemy may go anywhere that does not take it nearer.
        let too_close = |corners: &[Vec2]| closest(corners) < hazards.exposure(at).map_or(reach - 0.7, |now| now - 1.0);
        let serves = |walk: &mut Walk| {
            !walk.outdated
                && walk.goal.centre.distance(goal.centre) < 0.15 * goal.distance(at)
                && walk
                    .corners
                    .last()
                    .is_some_and(|&corner| world.ground.can_walk(at, at.move_towards(corner, 3.0), radius - 0.1))
                && !(care == Care::Wary && too_close(&walk.corners))
                && (care != Care::Unseen || now.since(walk.planned) < 2.0)
        };
        if let Some(walk) = kept.take_if(serves) {
            return Ok(Walk { checked: now, ..walk });
        }
        let queues = super::routes::is_crowded(world) && dangers.is_empty() && goal.distance(at) > LONG_PATH;
        let waiting_since = queues.then(|| kept.as_ref().and_then(|walk| walk.waiting_since).unwrap_or(now));
        let corners = if queues {
            vec![goal.centre]
        } else {
            world.ground.path(&PathRequest { from: at, goal, radius, hazards })
        };
        if care == Care::Wary && too_close(&corners) {
            return Err("an enemy is in the way");
        }
        let (heading, stuck) = kept.map_or((Vec2::ZERO, 0), |walk| (walk.heading, walk.stuck));
        Ok(Walk { goal, waiting_since, care, corners, checked: now, planned: now, outdated: false, heading, stuck })
    }
}
