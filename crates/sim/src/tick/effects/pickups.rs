//! Taking a pickup: its health and ammunition, what it holds, and its effects.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use super::Cause;
use super::commit::Changes;
use super::draft::{Refusal, Transaction};
use super::source::{EffectSource, Participant};
use crate::ids::{PickupId, Thing, UnitId};
use crate::rules::{PickupKind, Rulebook};
use crate::state::{Arms, Blackboard, Body, Brain, Pickups, Roster, Setting, StepEnd, Unit, fail_step};
use crate::time::Tick;

/// Whoever comes second finds nothing. That fails its step only if something was to follow from it.
pub(super) fn take(world: &mut World, taker: UnitId, id: PickupId) -> Option<()> {
    let level = Setting::level_of(world);
    let entity = world.resource::<Roster>().entity(taker)?;
    let (unit, board, Brain(mind)) = world.entity(entity).get_components::<(&Unit, &Blackboard, &Brain)>().ok()?;
    let rules = level.rules_of(unit.team);
    let contents = rules.pickup(world.resource::<Pickups>()[id].kind);
    let has_effects =
        contents.has_effects() || mind.step().is_some_and(|step| !rules.extras.does[step.index()].is_empty());
    // One that is picked up in passing is no part of the step.
    let is_its_step = board.interrupts.step_end == Some(StepEnd::Done) || board.advice.drive().is_some();
    let drafted = empty(world, taker, id, contents);
    match super::enact(world, drafted) {
        Ok(()) => {
            world.resource_mut::<Pickups>()[id].taken = true;
            supply(world.entity_mut(entity), contents, rules)?;
        }
        Err(why) if has_effects && is_its_step => {
            let until = world.resource::<Tick>().after(rules.tuning.shun_seconds);
            world.get_mut::<Blackboard>(entity)?.targets.shun(Thing::Pickup(id), until);
            fail_step(world.entity_mut(entity), why);
        }
        Err(_) => {}
    }
    Some(())
}

fn empty(world: &World, taker: UnitId, id: PickupId, contents: &PickupKind) -> Result<Changes, Refusal> {
    let pickup = Participant::living(world, Thing::Pickup(id)).ok_or("it has been taken")?;
    let source = EffectSource::of(world, taker.into()).ok_or("it is gone")?;
    let mut draft = Transaction::new(&source, Some(pickup), Cause::Pickup);
    for &(resource, amount) in &contents.holds {
        draft.shift(taker.into(), resource, amount.into())?;
    }
    draft.add(&contents.does)?;
    draft.finish()
}

fn supply(mut taker: EntityWorldMut, contents: &PickupKind, rules: &Rulebook) -> Option<()> {
    let parts = taker.get_components_mut::<(&Unit, &mut Body, &mut Arms, &mut Blackboard)>();
    let (unit, mut body, mut arms, mut board) = parts.ok().filter(|(_, body, ..)| body.health > 0.0)?;
    body.heal(contents.health);
    arms.grenades = arms.grenades.saturating_add(contents.grenades).min(rules.kind(unit.kind).grenades);
    for gun in &mut arms.guns {
        let most = rules.weapon(gun.weapon).spare_clips;
        gun.spare = gun.spare.zip(most).map(|(spare, most)| spare.saturating_add(contents.clips).min(most));
    }
    board.interrupts.wake();
    Some(())
}
