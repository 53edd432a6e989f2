//! Where each team believes that it can walk. Minds and paths go by this, so that they give nothing away.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use super::{Activity, Body, Buildings, Dead, Deposits, Knowledge, Setting, Teams, Unit};
use crate::ids::{TeamId, Thing};
use crate::map::{Footprint, Ground, legs};

/// Cells by which a path must exceed the straight line to be looked at again when ground is cleared.
const DETOUR: f32 = 4.0;

/// Worked out from what the teams know, so it is never stored.
#[derive(Resource, Default)]
pub(crate) struct NavGrids(Vec<NavGrid>);

struct NavGrid {
    obstacles: Vec<Footprint>,
    ground: Arc<Ground>,
}

impl NavGrids {
    #[inline]
    pub fn of(&self, team: TeamId) -> &Ground {
        &self.0[team.index()].ground
    }

    fn holds_for(&self, world: &World, team: TeamId, knowledge: &Knowledge) -> bool {
        let believed = believed_obstacles(world, team, knowledge);
        self.0.get(team.index()).is_some_and(|nav_grid| believed.eq(nav_grid.obstacles.iter().copied()))
    }

    /// Returns the teams whose charts have changed.
    pub(super) fn redraw(&mut self, world: &World) -> Vec<TeamId> {
        let setting = world.resource::<Setting>();
        let mut changed = Vec::new();
        for (id, team) in world.resource::<Teams>().iter() {
            let believed = || believed_obstacles(world, id, &team.knowledge);
            if self.holds_for(world, id, &team.knowledge) {
                continue;
            }
            let obstacles: Vec<Footprint> = believed().collect();
            let ground = match self.0.iter().find(|other| other.obstacles == obstacles) {
                Some(alike) => alike.ground.clone(),
                None => Arc::new(Ground::new(&setting.map, believed(), setting.lean())),
            };
            match self.0.get_mut(id.index()) {
                Some(nav_grid) => *nav_grid = NavGrid { obstacles, ground },
                None => self.0.push(NavGrid { obstacles, ground }),
            }
            changed.push(id);
        }
        changed
    }
}

fn believed_obstacles(world: &World, team: TeamId, knowledge: &Knowledge) -> impl Iterator<Item = Footprint> {
    let setting = world.resource::<Setting>();
    let buildings = world.resource::<Buildings>().iter().filter(move |(id, building)| {
        let thing = Thing::Building(*id);
        let is_believed = || knowledge.contact(thing).is_some() || knowledge.impressions.contains_key(&thing);
        if setting.are_allies(building.team, team) { building.stands() } else { is_believed() }
    });
    let deposits =
        world.resource::<Deposits>().iter().filter(|(id, deposit)| deposit.blocks && knowledge.deposit(*id).is_some());
    buildings.map(|(_, building)| building.footprint).chain(deposits.map(|(_, deposit)| deposit.footprint()))
}

/// Brings the charts up to date. Whoever is on a detour over one that has changed looks for a shorter path.
pub(crate) fn update_nav_grids(world: &mut World) {
    if world
        .resource::<Teams>()
        .iter()
        .all(|(id, team)| world.resource::<NavGrids>().holds_for(world, id, &team.knowledge))
    {
        return;
    }
    let changed = world.resource_scope(|world, mut nav_grids: Mut<NavGrids>| nav_grids.redraw(world));
    let mut units = world.query_filtered::<(&Unit, &Body, &mut Activity), Without<Dead>>();
    for (_, body, mut activity) in units.iter_mut(world).filter(|(unit, ..)| changed.contains(&unit.team)) {
        if let Some(walk) = &mut activity.walk {
            let length: f32 = legs(body.at, &walk.corners).map(|(from, to)| from.distance(to)).sum();
            walk.outdated |= length > walk.goal.distance(body.at) + DETOUR;
        }
    }
}

/// Draws every chart afresh, for a world that has been restored.
pub(crate) fn draw_nav_grids(world: &mut World) {
    let mut nav_grids = NavGrids::default();
    nav_grids.redraw(world);
    world.insert_resource(nav_grids);
}
