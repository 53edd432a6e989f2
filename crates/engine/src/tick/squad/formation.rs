//! Marching: a point moves along the squad's path, and the members keep their places behind it.

use std::collections::BTreeSet;

use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Footprint, Ground, Hazards, Map, PathRequest};
use ironwill_rules::{SquadId, TICK_SECONDS, Tick};

use super::senses::SquadContext;
use super::{THINK_PERIOD, shared_route};
use crate::state::{March, Member, SharedState, Unit, UnitEntities};

/// The share of its slowest member's speed at which a squad marches, so that the others can catch
/// up.
const PACE: f32 = 0.85;
/// Cells by which a member can lag before the squad slows to a crawl.
const MAX_LAG: f32 = 3.5;
/// Cells within which others march with a squad, or guard a place with it.
const COMPANY_RADIUS: f32 = 14.0;
/// A squad looks for those at one in this many thoughts.
const THOUGHTS_PER_LOOK: u32 = 5;
/// Cells from its goal beyond which the end of a path is only the nearest that a squad could get.
const SHORT_BY: f32 = 1.5;
/// Cells between members in single file.
const FILE_SPACING: f32 = 0.88;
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
            lane: 0,
            pace: None,
        }
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.corners.is_empty()
    }

    /// Fits the march of the squad `id` to the others who have its route. On the way it keeps to the
    /// speed of the slowest nearby, and at a place to guard it leaves room for older squads.
    pub(super) fn allow_for_others(&mut self, id: SquadId, goal: Vec2, context: &SquadContext) {
        let (world, route) = (&context.world, shared_route(&context.members));
        if !matches!(route, [post] if post.centre() == goal) {
            (self.lane, self.pace) = (0, None);
            return;
        }
        if !(world.now.0 / THINK_PERIOD).is_multiple_of(THOUGHTS_PER_LOOK) {
            return;
        }
        let (team, entities) = (
            context.members[0].unit.team,
            context.ecs.resource::<UnitEntities>(),
        );
        let fighters = |around| {
            let near = world.spatial_index.friends(team, around, COMPANY_RADIUS);
            near.filter(|(_, friend)| !friend.worker)
        };
        let with_route = |id| {
            let unit = context.ecs.get::<Unit>(entities.entity(id)?)?;
            (*unit.route == *route).then_some(unit)
        };
        (self.lane, self.pace) = if self.trail[0].distance(goal) <= COMPANY_RADIUS {
            let squads = fighters(goal).filter_map(|(id, _)| with_route(id)?.squad);
            let older = BTreeSet::from_iter(squads.filter(|&other| other < id));
            (older.len().try_into().unwrap_or(u8::MAX), self.pace)
        } else {
            let own = slowest_speed(&context.members);
            let walking = fighters(self.trail[0]).filter(|(_, friend)| !friend.stands_still());
            let speeds =
                walking.map(|(id, friend)| (id, world.rules(team).kind(friend.kind).speed));
            let slower = speeds.filter(|&(id, speed)| speed < own && with_route(id).is_some());
            (0, slower.map(|(_, speed)| speed).reduce(f32::min))
        };
    }

    /// Where the squad stands to guard `goal`: squads line up three abreast, facing the middle of
    /// the map, as far as there is room.
    fn lane_at(&self, goal: Vec2, spacing: f32, map: &Map, ground: &Ground) -> Vec2 {
        if self.lane == 0 {
            return goal;
        }
        let front = ((map.size() - 1.0) / 2.0 - goal).normalize_or(self.heading);
        let lane = usize::from(self.lane);
        let aside = front.perp() * file(lane, ground) * (FORMATION_WIDTH as f32 + 0.6);
        let offset = (aside - front * (lane / FORMATION_WIDTH) as f32 * 2.0) * spacing;
        let places = [offset, offset / 2.0, -front * 2.0 * spacing].map(|offset| goal + offset);
        let mut places = places.into_iter();
        places
            .find(|&place| ground.can_walk(goal, place, CLEARANCE))
            .unwrap_or(goal)
    }

    pub(super) fn advance(
        &mut self,
        goal: Vec2,
        lag: f32,
        members: &[Member],
        world: &SharedState,
    ) {
        let team = members[0].unit.team;
        let (map, ground) = (world.map(), world.ground(team));
        let goal = self.lane_at(goal, world.rules(team).tuning.spacing, map, ground);
        let mut point = self.trail[0];
        let blocked = self
            .corners
            .last()
            .is_some_and(|&corner| !ground.can_walk(point, corner, 0.2));
        let is_outdated = |old: Vec2| {
            let has_way_opened = old.distance(*self.corners.first().unwrap_or(&point)) > SHORT_BY
                && ground.can_reach(point, Footprint::point(old));
            let last_thought = Tick(world.now.0.saturating_sub(THINK_PERIOD));
            old.distance(goal) > 0.1 * point.distance(goal)
                || has_way_opened
                || world.has_new_zone_since(team, last_thought)
                    && !world.danger_zones_between(team, point, goal).is_empty()
        };
        if blocked || self.goal.is_none_or(is_outdated) {
            point = ground.push_out(point, CLEARANCE);
            let end = ground
                .breach(map, point, Footprint::point(goal))
                .unwrap_or(goal);
            let sources = &world.danger_zones_between(team, point, goal);
            self.corners = ground.find_path(&PathRequest {
                from: point,
                goal: Footprint::point(end),
                radius: CLEARANCE,
                hazards: Hazards { map, sources },
            });
            self.goal = Some(goal);
        }
        let slowest = slowest_speed(members).min(self.pace.unwrap_or(f32::MAX));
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
    pub(super) fn slot(&self, slot: usize, spacing: f32, ground: &Ground) -> Vec2 {
        let side = file(slot, ground);
        let (base, heading) = self.behind(
            ((slot / FORMATION_WIDTH) as f32 + f32::abs(side) * 0.6) * spacing,
            ground,
        );
        let place = base + heading.perp() * side * spacing;
        let has_room = |from: Vec2| {
            [1.0, -1.0].iter().all(|side| {
                ground.can_walk(from, from + heading.perp() * side * spacing, CLEARANCE)
            })
        };
        if has_room(base) && ground.can_walk(place, place + heading, CLEARANCE) {
            place
        } else {
            self.behind(slot as f32 * FILE_SPACING, ground).0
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

/// How many places to the side of the middle the one with this `index` stands.
fn file(index: usize, ground: &Ground) -> f32 {
    [0.0, 1.0, -1.0][index % FORMATION_WIDTH] * ground.tie_break.handedness()
}

fn slowest_speed(members: &[Member]) -> f32 {
    members
        .iter()
        .map(|member| member.body.speed(member.kind))
        .fold(f32::MAX, f32::min)
}
