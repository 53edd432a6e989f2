//! The thoughts of one frame, in parallel.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use ironwill_mind::{Event, Planner};

use crate::acting::News;
use crate::library::Library;
use crate::pace::Turn;
use crate::target::Places;
use crate::{Beliefs, Brain, Report, Step, Thinking, Verbs};

pub(crate) fn think<B: Beliefs + Component, V: Verbs>(
    mut minds: Query<(Entity, &mut Turn, &B, &mut Brain<V>, &mut Step)>,
    library: Res<Library<B, V>>,
    places: Places,
    thinking: Res<Thinking>,
    time: Res<Time>,
) {
    let now = time.elapsed_secs_f64();
    minds.par_iter_mut().for_each_init(Desk::default, |desk, (entity, mut turn, beliefs, brain, mut step)| {
        if !turn.is_now {
            return;
        }
        let turn = turn.bypass_change_detection();
        let step = step.bypass_change_detection();
        let brain = brain.into_inner();
        // A brain that is new, or has been read back, knows nothing of a step that its entity may be running.
        let mut news = News { has_begun: brain.rules.is_none(), ..News::default() };
        if brain.edition != library.edition() {
            news.has_new_rules = brain.catch_up(&library);
        }
        let Brain { rules: Some(rules), mind, board, seconds, .. } = brain else {
            // It must not keep others from their turns while it waits for its rules.
            turn.take(now, 0.0);
            return;
        };
        *seconds += turn.take(now, thinking.every.into());
        match step.outcome.take().filter(|_| mind.step().is_some() && !news.has_begun) {
            Some(true) => mind.finish_step(),
            Some(false) => mind.fail_step(rules, *seconds),
            None => {}
        }
        step.wants_a_thought = false;

        let has_targets = !rules.vocabulary().targets.is_empty();
        let mut here = [0.0; 3];
        if has_targets {
            here = places.of(entity, here).unwrap_or(here);
            board.move_to(here);
        }
        beliefs.report(&mut Report::new(board, &|target| places.sight(target, here), &mut desk.features));
        board.think(mind, rules, *seconds, &mut desk.planner, thinking.search_budget, |event| match event {
            Event::StepEnded(_, ending) => news.ending = Some(ending),
            Event::Step(_) => news.has_begun = true,
            Event::NoPlan(goal, why) => log::debug!("{entity} has no plan for {}: {why}", &rules.goals()[goal]),
            _ => {}
        });
        if mind.is_searching() {
            turn.take(now, 0.0);
        }
        if news != News::default() {
            turn.news = Some(news);
        } else if has_targets {
            step.aim = board.aim(mind, rules);
        }
    });
}

/// Memory that a batch of thoughts works in.
#[derive(Default)]
struct Desk {
    planner: Planner,
    features: Vec<f32>,
}
