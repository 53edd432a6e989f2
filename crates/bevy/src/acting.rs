//! Keeps an entity's verb and [`Step`] in sync with its brain. Every step starts and ends here.
//!
//! An observer may do anything to the entity, so it is looked up afresh at each stage.

use std::mem::discriminant;
use std::sync::Arc;

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ironwill_mind::{ActionId, Ending, Sighting};

use crate::link::StepRun;
use crate::wording::Wording;
use crate::{Brain, BrainStep, Step, StepEnded, Verbs};

/// The step whose verb the entity has. The code that takes the step out of here sends `StepEnded`,
/// so that is sent once.
#[derive(Component)]
#[component(clone_behavior = Ignore, on_despawn = end_on_removal::<V>, on_remove = end_on_removal::<V>)]
pub(crate) struct ActiveStep<V: Verbs>(pub Option<StartedStep<V>>);

impl<V: Verbs> Default for ActiveStep<V> {
    fn default() -> Self {
        Self(None)
    }
}

pub(crate) struct StartedStep<V> {
    pub run: Arc<StepRun>,
    /// The verb as the rules give it. The game may have changed the component since.
    pub verb: V,
    wording: Wording,
    /// Whether the step began while its entity was disabled, where no system's `Added` could see
    /// it.
    is_unseen: bool,
    /// Why the step ended, if a thought ended it.
    pub ending: Option<Ending>,
}

pub(crate) fn started<V: Verbs>(world: &World, entity: Entity) -> Option<&StartedStep<V>> {
    world.get::<ActiveStep<V>>(entity)?.0.as_ref()
}

/// Ends a step that is no longer the brain's, and starts or updates the one that is. This is safe
/// to call at any time.
pub(crate) fn sync_step<V: Verbs>(world: &mut World, entity: Entity) {
    if is_step_current::<V>(world, entity) != Some(true) {
        end_step::<V>(world, entity);
        report_stored_end::<V>(world, entity);
    }
    if started::<V>(world, entity).is_some() {
        mark_verb_added::<V>(world, entity);
        update_step::<V>(world, entity);
    } else {
        start_step::<V>(world, entity);
    }
}

fn is_step_current<V: Verbs>(world: &World, entity: Entity) -> Option<bool> {
    let StartedStep { run, verb, .. } = started::<V>(world, entity)?;
    let brain = world.get::<Brain<V>>(entity)?;
    let shown = &world.get::<Step>(entity)?.of::<V>()?.run;
    let matches_brain = |rules: &ironwill_mind::Rules<V>| is_brains_step(brain, rules, run, verb);
    Some(
        Arc::ptr_eq(shown, run)
            && brain.link.is_linked_to(Some(run))
            && brain.rules().is_none_or(matches_brain),
    )
}

/// Whether the brain's step has the action and the target of `run`, and the same variant as `verb`.
fn is_brains_step<V: Verbs>(
    brain: &Brain<V>,
    rules: &ironwill_mind::Rules<V>,
    run: &StepRun,
    verb: &V,
) -> bool {
    let key = |aim: Option<Sighting>| aim.map(|aim| aim.key);
    brain.step().is_some_and(|action| {
        rules.actions().get(&run.action) == Some(action)
            && discriminant(&rules.action(action).verb) == discriminant(verb)
            && key(brain.aim()) == key(run.aim)
    })
}

fn start_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut brain = world.get_mut::<Brain<V>>(entity)?;
    let action = brain.step()?;
    let run = StepRun::new(brain.action()?.to_owned(), brain.aim());
    brain.link.run = Some(run.clone());
    insert_verb::<V>(world, entity, action, run)
}

fn insert_verb<V: Verbs>(
    world: &mut World,
    entity: Entity,
    action: ActionId,
    run: Arc<StepRun>,
) -> Option<()> {
    let rank = world.component_id::<Brain<V>>()?;
    let is_unseen = is_disabled(world, entity);
    let mut entity = world.get_entity_mut(entity).ok()?;
    let (verb, wording) = entity.get::<Brain<V>>()?.rules.as_ref()?.verb(action);
    let started = StartedStep {
        run: run.clone(),
        verb: verb.clone(),
        wording: wording.clone(),
        is_unseen,
        ending: None,
    };
    entity
        .get_mut::<Step>()?
        .add(BrainStep::new::<V>(rank, run));
    let verb = entity
        .get_mut::<ActiveStep<V>>()?
        .0
        .insert(started)
        .verb
        .clone();
    verb.insert(&mut entity);
    Some(())
}

fn is_disabled(world: &World, entity: Entity) -> bool {
    let both = world
        .get_resource::<DefaultQueryFilters>()
        .zip(world.get_entity(entity).ok());
    both.is_some_and(|(filters, entity)| filters.disabling_ids().any(|id| entity.contains_id(id)))
}

fn mark_verb_added<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    started::<V>(world, entity)
        .filter(|started| started.is_unseen && !is_disabled(world, entity))?;
    world
        .get_mut::<ActiveStep<V>>(entity)?
        .0
        .as_mut()?
        .is_unseen = false;
    for id in V::components(world) {
        if let Some(mut verb) = world.get_mut_by_id(entity, id) {
            verb.set_added();
        }
    }
    Some(())
}

/// Updates a continuing step after the rules have changed.
fn update_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut entity = world.get_entity_mut(entity).ok()?;
    let brain = entity.get::<Brain<V>>()?;
    let (rules, action, aim) = (brain.rules.clone()?, brain.step()?, brain.aim());
    let (verb, wording) = rules.verb(action);
    entity.get_mut::<Step>()?.of_mut::<V>()?.aim = aim;
    let started = entity.get_mut::<ActiveStep<V>>()?.into_inner().0.as_mut()?;
    if !started.wording.is_surely(wording) {
        started.wording = wording.clone();
        let before = std::mem::replace(&mut started.verb, verb.clone());
        verb.update(&before, &mut entity);
    }
    Some(())
}

pub(crate) fn end_step<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let started = world.get_mut::<ActiveStep<V>>(entity)?.0.take()?;
    if let Some(mut brain) = world
        .get_mut::<Brain<V>>(entity)
        .filter(|brain| brain.link.is_linked_to(Some(&started.run)))
    {
        brain.link.unlink();
    }
    report_end(world, entity, started);
    Some(())
}

/// Sends the `StepEnded` that a copied or loaded brain still owes. The verb is inserted and removed
/// at once: observers expect it, and systems must not carry it out again.
fn report_stored_end<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let Brain { rules, link, .. } = world.get_mut::<Brain<V>>(entity)?.into_inner();
    let rules = &rules.as_ref()?.rules;
    let unreported = link.unreported.take()?;
    let action = rules.actions().get(&unreported.action)?;
    let run = StepRun::new(unreported.action, unreported.aim);
    run.set_outcome(unreported.outcome);
    insert_verb::<V>(world, entity, action, run.clone())?;
    started::<V>(world, entity).filter(|started| Arc::ptr_eq(&started.run, &run))?;
    end_step::<V>(world, entity)
}

fn report_end<V: Verbs>(
    world: &mut World,
    entity: Entity,
    StartedStep {
        run, verb, ending, ..
    }: StartedStep<V>,
) {
    let ending = ending
        .or(run.outcome().map(Ending::from))
        .unwrap_or(Ending::Dropped);
    let target = run.aim.and_then(|aim| Entity::try_from_bits(aim.key));
    run.mark_as_reported();
    world.trigger(StepEnded {
        entity,
        action: run.action.clone(),
        verb: verb.clone(),
        target,
        ending,
    });
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        if let Some(mut step) = entity.get_mut::<Step>() {
            step.remove(&run);
        }
        verb.remove(&mut entity);
    }
    world.flush();
}

/// On a despawn, this hook runs early enough for the entity's own observers to get the event.
fn end_on_removal<V: Verbs>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(started) = world
        .get_mut::<ActiveStep<V>>(entity)
        .and_then(|mut active| active.0.take())
    {
        world
            .commands()
            .queue(move |world: &mut World| report_end(world, entity, started));
    }
}
