//! Keeps an entity's verb and [`Step`] in line with its brain. Every step starts and ends here.
//!
//! An observer may do anything to the entity, so it is looked up afresh at each stage.

use std::mem::discriminant;
use std::sync::Arc;

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ironwill_mind::{ActionId, Ending, Sighting};

use crate::link::Run;
use crate::wording::Wording;
use crate::{Brain, BrainStep, Step, StepEnded, Verbs};

/// The step whose verb the entity has. Whoever takes it out of here tells of its end, which is why that happens once.
#[derive(Component)]
#[component(clone_behavior = Ignore, on_despawn = end_on_removal::<V>, on_remove = end_on_removal::<V>)]
pub(crate) struct Running<V: Verbs>(pub Option<Started<V>>);

impl<V: Verbs> Default for Running<V> {
    fn default() -> Self {
        Self(None)
    }
}

pub(crate) struct Started<V> {
    pub run: Arc<Run>,
    /// As the rules give it. The game may have changed the component since.
    pub verb: V,
    wording: Wording,
    /// Whether it began while its entity was disabled, where no system's `Added` could see it.
    is_unseen: bool,
    /// Why a thought has ended it.
    pub ending: Option<Ending>,
}

pub(crate) fn started<V: Verbs>(world: &World, entity: Entity) -> Option<&Started<V>> {
    world.get::<Running<V>>(entity)?.0.as_ref()
}

/// Ends a step that is not the brain's, and starts or updates the one that is. It is safe to call at any time.
pub(crate) fn follow_brain<V: Verbs>(world: &mut World, entity: Entity) {
    if goes_on::<V>(world, entity) != Some(true) {
        end_step::<V>(world, entity);
        tell_stored_end::<V>(world, entity);
    }
    if started::<V>(world, entity).is_some() {
        show_as_added::<V>(world, entity);
        update_step::<V>(world, entity);
    } else {
        start_step::<V>(world, entity);
    }
}

fn goes_on<V: Verbs>(world: &World, entity: Entity) -> Option<bool> {
    let Started { run, verb, .. } = started::<V>(world, entity)?;
    let brain = world.get::<Brain<V>>(entity)?;
    let shown = &world.get::<Step>(entity)?.of::<V>()?.run;
    let key = |aim: Option<Sighting>| aim.map(|aim| aim.key);
    let is_the_same = |rules: &ironwill_mind::Rules<V>| {
        brain.step().is_some_and(|action| {
            rules.actions().get(&run.action) == Some(action)
                && discriminant(&rules.action(action).verb) == discriminant(verb)
                && key(brain.aim()) == key(run.aim)
        })
    };
    Some(Arc::ptr_eq(shown, run) && brain.link.is_to(Some(run)) && brain.rules().is_none_or(is_the_same))
}

fn start_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut brain = world.get_mut::<Brain<V>>(entity)?;
    let action = brain.step()?;
    let run = Run::new(brain.action()?.to_owned(), brain.aim());
    brain.link.run = Some(run.clone());
    give_verb::<V>(world, entity, action, run)
}

fn give_verb<V: Verbs>(world: &mut World, entity: Entity, action: ActionId, run: Arc<Run>) -> Option<()> {
    let rank = world.component_id::<Brain<V>>()?;
    let is_unseen = is_disabled(world, entity);
    let mut entity = world.get_entity_mut(entity).ok()?;
    let (verb, wording) = entity.get::<Brain<V>>()?.rules.as_ref()?.verb(action);
    let started = Started { run: run.clone(), verb: verb.clone(), wording: wording.clone(), is_unseen, ending: None };
    entity.get_mut::<Step>()?.add(BrainStep::new::<V>(rank, run));
    let verb = entity.get_mut::<Running<V>>()?.0.insert(started).verb.clone();
    verb.insert(&mut entity);
    Some(())
}

fn is_disabled(world: &World, entity: Entity) -> bool {
    let both = world.get_resource::<DefaultQueryFilters>().zip(world.get_entity(entity).ok());
    both.is_some_and(|(filters, entity)| filters.disabling_ids().any(|id| entity.contains_id(id)))
}

fn show_as_added<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    started::<V>(world, entity).filter(|started| started.is_unseen && !is_disabled(world, entity))?;
    world.get_mut::<Running<V>>(entity)?.0.as_mut()?.is_unseen = false;
    for id in V::components(world) {
        if let Some(mut verb) = world.get_mut_by_id(entity, id) {
            verb.set_added();
        }
    }
    Some(())
}

/// Brings a step that goes on up to date with rules that have changed.
fn update_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut entity = world.get_entity_mut(entity).ok()?;
    let brain = entity.get::<Brain<V>>()?;
    let (rules, action, aim) = (brain.rules.clone()?, brain.step()?, brain.aim());
    let (verb, wording) = rules.verb(action);
    entity.get_mut::<Step>()?.of_mut::<V>()?.aim = aim;
    let started = entity.get_mut::<Running<V>>()?.into_inner().0.as_mut()?;
    if !started.wording.is_surely(wording) {
        started.wording = wording.clone();
        let before = std::mem::replace(&mut started.verb, verb.clone());
        verb.update(&before, &mut entity);
    }
    Some(())
}

pub(crate) fn end_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let started = world.get_mut::<Running<V>>(entity)?.0.take()?;
    if let Some(mut brain) = world.get_mut::<Brain<V>>(entity).filter(|brain| brain.link.is_to(Some(&started.run))) {
        brain.link.let_go();
    }
    tell_end(world, entity, started);
    Some(())
}

/// The verb comes and goes at once: observers of the end expect it, and systems must not carry it out again.
fn tell_stored_end<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let Brain { rules, link, .. } = world.get_mut::<Brain<V>>(entity)?.into_inner();
    let rules = &rules.as_ref()?.rules;
    let untold = link.untold.take()?;
    let action = rules.actions().get(&untold.action)?;
    let run = Run::new(untold.action, untold.aim);
    run.set_outcome(untold.outcome);
    give_verb::<V>(world, entity, action, run.clone())?;
    started::<V>(world, entity).filter(|started| Arc::ptr_eq(&started.run, &run))?;
    end_step::<V>(world, entity)
}

fn tell_end<V: Verbs>(world: &mut World, entity: Entity, Started { run, verb, ending, .. }: Started<V>) {
    let ending = ending.or(run.outcome().map(Ending::from)).unwrap_or(Ending::Dropped);
    let target = run.aim.and_then(|aim| Entity::try_from_bits(aim.key));
    run.note_as_told();
    world.trigger(StepEnded { entity, action: run.action.clone(), verb: verb.clone(), target, ending });
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        if let Some(mut step) = entity.get_mut::<Step>() {
            step.remove(&run);
        }
        verb.remove(&mut entity);
    }
    world.flush();
}

/// On a despawn, this comes early enough for the entity's own observers to hear of it.
fn end_on_removal<V: Verbs>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(started) = world.get_mut::<Running<V>>(entity).and_then(|mut running| running.0.take()) {
        world.commands().queue(move |world: &mut World| tell_end(world, entity, started));
    }
}
