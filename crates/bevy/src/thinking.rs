//! The thoughts of one frame. Minds think in parallel, and then settle their claims in turn.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::{SystemParam, SystemState};
use bevy_time::{Time, Virtual};
use ironwill_mind::{Ending, Event, Planner};

use crate::acting::{ActiveStep, sync_step};
use crate::cache::RulesCache;
use crate::lifecycle::install;
use crate::link::Outcome;
use crate::rematching::rematch_targets;
use crate::scheduling::{Newcomers, ThinkScheduler, ThinkTimer};
use crate::target::Places;
use crate::{Beliefs, Brain, Claims, Report, Step, Thinking, Verbs};

/// This system is exclusive, so that no system of the game's sees or saves a brain whose verb is
/// out of sync with it.
pub(crate) fn run_minds<B: Beliefs + Component, V: Verbs>(
    world: &mut World,
    scheduler: &mut SystemState<ThinkScheduler<'static, 'static, B, V>>,
    thinkers: &mut SystemState<Thinkers<'static, 'static, B, V>>,
) -> Result {
    let Newcomers { assigned, loaded } = scheduler.get_mut(world)?.schedule();
    for entity in assigned {
        install::<V>(world, entity);
    }
    let changed = thinkers.get_mut(world)?.think(loaded);
    for entity in changed {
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
    claims: ResMut<'w, Claims>,
    places: Places<'w, 's>,
    thinking: Res<'w, Thinking>,
    time: Res<'w, Time>,
    game_clock: Option<ResMut<'w, Time<Virtual>>>,
}

impl<B: Beliefs + Component, V: Verbs> Thinkers<'_, '_, B, V> {
    /// Returns the entities whose verbs may have to change.
    fn think(&mut self, loaded: Vec<Entity>) -> Vec<Entity> {
        for entity in loaded {
            self.restore_claims(entity);
        }
        self.think_in_parallel();
        let (mut changed, mut unsettled) = (Vec::new(), Vec::new());
        for (entity, mut timer, _, brain, ..) in &mut self.minds {
            if timer.is_unsettled {
                timer.is_unsettled = false;
                unsettled.push((brain.serial, entity));
            } else if timer.step_changed {
                timer.step_changed = false;
                changed.push(entity);
            }
        }
        unsettled.sort_unstable_by_key(|&(serial, _)| serial);
        let mut planner = None;
        for (_, entity) in unsettled {
            if self.settle(entity, &mut planner) {
                changed.push(entity);
            }
        }
        changed
    }

    /// Gives a loaded brain what its plan had claimed, before any other can think of taking that.
    fn restore_claims(&mut self, entity: Entity) -> Option<()> {
        let (_, timer, beliefs, brain, ..) = self.minds.get_mut(entity).ok()?;
        let (timer, brain) = (timer.into_inner(), brain.into_inner());
        let compiled = self.cache.get(brain.asset.id())?.rules.as_ref()?;
        if compiled.has_claims {
            timer.step_changed = catch_up::<B, V>(brain, timer, beliefs, &self.cache, &self.places);
            self.claims.settle(entity, brain);
        }
        Some(())
    }

    fn think_in_parallel(&mut self) {
        let (cache, claims) = (&*self.cache, &*self.claims);
        let (places, thinking) = (&self.places, &*self.thinking);
        let now = self.time.elapsed_secs_f64();
        self.minds
            .par_iter_mut()
            .for_each_init(ThinkScratch::default, |scratch, mind| {
                think_if_scheduled::<B, V>(mind, cache, claims, places, thinking, now, scratch);
            });
    }

    /// Grants the claims of a brain that has thought, and records what it has decided. One that is
    /// refused chooses again at once. Returns whether its verb may have to change.
    fn settle(&mut self, entity: Entity, planner: &mut Option<Planner>) -> bool {
        let Ok((_, mut timer, _, brain, step, mut active)) = self.minds.get_mut(entity) else {
            return false;
        };
        let brain = brain.into_inner();
        let is_refused = !self.claims.settle(entity, brain);
        if is_refused {
            // A refused step that has no verb yet must not lend its ending to the one before it.
            let is_running = brain.link.run.is_some();
            let planner = planner.get_or_insert_default();
            let thought = think(entity, brain, &self.claims, &self.thinking, planner);
            if let Some(started) = active.0.as_mut().filter(|_| is_running) {
                started.ending = thought.ending;
            }
            if !self.claims.settle(entity, brain) || brain.mind.is_searching() {
                timer.reschedule(self.time.elapsed_secs_f64(), 0.0, step.think_requests);
            }
            brain.note_names(&self.places);
        }
        if let Some((decision, clock)) = brain.record().zip(self.game_clock.as_mut()) {
            log::info!("{entity} has paused the game: {}", decision.why);
            clock.pause();
        }
        std::mem::take(&mut timer.step_changed) || is_refused
    }
}

/// One mind's thought, if the scheduler has chosen that mind for this frame.
#[inline]
fn think_if_scheduled<B: Beliefs + Component, V: Verbs>(
    (entity, mut timer, beliefs, brain, mut step, mut active): QueryItem<'_, '_, ThinkerData<B, V>>,
    cache: &RulesCache<B, V>,
    claims: &Claims,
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
    let has_news = catch_up::<B, V>(brain, timer, beliefs, cache, places);
    let is_ours = brain.beliefs == Some(TypeId::of::<B>());
    let Some(compiled) = brain.rules.as_ref().filter(|_| is_ours) else {
        return;
    };
    timer.is_unsettled |= compiled.has_claims || brain.recorder.is_some();
    brain.seconds += std::mem::take(&mut brain.since_thought);
    let outcome = brain.link.outcome.take();
    if outcome == Some(Outcome::Failed) && brain.mind.step().is_some() {
        brain.mind.fail_step(&compiled.rules, brain.seconds);
    }

    let has_targets = !compiled.rules.vocabulary().targets.is_empty();
    let mut here = [0.0; 3];
    if has_targets {
        here = places.of(entity, here).unwrap_or(here);
        brain.board.move_to(here);
    }
    beliefs.report(&mut Report::new(
        &mut brain.board,
        &|target| places.sight(target, here),
        &mut scratch.features,
    ));
    let thought = think(entity, brain, claims, thinking, &mut scratch.planner);
    // The game's word on a step stands, unless what the step `does` could not be done.
    let overrules_game = |ending: &Ending| outcome.is_none() || *ending == Ending::Failed;
    if let Some(ending) = thought.ending.filter(overrules_game) {
        if let Some(started) = &mut active.0 {
            started.ending = Some(ending);
        }
        if let Some(end) = brain.link.unreported.as_mut().filter(|_| outcome.is_some()) {
            end.outcome = Outcome::Failed;
        }
    }
    let interval = if brain.mind.is_searching() {
        0.0
    } else {
        thinking.every.into()
    };
    timer.reschedule(now, interval, step.think_requests);
    timer.step_changed |= has_news || thought.step_changed;
    if has_targets {
        brain.note_names(places);
        let step = step.bypass_change_detection().of_mut::<V>();
        if let Some(step) = step.filter(|_| !timer.step_changed) {
            step.aim = brain.aim();
        }
    }
}

/// Tells the mind of a step that the game has finished, and of new rules. Returns whether its step
/// has ended or its rules may have changed.
#[inline]
fn catch_up<B: Beliefs + Component, V: Verbs>(
    brain: &mut Brain<V>,
    timer: &mut ThinkTimer<V>,
    beliefs: &B,
    cache: &RulesCache<B, V>,
    places: &Places,
) -> bool {
    // This comes before new rules can drop the plan, so that what the step `does` is not lost with
    // it.
    if brain.link.outcome == Some(Outcome::Done) {
        brain.board.finish_step(&mut brain.mind);
    }
    if brain.version == cache.version() {
        return brain.link.outcome.is_some();
    }
    // What it holds under the old rules must be released even if the new ones claim nothing.
    timer.is_unsettled |= brain.rules.as_ref().is_some_and(|old| old.has_claims);
    let is_loaded = brain.is_loaded();
    brain.sync_rules(cache);
    if is_loaded {
        rematch_targets(brain, beliefs, places);
    }
    true
}

/// What a thought has done to its mind's step.
#[derive(Default)]
struct Thought {
    step_changed: bool,
    ending: Option<Ending>,
}

/// Has the mind think about what is on its blackboard, and about the claims of others.
#[inline(always)]
fn think<V: Verbs>(
    entity: Entity,
    brain: &mut Brain<V>,
    claims: &Claims,
    thinking: &Thinking,
    planner: &mut Planner,
) -> Thought {
    let mut thought = Thought::default();
    let Some(compiled) = &brain.rules else {
        return thought;
    };
    if compiled.may_read_claims {
        claims.show_to::<V>(entity, &mut brain.board);
    }
    let (rules, budget) = (&compiled.rules, thinking.search_budget.max(1));
    let on_event = |event: Event| match event {
        Event::StepEnded(_, ending) => {
            (thought.step_changed, thought.ending) = (true, Some(ending))
        }
        Event::Step(_) => thought.step_changed = true,
        Event::StepInvalid(action, why) => {
            log::debug!("{entity} cannot {}: {why}", &rules.actions()[action]);
        }
        Event::NoPlan(goal, why) => compiled.log_no_plan(entity, goal, &why),
        _ => {}
    };
    let (mind, now) = (&mut brain.mind, brain.seconds);
    brain
        .board
        .think(mind, rules, now, planner, budget, on_event);
    if thought.step_changed {
        brain.link.run = None;
    }
    thought
}

/// Scratch memory for one batch of thoughts.
#[derive(Default)]
struct ThinkScratch {
    planner: Planner,
    features: Vec<f32>,
}
