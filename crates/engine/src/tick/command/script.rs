//! What a level does by itself: waves, timed orders and triggers. Its orders become commands like
//! any other.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_level::{Audience, Building, Instruction, Level, TimedOrder};
use ironwill_rules::{BuildingId, Holder, KindRef, TeamId, Thing, Tick, UnitId};

use super::living_entity;
use crate::state::{
    Buildings, Command, FailureSource, GameConfig, GameEvent, GameEvents, Teams, TriggerState,
    Unit, living_units, rebuild_spatial_index, report_failure_once, spawn_level_units,
    update_trips, update_unit_summaries,
};
use crate::tick::effects;
use crate::tick::judge::holds;

/// Ticks between two checks of the triggers' conditions.
const TRIGGER_PERIOD: u32 = 3;

pub(super) fn solve(world: &mut World) -> Result<(), String> {
    if !world.resource::<GameConfig>().has_solution() {
        return Err("This level has no solution".to_owned());
    }
    world.resource_mut::<TriggerState>().solving = true;
    Ok(())
}

/// Spawns the units that are due, and returns the commands that are due, each with the team that it
/// is for.
pub(super) fn update(world: &mut World) -> Vec<(TeamId, Command)> {
    let level = GameConfig::level_of(world);
    let now = *world.resource::<Tick>();
    world.resource_mut::<GameEvents>().0.clear();
    for wave in level.waves.iter().filter(|wave| wave.at == now) {
        spawn_level_units(world, wave.units.clone());
    }
    world
        .resource_mut::<TriggerState>()
        .fired
        .resize(level.triggers.len(), None);
    if level.triggers.is_empty() && level.orders.is_empty() {
        return Vec::new();
    }
    if now.0.is_multiple_of(TRIGGER_PERIOD) {
        fire_triggers(world, &level, now);
    }
    let mut due = Vec::from_iter(due_after(&level.orders, now));
    for (trigger, fired) in level
        .triggers
        .iter()
        .zip(&world.resource::<TriggerState>().fired)
    {
        if let Some(fired) = fired {
            due.extend(due_after(&trigger.orders, Tick(now.0 - fired.0)));
        }
    }
    let mut edited = None;
    let mut commands = Vec::new();
    for order in due {
        let team = order.to.team;
        let outcome = match &order.instruction {
            // Each tweak is applied on top of the last, since an edit holds the whole file.
            Instruction::Tweak(tweak) => (edited.as_ref().unwrap_or(&*level).tweaked(tweak))
                .map(|level| edited = Some(level))
                .map_err(|errors| {
                    errors
                        .0
                        .into_iter()
                        .map(|error| error.cause)
                        .next()
                        .unwrap_or_default()
                }),
            _ => commands_for(world, order)
                .map(|given| commands.extend(given.into_iter().map(|command| (team, command))))
                .map_err(str::to_owned),
        };
        if let Err(reason) = outcome {
            report_failure_once(world, Holder::Team(team), FailureSource::Order, &reason);
        }
    }
    commands.extend(edited.map(|level| (TeamId::PLAYER, Command::Edit(Arc::new(level.files)))));
    commands
}

/// Without this rebuild, triggers would see a newer spatial index in a resumed game than in an
/// uninterrupted one.
fn refresh_spatial_index(world: &mut World, level: &Level) {
    if level.triggers_read_measures {
        world.run_system_cached(rebuild_spatial_index).ok();
        world.run_system_cached(update_unit_summaries).ok();
        world.run_system_cached(update_trips).ok();
    }
}

fn fire_triggers(world: &mut World, level: &Level, now: Tick) {
    refresh_spatial_index(world, level);
    for (index, trigger) in level.triggers.iter().enumerate() {
        let script = world.resource::<TriggerState>();
        let has_cooled_down =
            |last: Tick| trigger.every.is_some_and(|every| now.0 >= last.0 + every.0);
        let is_armed = script.fired[index].is_none_or(has_cooled_down)
            && (script.solving || !trigger.is_solution);
        if is_armed
            && trigger
                .when
                .iter()
                .all(|condition| holds(world, condition, TeamId::PLAYER))
        {
            world.resource_mut::<TriggerState>().fired[index] = Some(now);
            world
                .resource_mut::<GameEvents>()
                .0
                .push(GameEvent::Trigger(index));
            if !trigger.units.is_empty() {
                spawn_level_units(world, trigger.units.clone());
                refresh_spatial_index(world, level);
            }
            if !trigger.does.is_empty() {
                effects::run_trigger(world, trigger, index);
                refresh_spatial_index(world, level);
            }
        }
    }
}

/// The `orders` that are due exactly at `elapsed`.
fn due_after(orders: &[TimedOrder], elapsed: Tick) -> impl Iterator<Item = &TimedOrder> {
    let first = orders.partition_point(|order| order.at < elapsed);
    orders[first..]
        .iter()
        .take_while(move |order| order.at == elapsed)
}

/// The error says why there is nobody to carry the order out.
fn commands_for(world: &World, timed: &TimedOrder) -> Result<Vec<Command>, &'static str> {
    let units =
        || non_empty(units_of(world, &timed.to)).ok_or("None of the units that it is for is there");
    let buildings = || {
        let found = non_empty(buildings_of(world, &timed.to));
        found
            .map(Vec::into_iter)
            .ok_or("None of the buildings that it is for stands")
    };
    let team = timed.to.team;
    let force = timed.force;
    let command = match timed.instruction.clone() {
        Instruction::Order(order) => {
            let is_there = |thing: &&Thing| {
                thing
                    .unit()
                    .is_none_or(|id| living_entity(world, id).is_ok())
            };
            let Ok(order) = order.try_map(|things| things.iter().find(is_there).copied().ok_or(()))
            else {
                return Err("None of the units that it is to attack is there");
            };
            let units = units()?;
            if timed.queue {
                Command::Queue {
                    units,
                    order,
                    force,
                }
            } else {
                Command::Order {
                    units,
                    order,
                    force,
                }
            }
        }
        Instruction::Patrol(route) => Command::Route {
            units: units()?,
            route,
        },
        Instruction::SetGoal(goal, on) => Command::SetGoal {
            units: units()?,
            goal,
            on,
        },
        Instruction::Group(number) => Command::Group {
            team,
            number,
            units: units_of(world, &timed.to),
        },
        Instruction::Want(resource, amount) => Command::Want {
            team,
            resource,
            amount,
        },
        Instruction::Caution(caution) => Command::Caution { team, caution },
        Instruction::Place(kind, at) => Command::Place { team, kind, at },
        Instruction::Task(kind, at) => Command::PostTask { team, kind, at },
        Instruction::CallOff(kind) => {
            let open = world.resource::<Teams>()[team]
                .tasks()
                .iter()
                .filter(|task| task.kind == kind);
            return Ok(open
                .map(|task| Command::CallOff {
                    team,
                    task: task.id,
                })
                .collect());
        }
        Instruction::Upgrade(upgrade) => Command::Upgrade { team, upgrade },
        Instruction::Train(kind) => {
            let addressed = |id, building: &Building| is_addressed(&timed.to, id, building);
            let trainer = world.resource::<Buildings>().trainer(
                kind,
                world.resource::<GameConfig>(),
                addressed,
            );
            Command::Train {
                building: trainer.ok_or("None of the buildings that it is for can train that")?,
                kind,
            }
        }
        Instruction::CancelTraining(position) => {
            return Ok(buildings()?
                .map(|building| Command::CancelTraining { building, position })
                .collect());
        }
        Instruction::Rally(at) => {
            return Ok(buildings()?
                .map(|building| Command::Rally { building, at })
                .collect());
        }
        Instruction::Demolish => {
            return Ok(buildings()?
                .map(|building| Command::Demolish { building })
                .collect());
        }
        Instruction::Tweak(_) => return Ok(Vec::new()),
    };
    Ok(vec![command])
}

fn non_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    (!list.is_empty()).then_some(list)
}

fn units_of(world: &World, audience: &Audience) -> Vec<UnitId> {
    let addressed =
        |unit: &&Unit| audience.includes(Thing::Unit(unit.id), unit.team, KindRef::Unit(unit.kind));
    if audience.named.is_empty() {
        return living_units(world)
            .map(|(unit, ..)| unit)
            .filter(addressed)
            .map(|unit| unit.id)
            .collect();
    }
    let named = audience
        .named
        .iter()
        .filter_map(|thing| world.get::<Unit>(living_entity(world, thing.unit()?).ok()?));
    named.filter(addressed).map(|unit| unit.id).collect()
}

fn buildings_of(world: &World, audience: &Audience) -> Vec<BuildingId> {
    let standing = world
        .resource::<Buildings>()
        .iter()
        .filter(|(_, building)| building.stands());
    standing
        .filter(|&(id, building)| is_addressed(audience, id, building))
        .map(|(id, _)| id)
        .collect()
}

fn is_addressed(audience: &Audience, id: BuildingId, building: &Building) -> bool {
    audience.includes(
        Thing::Building(id),
        building.team,
        KindRef::Building(building.kind),
    )
}
