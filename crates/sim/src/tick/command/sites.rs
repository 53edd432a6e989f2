//! Commands that change the ground: marking out a site, and pulling a building down.

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};

use super::economy::{cancel_training, standing};
use crate::ids::Thing;
use crate::ids::{BuildingId, BuildingKindId, TeamId};
use crate::level::Building;
use crate::map::{Cell, Footprint, Ground};
use crate::state::{Body, Buildings, Dead, Pickups, Setting, Unit, known, note_ruin, update_ground};
use crate::state::{Deposits, NavGrids, Teams};
use ironwill_mind::Id;

/// Cells from a new site within which a worker that it cuts off from home steps across it.
const STEPS_ACROSS_WITHIN: f32 = 1.5;

/// By what `team` knows, or with `None` by how things are.
pub(crate) fn check_site(world: &World, team: Option<TeamId>, kind: BuildingKindId, at: Cell) -> Result<(), String> {
    let level = world.resource::<Setting>();
    known(&level.rules.names.buildings, kind)?;
    let building = team.map_or(&level.rules, |team| level.rules_of(team)).building(kind);
    if building.needs.is_empty() {
        return Err("That cannot be built".to_owned());
    }
    let (ground, knowledge) = match team {
        Some(team) => {
            known(&level.team_names, team)?;
            (world.resource::<NavGrids>().of(team), Some(&world.resource::<Teams>()[team].knowledge))
        }
        None => (world.resource::<Ground>(), None),
    };
    let clear = |cell| ground.is_open(cell) && !world.resource::<Pickups>().lies_on(cell, knowledge);
    if level.map.contains(at) && Footprint::square(at, building.size).cells(0).all(clear) {
        Ok(())
    } else {
        Err("The ground there is not clear".to_owned())
    }
}

pub(super) fn place(world: &mut World, team: TeamId, kind: BuildingKindId, at: Cell) -> Result<(), String> {
    let level = Setting::level_of(world);
    check_site(world, Some(team), kind, at)?;
    let rules = level.rules_of(team);
    let stats = rules.building(kind);
    let site = Building::new(kind, team, at, stats.size, stats.needs.clone());
    let footprint = site.footprint;
    let buildings = world.resource::<Buildings>().iter().map(|(_, building)| building);
    let stores: Vec<Footprint> =
        buildings.filter(|store| store.team == team && store.is_store(rules)).map(|store| store.footprint).collect();
    let leads_home =
        |world: &World, from| stores.iter().any(|&store| world.resource::<Ground>().can_reach(from, store));

    let may_cross = |unit: &Unit, from: Vec2| {
        let is_worker = rules.kind(unit.kind).worker;
        unit.team == team
            && (footprint.distance(from) == 0.0 || is_worker && footprint.distance(from) < STEPS_ACROSS_WITHIN)
    };
    let mut units = world.query_filtered::<(Entity, &Unit, &Body), Without<Dead>>();
    let near = units.iter(world).filter(|(_, unit, body)| may_cross(unit, body.at) && leads_home(world, body.at));
    let near: Vec<(Entity, Vec2)> = near.map(|(entity, _, body)| (entity, body.at)).collect();

    world.resource_mut::<Buildings>().push(site);
    update_ground(world);

    let ways_out: Vec<Vec2> =
        footprint.cells(1).map(Cell::centre).filter(|&beside| leads_home(world, beside)).collect();
    for (entity, from) in near {
        let way_out = ways_out.iter().min_by_key(|beside| FloatOrd(beside.distance(from)));
        if let Some((&to, mut body)) = way_out.filter(|_| !leads_home(world, from)).zip(world.get_mut::<Body>(entity)) {
            body.put_at(to);
        }
    }
    Ok(())
}

/// A site may be marked out on what its team has not seen, since a refusal would give that away. It is given up once
/// the team knows better.
pub(super) fn give_up_blocked_sites(world: &mut World) {
    let buildings = world.resource::<Buildings>();
    let is_blocked = |id: BuildingId, site: &Building| {
        let knowledge = &world.resource::<Teams>()[site.team].knowledge;
        let overlaps = |other: Footprint| {
            (other.centre - site.footprint.centre).abs().max_element() < other.half + site.footprint.half
        };
        let mut older =
            buildings.iter().take(id.index()).filter(|(other, _)| knowledge.contact(Thing::Building(*other)).is_some());
        let mut deposits = world.resource::<Deposits>().iter().filter(|(other, _)| knowledge.deposit(*other).is_some());
        older.any(|(_, other)| other.stands() && overlaps(other.footprint))
            || deposits.any(|(_, other)| other.amount > 0 && other.blocks && overlaps(other.footprint()))
    };
    let sites = buildings.iter().filter(|(_, site)| site.stands() && !site.is_built());
    for id in Vec::from_iter(sites.filter(|&(id, site)| is_blocked(id, site)).map(|(id, _)| id)) {
        demolish(world, id).ok();
    }
}

pub(super) fn demolish(world: &mut World, id: BuildingId) -> Result<(), String> {
    for position in (0..standing(world, id)?.queue.len()).rev() {
        cancel_training(world, id, position)?;
    }
    world.resource_mut::<Buildings>()[id].health = 0.0;
    note_ruin(world, id, None);
    update_ground(world);
    Ok(())
}
