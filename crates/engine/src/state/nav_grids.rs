//! Where each team believes that it can walk. Minds and paths use these grids, so that they reveal
//! nothing hidden.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_map::{Cell, Footprint, Ground, path_segments};
use ironwill_mind::Id;
use ironwill_rules::{TeamId, Thing, Tick};

use super::{Activity, Body, Buildings, Dead, Deposits, GameConfig, Knowledge, Teams, Unit};
use crate::state::{Blackboard, Brain, Team};

/// Cells by which a path must exceed the straight line to be planned again when ground is cleared.
const REPATH_DETOUR: f32 = 4.0;
/// Cells from its goal beyond which the end of a path is only the nearest that a unit could get.
const SHORT_BY: f32 = 0.9;

/// The grids are derived from what the teams know, so they are never stored.
#[derive(Resource, Default)]
pub(crate) struct NavGrids(Vec<NavGrid>);

struct NavGrid {
    obstacles: Vec<Footprint>,
    ground: Arc<Ground>,
    /// The grid of those who swim, if any kind does.
    swimming: Option<Arc<Ground>>,
}

impl NavGrids {
    #[inline]
    pub fn of(&self, team: TeamId) -> &Ground {
        &self.0[team.index()].ground
    }

    /// The grid of those units of `team` that are of a kind which `swims`, or of one which does not.
    #[inline]
    pub fn for_unit(&self, team: TeamId, swims: impl FnOnce() -> bool) -> &Ground {
        let grid = &self.0[team.index()];
        grid.swimming
            .as_ref()
            .filter(|_| swims())
            .unwrap_or(&grid.ground)
    }

    fn is_current(&self, things: Things, team: TeamId, knowledge: &Knowledge) -> bool {
        self.0.get(team.index()).is_some_and(|nav_grid| {
            let mut before = nav_grid.obstacles.iter();
            believed_obstacles(things, team, knowledge)
                .all(|obstacle| before.next() == Some(&obstacle))
                && before.next().is_none()
        })
    }

    /// Rebuilds the grids that are out of date, and returns their teams.
    pub(super) fn rebuild(&mut self, world: &World) -> Vec<TeamId> {
        let config = world.resource::<GameConfig>();
        let things = things_of(world);
        let mut changed = Vec::new();
        for (id, team) in world.resource::<Teams>().iter() {
            let believed = || believed_obstacles(things, id, &team.knowledge);
            if self.is_current(things, id, &team.knowledge) {
                continue;
            }
            let obstacles: Vec<Footprint> = believed().collect();
            let build = |swims| {
                Arc::new(Ground::for_unit(
                    &config.map,
                    swims,
                    believed(),
                    config.tie_break(),
                ))
            };
            let (ground, swimming) = match self.0.iter().find(|other| other.obstacles == obstacles)
            {
                Some(same) => (same.ground.clone(), same.swimming.clone()),
                None => (
                    build(false),
                    config.optional_systems.swimmers.then(|| build(true)),
                ),
            };
            let grid = NavGrid {
                obstacles,
                ground,
                swimming,
            };
            match self.0.get_mut(id.index()) {
                Some(nav_grid) => *nav_grid = grid,
                None => self.0.push(grid),
            }
            changed.push(id);
        }
        changed
    }
}

type Things<'a> = (&'a GameConfig, &'a Buildings, &'a Deposits);

fn things_of(world: &World) -> Things<'_> {
    (world.resource(), world.resource(), world.resource())
}

fn believed_obstacles(
    (config, buildings, deposits): Things,
    team: TeamId,
    knowledge: &Knowledge,
) -> impl Iterator<Item = Footprint> {
    let sighted = knowledge.contacts.buildings();
    let buildings = buildings.iter().filter(move |(id, building)| {
        let thing = Thing::Building(*id);
        let is_believed = || {
            sighted
                .binary_search_by_key(&thing, |contact| contact.thing)
                .is_ok()
                || knowledge.last_known_states.contains_key(&thing)
        };
        if config.are_allies(building.team, team) {
            building.stands() && building.attributes.blocks_allies
        } else {
            is_believed() && !knowledge.open_buildings.contains(id)
        }
    });
    let deposits = deposits
        .iter()
        .filter(|(id, deposit)| deposit.blocks && knowledge.deposit(*id).is_some());
    buildings
        .map(|(_, building)| building.footprint)
        .chain(deposits.map(|(_, deposit)| deposit.footprint()))
}

/// Updates the grids. Over a changed grid, units that are on a detour or in a dead end look for a
/// better path, and those that stand short of their post go on.
pub(crate) fn update_nav_grids(world: &mut World) {
    let (buildings, deposits) = (world.resource::<Buildings>(), world.resource::<Deposits>());
    if buildings.iter().len() + deposits.iter().len() == 0 {
        return;
    }
    let (things, nav_grids) = (
        (world.resource(), buildings, deposits),
        world.resource::<NavGrids>(),
    );
    let is_current = |(id, team): (_, &Team)| nav_grids.is_current(things, id, &team.knowledge);
    if world.resource::<Teams>().iter().all(is_current) {
        return;
    }
    let before = Vec::from_iter(nav_grids.0.iter().map(|grid| grid.ground.clone()));
    let changed =
        world.resource_scope(|world, mut nav_grids: Mut<NavGrids>| nav_grids.rebuild(world));
    let after = Vec::from_iter(
        world
            .resource::<NavGrids>()
            .0
            .iter()
            .map(|grid| grid.ground.clone()),
    );
    let mut units = world
        .query_filtered::<(&Unit, &Body, &Brain, &mut Blackboard, &mut Activity), Without<Dead>>();
    for (unit, body, Brain(mind), mut board, mut activity) in units
        .iter_mut(world)
        .filter(|(unit, ..)| changed.contains(&unit.team))
    {
        if let Some(walk) = &mut activity.walk {
            let length: f32 = path_segments(body.at, &walk.corners)
                .map(|(from, to)| from.distance(to))
                .sum();
            let end = walk.corners.first().copied().unwrap_or(body.at);
            let falls_short = walk.goal.distance(end) > SHORT_BY;
            walk.outdated |= falls_short || length > walk.goal.distance(body.at) + REPATH_DETOUR;
            if falls_short {
                walk.checked = Tick(0);
            }
        }
        let post = board
            .orders
            .waypoint_on(&unit.route)
            .filter(|_| board.order().is_none());
        let leads_to_post = |grids: &[Arc<Ground>]| {
            let both = grids.get(unit.team.index()).zip(post);
            both.is_some_and(|(ground, post)| ground.connects(Cell::of(body.at), post))
        };
        if leads_to_post(&after) && !leads_to_post(&before) {
            board.interrupts.reconsider(mind.goal());
            board.interrupts.wake();
        }
    }
}

/// Builds every grid from scratch, for a world that has been restored.
pub(crate) fn rebuild_nav_grids(world: &mut World) {
    let mut nav_grids = NavGrids::default();
    nav_grids.rebuild(world);
    world.insert_resource(nav_grids);
}
