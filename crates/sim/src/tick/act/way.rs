//! The path that a walker has: kept while it serves, and searched for again when it does not.

use bevy_math::Vec2;

use super::Actor;
use crate::map::Hazard;
use crate::map::{Footprint, Hazards, PathRequest, legs};
use crate::rules::Care;
use crate::state::Dangers;
use crate::state::NOTICE;
use crate::state::Walk;
use crate::time::Tick;

/// Ticks between two looks at whether the path still serves.
const CHECK_EVERY: u32 = 8;
/// Cells that a walker who is wedged between enemies goes back.
const BACKS_OFF: f32 = 1.5;
/// Cells within which an enemy is supposed to notice someone who wants to go unseen.
const WATCHED_WITHIN: f32 = 10.0;
/// Cells. In a crowded game, a path to anywhere further is not searched for on the spot.
const LONG_PATH: f32 = 24.0;

/// Cells within which a standing enemy may be what holds a walker up, and by which a way round keeps clear of one.
const BLOCKS_WITHIN: f32 = 2.5;
const BERTH: f32 = 1.2;

impl Walk {
    pub(super) fn is_due_for_check(&self, now: Tick) -> bool {
        now.0 >= self.checked.0.saturating_add(CHECK_EVERY)
    }
}

impl Actor<'_> {
    /// What a walker with this care keeps away from.
    fn hazards(&self, care: Care) -> Dangers {
        let is_own_master = self.unit.ai && self.board.order().is_none() && self.board.advice.drive().is_none();
        match care {
            Care::Wary => self.world.dangers(self.unit.team, self.board),
            Care::Unseen => self
                .board
                .memory
                .armed()
                .map(|enemy| Hazard { at: enemy.place.centre, radius: WATCHED_WITHIN })
                .collect(),
            Care::Bold if is_own_master => self.world.threats(self.board),
            Care::Bold => Dangers::new(),
        }
    }

    /// Whether a path along its route takes it further under a tower that it is too weak for.
    fn runs_the_gauntlet(&self, corners: &[Vec2]) -> bool {
        let at = self.body.at;
        let towers = self.board.memory.armed().filter(|enemy| enemy.beyond && enemy.thing.unit().is_none());
        let fields: Dangers = towers.map(|tower| self.world.field_of_fire(tower)).collect();
        let fields = Hazards { map: self.world.map(), sources: &fields };
        let allowed = fields.depth(at).max(NOTICE) + 0.5;
        !self.unit.route.is_empty() && legs(at, corners).any(|(from, to)| fields.depth_along(from, to) > allowed)
    }

    /// Gives a walker that is held up a path clear of the enemies who stand by it, since those never give way.
    pub(super) fn go_round_blockers(&self, walk: &mut Walk) {
        let world = self.world;
        let at = self.body.at;
        let near = world.spatial_index.enemies(self.unit.team, at, BLOCKS_WITHIN);
        let blockers: Dangers = near
            .filter(|(_, enemy)| enemy.stands_still())
            .map(|(_, enemy)| Hazard { at: enemy.at, radius: BERTH })
            .collect();
        if blockers.is_empty() {
            return;
        }
        let hazards = Hazards { map: world.map(), sources: &blockers };
        let way_back = self.way_out_of_notch(&blockers);
        let request = PathRequest { from: way_back.unwrap_or(at), goal: walk.goal, radius: self.kind.radius, hazards };
        walk.corners = self.ground.path(&request).iter().copied().chain(way_back).collect();
        walk.planned = self.now;
        walk.checked = self.now;
    }

    /// Wedged between two, a walker must back off first, or every path would lead on through them.
    fn way_out_of_notch(&self, blockers: &[Hazard]) -> Option<Vec2> {
        let at = self.body.at;
        let touching = blockers.iter().filter(|blocker| blocker.at.distance(at) < 2.0 * self.kind.radius + 0.15);
        let away = touching.clone().map(|blocker| at - blocker.at).sum::<Vec2>().try_normalize()?;
        Some(at + away * BACKS_OFF)
            .filter(|&back| touching.count() > 1 && self.ground.can_walk(at, back, self.kind.radius))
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
            moved < 0.2 * goal.distance(at).max(1.0) && !walk.is_due_for_check(now)
        }) {
            if walk.corners.len() == 1
                && goal.half == 0.0
                && walk.goal != goal
                && self.ground.can_walk(at, goal.centre, radius)
            {
                walk.goal = goal;
                walk.corners[0] = goal.centre;
            }
            return Ok(walk);
        }

        let dangers = self.hazards(care);
        let hazards = Hazards { map: world.map(), sources: &dangers };
        let deepest =
            |corners: &[Vec2]| legs(at, corners).map(|(from, to)| hazards.depth_along(from, to)).fold(0.0, f32::max);
        // A unit that is already near an enemy may go anywhere that does not take it nearer.
        let too_close =
            |corners: &[Vec2]| deepest(corners) > if hazards.cover(at) { hazards.depth(at) + 1.0 } else { 0.7 };
        let serves = |walk: &mut Walk| {
            !walk.outdated
                && walk.goal.centre.distance(goal.centre) < 0.15 * goal.distance(at)
                && walk
                    .corners
                    .last()
                    .is_some_and(|&corner| self.ground.can_walk(at, at.move_towards(corner, 3.0), radius - 0.1))
                && !(care == Care::Wary && too_close(&walk.corners))
                && (care != Care::Unseen || now.since(walk.planned) < 2.0)
                && !(care == Care::Bold && now.since(walk.planned) > 0.5 && too_close(&walk.corners))
        };
        if let Some(walk) = kept.take_if(serves) {
            return Ok(Walk { checked: now, ..walk });
        }
        let queues = super::routes::is_crowded(world) && dangers.is_empty() && goal.distance(at) > LONG_PATH;
        let waiting_since = queues.then(|| kept.as_ref().and_then(|walk| walk.waiting_since).unwrap_or(now));
        let corners =
            if queues { vec![goal.centre] } else { self.ground.path(&PathRequest { from: at, goal, radius, hazards }) };
        if care == Care::Wary && too_close(&corners) {
            return Err("an enemy is in the way");
        }
        if care == Care::Bold && !dangers.is_empty() && self.runs_the_gauntlet(&corners) {
            return Err("a tower bars the way");
        }
        let (heading, stuck) = kept.map_or((Vec2::ZERO, 0), |walk| (walk.heading, walk.stuck));
        Ok(Walk {
            goal,
            waiting_since,
            care,
            corners: corners[..].into(),
            checked: now,
            planned: now,
            outdated: false,
            heading,
            stuck,
        })
    }
}
