//! The thoughts of one frame, in parallel.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::{SystemParam, SystemState};
use bevy_time::Time;
use ironwill_mind::{Event, Planner};

use crate::acting::{ActiveStep, sync_step};
use crate::cache::RulesCache;
use crate::lifecycle::install;
use crate::link::Outcome;
use crate::rematching::rematch_targets;
use crate::scheduling::{ThinkScheduler, ThinkTimer};
use crate::target::Places;
use crate::{Beliefs, Brain, Report, Step, Thinking, Verbs};

/// This system is exclusive, so that no system of the game's sees or saves a brain whose verb is
/// out of sync with it.
pub(crate) fn run_minds<B: Beliefs + Component, V: Verbs>(
    world: &mut World,
    scheduler: &mut SystemState<ThinkScheduler<'static, 'static, B, V>>,
    thinkers: &mut SystemState<Thinkers<'static, 'static, B, V>>,
) -> Result {
    for entity in scheduler.get_mut(world)?.schedule() {
        install::<V>(world, entity);
    }
    for entity in thinkers.get_mut(world)?.think() {
        sync_step::<V>(world, entity);
    }
    Ok(())
}

type ThinkerData<B, V> = (
    Entity,
    &'static mut ThinkTimer<V>,
    &'static B,
    &'static mut Brain<V>,
    &'static mut Step,
    &'static mut ActiveStep<V>,
);

#[derive(SystemParam)]
pub(crate) struct Thinkers<'w, 's, B: Component, V: Verbs> {
    minds: Query<'w, 's, ThinkerData<B, V>>,
    cache: Res<'w, RulesCache<B, V>>,
    places: Places<'w, 's>,
    thinking: Res<'w, Thinking>,
    time: Res<'w, Time>,
}

impl<B: Beliefs + Component, V: Verbs> Thinkers<'_, '_, B, V> {
    /// Returns the entities whose verbs may have to change.
    fn think(&mut self) -> Vec<Entity> {
        let Self {
            minds,
            cache,
            places,
            thinking,
            time,
        } = self;
        let now = time.elapsed_secs_f64();
        minds
            .par_iter_mut()
            .for_each_init(ThinkScratch::default, |scratch, mind| {
                think_if_scheduled::<B, V>(mind, cache, places, thinking, now, scratch);
            });
        let mut changed = Vec::new();
        for (entity, mut timer, ..) in minds.iter_mut().filter(|(_, timer, ..)| timer.step_changed)
        {
            timer.step_changed = false;
            changed.push(entity);
        }
        changed
    }
}

/// One mind's thought, if the scheduler has chosen that mind for this frame.
#[inline]
fn think_if_scheduled<B: Beliefs + Component, V: Verbs>(
    (entity, mut timer, beliefs, brain, mut step, mut active): QueryItem<'_, '_, ThinkerData<B, V>>,
    cache: &RulesCache<B, V>,
    places: &Places,
    thinking: &Thinking,
    now: f64,
    scratch: &mut ThinkScratch,
) {
    if !timer.is_scheduled {
        return;
    }
    let timer = timer.bypass_change_detection();
    let brain = brain.into_inner();
    if timer.is_urgent && brain.link.run_outcome().is_some() {
        brain.link.unlink();
    }
    // This comes before new rules can drop the plan, so that what the step `does` is not lost with
    // it.
    if brain.link.outcome == Some(Outcome::Done) {
        brain.board.finish_step(&mut brain.mind);
    }
    let mut step_changed = brain.link.outcome.is_some();
    if brain.version != cache.version() {
        let is_loaded = brain.rules.is_none() && brain.legend.is_some();
        brain.sync_rules(cache);
        if is_loaded {
            rematch_targets(brain, beliefs, places);
        }
        step_changed = true;
    }
    let is_ours = brain.beliefs == Some(TypeId::of::<B>());
    let Brain {
        rules: Some(compiled),
        mind,
        board,
        seconds,
        since_thought,
        link,
        ..
    } = brain
    else {
        return;
    };
    if !is_ours {
        return;
    }
    let rules = &compiled.rules;
    *seconds += std::mem::take(since_thought);
    let outcome = link.outcome.take();
    if outcome == Some(Outcome::Failed) && mind.step().is_some() {
        mind.fail_step(rules, *seconds);
    }

    let has_targets = !rules.vocabulary().targets.is_empty();
    let mut here = [0.0; 3];
    if has_targets {
        here = places.of(entity, here).unwrap_or(here);
        board.move_to(here);
    }
    beliefs.report(&mut Report::new(
        board,
        &|target| places.sight(target, here),
        &mut scratch.features,
    ));
    let budget = thinking.search_budget.max(1);
    board.think(
        mind,
        rules,
        *seconds,
        &mut scratch.planner,
        budget,
        |event| match event {
            Event::StepEnded(_, ending) => {
                if let Some(started) = active.0.as_mut().filter(|_| outcome.is_none()) {
                    started.ending = Some(ending);
                }
                (link.run, step_changed) = (None, true);
            }
            Event::Step(_) => (link.run, step_changed) = (None, true),
            Event::NoPlan(goal, why) => compiled.log_no_plan(entity, goal, &why),
            _ => {}
        },
    );
    timer.reschedule(
        now,
        if mind.is_searching() {
            0.0
        } else {
            thinking.every.into()
        },
        step.think_requests,
    );
    timer.step_changed = step_changed;
    if has_targets
        && !step_changed
        && let Some(step) = step.bypass_change_detection().of_mut::<V>()
    {
        step.aim = board.aim(mind, rules);
    }
}

/// Scratch memory for one batch of thoughts.
#[derive(Default)]
struct ThinkScratch {
    planner: Planner,
    features: Vec<f32>,
}
