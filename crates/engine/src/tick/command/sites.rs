//! Commands that change the ground: placing a building site, and demolishing a building.

use std::cell::LazyCell;
use std::f32::consts::SQRT_2;

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Building;
use ironwill_map::{Cell, Footprint, Ground};
use ironwill_rules::{BuildingId, BuildingKindId, TeamId, Thing};

use super::economy::{cancel_training, standing_building};
use crate::state::{
    Body, Buildings, Dead, Deposits, GameConfig, Knowledge, NavGrids, Pickups, StaticIndex, Teams,
    Unit, check_id, queue_building_death, update_ground,
};

/// Cells from a new site within which a worker steps across the site, if it cuts the worker off
/// from every store.
const STEP_ACROSS_RADIUS: f32 = 1.5;

/// Checks that a site can be placed, going by what `team` knows.
pub(crate) fn check_site(
    world: &World,
    team: TeamId,
    kind: BuildingKindId,
    at: Cell,
) -> Result<(), String> {
    let level = world.resource::<GameConfig>();
    check_id(&level.rules.names.buildings, kind)?;
    check_id(&level.team_names, team)?;
    let building = level.rules_of(team).building(kind);
    if building.needs.is_empty() {
        return Err("That cannot be built".to_owned());
    }
    let ground = world.resource::<NavGrids>().of(team);
    let knowledge = &world.resource::<Teams>()[team].knowledge;
    let clear = |cell| ground.is_open(cell) && !world.resource::<Pickups>().any_at(cell, knowledge);
    if level.map.contains(at) && Footprint::square(at, building.size).cells(0).all(clear) {
        Ok(())
    } else {
        Err("The ground there is not clear".to_owned())
    }
}

pub(super) fn place(
    world: &mut World,
    team: TeamId,
    kind: BuildingKindId,
    at: Cell,
) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    check_site(world, team, kind, at)?;
    let rules = level.rules_of(team);
    let stats = rules.building(kind);
    let site = Building::new(kind, team, at, stats.size, stats.needs.clone());
    let footprint = site.footprint;
    let buildings = world
        .resource::<Buildings>()
        .iter()
        .map(|(_, building)| building);
    let stores: Vec<Footprint> = buildings
        .filter(|store| store.team == team && store.is_store(rules))
        .map(|store| store.footprint)
        .collect();
    let can_reach_store = |world: &World, from| {
        stores
            .iter()
            .any(|&store| world.resource::<Ground>().can_reach(from, store))
    };

    let may_cross = |unit: &Unit, from: Vec2| {
        let is_worker = rules.kind(unit.kind).worker;
        unit.team == team
            && (footprint.distance(from) == 0.0
                || is_worker && footprint.distance(from) < STEP_ACROSS_RADIUS)
    };
    let mut units = world.query_filtered::<(Entity, &Unit, &Body), Without<Dead>>();
    let near = units
        .iter(world)
        .filter(|(_, unit, body)| may_cross(unit, body.at) && can_reach_store(world, body.at));
    let near: Vec<(Entity, Vec2)> = near.map(|(entity, _, body)| (entity, body.at)).collect();

    world.resource_mut::<Buildings>().push(site);
    update_ground(world);

    let ways_out: Vec<Vec2> = footprint
        .cells(1)
        .map(Cell::centre)
        .filter(|&beside| can_reach_store(world, beside))
        .collect();
    for (entity, from) in near {
        let way_out = ways_out
            .iter()
            .min_by_key(|beside| FloatOrd(beside.distance(from)));
        if let Some((&to, mut body)) = way_out
            .filter(|_| !can_reach_store(world, from))
            .zip(world.get_mut::<Body>(entity))
        {
            body.teleport(to);
        }
    }
    Ok(())
}

/// A site may be placed on something that its team has not seen, since rejecting it would give that
/// away. The site is cancelled once the team knows of the obstacle.
pub(super) fn cancel_blocked_sites(world: &mut World) {
    let buildings = world.resource::<Buildings>();
    let things = LazyCell::new(|| {
        (
            world.resource(),
            world.resource(),
            world.resource::<Teams>(),
        )
    });
    let sites = buildings
        .iter()
        .filter(|(_, site)| site.stands() && !site.is_built());
    let blocked = sites.filter(|&(id, site)| {
        let (index, deposits, teams) = *things;
        is_blocked(id, buildings, deposits, index, &teams[site.team].knowledge)
    });
    for id in Vec::from_iter(blocked.map(|(id, _)| id)) {
        demolish(world, id).ok();
    }
}

/// Whether the site `id` overlaps an older building, or a blocking deposit, that its team knows of.
fn is_blocked(
    id: BuildingId,
    buildings: &Buildings,
    deposits: &Deposits,
    index: &StaticIndex,
    knowledge: &Knowledge,
) -> bool {
    let site = buildings[id].footprint;
    let overlaps = |other: Footprint| {
        (other.centre - site.centre).abs().max_element() < other.half + site.half
    };
    let mut near = index.all.near(
        site.centre,
        site.half * SQRT_2 + StaticIndex::MAX_BUILDING_RADIUS,
    );
    near.any(|(_, thing)| match thing {
        Thing::Building(other) => {
            other < id
                && buildings[other].stands()
                && overlaps(buildings[other].footprint)
                && knowledge.contact(thing).is_some()
        }
        Thing::Deposit(other) => {
            let deposit = &deposits[other];
            deposit.blocks
                && deposit.amount > 0
                && overlaps(deposit.footprint())
                && knowledge.deposit(other).is_some()
        }
        _ => false,
    })
}

pub(super) fn demolish(world: &mut World, id: BuildingId) -> Result<(), String> {
    for position in (0..standing_building(world, id)?.queue.len()).rev() {
        cancel_training(world, id, position)?;
    }
    world.resource_mut::<Buildings>()[id].health = 0.0;
    queue_building_death(world, id, None);
    update_ground(world);
    Ok(())
}
