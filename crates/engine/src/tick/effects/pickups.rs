//! Taking a pickup: its health and ammunition, what it holds, and its effects.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use ironwill_rules::{PickupId, PickupKind, Rulebook, Thing, Tick, UnitId};

use super::EffectCause;
use super::commit::ChangeSet;
use super::source::{EffectSource, Participant};
use super::transaction::{EffectError, Transaction};
use crate::state::{
    Arms, Blackboard, Body, Brain, GameConfig, Pickups, StepEnd, Unit, UnitEntities, fail_step,
};

/// A second taker finds nothing. That fails its step only if the pickup or the step has effects.
pub(super) fn take(world: &mut World, taker: UnitId, id: PickupId) -> Option<()> {
    let level = GameConfig::level_of(world);
    let entity = world.resource::<UnitEntities>().entity(taker)?;
    let (unit, board, Brain(mind)) = world
        .entity(entity)
        .get_components::<(&Unit, &Blackboard, &Brain)>()
        .ok()?;
    let rules = level.rules_of(unit.team);
    let contents = rules.pickup(world.resource::<Pickups>()[id].kind);
    let has_effects = contents.has_effects()
        || mind
            .step()
            .is_some_and(|step| !rules.mind.does[step.index()].is_empty());
    // A pickup that is taken in passing is not part of the step.
    let is_its_step =
        board.interrupts.step_end == Some(StepEnd::Done) || board.guidance.drive().is_some();
    let prepared = prepare_contents(world, taker, id, contents);
    match super::apply(world, prepared) {
        Ok(()) => {
            world.resource_mut::<Pickups>()[id].taken = true;
            supply(world.entity_mut(entity), contents, rules)?;
        }
        Err(reason) if has_effects && is_its_step => {
            let until = world.resource::<Tick>().after(rules.tuning.shun_seconds);
            world
                .get_mut::<Blackboard>(entity)?
                .targets
                .add_to_blacklist(Thing::Pickup(id), until);
            fail_step(world.entity_mut(entity), reason);
        }
        Err(_) => {}
    }
    Some(())
}

fn prepare_contents(
    world: &World,
    taker: UnitId,
    id: PickupId,
    contents: &PickupKind,
) -> Result<ChangeSet, EffectError> {
    let pickup = Participant::living(world, Thing::Pickup(id)).ok_or("it has been taken")?;
    let source = EffectSource::of(world, taker.into()).ok_or("it is gone")?;
    let mut transaction = Transaction::new(&source, Some(pickup), EffectCause::Pickup);
    for &(resource, amount) in &contents.holds {
        transaction.add_goods(taker.into(), resource, amount.into())?;
    }
    transaction.add(&contents.does)?;
    transaction.finish()
}

fn supply(mut taker: EntityWorldMut, contents: &PickupKind, rules: &Rulebook) -> Option<()> {
    let parts = taker.get_components_mut::<(&Unit, &mut Body, &mut Arms, &mut Blackboard)>();
    let (unit, mut body, mut arms, mut board) =
        parts.ok().filter(|(_, body, ..)| body.health > 0.0)?;
    body.heal(contents.health);
    arms.grenades = arms
        .grenades
        .saturating_add(contents.grenades)
        .min(rules.kind(unit.kind).grenades);
    for gun in &mut arms.guns {
        let max = rules.weapon(gun.weapon).spare_clips;
        gun.spare = gun
            .spare
            .zip(max)
            .map(|(spare, max)| spare.saturating_add(contents.clips).min(max));
    }
    board.interrupts.wake();
    Some(())
}
