//! The decide stage: each unit that has just sensed ranks its goals and plans, from its blackboard
//! alone.

use std::cell::RefCell;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use ironwill_mind::{Event, GoalId, Mind, Planner, Standing};
use ironwill_rules::{Rulebook, Tag, Tick};

use crate::state::{
    Activity, BeliefsView, Blackboard, Body, Brain, Dead, Group, MoveIntent, Prefetch, SenseTimer,
    SharedResources, SharedState, StepEnd, Unit, UnitEvent, UnitEvents, prefetch,
};
use crate::tick::decide::claims::ChangedClaims;
use crate::tick::stage::{RunInStage, Stage, system};

mod claims;
mod giving_up;

pub(super) use self::claims::settle_claims;
use self::giving_up::{NO_PLAN, give_up_if_hopeless};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChangedClaims>()
        .run_in(Stage::Decide, system(decide))
        .run_in(Stage::Decide, claims::settle_changed);
}

/// Seconds after a hit for which a unit's fighting goals cannot stay set aside.
const JUST_HIT_SECONDS: f32 = 0.25;

thread_local! {
    /// Scratch memory only: no result depends on which planner is used.
    static PLANNER: RefCell<Planner> = RefCell::default();
}

/// Runs one thought of any mind, within its team's search budget.
fn think(mind: &mut Mind, beliefs: &BeliefsView, on_event: impl FnMut(Event), now: Tick) {
    let budget = beliefs.rules.tuning.search_budget as u32;
    PLANNER.with_borrow_mut(|planner| {
        mind.think(
            beliefs.mind,
            beliefs,
            now.seconds(),
            planner,
            budget,
            on_event,
        )
    });
}

/// Runs one thought of a group, and adds what happens to `events`. Returns whether it has started
/// a step.
pub(super) fn think_for_group(
    group: &Group,
    mind: &mut Mind,
    board: &Blackboard,
    events: &mut Vec<Event>,
) -> bool {
    let before = events.len();
    think(
        mind,
        &group.beliefs_view(board),
        |event| events.push(event),
        group.now,
    );
    events[before..]
        .iter()
        .any(|event| matches!(event, Event::Step(_)))
}

/// A few failed steps in a long fight set the fighting goals aside, which a unit that is being hit
/// cannot afford.
fn resume_fighting_goals(mind: &mut Mind, rules: &Rulebook, now: Tick) {
    for &goal in rules.tagged(Tag::Fights) {
        if mind
            .set_aside_until(goal)
            .is_some_and(|until| now.seconds() < until)
        {
            mind.reconsider(goal);
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct DecidingUnit {
    unit: &'static Unit,
    body: &'static Body,
    board: &'static mut Blackboard,
    brain: &'static mut Brain,
    activity: &'static mut Activity,
    events: &'static mut UnitEvents,
    timer: &'static mut SenseTimer,
    move_intent: &'static mut MoveIntent,
}

impl Prefetch for DecidingUnitItem<'_, '_> {
    #[inline]
    fn prefetch(&self) {
        prefetch(self.unit);
        prefetch(self.body);
        prefetch(&*self.brain);
        prefetch(&*self.board);
    }

    #[inline]
    fn prefetch_lists(&self) {
        prefetch(&self.board.targets.slots[..]);
        prefetch(self.brain.0.ranking());
    }
}

fn decide(
    shared: SharedResources,
    changed_claims: Res<ChangedClaims>,
    mut units: Query<DecidingUnit, Without<Dead>>,
) {
    let world = shared.get();
    world
        .spatial_index
        .for_each_due(units.iter_mut().filter(|own| own.timer.may_decide), |own| {
            decide_for_unit(own, &world, &changed_claims)
        });
}

#[inline]
fn decide_for_unit(own: DecidingUnitItem, world: &SharedState, changed_claims: &ChangedClaims) {
    let DecidingUnitItem {
        unit,
        body,
        board,
        brain,
        mut activity,
        events,
        mut timer,
        mut move_intent,
    } = own;
    let now = *world.now;
    timer.may_decide = brain.0.is_searching();
    let has_work = board.readings.sensed == now || brain.0.is_searching();
    if board.guidance.drive().is_some() {
        return changed_claims.note(&world.beliefs_view(unit, body, &board), &brain.0);
    }
    // A unit that its squad has just woken decides after it has sensed its new targets.
    if board.interrupts.woken || !has_work {
        return;
    }
    move_intent.expire();
    let rules = world.rules(unit.team);
    let obey = rules.goals.obey;
    let board = board.into_inner();
    let mind = &mut brain.into_inner().0;
    let events = &mut events.into_inner().0;
    let was_obeying = mind.goal() == Some(obey);
    let failure = apply_step_end(mind, board, unit, body, world);
    let has_order_failed = was_obeying && failure.is_some();
    events.extend(failure);
    let running = mind.step();
    let changed = board.interrupts.take_changed_goal();
    if let Some(goal) = changed {
        mind.reconsider(goal);
    }
    if board.interrupts.take_new_target() {
        mind.hear_news();
    }
    if board
        .wounds
        .last_hit
        .is_some_and(|hit| now.since(hit) < JUST_HIT_SECONDS)
    {
        resume_fighting_goals(mind, rules, now);
    }

    let mut obstacle = None;
    let beliefs = world.beliefs_view(unit, body, board);
    let on_event = |event| {
        match &event {
            // If a new plan starts with the running step, such as a reload, that step keeps its
            // progress.
            Event::Step(action) if Some(*action) != running => activity.restart(),
            Event::NoPlan(goal, why) if *goal == obey => {
                obstacle = Some(format!("{NO_PLAN}: {why}"))
            }
            _ => {}
        }
        events.extend(UnitEvent::of(event, &rules.mind));
    };
    think(mind, &beliefs, on_event, now);
    changed_claims.note(&beliefs, mind);
    timer.may_decide = mind.is_searching();
    if let Some(why) = obstacle {
        board.orders.set_failure_reason(why);
    }
    if board.order().is_some()
        && (has_order_failed || is_set_aside(mind, obey))
        && let Some(why) = give_up_if_hopeless(unit, body, board, world)
    {
        events.push(UnitEvent::GaveUp(why));
    }
    if was_obeying || changed == Some(obey) {
        events.extend(board.refusal_reason(mind, rules).map(UnitEvent::Refused));
    }
}

fn is_set_aside(mind: &Mind, goal: GoalId) -> bool {
    let mut ranking = mind.ranking().iter();
    ranking.any(|ranked| ranked.goal == goal && ranked.standing == Standing::SetAside)
}

/// Tells the mind how its current step has ended, if it has. Returns the event to record for a
/// failure.
#[inline]
fn apply_step_end(
    mind: &mut Mind,
    board: &mut Blackboard,
    unit: &Unit,
    body: &Body,
    world: &SharedState,
) -> Option<UnitEvent> {
    let now = *world.now;
    let rules = world.rules(unit.team);
    let step_end = board.interrupts.take_step_end();
    let action = mind.step()?;
    if world.config.timed_actions.contains(action) {
        let effects_hold = || {
            rules.mind.has_come_about(
                action,
                &world.beliefs_view(unit, body, board).for_goal(mind.goal()),
            )
        };
        if step_end
            .as_ref()
            .map_or_else(effects_hold, |end| *end == StepEnd::Done)
        {
            board.rule_memory.record_done(action, now);
        }
    }
    match step_end? {
        StepEnd::Done => {
            mind.finish_step();
            if mind.steps_left().is_empty() && mind.goal() == Some(rules.goals.obey) {
                board.orders.record_success();
            }
            None
        }
        StepEnd::Failed(why) => {
            if mind.goal() == Some(rules.goals.obey) {
                board.orders.set_failure_reason(why.to_string());
            }
            mind.fail_step(&rules.mind, now.seconds());
            Some(UnitEvent::StepFailed(action, why.into_owned()))
        }
    }
}
