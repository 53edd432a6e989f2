//! The thoughts of one frame, in parallel.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemState};
use bevy_time::Time;
use ironwill_mind::{Event, Planner};

use crate::acting::{Running, follow_brain};
use crate::library::Library;
use crate::lifecycle::install;
use crate::link::Outcome;
use crate::pace::{Queue, ThinkTimer};
use crate::recognition::recognise_targets;
use crate::target::Places;
use crate::{Beliefs, Brain, Report, Step, Thinking, Verbs};

/// It has the world to itself, so that no system of the game's sees or saves a brain whose verb has not followed it.
pub(crate) fn run_minds<B: Beliefs + Component, V: Verbs>(
    world: &mut World,
    queue: &mut SystemState<Queue<'static, 'static, B, V>>,
    thinkers: &mut SystemState<Thinkers<'static, 'static, B, V>>,
) -> Result {
    for entity in queue.get_mut(world)?.choose_thinkers() {
        install::<V>(world, entity);
    }
    for entity in thinkers.get_mut(world)?.think() {
        follow_brain::<V>(world, entity);
    }
    Ok(())
}

type Thinker<B, V> =
    (Entity, &'static mut ThinkTimer<V>, &'static B, &'static mut Brain<V>, &'static mut Step, &'static mut Running<V>);

#[derive(SystemParam)]
pub(crate) struct Thinkers<'w, 's, B: Component, V: Verbs> {
    minds: Query<'w, 's, Thinker<B, V>>,
    library: Res<'w, Library<B, V>>,
    places: Places<'w, 's>,
    thinking: Res<'w, Thinking>,
    time: Res<'w, Time>,
}

impl<B: Beliefs + Component, V: Verbs> Thinkers<'_, '_, B, V> {
    /// Returns the entities whose verbs may have to change.
    fn think(&mut self) -> Vec<Entity> {
        let Self { minds, library, places, thinking, time } = self;
        let now = time.elapsed_secs_f64();
        let budget = thinking.search_budget.max(1);
        minds.par_iter_mut().for_each_init(Desk::default, |desk, mind| {
            let (entity, mut turn, beliefs, brain, mut step, mut running) = mind;
            if !turn.is_now {
                return;
            }
            let turn = turn.bypass_change_detection();
            let brain = brain.into_inner();
            if turn.is_urgent && brain.link.said().is_some() {
                brain.link.let_go();
            }
            // Before new rules can take the plan away, so that what the step `does` is not lost with it.
            if brain.link.outcome == Some(Outcome::Done) {
                brain.board.finish_step(&mut brain.mind);
            }
            let mut has_news = brain.link.outcome.is_some();
            if brain.edition != library.edition() {
                let is_read_back = brain.rules.is_none() && brain.legend.is_some();
                brain.catch_up(library);
                if is_read_back {
                    recognise_targets(brain, beliefs, places);
                }
                has_news = true;
            }
            let is_ours = brain.beliefs == Some(TypeId::of::<B>());
            let Brain { rules: Some(compiled), mind, board, seconds, since_thought, link, .. } = brain else { return };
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
            beliefs.report(&mut Report::new(board, &|target| places.sight(target, here), &mut desk.features));
            board.think(mind, rules, *seconds, &mut desk.planner, budget, |event| match event {
                Event::StepEnded(_, ending) => {
                    if let Some(started) = running.0.as_mut().filter(|_| outcome.is_none()) {
                        started.ending = Some(ending);
                    }
                    (link.run, has_news) = (None, true);
                }
                Event::Step(_) => (link.run, has_news) = (None, true),
                Event::NoPlan(goal, why) => compiled.tell_of_no_plan(entity, goal, &why),
                _ => {}
            });
            turn.take(now, if mind.is_searching() { 0.0 } else { thinking.every.into() }, step.calls);
            turn.has_news = has_news;
            if has_targets
                && !has_news
                && let Some(step) = step.bypass_change_detection().of_mut::<V>()
            {
                step.aim = board.aim(mind, rules);
            }
        });
        let with_news = minds.iter_mut().filter(|(_, turn, ..)| turn.has_news);
        with_news
            .map(|(entity, mut turn, ..)| {
                turn.has_news = false;
                entity
            })
            .collect()
    }
}

/// Memory that a batch of thoughts works in.
#[derive(Default)]
struct Desk {
    planner: Planner,
    features: Vec<f32>,
}
