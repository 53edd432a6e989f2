//! Decide: each unit that has just sensed ranks its goals and plans, from its blackboard alone.

use std::cell::RefCell;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{Beliefs, Event, Mind, Planner, Rules};

use crate::ids::TeamId;
use crate::rules::{Rulebook, Tag};
use crate::state::{
    Activity, Blackboard, Body, Brain, Course, Dead, SenseTimer, SharedState, StepEnd, Unit, UnitEvent, UnitEvents,
};
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Decide, decide);
}

/// Seconds after a hit for which it keeps a fighter from putting its fight aside.
const STUNG_SECONDS: f32 = 0.25;

thread_local! {
    /// Only memory: no result depends on which planner is used.
    static PLANNER: RefCell<Planner> = RefCell::default();
}

/// One thought of any mind, within the budget for searches.
fn think<V>(
    mind: &mut Mind,
    rules: &Rules<V>,
    beliefs: &impl Beliefs,
    team: TeamId,
    world: &SharedState,
    tell: impl FnMut(Event),
) {
    let budget = world.rules(team).tuning.search_budget as u32;
    PLANNER.with_borrow_mut(|planner| mind.think(rules, beliefs, world.now.seconds(), planner, budget, tell));
}

/// What happens in one thought of a squad or a commander, and whether it starts a step.
pub(super) fn deliberate<V>(
    mind: &mut Mind,
    rules: &Rules<V>,
    board: &impl Beliefs,
    team: TeamId,
    world: &SharedState,
) -> (Vec<Event>, bool) {
    let mut events = Vec::new();
    think(mind, rules, board, team, world, |event| events.push(event));
    let began = events.iter().any(|event| matches!(event, Event::Step(_)));
    (events, began)
}

/// A few steps that go wrong in a long fight set fighting aside, which nobody can afford who is being hit.
fn take_up_arms_again(mind: &mut Mind, rules: &Rulebook, now: Tick) {
    for &goal in rules.tagged(Tag::Fights) {
        if mind.set_aside_until(goal).is_some_and(|until| now.seconds() < until) {
            mind.reconsider(goal);
        }
    }
}

fn decide(
    world: SharedState,
    mut units: Query<
        (&Unit, &Body, &mut Blackboard, &mut Brain, &mut Activity, &mut UnitEvents, &mut SenseTimer, &mut Course),
        Without<Dead>,
    >,
) {
    let now = *world.now;

    world.spatial_index.for_each_due(
        &mut units,
        |(.., turn, _)| turn.may_decide,
        |(unit, body, board, mind, mut activity, journal, mut turn, mut course)| {
            turn.may_decide = mind.0.is_searching();
            let has_something_to_weigh = board.readings.sensed == now || mind.0.is_searching();
            // A unit that its squad has just woken decides after it has sensed its new targets.
            if board.interrupts.woken || !has_something_to_weigh || board.advice.drive().is_some() {
                return;
            }
            board.fetch_targets();
            course.end();
            let rules = world.rules(unit.team);
            let obey = rules.goals.obey;
            let board = board.into_inner();
            let mind = &mut mind.into_inner().0;
            let journal = &mut journal.into_inner().0;
            let was_obeying = mind.goal() == Some(obey);
            let step_end = board.interrupts.take_step_end();
            if let Some(action) = mind.step().filter(|&action| world.setting.timed.contains(action)) {
                let has_come_about = || rules.mind.has_come_about(action, &world.beliefs_view(unit, body, board));
                if step_end.as_ref().map_or_else(has_come_about, |end| *end == StepEnd::Done) {
                    board.notes.note_done(action, now);
                }
            }
            match (step_end, mind.step()) {
                (Some(StepEnd::Done), Some(_)) => mind.finish_step(),
                (Some(StepEnd::Failed(why)), Some(action)) => {
                    if was_obeying {
                        board.orders.note_obstacle(why.to_string());
                    }
                    journal.push(UnitEvent::StepFailed(action, why.into_owned()));
                    mind.fail_step(&rules.mind, now.seconds());
                }
                _ => {}
            }
            let running = mind.step();
            let changed = board.interrupts.take_changed_goal();
            if let Some(goal) = changed {
                mind.reconsider(goal);
            }
            if board.interrupts.take_news() {
                mind.hear_news();
            }
            if board.wounds.last_hit.is_some_and(|hit| now.since(hit) < STUNG_SECONDS) {
                take_up_arms_again(mind, rules, now);
            }

            let mut obstacle = None;
            think(mind, &rules.mind, &world.beliefs_view(unit, body, board), unit.team, &world, |event| {
                match &event {
                    // A reload that a new plan also starts with goes on where it was.
                    Event::Step(action) if Some(*action) != running => activity.restart(),
                    Event::NoPlan(goal, why) if *goal == obey => {
                        obstacle = Some(format!("it has no plan for it: {why}"))
                    }
                    _ => {}
                }
                journal.extend(UnitEvent::of(event));
            });
            turn.may_decide = mind.is_searching();
            if let Some(why) = obstacle {
                board.orders.note_obstacle(why);
            }
            if was_obeying || changed == Some(obey) {
                journal.extend(board.refusal(mind, rules).map(UnitEvent::Refused));
            }
        },
    );
}
