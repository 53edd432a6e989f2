//! Commands about a team and its buildings: training, rally points, wants, caution and control
//! groups.

use bevy_ecs::prelude::*;
use ironwill_level::Building;
use ironwill_map::Cell;
use ironwill_rules::{Amounts, BuildingId, KindId, ResourceId, TeamId, UnitId};

use super::living_entity;
use crate::state::{Buildings, GameConfig, Teams, Unit, UnitEntities, check_id, check_unit_limit};

const MAX_QUEUE_LENGTH: usize = 8;

pub(super) fn standing_building(world: &World, id: BuildingId) -> Result<&Building, String> {
    world
        .resource::<Buildings>()
        .get(id)
        .filter(|building| building.stands())
        .ok_or_else(|| "That building is not there".to_owned())
}

/// Returns how many units a team has or is training, and how many its buildings have room for.
pub(crate) fn room(world: &World, team: TeamId) -> (u32, u32) {
    let rules = world.resource::<GameConfig>().rules_of(team);
    let mut taken = world.resource::<UnitEntities>().count_in(team) as u32;
    let mut limit = 0u32;
    for (_, building) in world.resource::<Buildings>().iter() {
        if building.team == team && building.is_working() {
            taken += building.queue.len() as u32;
            limit = limit.saturating_add(rules.building(building.kind).room);
        }
    }
    (taken, limit)
}

pub(super) fn train(world: &mut World, id: BuildingId, kind: KindId) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    let building = standing_building(world, id)?;
    if !building.is_built()
        || !level
            .rules_of(building.team)
            .building(building.kind)
            .trains
            .contains(&kind)
    {
        return Err("That cannot be trained there".to_owned());
    }
    if building.queue.len() >= MAX_QUEUE_LENGTH {
        return Err("The queue is full".to_owned());
    }
    let (taken, limit) = room(world, building.team);
    if taken >= limit {
        return Err("There is no room for more units: build a house".to_owned());
    }
    check_unit_limit(world)?;
    let owner = building.team;
    pay(world, owner, &level.rules_of(owner).kind(kind).cost)?;
    world.resource_mut::<Buildings>()[id].queue.push(kind);
    Ok(())
}

/// Takes all of `cost` from the team's stock, or nothing.
pub(super) fn pay(world: &mut World, team: TeamId, cost: &Amounts) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    let team = &mut world.resource_mut::<Teams>().into_inner()[team];
    if let Some(&(resource, _)) = cost
        .iter()
        .find(|&&(resource, amount)| team.stock(resource) < amount)
    {
        return Err(format!(
            "Not enough {}",
            &level.rules.names.resources[resource]
        ));
    }
    for &(resource, amount) in cost {
        team.take_stock(resource, amount);
    }
    Ok(())
}

pub(super) fn cancel_training(
    world: &mut World,
    id: BuildingId,
    position: usize,
) -> Result<(), String> {
    standing_building(world, id)?
        .queue
        .get(position)
        .ok_or("Nothing is being trained there")?;
    let level = GameConfig::level_of(world);
    let building = &mut world.resource_mut::<Buildings>().into_inner()[id];
    let owner = building.team;
    let kind = building.queue.remove(position);
    if position == 0 {
        building.trained = 0;
    }
    for &(resource, amount) in &level.rules_of(owner).kind(kind).cost {
        world.resource_mut::<Teams>()[owner].add_stock(resource, amount);
    }
    Ok(())
}

pub(super) fn set_rally(world: &mut World, id: BuildingId, at: Cell) -> Result<(), String> {
    standing_building(world, id)?;
    world.resource_mut::<Buildings>()[id].rally =
        Some(world.resource::<GameConfig>().map.clamp(at));
    Ok(())
}

pub(super) fn set_want(
    world: &mut World,
    team: TeamId,
    resource: ResourceId,
    amount: u32,
) -> Result<(), String> {
    let level = world.resource::<GameConfig>();
    check_id(&level.team_names, team).and(check_id(&level.rules.names.resources, resource))?;
    world.resource_mut::<Teams>()[team].set_want(resource, amount);
    Ok(())
}

pub(super) fn set_caution(world: &mut World, team: TeamId, caution: f32) -> Result<(), String> {
    check_id(&world.resource::<GameConfig>().team_names, team)?;
    if !(0.0..=1.0).contains(&caution) {
        return Err("Caution runs from 0 to 1".to_owned());
    }
    world.resource_mut::<Teams>()[team].caution = caution;
    Ok(())
}

pub(super) fn set_group(
    world: &mut World,
    team: TeamId,
    number: usize,
    mut units: Vec<UnitId>,
) -> Result<(), String> {
    check_id(&world.resource::<GameConfig>().team_names, team)?;
    let is_own = |id| {
        living_entity(world, id).is_ok_and(|entity| {
            world
                .get::<Unit>(entity)
                .is_some_and(|unit| unit.team == team)
        })
    };
    units.retain(|&id| is_own(id));
    *world.resource_mut::<Teams>()[team]
        .groups
        .get_mut(number)
        .ok_or("Control groups run from 0 to 9")? = units;
    Ok(())
}
