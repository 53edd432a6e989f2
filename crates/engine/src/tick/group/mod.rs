//! What squads, commanders and buildings share: how they are read from the world, their common
//! measures, and the thought of one that acts through commands.

mod verbs;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Description, Event, GoalId, Id, Mind};
use ironwill_rules::{Holder, MindKind, MindRules, Minds, Thing, Tick};

use self::verbs::VerbHandler;
pub(super) use self::verbs::add_group_verb_with;
pub use self::verbs::{AddGroupVerb, GroupStep};
use super::decide::{settle_claims, think_for_group};
use super::sense::Finder;
use crate::state::{
    AddMeasure, BeliefsView, Blackboard, Body, Command, CommanderMemory, FAR, GameConfig,
    GameEvent, GameEvents, Group, HolderContext, PendingEffects, SharedState, Squads, Unit,
    UnitEntities, UnitEvent, UnitEvents,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(verbs::plugin)
        .add_measure_for(Minds::GROUPS, "time", |view| view.now().seconds() as f32)
        .about(Description::new(
            "How long the game has been running.",
            "seconds",
            0.0..=900.0,
        ))
        .yields()
        .add_measure_for(Minds::GROUPS, "security", |view| view.team.security)
        .about(Description::share(
            "How safe the team feels, which falls from 1 as enemies come near and as it takes \
             damage.",
        ))
        .add_measure_for(Minds::GROUPS, "caution", |view| view.team.caution)
        .about(Description::share("How cautious the team is set to be."))
        .add_measures_for(Minds::GROUPS, "since.{}", |view, goal: GoalId| {
            view.board
                .rule_memory
                .last_finished(goal)
                .map_or(FAR, |then| view.now().since(then))
        })
        .about(Description::new(
            "How long ago a plan for that goal was last carried out to its end, or 1000 if \
             none ever was.",
            "seconds",
            0.0..=120.0,
        ));
}

impl<'a> Group<'a> {
    /// A squad, a building, or a team's commander, as it is now.
    pub(crate) fn of_mind(world: &'a World, holder: Holder) -> Option<Self> {
        let shared = SharedState::of(world);
        match holder {
            Holder::Squad(id) => super::squad::group_of(world, shared, id),
            Holder::Team(id) => super::commander::group_of(world, shared, id),
            Holder::Thing(_) => Self::of_scope(world, shared, holder),
        }
    }

    /// A building, or a team as its rates, triggers and conditions read it.
    pub(crate) fn of_scope(
        world: &'a World,
        shared: SharedState<'a>,
        holder: Holder,
    ) -> Option<Self> {
        let context = HolderContext::of(world, holder)?;
        let at = match holder {
            Holder::Thing(Thing::Building(id)) => shared.buildings[id].footprint.centre,
            _ => super::effects::home_of(world, context.team).centre,
        };
        let mut group = Self::new(world, shared, context, MindKind::Building, at);
        group.origin = shared.ground(context.team).nearest_standable(at);
        Some(group)
    }

    /// Notes the time and the place of a thought, and returns the ticks since the last.
    pub(super) fn begin_sensing(&self, board: &mut Blackboard) -> u16 {
        let elapsed = self.now.0.saturating_sub(board.readings.sensed.0);
        board.readings.begin(self.at, self.now);
        elapsed.try_into().unwrap_or(u16::MAX)
    }
}

/// All that it takes to read the beliefs of any holder, outside its own thought.
pub(crate) enum Believer<'a> {
    Unit(SharedState<'a>, &'a Unit, &'a Body),
    Group(Group<'a>),
}

impl<'a> Believer<'a> {
    /// A unit, a squad, a building, or a team's commander.
    pub fn of_mind(world: &'a World, holder: Holder) -> Option<Self> {
        let Holder::Thing(Thing::Unit(id)) = holder else {
            return Group::of_mind(world, holder).map(Self::Group);
        };
        let entity = world.entity(world.resource::<UnitEntities>().entity(id)?);
        Some(Self::Unit(
            SharedState::of(world),
            entity.get()?,
            entity.get()?,
        ))
    }

    /// As [`Believer::of_mind`], but a team is read as itself and not as its commander.
    pub fn of_scope(world: &'a World, holder: Holder) -> Option<Self> {
        match holder {
            Holder::Team(_) => {
                Group::of_scope(world, SharedState::of(world), holder).map(Self::Group)
            }
            _ => Self::of_mind(world, holder),
        }
    }

    pub fn view<'b>(&'b self, board: &'b Blackboard) -> BeliefsView<'b> {
        match self {
            Self::Unit(world, unit, body) => world.beliefs_view(unit, body, board),
            Self::Group(group) => group.beliefs_view(board),
        }
    }
}

/// What has come of one thought of a group.
#[derive(Default)]
pub(super) struct Thought {
    pub events: Vec<Event>,
    /// The step that has ended, whose effects are due.
    pub finished: Option<ActionId>,
    pub commands: Vec<Command>,
    /// What a commander remembers after a step that has changed that.
    pub memory: Option<CommanderMemory>,
}

impl Thought {
    /// One thought of a commander or a building. Each carries out one step, so the think rate sets
    /// how fast it plays.
    pub fn of_commands(
        group: &Group,
        mind: &mut Mind,
        board: &mut Blackboard,
        step_began: &mut Tick,
    ) -> Self {
        let (rules, now) = (group.rules().of(group.kind), group.now);
        let mut thought = Self::default();
        let is_over =
            |step: &ActionId| now.since(*step_began) >= rules.verbs[step.index()].traits.seconds;
        if let Some(step) = mind.step().filter(is_over) {
            thought.finished = Some(step);
            board.finish_step(mind, now);
            // The step's effects are applied later in the tick, and the next step must see them.
            if !rules.does[step.index()].is_empty() {
                return thought;
            }
        }
        // Only a building's effects reach the thing itself. To a commander it is a place.
        let subject = |mind: &Mind, board: &Blackboard| {
            let step = mind.step().filter(|_| group.kind == MindKind::Building)?;
            let thing = board.aim_of_step(mind, step, rules)?.thing;
            (!matches!(thing, Thing::Ground(_))).then_some(thing)
        };
        let subject_before = subject(mind, board);
        let elapsed = group.begin_sensing(board);
        let mut finder = Finder::new(group, mind, board, elapsed);
        finder.find_for_plan();
        finder.find_for_goals(None);
        let began = think_for_group(group, mind, board, &mut thought.events);
        // Time that was spent on another target does not carry over.
        let begins_again = !began && subject(mind, board) != subject_before;
        if let Some(step) = mind.step().filter(|_| began || begins_again) {
            thought
                .events
                .extend(begins_again.then_some(Event::Step(step)));
            *step_began = now;
            let mut context = GroupStep::new(group, board, board.aim_of_step(mind, step, rules));
            match rules.verbs[step.index()]
                .behaviour::<VerbHandler>()
                .map_or(Ok(()), |handler| handler(&mut context))
            {
                Ok(()) => (thought.commands, thought.memory) = (context.commands, context.memory),
                Err(reason) => thought.fail(step, reason, mind, rules, now),
            }
        }
        thought
    }

    pub fn fail(
        &mut self,
        step: ActionId,
        reason: &str,
        mind: &mut Mind,
        rules: &MindRules,
        now: Tick,
    ) {
        self.events
            .push(Event::StepInvalid(step, reason.to_owned()));
        mind.fail_step(rules, now.seconds());
    }

    /// Queues the effects of the step that has ended, and settles the claims of `holder`. If they are refused, the step that it meant to begin is taken back. So this comes before the thought is acted on.
    pub fn conclude(&mut self, world: &mut World, holder: Holder) {
        if let Some(step) = self.finished {
            world
                .resource_mut::<PendingEffects>()
                .steps
                .push((holder, step));
        }
        if world.resource::<GameConfig>().optional_systems.group_claims
            && let Some(step) = settle_claims(world, holder)
        {
            self.commands.clear();
            self.memory = None;
            self.events.retain(|event| *event != Event::Step(step));
            let reason = "too little is left of what its plan claims";
            self.events
                .push(Event::StepInvalid(step, reason.to_owned()));
            if let Holder::Squad(id) = holder
                && let Some(squad) = world.resource_mut::<Squads>().get_mut(id)
            {
                squad.roles.clear();
            }
        }
    }
}

/// Records the `events` of a building's or a commander's mind, which is `at` this place. A commander's go
/// to its team's first unit, if it has any.
pub(super) fn record_events(
    world: &mut World,
    holder: Holder,
    at: Vec2,
    events: Vec<Event>,
) -> Option<()> {
    if events.is_empty() {
        return None;
    }
    let level = GameConfig::level_of(world);
    let team = HolderContext::of(world, holder)?.team;
    let rules = level.rules_of(team).of(MindKind::of(holder));
    let is_commander = rules.kind == MindKind::Commander;
    let events = events
        .into_iter()
        .filter_map(|event| UnitEvent::of(event, rules))
        .map(|event| match is_commander {
            true => UnitEvent::InCommand(Box::new(event)),
            false => event,
        });
    let first = world.resource::<UnitEntities>().living_in(team).next();
    let reporter = first.filter(|_| is_commander);
    match reporter.and_then(|reporter| world.get_mut::<UnitEvents>(reporter)) {
        Some(mut unit_events) => unit_events.0.extend(events),
        None => world
            .resource_mut::<GameEvents>()
            .0
            .extend(events.map(|event| GameEvent::Thought(holder, at, event))),
    }
    Some(())
}
