//! Act: each unit carries out the verb of its current step, and so makes an attempt. Nothing else changes yet.

mod actor;
mod drive;
mod routes;
mod verbs;
mod walk;
mod way;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Id};

use self::actor::STIRS_EVERY;
pub use self::actor::{Actor, Progress};
use crate::rules::{Arguments, Registry, Traits};
use crate::state::{
    Activity, Aim, Arms, Attempt, Blackboard, Body, Brain, Course, Dead, Everything, SharedState, StepEnd, Unit,
    UnitEvents,
};
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(verbs::plugin).add_to_stage(Stage::Act, (act, routes::find_long_paths.run_if(routes::any_crowd)));
}

type Performance = Box<dyn Fn(&mut Actor, Option<&Aim>) -> Progress + Send + Sync>;

/// Registers what units can do. A verb runs in every tick of its step, for many units at once.
pub trait AddVerb {
    /// Adds a verb that is aimed at the action's `target`. Rules name it in `verb`, with its [`Arguments`].
    fn add_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, &Aim, &A) -> Progress,
    ) -> &mut Traits;

    /// Adds a verb that can do without a target.
    fn add_aimless_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, Option<&Aim>, &A) -> Progress,
    ) -> &mut Traits;
}

impl AddVerb for App {
    fn add_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, &Aim, &A) -> Progress,
    ) -> &mut Traits {
        let bind = move |arguments: A| -> Performance {
            Box::new(move |actor, aim| match aim {
                Some(aim) => perform(actor, aim, &arguments),
                None => Progress::Failed("its target is not known"),
            })
        };
        let traits = Registry::of(self).verbs.add(name, bind);
        traits.needs_target = true;
        traits
    }

    fn add_aimless_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, Option<&Aim>, &A) -> Progress,
    ) -> &mut Traits {
        let bind = move |arguments: A| -> Performance { Box::new(move |actor, aim| perform(actor, aim, &arguments)) };
        Registry::of(self).verbs.add(name, bind)
    }
}

fn act(
    world: SharedState,
    everything: Everything,
    mut units: Query<
        (
            Entity,
            &Unit,
            &Body,
            &Brain,
            &mut Arms,
            &mut Blackboard,
            &mut Activity,
            &mut Attempt,
            &mut Course,
            &mut UnitEvents,
        ),
        Without<Dead>,
    >,
) {
    let now = *world.now;
    let groups = everything.groups();
    let extensions = everything.view(&groups);
    world.spatial_index.for_each_due(
        &mut units,
        |(.., course, _)| now >= course.until,
        |(entity, unit, body, Brain(mind), arms, board, mut activity, mut attempt, mut course, journal)| {
            // A step that has been begun again since has no work to its name.
            if let Some(since) = course.working_since.filter(|_| activity.takes > 0) {
                activity.worked += now.0.saturating_sub(since.0).clamp(1, STIRS_EVERY) - 1;
            }
            *course = Course::default();
            *attempt = Attempt { reports: board.agency().is_some(), ..Attempt::default() };
            let mut actor = Actor {
                now,
                unit,
                kind: world.rules(unit.team).kind(unit.kind),
                rules: world.rules(unit.team),
                body,
                extensions: extensions.of(entity),
                world: &world,
                ground: world.ground(unit.team),
                arms: arms.into_inner(),
                board: board.into_inner(),
                activity: activity.into_inner(),
                attempt: attempt.into_inner(),
                course: course.into_inner(),
                journal: journal.into_inner(),
            };
            match (actor.board.advice.drive(), mind.step()) {
                (Some(drive), _) => actor.drive(drive),
                (None, Some(action)) if actor.board.interrupts.step_end.is_none() => take_step(&mut actor, action),
                _ => {}
            }
            actor.course.awaits_path = actor.activity.walk.as_ref().is_some_and(|walk| walk.waiting_since.is_some());
        },
    );
}

fn take_step(actor: &mut Actor, action: ActionId) {
    let rules = actor.rules;
    let verb = &rules.verbs[action.index()];
    let aim = rules.mind.action(action).target.and_then(|target| actor.board.aim(target)).copied();
    let has_effects = !rules.extras.does[action.index()].is_empty();

    // An outside agent hears of every tick.
    if verb.traits.holds_course && !actor.attempt.reports {
        actor.course.until = Tick(actor.now.0.saturating_add(STIRS_EVERY));
    }
    let workplace = aim.zip(rules.reaches[action.index()]);
    let progress = workplace.and_then(|(aim, reach)| actor.come_within(&aim, reach)).unwrap_or_else(|| {
        // An action without a verb is done at once.
        let progress = verb.behaviour::<Performance>().map_or(Progress::Done, |perform| perform(actor, aim.as_ref()));
        if let Some((aim, _)) = workplace.filter(|_| actor.course.step == Vec2::ZERO && actor.attempt.deed.is_none()) {
            actor.face(aim.place.centre);
        }
        progress
    });
    actor.attempt.finished = (has_effects && progress == Progress::Done).then_some(action);
    match progress {
        Progress::Going => {}
        Progress::Done => actor.board.interrupts.end_step(StepEnd::Done),
        Progress::Failed(why) => {
            if let Some(aim) = aim {
                actor.shun(aim.thing);
            }
            actor.board.interrupts.end_step(StepEnd::Failed(why.into()));
            actor.activity.walk = None;
        }
    }
    if progress != Progress::Going {
        actor.course.end();
    }
    let is_moving = actor.course.step != Vec2::ZERO;
    if is_moving || !verb.traits.keeps_watch {
        actor.activity.rest_facing = None;
    }
    if !is_moving && actor.board.interrupts.step_end.is_none() {
        actor.activity.walk = None;
    }
}
