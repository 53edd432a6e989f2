//! Verbs of carrying: taking a load from a deposit or a store, and leaving it somewhere.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_rules::{Animation, Holder, ResourceId, TargetTypes, Thing};

use crate::state::{
    Aim, Buildings, Deposits, UnitEvent, UnitEvents, amount_held, goods_of, goods_owner, set_held,
    total_amount,
};
use crate::tick::act::{Actor, AddVerb, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_verb("Gather", |actor, aim, (): &()| actor.gather(aim))
        .about(
            "Takes a load from a deposit or a store, and queues first if there is no place \
             free.",
        )
        .self_scheduled()
        .targets(TargetTypes::STOCKS)
        .animation(Animation::Dig);
    app.add_verb("Unload", |actor, aim, (): &()| actor.unload(aim))
        .about(
            "Leaves the unit's load at a store, a building site or a deposit, and queues \
             first if there is no place free.",
        )
        .self_scheduled()
        .targets(TargetTypes::STOCKS);
}

impl Actor<'_> {
    pub(in crate::tick::act) fn gather(&mut self, aim: &Aim) -> Progress {
        let Some(resource) = self.resource_at(aim) else {
            return Progress::Failed("there is nothing to gather there");
        };
        let carried = total_amount(
            self.world
                .holder_states
                .carried(self.unit.id, self.body.load),
            None,
        );
        let room = self
            .kind
            .carries
            .map_or(if carried > 0 { 0 } else { u32::MAX }, |capacity| {
                capacity.saturating_sub(carried)
            });
        if room == 0 {
            return Progress::Failed("its hands are full");
        }
        let source = Holder::Thing(aim.thing);
        let carrier = self.unit.id.into();
        let max_amount = self.kind.capacity.min(room);
        self.work_at(aim, self.kind.gather_seconds, move |world, _| {
            take_from(world, source, carrier, resource, max_amount)
        })
    }

    /// The resource that the target was chosen for, or else the first that a building holds.
    fn resource_at(&self, aim: &Aim) -> Option<ResourceId> {
        let held = || {
            self.world
                .holder_states
                .goods(Holder::Thing(aim.thing))
                .first()
                .map(|(resource, _)| *resource)
        };
        aim.resource
            .or_else(|| held().filter(|_| matches!(aim.thing, Thing::Building(_))))
    }

    pub(in crate::tick::act) fn unload(&mut self, aim: &Aim) -> Progress {
        let tuning = &self.rules.tuning;
        let is_site =
            matches!(aim.thing, Thing::Building(id) if !self.world.buildings[id].is_built());
        let seconds = if is_site {
            tuning.build_seconds
        } else {
            tuning.unload_seconds
        };
        let destination = aim.thing;
        let carrier = self.unit.id.into();
        self.work_at(aim, seconds, move |world, entity| {
            unload_all(world, entity, carrier, destination)
        })
    }
}

/// Moves up to `most` of `resource` from `source` to `carrier`.
fn take_from(
    world: &mut World,
    source: Holder,
    carrier: Holder,
    resource: ResourceId,
    max_amount: u32,
) -> Result<(), &'static str> {
    let is_ruin = matches!(source, Holder::Thing(Thing::Building(id)) if !world.resource::<Buildings>()[id].stands());
    let available = amount_held(world, source, resource);
    if available == 0 || is_ruin {
        return Err("there is nothing left");
    }
    let amount = max_amount.min(available);
    set_held(world, source, resource, available - amount);
    set_held(
        world,
        carrier,
        resource,
        amount_held(world, carrier, resource).saturating_add(amount),
    );
    Ok(())
}

/// Leaves all that `carrier` holds at `destination`. Fails only if none of it is accepted.
fn unload_all(
    world: &mut World,
    entity: Entity,
    carrier: Holder,
    destination: Thing,
) -> Result<(), &'static str> {
    let mut outcome = Err("it carries nothing");
    for (resource, amount) in goods_of(world, carrier) {
        let delivered = leave_at(world, destination, resource, amount);
        if let Ok(delivered) = delivered {
            set_held(world, carrier, resource, amount - delivered);
            if let Some(mut events) = world.get_mut::<UnitEvents>(entity) {
                events.0.push(UnitEvent::Delivered(resource, delivered));
            }
        }
        outcome = outcome.or(delivered.map(drop));
    }
    outcome
}

/// Returns how much of `amount` was taken.
fn leave_at(
    world: &mut World,
    destination: Thing,
    resource: ResourceId,
    amount: u32,
) -> Result<u32, &'static str> {
    let holder = Holder::Thing(destination);
    match destination {
        Thing::Deposit(id) if world.resource::<Deposits>()[id].resource == resource => {}
        Thing::Building(id) if !world.resource::<Buildings>()[id].stands() => {
            return Err("the building has been destroyed");
        }
        Thing::Building(_) if goods_owner(world, holder) != holder => {}
        Thing::Building(id) => {
            let needs = &mut world.resource_mut::<Buildings>().into_inner()[id].needs;
            let need = needs
                .iter_mut()
                .find(|(needed, lack)| *needed == resource && *lack > 0);
            let (_, lack) = need.ok_or("the site has no use for the load")?;
            let taken = amount.min(*lack);
            *lack -= taken;
            return Ok(taken);
        }
        _ => return Err("the load cannot be left there"),
    }
    set_held(
        world,
        holder,
        resource,
        amount_held(world, holder, resource).saturating_add(amount),
    );
    Ok(amount)
}
