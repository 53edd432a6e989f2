//! Decide: each unit that has just sensed ranks its goals and plans, from its blackboard alone.

use std::cell::RefCell;

use bevy_ecs::prelude::*;
use ironwill_mind::{Beliefs, Event, Mind, Planner, Rules};

use crate::act::Activity;
use crate::judge::Journal;
use crate::rules::Tuning;
use crate::state::{Brain, Census, Dead, Setting, StepEnd, Teams};
use crate::{Blackboard, Happening, Mindset, Tick, Unit};

thread_local! {
    /// Only memory: no result depends on which planner is used.
    static PLANNER: RefCell<Planner> = RefCell::default();
}

/// One thought of any mind, within the budget for searches.
pub(crate) fn think<V>(
    mind: &mut Mind,
    rules: &Rules<V>,
    beliefs: &impl Beliefs,
    now: Tick,
    tuning: &Tuning,
    tell: impl FnMut(Event),
) {
    let budget = tuning.search_budget as u32;
    PLANNER.with_borrow_mut(|planner| mind.think(rules, beliefs, now.seconds(), planner, budget, tell));
}

pub(crate) fn decide(
    setting: Res<Setting>,
    now: Res<Tick>,
    teams: Res<Teams>,
    census: Res<Census>,
    mut units: Query<(&Unit, &mut Blackboard, &mut Brain, &mut Activity, &mut Journal), Without<Dead>>,
) {
    let rules = &setting.rules;
    census.for_each(&mut units, |(unit, board, mind, mut activity, journal)| {
        // A unit that its squad has just woken decides after it has sensed its new targets.
        if board.woken || board.sensed != *now && !mind.0.is_searching() || board.drive().is_some() {
            return;
        }
        let (board, mind, journal) = (board.into_inner(), &mut mind.into_inner().0, &mut journal.into_inner().0);
        let was_obeying = mind.goal() == Some(rules.goals.obey);
        match (board.step_end.take(), mind.step()) {
            (Some(StepEnd::Done), Some(_)) => mind.finish_step(),
            (Some(StepEnd::Failed(why)), Some(action)) => {
                if was_obeying {
                    board.obstacle = Some(why.to_string());
                }
                journal.push(Happening::StepFailed(action, why.into_owned()));
                mind.fail_step(&rules.mind, now.seconds());
            }
            _ => {}
        }
        let running = mind.step();
        let changed = board.changed_goal.take();
        changed.into_iter().for_each(|goal| mind.reconsider(goal));
        if std::mem::take(&mut board.news) {
            mind.hear_news();
        }

        let mut obstacle = None;
        let tell = |event| {
            match &event {
                // A reload that a new plan also starts with goes on where it was.
                Event::Step(action) if Some(*action) != running => activity.restart(),
                Event::NoPlan(goal, why) if *goal == rules.goals.obey => {
                    obstacle = Some(format!("it has no plan for it: {why}"))
                }
                _ => {}
            }
            journal.extend(Happening::of(event));
        };
        let mindset = Mindset { board, team: &teams[unit.team], rules };
        think(mind, &rules.mind, &mindset, *now, &rules.tuning, tell);
        board.obstacle = obstacle.or(board.obstacle.take());
        if was_obeying || changed == Some(rules.goals.obey) {
            journal.extend(board.refusal(mind, rules).map(Happening::Refused));
        }
    });
}
