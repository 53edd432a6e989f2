//! Brains, beliefs and verbs that the game inserts, replaces and removes.
//!
//! Nothing here uses a query or waits for a thought, so it also holds for disabled entities and
//! paused minds.

use std::any::TypeId;

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::acting::{ActiveStep, end_step, started, sync_step};
use crate::claims::settle_installed;
use crate::scheduling::ThinkTimer;
use crate::{Brain, Claims, MindRules, Step, Verbs};

/// How many brains have been installed.
#[derive(Resource, Default)]
struct BrainCount(u64);

pub(crate) fn on_brain_inserted<V: Verbs>(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    world.commands().queue(move |world: &mut World| {
        install::<V>(world, entity);
    });
}

pub(crate) fn on_brain_removed<V: Verbs>(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    if let Some(mut claims) = world.get_resource_mut::<Claims>() {
        claims.release::<V>(entity);
    }
    if started::<V>(&world, entity).is_some() {
        world
            .commands()
            .queue(move |world: &mut World| sync_step::<V>(world, entity));
    }
}

/// Connects the brain on `entity` to that entity, whether the brain is new, a copy, loaded, or from
/// another entity.
pub(crate) fn install<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    // In a world without the plugin, such as a scene's, a brain is only data.
    world.get_resource::<Assets<MindRules<V>>>()?;
    let server = world.get_resource::<AssetServer>()?.clone();
    // Removing another brain with its required components may have removed `Step`.
    if world
        .get_entity(entity)
        .is_ok_and(|entity| entity.contains::<Brain<V>>() && !entity.contains::<Step>())
    {
        world.entity_mut(entity).insert(Step::default());
    }
    let count = world.get_resource_or_init::<BrainCount>().into_inner();
    count.0 += 1;
    let serial = count.0;
    let mut entity_mut = world.get_entity_mut(entity).ok()?;
    let beliefs = entity_mut
        .get::<Brain<V>>()?
        .beliefs
        .filter(|&beliefs| entity_mut.contains_type_id(beliefs));
    entity_mut.get_mut::<ThinkTimer<V>>()?.is_new = true;
    let mut brain = entity_mut.get_mut::<Brain<V>>()?;
    brain.serial = serial;
    brain.set_beliefs(beliefs);
    brain.load_rules(&server);
    relink::<V>(&mut entity_mut);
    settle_installed::<V>(world, entity);
    sync_step::<V>(world, entity);
    Some(())
}

/// A copy that takes the place of its original takes the running step over, so that this neither
/// starts nor ends twice.
fn relink<V: Verbs>(entity_mut: &mut EntityWorldMut) -> Option<()> {
    let active = entity_mut
        .get::<ActiveStep<V>>()?
        .0
        .as_ref()
        .map(|started| started.run.clone());
    let link = &mut entity_mut.get_mut::<Brain<V>>()?.into_inner().link;
    link.unreported
        .take_if(|_| link.run.as_ref().is_some_and(|run| run.is_reported()));
    let taken_over = active.filter(|run| {
        // A brain that was loaded knows its step only by name.
        let has_ended_alike = link
            .unreported
            .as_ref()
            .is_some_and(|end| end.action == run.action && run.outcome().is_some());
        link.is_linked_to(Some(run)) || has_ended_alike
    });
    if taken_over.is_none() {
        link.unlink();
    }
    link.is_installed = true;
    link.run = Some(taken_over?);
    link.unreported = None;
    let outcome = link.outcome.take()?;
    link.run.as_ref()?.set_outcome(outcome);
    entity_mut.get_mut::<Step>()?.of_mut::<V>()?.end(outcome);
    Some(())
}

/// An observer of removals, which is yet to be given the components of the verbs.
// Bevy 0.19's event `Remove` is `RemoveEvent` in 0.20. Where the glob has that name, it hides the alias.
#[allow(unused_imports, reason = "each Bevy uses one of the two")]
pub(crate) fn verb_observer<V: Verbs>() -> Observer {
    use bevy_ecs::lifecycle::Remove as RemoveEvent;
    {
        use bevy_ecs::lifecycle::*;
        Observer::new(|removed: On<RemoveEvent>, world: DeferredWorld| {
            on_verb_removed::<V>(world, removed.entity);
        })
    }
}

fn on_verb_removed<V: Verbs>(mut world: DeferredWorld, entity: Entity) {
    if started::<V>(&world, entity).is_some() {
        world.commands().queue(move |world: &mut World| {
            if started::<V>(world, entity)
                .is_some_and(|started| !started.verb.is_on(world.entity(entity)))
            {
                abandon_step::<V>(world, entity);
            }
        });
    }
}

/// A brain without beliefs cannot think, so nothing else would ever end its step.
pub(crate) fn stop_brains_without_beliefs<B: Component, V: Verbs>(
    mut removed: RemovedComponents<B>,
    mut commands: Commands,
) {
    for entity in removed.read() {
        commands.queue(move |world: &mut World| {
            if world.get::<B>(entity).is_none()
                && let Some(mut brain) = world.get_mut::<Brain<V>>(entity)
                && brain.beliefs == Some(TypeId::of::<B>())
            {
                brain.set_beliefs(None);
                release_claims::<V>(world, entity);
                abandon_step::<V>(world, entity);
            }
        });
    }
}

/// Ends the step. The plan is dropped too, unless the game has said how the step went.
fn abandon_step<V: Verbs>(world: &mut World, entity: Entity) {
    if let Some(mut brain) = world.get_mut::<Brain<V>>(entity) {
        brain.link.unlink();
        if brain.link.outcome.is_none() {
            brain.mind.replan();
            release_claims::<V>(world, entity);
        }
    }
    end_step::<V>(world, entity);
}

fn release_claims<V: Verbs>(world: &mut World, entity: Entity) {
    if let Some(mut claims) = world.get_resource_mut::<Claims>() {
        claims.release::<V>(entity);
    }
}
