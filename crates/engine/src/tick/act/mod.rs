//! The act stage: each unit runs the verb of its current step, which makes an attempt. The world
//! does not change yet.

mod actor;
mod drive;
mod path;
mod path_queue;
mod verbs;
mod walk;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Id, Mind};
use ironwill_rules::{Arguments, CallTraits, MindKind, Registry, Tick};

use self::actor::STANDING_COURSE_TICKS;
pub use self::actor::{Actor, Progress};
use crate::state::{
    Activity, Aim, Arms, Attempt, Blackboard, Body, Brain, Dead, ExtensionQuery, Extensions,
    MoveIntent, Prefetch, SharedResources, SharedState, StepEnd, Unit, UnitEvents, prefetch,
};
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(verbs::plugin)
        .run_in(Stage::Act, system(act))
        .run_in(
            Stage::Act,
            when(path_queue::is_needed, system(path_queue::find_long_paths)),
        );
}

/// A verb with its arguments bound, as an action stores it.
type BoundVerb = Box<dyn Fn(&mut Actor, Option<&Aim>) -> Progress + Send + Sync>;

/// Registers what units can do. A verb runs in every tick of its step, for many units at once.
pub trait AddVerb {
    /// Adds a verb that is aimed at the action's `target`. Rules name it in `verb`, with its
    /// [`Arguments`].
    fn add_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, &Aim, &A) -> Progress,
    ) -> &mut CallTraits;

    /// Adds a verb that can do without a target.
    fn add_aimless_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, Option<&Aim>, &A) -> Progress,
    ) -> &mut CallTraits;
}

impl AddVerb for App {
    fn add_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, &Aim, &A) -> Progress,
    ) -> &mut CallTraits {
        let bind = move |arguments: A| -> BoundVerb {
            Box::new(move |actor, aim| match aim {
                Some(aim) => perform(actor, aim, &arguments),
                None => Progress::Failed("its target is not known"),
            })
        };
        let traits = Registry::of(self).minds[MindKind::Unit]
            .verbs
            .add(name, bind);
        traits.needs_target = true;
        traits
    }

    fn add_aimless_verb<A: Arguments>(
        &mut self,
        name: &'static str,
        perform: fn(&mut Actor, Option<&Aim>, &A) -> Progress,
    ) -> &mut CallTraits {
        let bind = move |arguments: A| -> BoundVerb {
            Box::new(move |actor, aim| perform(actor, aim, &arguments))
        };
        Registry::of(self).minds[MindKind::Unit]
            .verbs
            .add(name, bind)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct ActingUnit {
    entity: Entity,
    unit: &'static Unit,
    body: &'static Body,
    brain: &'static Brain,
    arms: &'static mut Arms,
    board: &'static mut Blackboard,
    activity: &'static mut Activity,
    attempt: &'static mut Attempt,
    move_intent: &'static mut MoveIntent,
    events: &'static mut UnitEvents,
}

impl Prefetch for ActingUnitItem<'_, '_> {
    #[inline]
    fn prefetch(&self) {
        prefetch(self.unit);
        prefetch(self.body);
        prefetch(self.brain);
        prefetch(&*self.arms);
        prefetch(&*self.board);
        prefetch(&*self.activity);
    }

    #[inline]
    fn prefetch_lists(&self) {
        self.board.prefetch_lists();
    }
}

fn act(
    shared: SharedResources,
    everything: ExtensionQuery,
    mut units: Query<ActingUnit, Without<Dead>>,
) {
    let world = shared.get();
    let now = *world.now;
    let groups = everything.groups(world.config);
    let extensions = everything.view(&groups);
    world.spatial_index.for_each_due(
        units.iter_mut().filter(|own| now >= own.move_intent.until),
        |own| act_for_unit(extensions.of(own.entity), own, &world),
    );
}

#[inline]
fn act_for_unit(extensions: Extensions, own: ActingUnitItem, world: &SharedState) {
    let ActingUnitItem {
        unit,
        body,
        brain: Brain(mind),
        arms,
        mut board,
        mut activity,
        mut attempt,
        mut move_intent,
        events,
        ..
    } = own;
    let now = *world.now;
    // The ticks since the verb last ran count as work, unless the step has been restarted in the
    // meantime.
    if let Some(since) = move_intent.working_since.filter(|_| activity.duration > 0) {
        activity.worked += now
            .0
            .saturating_sub(since.0)
            .clamp(1, STANDING_COURSE_TICKS)
            - 1;
    }
    *move_intent = MoveIntent::default();
    *attempt = Attempt {
        reports_result: board.agent_control().is_some(),
        ..Attempt::default()
    };
    let mut actor = Actor {
        now,
        unit,
        kind: world.rules(unit.team).kind(unit.kind),
        rules: world.rules(unit.team),
        body,
        extensions,
        world,
        ground: world.ground_of(unit),
        arms: arms.into_inner(),
        board: board.bypass_change_detection(),
        activity: activity.into_inner(),
        attempt: attempt.into_inner(),
        move_intent: move_intent.into_inner(),
        events: events.into_inner(),
    };
    match (actor.board.guidance.drive(), mind.step()) {
        _ if !body.attributes.acts => {}
        (Some(drive), _) => actor.drive(drive),
        (None, Some(action)) if actor.board.interrupts.step_end.is_none() => {
            run_step(&mut actor, mind, action)
        }
        _ => {}
    }
    actor.move_intent.awaits_path = actor
        .activity
        .walk
        .as_ref()
        .is_some_and(|walk| walk.waiting_since.is_some());
    // The sense stage looks at every blackboard that has changed, and most acts wake nobody.
    if board.interrupts.is_pending() {
        board.set_changed();
    }
}

/// Runs the verb of `action` for one tick, once the unit is within reach of its target.
fn run_step(actor: &mut Actor, mind: &Mind, action: ActionId) {
    let rules = actor.rules;
    let verb = &rules.mind.verbs[action.index()];
    let aim = actor.board.aim_of_step(mind, action, &rules.mind).copied();
    let has_effects = !rules.mind.does[action.index()].is_empty();

    // An outside agent gets a report on every tick, so its unit holds no course.
    if verb.traits.is_self_scheduled && !actor.attempt.reports_result {
        actor.move_intent.until = Tick(actor.now.0.saturating_add(STANDING_COURSE_TICKS));
    }
    let workplace = aim.zip(rules.mind.action(action).reach);
    let progress = workplace
        .and_then(|(aim, reach)| actor.move_within(&aim, reach))
        .unwrap_or_else(|| {
            // An action without a verb is done at once.
            let progress = verb
                .behaviour::<BoundVerb>()
                .map_or(Progress::Done, |perform| perform(actor, aim.as_ref()));
            if let Some((aim, _)) = workplace.filter(|_| {
                actor.move_intent.step == Vec2::ZERO && actor.attempt.interaction.is_none()
            }) {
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
                actor.blacklist(aim.thing);
            }
            actor.board.interrupts.end_step(StepEnd::Failed(why.into()));
            actor.activity.walk = None;
        }
    }
    if progress != Progress::Going {
        actor.move_intent.expire();
    }
    let is_moving = actor.move_intent.step != Vec2::ZERO;
    if is_moving || !verb.traits.keeps_watch {
        actor.activity.rest_facing = None;
    }
    if !is_moving && actor.board.interrupts.step_end.is_none() {
        actor.activity.walk = None;
    }
}
