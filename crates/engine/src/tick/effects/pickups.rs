//! Laying a pickup down, catching one, and taking it: its health and ammunition, what it holds, and
//! its effects.

use bevy_ecs::prelude::*;
use bevy_math::FloatOrd;
use ironwill_level::Pickup;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{PickupId, PickupKind, PickupKindId, Rulebook, TeamId, Thing, Tick, UnitId};

use super::EffectCause;
use super::commit::ChangeSet;
use super::source::{EffectSource, Participant};
use super::transaction::{EffectError, Transaction};
use crate::state::{
    Arms, Blackboard, Body, Brain, GameConfig, Gunfire, PendingEffects, Pickups, SpatialIndex,
    StepEnd, Teams, Unit, UnitEntities, fail_step,
};

/// Cells from where a tossed pickup comes down within which a unit catches it.
const CATCH_RADIUS: f32 = 1.0;

/// Puts a new pickup on the map, of which the side of `team` knows.
pub(super) fn lay_down(world: &mut World, kind: PickupKindId, at: Cell, team: TeamId) -> PickupId {
    let (level, now) = (GameConfig::level_of(world), *world.resource());
    let mut pickups = world.resource_mut::<Pickups>();
    let id = PickupId::from_index(pickups.iter().len());
    pickups.push(Pickup {
        kind,
        at,
        taken: false,
        hidden: true,
    });
    for (other, own) in world.resource_mut::<Teams>().iter_mut() {
        own.knowledge
            .pickups
            .push(level.are_allies(other, team).then_some(now));
    }
    world.resource_mut::<PendingEffects>().is_static_index_stale = true;
    id
}

/// Of those near a tossed pickup as it comes down, the nearest that can take it does, on any side.
pub(super) fn land_tossed(world: &mut World) {
    if world.resource::<Gunfire>().projectiles.is_empty() {
        return;
    }
    let now = *world.resource::<Tick>();
    let flying = &mut world.resource_mut::<Gunfire>().into_inner().projectiles;
    for tossed in
        Vec::from_iter(flying.extract_if(.., |own| own.pickup.is_some() && own.arrives <= now))
    {
        let Some(kind) = tossed.pickup else { continue };
        let config = world.resource::<GameConfig>();
        let cell = config.map.clamp(Cell::of(tossed.to));
        let near = world
            .resource::<SpatialIndex>()
            .units_near(tossed.to, CATCH_RADIUS);
        let others = near.filter(|&(id, _)| Thing::Unit(id) != tossed.by);
        let mut catchers = Vec::from_iter(
            others.map(|(id, unit)| (FloatOrd(unit.at.distance(tossed.to)), config.rank(id), id)),
        );
        catchers.sort_unstable();
        let pickup = lay_down(world, kind, cell, tossed.team);
        for (.., catcher) in catchers {
            if world.resource::<Pickups>()[pickup].taken {
                break;
            }
            take(world, catcher, pickup);
        }
    }
}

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
