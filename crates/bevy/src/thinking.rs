//! The thoughts of one frame, in parallel.

use std::cell::RefCell;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use ironwill_mind::{Event, Planner};

use crate::acting::News;
use crate::library::Library;
use crate::pace::Turn;
use crate::target::Places;
use crate::{Beliefs, Brain, Report, Step, Thinking, Verbs};

thread_local! {
    /// Only memory: no result depends on which is used.
    static DESK: RefCell<(Planner, Vec<f32>)> = RefCell::default();
}

pub(crate) fn think<B: Beliefs + Component, V: Verbs>(
    mut minds: Query<(Entity, &mut Turn, &B, &mut Brain<V>, &mut Step)>,
    library: Res<Library<B, V>>,
    places: Places,
    thinking: Res<Thinking>,
    time: Res<Time>,
) {
    let now = time.elapsed_secs_f64();
    minds.par_iter_mut().for_each(|(entity, mut turn, beliefs, brain, mut step)| {
        if !turn.is_now {
            return;
        }
        let Some(rules) = library.book(brain.asset.id()).and_then(|book| book.rules.as_ref()) else {
            // It must not keep others from their turns while it waits for its rules.
            turn.take(now, 0.0);
            return;
        };
        let brain = brain.into_inner();
        // A brain that is new, or has been read back, knows nothing of a step that its entity may be running.
        let mut news = News { has_begun: brain.rules.is_none(), ..News::default() };
        news.has_new_rules = brain.bind(rules);
        brain.seconds += turn.take(now, thinking.every.into());
        let Brain { mind, board, seconds, .. } = brain;
        match step.outcome.take() {
            Some(true) if mind.step().is_some() && !news.has_begun => mind.finish_step(),
            Some(false) if mind.step().is_some() && !news.has_begun => mind.fail_step(rules, *seconds),
            _ => {}
        }
        step.wants_a_thought = false;

        let has_targets = !rules.vocabulary().targets.is_empty();
        let here = has_targets.then(|| places.of(entity, [0.0; 3])).flatten().unwrap_or_default();
        board.move_to(here);
        DESK.with_borrow_mut(|(planner, features)| {
            beliefs.report(&mut Report::new(board, &|target| places.sight(target, here), features));
            board.think(mind, rules, *seconds, planner, thinking.search_budget, |event| match event {
                Event::StepEnded(_, ending) => news.ending = Some(ending),
                Event::Step(_) => news.has_begun = true,
                Event::NoPlan(goal, why) => log::debug!("{entity} has no plan for {}: {why}", &rules.goals()[goal]),
                _ => {}
            });
        });
        if mind.is_searching() {
            turn.take(now, 0.0);
        }
        if news == News::default() {
            step.aim = board.aim(mind, rules);
        } else {
            turn.news = Some(news);
        }
    });
}
