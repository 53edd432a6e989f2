//! Brains, beliefs and verbs that the game inserts, replaces and removes.
//!
//! Nothing here uses a query or waits for a thought, so it also holds for disabled entities and paused minds.

use std::any::TypeId;

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::acting::{Running, end_step, follow_brain, started};
use crate::pace::ThinkTimer;
use crate::{Brain, MindRules, Step, Verbs};

pub(crate) fn on_brain_inserted<V: Verbs>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        install::<V>(world, entity);
    });
}

pub(crate) fn on_brain_removed<V: Verbs>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if started::<V>(&world, entity).is_some() {
        world.commands().queue(move |world: &mut World| follow_brain::<V>(world, entity));
    }
}

/// Makes the brain that `entity` has its own, whether that is new, a copy, read back, or from another entity.
pub(crate) fn install<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    // In a world without the plugin, such as a scene's, a brain is mere data.
    world.get_resource::<Assets<MindRules<V>>>()?;
    let server = world.get_resource::<AssetServer>()?.clone();
    // Another brain may have taken it along, as a component that it requires.
    if world.get_entity(entity).is_ok_and(|entity| entity.contains::<Brain<V>>() && !entity.contains::<Step>()) {
        world.entity_mut(entity).insert(Step::default());
    }
    let mut body = world.get_entity_mut(entity).ok()?;
    let beliefs = body.get::<Brain<V>>()?.beliefs.filter(|&beliefs| body.contains_type_id(beliefs));
    body.get_mut::<ThinkTimer<V>>()?.is_new = true;
    let mut brain = body.get_mut::<Brain<V>>()?;
    brain.set_beliefs(beliefs);
    brain.load_rules(&server);
    link_up::<V>(&mut body);
    follow_brain::<V>(world, entity);
    Some(())
}

/// A copy that takes the place of its original takes the running step over, so that this neither starts nor ends twice.
fn link_up<V: Verbs>(body: &mut EntityWorldMut) -> Option<()> {
    let running = body.get::<Running<V>>()?.0.as_ref().map(|started| started.run.clone());
    let link = &mut body.get_mut::<Brain<V>>()?.into_inner().link;
    link.untold.take_if(|_| link.run.as_ref().is_some_and(|run| run.is_told()));
    let taken_over = running.filter(|run| {
        // One that was read back knows its step only by name.
        let has_ended_alike =
            link.untold.as_ref().is_some_and(|end| end.action == run.action && run.outcome().is_some());
        link.is_to(Some(run)) || has_ended_alike
    });
    if taken_over.is_none() {
        link.let_go();
    }
    link.is_installed = true;
    link.run = Some(taken_over?);
    link.untold = None;
    let outcome = link.outcome.take()?;
    link.run.as_ref()?.set_outcome(outcome);
    body.get_mut::<Step>()?.of_mut::<V>()?.end(outcome);
    Some(())
}

pub(crate) fn on_verb_removed<V: Verbs>(removed: On<Remove>, mut world: DeferredWorld) {
    let entity = removed.entity;
    if started::<V>(&world, entity).is_some() {
        world.commands().queue(move |world: &mut World| {
            if started::<V>(world, entity).is_some_and(|started| !started.verb.is_on(world.entity(entity))) {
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
                abandon_step::<V>(world, entity);
            }
        });
    }
}

/// The plan goes too, unless the game has said how the step went.
fn abandon_step<V: Verbs>(world: &mut World, entity: Entity) {
    if let Some(mut brain) = world.get_mut::<Brain<V>>(entity) {
        brain.link.let_go();
        if brain.link.outcome.is_none() {
            brain.mind.replan();
        }
    }
    end_step::<V>(world, entity);
}
