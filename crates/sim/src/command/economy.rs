//! Commands about a team and its buildings: training, rally points, wants, caution and sites.

use bevy_ecs::prelude::*;

use super::{Verdict, known};
use crate::map::Ground;
use crate::state::{Buildings, Pickups, Setting, Teams, living_units, survey};
use crate::{Building, BuildingId, BuildingKindId, Cell, Footprint, KindId, ResourceId, TeamId};

const LONGEST_QUEUE: usize = 8;

fn standing(world: &World, id: BuildingId) -> Result<&Building, String> {
    world
        .resource::<Buildings>()
        .get(id)
        .filter(|building| building.stands())
        .ok_or_else(|| "That building is not there".to_owned())
}

/// How many units a team has or is training, and how many its buildings have room for.
pub(crate) fn room(world: &World, team: TeamId) -> (u32, u32) {
    let rules = &world.resource::<Setting>().rules;
    let living = living_units(world).filter(|(unit, ..)| unit.team == team).count();
    let own =
        world.resource::<Buildings>().iter().filter(|(_, building)| building.team == team && building.is_working());
    own.fold((living as u32, 0), |(taken, limit), (_, building)| {
        (taken + building.queue.len() as u32, limit.saturating_add(rules.building(building.kind).room))
    })
}

pub(super) fn train(world: &mut World, id: BuildingId, kind: KindId) -> Verdict {
    let (level, building) = (world.resource::<Setting>().level.clone(), standing(world, id)?);
    if !building.is_built() || !level.rules.building(building.kind).trains.contains(&kind) {
        return Err("That cannot be trained there".to_owned());
    }
    if building.queue.len() >= LONGEST_QUEUE {
        return Err("The queue is full".to_owned());
    }
    let (taken, limit) = room(world, building.team);
    if taken >= limit {
        return Err("There is no room for more units: build a house".to_owned());
    }
    let (owner, cost) = (building.team, &level.rules.kind(kind).cost);
    let team = &mut world.resource_mut::<Teams>().into_inner()[owner];
    if let Some(&(resource, _)) = cost.iter().find(|&&(resource, amount)| team.stock(resource) < amount) {
        return Err(format!("Not enough {}", &level.rules.names.resources[resource]));
    }
    for &(resource, amount) in cost {
        team.take_stock(resource, amount);
    }
    world.resource_mut::<Buildings>()[id].queue.push(kind);
    Ok(())
}

pub(super) fn cancel_training(world: &mut World, id: BuildingId, position: usize) -> Verdict {
    standing(world, id)?.queue.get(position).ok_or("Nothing is being trained there")?;
    let level = world.resource::<Setting>().level.clone();
    let building = &mut world.resource_mut::<Buildings>().into_inner()[id];
    let (owner, kind) = (building.team, building.queue.remove(position));
    if position == 0 {
        building.trained = 0;
    }
    for &(resource, amount) in &level.rules.kind(kind).cost {
        world.resource_mut::<Teams>()[owner].add_stock(resource, amount);
    }
    Ok(())
}

pub(super) fn set_rally(world: &mut World, id: BuildingId, at: Cell) -> Verdict {
    standing(world, id)?;
    world.resource_mut::<Buildings>()[id].rally = Some(world.resource::<Setting>().map.clamp(at));
    Ok(())
}

pub(super) fn set_want(world: &mut World, team: TeamId, resource: ResourceId, amount: u32) -> Verdict {
    let level = world.resource::<Setting>();
    known(&level.team_names, team).and(known(&level.rules.names.resources, resource))?;
    world.resource_mut::<Teams>()[team].set_want(resource, amount);
    Ok(())
}

pub(super) fn set_caution(world: &mut World, team: TeamId, caution: f32) -> Verdict {
    known(&world.resource::<Setting>().team_names, team)?;
    if !(0.0..=1.0).contains(&caution) {
        return Err("Caution runs from 0 to 1".to_owned());
    }
    world.resource_mut::<Teams>()[team].caution = caution;
    Ok(())
}

pub(super) fn demolish(world: &mut World, id: BuildingId) -> Verdict {
    for position in (0..standing(world, id)?.queue.len()).rev() {
        cancel_training(world, id, position)?;
    }
    world.resource_mut::<Buildings>()[id].health = 0.0;
    survey(world);
    crate::act::reconsider_detours(world);
    Ok(())
}

pub(crate) fn check_site(world: &World, kind: BuildingKindId, at: Cell) -> Verdict {
    let level = world.resource::<Setting>();
    known(&level.rules.names.buildings, kind)?;
    let building = level.rules.building(kind);
    if building.needs.is_empty() {
        return Err("That cannot be built".to_owned());
    }
    let has_pickup = |cell| world.resource::<Pickups>().iter().any(|(_, pickup)| pickup.at == cell && !pickup.taken);
    let clear = |cell| world.resource::<Ground>().is_open(cell) && !has_pickup(cell);
    if level.map.contains(at) && Footprint::square(at, building.size).cells(0).all(clear) {
        Ok(())
    } else {
        Err("The ground there is not clear".to_owned())
    }
}

/// Whoever stands on a new site steps off, and a worker beside it whom it cuts off from home steps across.
fn make_way(world: &mut World, before: &Ground, team: TeamId, site: Footprint) {
    let level = world.resource::<Setting>().level.clone();
    let buildings = world.resource::<Buildings>().iter().map(|(_, building)| building);
    let stores: Vec<Footprint> = buildings
        .filter(|store| store.team == team && store.is_built() && level.rules.building(store.kind).stores)
        .map(|store| store.footprint)
        .collect();
    let leads_home = |ground: &Ground, at| stores.iter().any(|&store| ground.can_reach(at, store));
    world.resource_scope(|world, ground: Mut<Ground>| {
        for (unit, mut body) in world.query::<(&crate::Unit, &mut crate::Body)>().iter_mut(world) {
            let (kind, at) = (level.rules.kind(unit.kind), body.at);
            let is_on_it = !ground.is_open(Cell::of(at));
            let may_cross = unit.team == team && (is_on_it || kind.threat == 0.0 && site.distance(at) < 1.5);
            let is_cut_off = may_cross && leads_home(before, at) && !leads_home(&ground, at);
            let ways_out = site.cells(1).map(Cell::centre).filter(|&beside| is_cut_off && leads_home(&ground, beside));
            let way_out = ways_out.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
            if let Some(to) = way_out.or_else(|| is_on_it.then(|| ground.push_out(at, kind.radius))) {
                (body.at, body.before) = (to, to);
            }
        }
    });
}

pub(super) fn place(world: &mut World, team: TeamId, kind: BuildingKindId, at: Cell) -> Verdict {
    let level = world.resource::<Setting>().level.clone();
    known(&level.team_names, team).and(check_site(world, kind, at))?;
    let stats = level.rules.building(kind);
    let site = Building::new(kind, team, at, stats.size, stats.needs.clone());
    let (footprint, before) = (site.footprint, world.resource::<Ground>().clone());
    world.resource_mut::<Buildings>().push(site);
    survey(world);
    make_way(world, &before, team, footprint);
    Ok(())
}
