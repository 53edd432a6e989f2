//! Marching: a point moves along the squad's path, and the members keep their places behind it.

use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Footprint, Ground, Hazards, Map, PathRequest};
use ironwill_rules::TICK_SECONDS;

use super::THINK_PERIOD;
use crate::state::{March, Member};

/// The share of its slowest member's speed at which a squad marches, so that the others can catch
/// up.
const PACE: f32 = 0.85;
/// Cells by which a member can lag before the squad slows to a crawl.
const MAX_LAG: f32 = 3.5;
/// Cells between ranks, and between files.
const SPACING: f32 = 1.1;
const FORMATION_WIDTH: usize = 3;
const CLEARANCE: f32 = 0.4;

impl March {
    pub(super) fn begin(goal: Vec2, members: &[Member]) -> Self {
        let point = members
            .iter()
            .map(|member| member.body.at)
            .min_by_key(|at| FloatOrd(at.distance(goal)))
            .unwrap_or(goal);
        Self {
            trail: [point].into(),
            heading: (goal - point).normalize_or(Vec2::X),
            goal: None,
            corners: Vec::new(),
        }
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.corners.is_empty()
    }

    pub(super) fn advance(
        &mut self,
        goal: Vec2,
        lag: f32,
        members: &[Member],
        map: &Map,
        ground: &Ground,
    ) {
        let mut point = self.trail[0];
        let blocked = self
            .corners
            .last()
            .is_some_and(|&corner| !ground.can_walk(point, corner, 0.2));
        if blocked
            || self
                .goal
                .is_none_or(|old| old.distance(goal) > 0.1 * point.distance(goal))
        {
            point = ground.push_out(point, CLEARANCE);
            let hazards = Hazards::none(map);
            self.corners = ground.find_path(&PathRequest {
                from: point,
                goal: Footprint::point(goal),
                radius: CLEARANCE,
                hazards,
            });
            self.goal = Some(goal);
        }
        let slowest = members
            .iter()
            .map(|member| member.kind.speed)
            .fold(f32::MAX, f32::min);
        let mut stride =
            slowest * THINK_PERIOD as f32 * TICK_SECONDS * if lag > MAX_LAG { 0.25 } else { PACE };
        while let Some(&corner) = self.corners.last().filter(|_| stride > 0.0) {
            let (direction, distance) = (corner - point).normalize_and_length();
            if distance > 0.01 {
                self.heading = direction;
                point += direction * stride.min(distance);
                self.trail.push_front(point);
            }
            if distance <= stride {
                self.corners.pop();
            }
            stride -= distance;
        }
        self.trail.truncate(members.len() * 10);
    }

    /// The position of `slot` in a wedge, or in single file where the wedge has no room.
    pub(super) fn slot(&self, slot: usize, ground: &Ground) -> Vec2 {
        let side = [0.0, 1.0, -1.0][slot % FORMATION_WIDTH] * ground.tie_break.handedness();
        let (base, heading) = self.behind(
            ((slot / FORMATION_WIDTH) as f32 + f32::abs(side) * 0.6) * SPACING,
            ground,
        );
        let place = base + heading.perp() * side * SPACING;
        let has_room = |from: Vec2| {
            [1.0, -1.0].iter().all(|side| {
                ground.can_walk(from, from + heading.perp() * side * SPACING, CLEARANCE)
            })
        };
        if has_room(base) && ground.can_walk(place, place + heading, CLEARANCE) {
            place
        } else {
            self.behind(slot as f32 * SPACING * 0.8, ground).0
        }
    }

    /// The place on the trail `distance` behind the point, and which way the trail ran there.
    fn behind(&self, mut distance: f32, ground: &Ground) -> (Vec2, Vec2) {
        let mut at = self.trail[0];
        let mut heading = self.heading;
        for &earlier in self.trail.iter().skip(1) {
            let length = at.distance(earlier);
            heading = (at - earlier).normalize_or(heading);
            if length >= distance {
                break;
            }
            at = earlier;
            distance -= length;
        }
        let place = at - heading * distance;
        (
            if ground.can_walk(at, place, 0.2) {
                place
            } else {
                at
            },
            heading,
        )
    }
}
