//! The path queue. In a crowded game, a few long paths are found in each tick, first come first
//! served. Units that set out together share one.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::{Footprint, Ground, Hazards, PathRequest};
use ironwill_rules::TeamId;

use crate::state::{
    Activity, Body, Dead, MoveIntent, SharedResources, SharedState, SpatialIndex, Unit,
};

/// With fewer units than this, every path is searched for at once.
const MIN_UNITS_FOR_QUEUE: usize = 64;
/// A tick has one search for every so many units, up to a limit.
const UNITS_PER_SEARCH: usize = 32;
const MAX_SEARCHES: usize = 12;
/// How many units may look for a path to share in one tick.
const MAX_REQUESTS: usize = 200;
/// Cells within which two units' starts, and their goals, count as the same.
const SHARING_RADIUS: f32 = 20.0;

struct FoundPath {
    team: TeamId,
    from: Vec2,
    goal: Footprint,
    /// The path's corners, last first.
    corners: Vec<Vec2>,
}

impl FoundPath {
    /// This path, for another unit that goes from `from` to `goal`. That unit joins it at the first
    /// corner and leaves it at the last, so it must be able to walk both of those stretches in a
    /// straight line.
    fn shared_with(
        &self,
        from: Vec2,
        goal: Footprint,
        radius: f32,
        ground: &Ground,
    ) -> Option<Vec<Vec2>> {
        let [_, last, ..] = self.corners[..] else {
            return None;
        };
        let can_join = ground.can_walk(from, *self.corners.last()?, radius)
            && goal.half == 0.0
            && ground.can_walk(last, goal.centre, radius);
        can_join.then(|| [&[goal.centre], &self.corners[1..]].concat())
    }
}

pub(super) fn is_crowded(world: &SharedState) -> bool {
    world.spatial_index.living_count() >= MIN_UNITS_FOR_QUEUE
}

pub(super) fn is_needed(world: &World) -> bool {
    world.resource::<SpatialIndex>().living_count() >= MIN_UNITS_FOR_QUEUE
}

pub(super) fn find_long_paths(
    shared: SharedResources,
    mut units: Query<(Entity, &Unit, &Body, &mut Activity, &mut MoveIntent), Without<Dead>>,
) {
    let world = shared.get();
    let waiting = units
        .iter()
        .filter(|(.., move_intent)| move_intent.awaits_path)
        .filter_map(|(entity, unit, _, activity, _)| {
            Some((
                activity.walk.as_ref()?.waiting_since?,
                world.config.rank(unit.id),
                entity,
            ))
        });
    let mut waiting: Vec<_> = waiting.collect();
    if waiting.len() > MAX_REQUESTS {
        waiting.select_nth_unstable_by_key(MAX_REQUESTS, |&(since, rank, _)| (since, rank));
        waiting.truncate(MAX_REQUESTS);
    }
    waiting.sort_unstable_by_key(|&(since, rank, _)| (since, rank));

    let mut found: Vec<FoundPath> = Vec::new();
    for (_, _, entity) in waiting {
        let Ok((_, unit, body, activity, mut move_intent)) = units.get_mut(entity) else {
            continue;
        };
        let Some(walk) = &mut activity.into_inner().walk else {
            continue;
        };
        let ground = world.ground_of(unit);
        let from = body.at;
        let goal = walk.goal;
        let radius = world.rules(unit.team).kind(unit.kind).radius;
        let search = |from, goal| {
            ground.find_path(&PathRequest {
                from,
                goal,
                radius,
                hazards: Hazards::none(world.map()),
            })
        };
        let near = |other: &&FoundPath| {
            other.team == unit.team
                && other.from.distance(from) < SHARING_RADIUS
                && other.goal.centre.distance(goal.centre) < SHARING_RADIUS
        };
        let shared = found
            .iter()
            .filter(near)
            .find_map(|other| other.shared_with(from, goal, radius, ground));
        let corners = match shared {
            Some(corners) => corners,
            None if goal.half == 0.0 && ground.can_walk(from, goal.centre, radius) => {
                vec![goal.centre]
            }
            None if found.len()
                < (world.spatial_index.living_count() / UNITS_PER_SEARCH).min(MAX_SEARCHES) =>
            {
                found
                    .push_mut(FoundPath {
                        team: unit.team,
                        from,
                        goal,
                        corners: search(from, goal),
                    })
                    .corners
                    .clone()
            }
            None => continue,
        };
        walk.corners = corners[..].into();
        move_intent.awaits_path = false;
        move_intent.expire();
        walk.waiting_since = None;
    }
}
