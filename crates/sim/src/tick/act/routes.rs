//! In a crowded game, long paths are found here, first come first served, so many a tick. Units that set out together share one.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;

use crate::ids::TeamId;
use crate::map::{Footprint, Hazards, PathRequest};
use crate::state::{Activity, Body, Course, Dead, SharedState, SpatialIndex, Unit};

/// With fewer units than this, a path is searched for on the spot.
const CROWDED: usize = 64;
/// A tick has one search for every so many units, up to a limit.
const UNITS_PER_SEARCH: usize = 32;
const MOST_SEARCHES: usize = 12;
/// How many units may look for a path to share in one tick.
const ANSWERS: usize = 200;
/// Cells within which two units' starts, and their goals, count as the same.
const TOGETHER: f32 = 20.0;

struct Found {
    team: TeamId,
    from: Vec2,
    goal: Footprint,
    /// Last first.
    corners: Vec<Vec2>,
}

pub(super) fn is_crowded(world: &SharedState) -> bool {
    world.spatial_index.living() >= CROWDED
}

pub(super) fn any_crowd(spatial_index: Res<SpatialIndex>) -> bool {
    spatial_index.living() >= CROWDED
}

pub(super) fn find_long_paths(
    world: SharedState,
    mut units: Query<(Entity, &Unit, &Body, &mut Activity, &mut Course), Without<Dead>>,
) {
    let waiting =
        units.iter().filter(|(.., course)| course.awaits_path).filter_map(|(entity, unit, _, activity, _)| {
            Some((activity.walk.as_ref()?.waiting_since?, world.setting.rank(unit.id), entity))
        });
    let mut waiting: Vec<_> = waiting.collect();
    if waiting.len() > ANSWERS {
        waiting.select_nth_unstable_by_key(ANSWERS, |&(since, rank, _)| (since, rank));
        waiting.truncate(ANSWERS);
    }
    waiting.sort_unstable_by_key(|&(since, rank, _)| (since, rank));

    let mut found: Vec<Found> = Vec::new();
    for (_, _, entity) in waiting {
        let Ok((_, unit, body, activity, mut course)) = units.get_mut(entity) else { continue };
        let Some(walk) = &mut activity.into_inner().walk else { continue };
        let ground = world.ground(unit.team);
        let from = body.at;
        let goal = walk.goal;
        let radius = world.rules(unit.team).kind(unit.kind).radius;
        let search = |from, goal| ground.path(&PathRequest { from, goal, radius, hazards: Hazards::none(world.map()) });
        let near = |other: &&Found| {
            other.team == unit.team
                && other.from.distance(from) < TOGETHER
                && other.goal.centre.distance(goal.centre) < TOGETHER
        };
        // It joins the other's path at the first corner and leaves it at the last, if both are in plain reach.
        let shared = found.iter().filter(near).find_map(|other| {
            let [_, last, ..] = other.corners[..] else { return None };
            let joins = ground.can_walk(from, *other.corners.last()?, radius)
                && goal.half == 0.0
                && ground.can_walk(last, goal.centre, radius);
            joins.then(|| [&[goal.centre], &other.corners[1..]].concat())
        });
        let corners = match shared {
            Some(corners) => corners,
            None if goal.half == 0.0 && ground.can_walk(from, goal.centre, radius) => vec![goal.centre],
            None if found.len() < (world.spatial_index.living() / UNITS_PER_SEARCH).min(MOST_SEARCHES) => {
                found.push_mut(Found { team: unit.team, from, goal, corners: search(from, goal) }).corners.clone()
            }
            None => continue,
        };
        walk.corners = corners[..].into();
        course.awaits_path = false;
        course.end();
        walk.waiting_since = None;
    }
}
