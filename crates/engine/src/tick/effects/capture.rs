//! Capture: moves a unit or a building to another team.

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_mind::Mind;
use ironwill_rules::{BuildingId, Holder, TeamId, Thing, Tick, UnitId};

use crate::state::{
    Activity, Blackboard, Body, Brain, BuildingMinds, Buildings, Contact, Dead, GroundChanged,
    HolderContext, HolderStates, LastKnownState, Observation, Reservations, Squads, Teams, Unit,
    UnitEntities,
};

pub(super) fn change_team(
    world: &mut World,
    level: &Level,
    thing: Thing,
    team: TeamId,
) -> Option<()> {
    let before = HolderContext::of(world, Holder::Thing(thing))
        .filter(|holder_context| holder_context.team != team)?;
    keep_variables(world, level, before, HolderContext { team, ..before });
    match thing {
        Thing::Unit(id) => capture_unit(world, level, id, team)?,
        Thing::Building(id) => capture_building(world, level, id, team),
        _ => return None,
    }
    for (_, own) in world
        .resource_mut::<Teams>()
        .iter_mut()
        .filter(|(id, _)| !level.are_enemies(*id, team))
    {
        own.knowledge
            .contacts
            .retain(|contact| contact.thing != thing);
    }
    let mut units = world.query_filtered::<(&Unit, &mut Blackboard), Without<Dead>>();
    for (_, mut board) in units
        .iter_mut(world)
        .filter(|(unit, _)| !level.are_enemies(unit.team, team))
    {
        if board.memory.contact(thing).is_some() {
            board
                .memory
                .retain_contacts(|contact| contact.thing != thing);
            board.interrupts.wake();
        }
    }
    Some(())
}

/// Keeps the values of a thing's variables, where its new team or kind has other starting values.
pub(super) fn keep_variables(
    world: &mut World,
    level: &Level,
    before: HolderContext,
    after: HolderContext,
) {
    for (var, _) in level
        .rules
        .names
        .vars
        .iter()
        .filter(|&(var, _)| before.initial_value(var, level) != after.initial_value(var, level))
    {
        let mut holder_states = world.resource_mut::<HolderStates>();
        if before.scope_owner(level.rules.variable(var).of) == Some(before.holder) {
            let value = holder_states.value(before, var, level);
            holder_states.set_value(before.holder, var, value);
        }
    }
}

/// The unit starts afresh, with the goals that its kind has on the new team.
fn capture_unit(world: &mut World, level: &Level, id: UnitId, team: TeamId) -> Option<()> {
    let rules = level.rules_of(team);
    let entity = world.resource::<UnitEntities>().entity(id)?;
    let kind = world.get::<Unit>(entity)?.kind;
    let repertoire = world.resource::<Teams>()[team].repertoire(kind, rules);
    let mut entity = world.entity_mut(entity);
    let at = entity.get::<Body>().filter(|body| body.health > 0.0)?.at;
    let mut unit = entity.get_mut::<Unit>()?;
    let before = std::mem::replace(&mut unit.team, team);
    let squad = unit.squad.take();
    unit.route = [].into();
    let mut board = Blackboard::new(at);
    let mut mind = Mind::default();
    board.set_repertoire(&mut mind, repertoire, unit.ai, rules);
    entity.insert((board, Brain(mind), Activity::default()));
    world
        .resource_mut::<UnitEntities>()
        .record_change(id, kind, kind, team);
    if let Some(squad) =
        squad.and_then(|squad| world.resource_mut::<Squads>().into_inner().get_mut(squad))
    {
        squad.members.retain(|&member| member != id);
        squad.roles.retain(|role| role.unit != id);
    }
    for group in &mut world.resource_mut::<Teams>()[before].groups {
        group.retain(|&member| member != id);
    }
    Some(())
}

/// The building's training queue is refunded. The side that loses the building learns who owns it.
fn capture_building(world: &mut World, level: &Level, id: BuildingId, team: TeamId) {
    world.resource_mut::<BuildingMinds>().by_id.remove(&id);
    world.resource_mut::<Reservations>().0.release(id.into());
    let now = *world.resource::<Tick>();
    let building = &mut world.resource_mut::<Buildings>().into_inner()[id];
    let before = std::mem::replace(&mut building.team, team);
    let queue = std::mem::take(&mut building.queue);
    building.trained = 0;
    building.rally = None;
    let kind = level.rules_of(team).building(building.kind);
    let thing = Thing::Building(id);
    let seen = Contact::new(thing, building.footprint, building.health, now);
    let contact = Contact {
        threat: kind.threat,
        barrier: kind.barrier,
        until: Tick(u32::MAX),
        ..seen
    };
    let holder_state = world
        .resource::<HolderStates>()
        .by_holder
        .get(&id.into())
        .cloned()
        .unwrap_or_default();
    let last_known_state = LastKnownState {
        seen: now,
        team: Some(team),
        health: seen.health,
        values: holder_state.values,
        goods: holder_state.goods,
    };
    let mut teams = world.resource_mut::<Teams>();
    for &(resource, amount) in queue
        .into_iter()
        .flat_map(|kind| &level.rules_of(before).kind(kind).cost)
    {
        teams[before].add_stock(resource, amount);
    }
    for (other, own) in teams.iter_mut() {
        if level.are_allies(other, team) {
            own.knowledge.last_known_states.remove(&thing);
        } else if level.are_allies(other, before) {
            own.knowledge.last_known_states.extend(
                level
                    .optional_systems
                    .last_known_states
                    .then(|| (thing, last_known_state.clone())),
            );
            if level.are_enemies(other, team) && !kind.landmark {
                own.knowledge.learn(Observation::Sighting(contact), now);
            }
        }
    }
    world.resource_mut::<GroundChanged>().0 = true;
}
