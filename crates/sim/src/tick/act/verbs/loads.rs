//! Verbs of carrying: taking a load from a deposit or a store, and leaving it somewhere.

use bevy_app::App;
use bevy_ecs::prelude::*;

use crate::ids::{ResourceId, TeamId, Thing};
use crate::state::{Aim, Body, Buildings, Deposits, GroundChanged, Happening, Journal, Setting, Teams};
use crate::tick::act::{Actor, AddVerb, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_verb("Gather", |actor, aim, (): &()| actor.gather(aim));
    app.add_verb("Unload", |actor, aim, (): &()| actor.unload(aim));
}

impl Actor<'_> {
    pub(in crate::tick::act) fn gather(&mut self, aim: &Aim) -> Progress {
        let Some(resource) = aim.resource else { return Progress::Failed("there is nothing to gather there") };
        if self.body.load.is_some() {
            return Progress::Failed("its hands are full");
        }
        let source = aim.thing;
        let team = self.unit.team;
        let capacity = self.kind.capacity;
        self.work_at(aim, self.kind.gather_seconds, move |world, carrier| {
            let amount = take_from(world, source, team, resource, capacity);
            if amount == 0 {
                return Err("there is nothing left");
            }
            set_load(world, carrier, resource, amount);
            Ok(())
        })
    }

    pub(in crate::tick::act) fn unload(&mut self, aim: &Aim) -> Progress {
        let tuning = &self.world.rules().tuning;
        let is_site = matches!(aim.thing, Thing::Building(id) if !self.world.buildings[id].is_built());
        let seconds = if is_site { tuning.build_seconds } else { tuning.unload_seconds };
        let destination = aim.thing;
        let team = self.unit.team;
        let load = self.body.load;
        self.work_at(aim, seconds, move |world, carrier| {
            let (resource, amount) = load.ok_or("it carries nothing")?;
            let left = leave_at(world, destination, team, resource, amount)?;
            set_load(world, carrier, resource, amount - left);
            if let Some(mut journal) = world.get_mut::<Journal>(carrier) {
                journal.0.push(Happening::Delivered(resource, left));
            }
            Ok(())
        })
    }
}

fn set_load(world: &mut World, carrier: Entity, resource: ResourceId, amount: u32) {
    if let Some(mut body) = world.get_mut::<Body>(carrier) {
        body.load = (amount > 0).then_some((resource, amount));
    }
}

/// Returns how much there was, up to `most`.
fn take_from(world: &mut World, source: Thing, team: TeamId, resource: ResourceId, most: u32) -> u32 {
    match source {
        Thing::Deposit(id) => {
            let deposit = &mut world.resource_mut::<Deposits>().into_inner()[id];
            let amount = most.min(deposit.amount);
            deposit.amount -= amount;
            let is_emptied = amount > 0 && deposit.amount == 0;
            world.resource_mut::<GroundChanged>().0 |= is_emptied;
            amount
        }
        Thing::Building(id) if world.resource::<Buildings>()[id].stands() => {
            world.resource_mut::<Teams>()[team].take_stock(resource, most)
        }
        _ => 0,
    }
}

/// Returns how much of `amount` was taken.
fn leave_at(
    world: &mut World,
    destination: Thing,
    team: TeamId,
    resource: ResourceId,
    amount: u32,
) -> Result<u32, &'static str> {
    let buildings = world.resource::<Buildings>();
    match destination {
        Thing::Deposit(id) if world.resource::<Deposits>()[id].resource == resource => {
            let deposit = &mut world.resource_mut::<Deposits>().into_inner()[id];
            let was_empty = deposit.amount == 0;
            deposit.amount = deposit.amount.saturating_add(amount);
            world.resource_mut::<GroundChanged>().0 |= was_empty;
            Ok(amount)
        }
        Thing::Building(id) if !buildings[id].stands() => Err("the building has been destroyed"),
        Thing::Building(id) if buildings[id].is_store(&world.resource::<Setting>().rules) => {
            world.resource_mut::<Teams>()[team].add_stock(resource, amount);
            Ok(amount)
        }
        Thing::Building(id) => {
            let needs = &mut world.resource_mut::<Buildings>().into_inner()[id].needs;
            let need = needs.iter_mut().find(|(needed, lack)| *needed == resource && *lack > 0);
            let (_, lack) = need.ok_or("the site has no use for the load")?;
            let taken = amount.min(*lack);
            *lack -= taken;
            Ok(taken)
        }
        _ => Err("the load cannot be left there"),
    }
}
