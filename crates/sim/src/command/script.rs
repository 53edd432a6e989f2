//! What a level does by itself: waves, timed orders and triggers. Its orders become commands like any other.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Verdict, bring_in, living};
use crate::judge::holds;
use crate::level::{Audience, Deed, TimedOrder};
use crate::rules::Sort;
use crate::state::{Buildings, Setting, living_units};
use crate::{Building, BuildingId, Command, TeamId, Thing, Tick, Unit, UnitId};

/// Ticks between two looks at the conditions of triggers.
const LOOKS_EVERY: u32 = 3;

/// How far a level's triggers have got.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Script {
    /// When each last fired.
    pub fired: Vec<Option<Tick>>,
    /// Whether those of its `solution` can fire.
    pub solving: bool,
}

pub(super) fn solve(world: &mut World) -> Verdict {
    if !world.resource::<Setting>().has_solution() {
        return Err("This level has no solution".to_owned());
    }
    world.resource_mut::<Script>().solving = true;
    Ok(())
}

/// Brings in the units that are due, and returns the commands that are.
pub(super) fn play(world: &mut World) -> Vec<Command> {
    let (level, now) = (world.resource::<Setting>().level.clone(), *world.resource::<Tick>());
    for wave in level.waves.iter().filter(|wave| wave.at == now) {
        bring_in(world, wave.units.clone());
    }
    world.resource_mut::<Script>().fired.resize(level.triggers.len(), None);
    for (index, trigger) in level.triggers.iter().enumerate().filter(|_| now.0.is_multiple_of(LOOKS_EVERY)) {
        let script = world.resource::<Script>();
        let armed = script.fired[index].is_none_or(|last| trigger.every.is_some_and(|every| now.0 >= last.0 + every.0));
        if armed
            && (script.solving || !trigger.solves)
            && trigger.when.iter().all(|condition| holds(world, condition, TeamId::PLAYER))
        {
            world.resource_mut::<Script>().fired[index] = Some(now);
            if !trigger.units.is_empty() {
                bring_in(world, trigger.units.clone());
            }
        }
    }
    let fired = level.triggers.iter().zip(&world.resource::<Script>().fired);
    let lists = fired.filter_map(|(trigger, fired)| Some((&trigger.orders, (*fired)?)));
    let due = [(&level.orders, Tick(0))].into_iter().chain(lists).flat_map(|(orders, from)| {
        let elapsed = Tick(now.0 - from.0);
        orders[orders.partition_point(|order| order.at < elapsed)..].iter().take_while(move |order| order.at == elapsed)
    });
    let mut edited = None;
    let mut commands: Vec<Command> = Vec::new();
    for order in due {
        match &order.deed {
            // Each is made on top of the last, since an edit holds the whole file.
            Deed::Tweak(tweak) => edited = edited.as_ref().unwrap_or(&*level).tweaked(tweak).ok().or(edited),
            _ => commands.extend(commands_for(world, order)),
        }
    }
    commands.extend(edited.map(|level| Command::Edit(Arc::new(level.files))));
    commands
}

fn commands_for(world: &World, timed: &TimedOrder) -> Vec<Command> {
    let (units, buildings) = (|| units_of(world, &timed.to), || buildings_of(world, &timed.to).into_iter());
    let (team, force) = (timed.to.team, timed.force);
    let command = match timed.deed.clone() {
        Deed::Order(order) => {
            let is_there = |thing: &&Thing| thing.unit().is_none_or(|id| living(world, id).is_ok());
            let Ok(order) = order.try_map(|things| things.iter().find(is_there).copied().ok_or(())) else {
                return vec![];
            };
            let units = units();
            if timed.queue { Command::Queue { units, order, force } } else { Command::Order { units, order, force } }
        }
        Deed::Patrol(route) => Command::Route { units: units(), route },
        Deed::SetGoal(goal, on) => Command::SetGoal { units: units(), goal, on },
        Deed::Group(number) => Command::Group { team, number, units: units() },
        Deed::Want(resource, amount) => Command::Want { team, resource, amount },
        Deed::Caution(caution) => Command::Caution { team, caution },
        Deed::Place(kind, at) => Command::Place { team, kind, at },
        Deed::Train(kind) => {
            let addressed = |id, building: &Building| is_addressed(&timed.to, id, building);
            let trainer = world.resource::<Buildings>().trainer(kind, &world.resource::<Setting>().rules, addressed);
            return Vec::from_iter(trainer.map(|building| Command::Train { building, kind }));
        }
        Deed::CancelTraining(position) => {
            return buildings().map(|building| Command::CancelTraining { building, position }).collect();
        }
        Deed::Rally(at) => return buildings().map(|building| Command::Rally { building, at }).collect(),
        Deed::Demolish => return buildings().map(|building| Command::Demolish { building }).collect(),
        Deed::Tweak(_) => return vec![],
    };
    vec![command]
}

fn units_of(world: &World, audience: &Audience) -> Vec<UnitId> {
    let addressed = |unit: &&Unit| audience.includes(Thing::Unit(unit.id), unit.team, Sort::Unit(unit.kind));
    if audience.named.is_empty() {
        return living_units(world).map(|(unit, ..)| unit).filter(addressed).map(|unit| unit.id).collect();
    }
    let named = audience.named.iter().filter_map(|thing| world.get::<Unit>(living(world, thing.unit()?).ok()?));
    named.filter(addressed).map(|unit| unit.id).collect()
}

fn buildings_of(world: &World, audience: &Audience) -> Vec<BuildingId> {
    let standing = world.resource::<Buildings>().iter().filter(|(_, building)| building.stands());
    standing.filter(|&(id, building)| is_addressed(audience, id, building)).map(|(id, _)| id).collect()
}

fn is_addressed(audience: &Audience, id: BuildingId, building: &Building) -> bool {
    audience.includes(Thing::Building(id), building.team, Sort::Building(building.kind))
}
