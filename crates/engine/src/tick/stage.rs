//! The order of one tick, declared in one place.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::ScheduleSystem;

use ironwill_rules::OptionalSystems;

use super::Stopwatch;
use crate::state::GameConfig;

/// A part of a tick. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Commands become orders, queues and edits.
    Command,
    /// Units read the world onto their blackboards.
    Sense,
    /// What they found reaches their teams.
    Share,
    /// Squads plan and suggest, and commanders plan and command.
    Squad,
    /// Units rank their goals and plan.
    Decide,
    /// Steps become attempts.
    Act,
    /// Attempts change the world.
    Resolve,
    /// The outcome and the records.
    Judge,
}

impl Stage {
    /// All of them, in order.
    pub const ALL: [Self; 8] = [
        Self::Command,
        Self::Sense,
        Self::Share,
        Self::Squad,
        Self::Decide,
        Self::Act,
        Self::Resolve,
        Self::Judge,
    ];

    /// Whether it counts as thinking.
    pub fn is_ai(self) -> bool {
        matches!(self, Self::Sense | Self::Share | Self::Squad | Self::Decide)
    }
}

/// One of the engine's own systems, with a test of whether the rules need it.
struct OwnSystem {
    is_needed: Option<fn(&OptionalSystems) -> bool>,
    run: Box<dyn FnMut(&mut World) + Send + Sync>,
}

fn run_each(systems: &mut [OwnSystem], world: &mut World, needed: &OptionalSystems) {
    for system in systems {
        if system.is_needed.is_none_or(|is_needed| is_needed(needed)) {
            (system.run)(world);
        }
    }
}

/// The systems of one stage, in the order in which they run. The engine's own are plain lists: most
/// have nothing to do in most ticks, and a schedule would spend a tenth of a small game on them.
#[derive(Default)]
struct StageSystems {
    first: Vec<OwnSystem>,
    /// What plugins have added, and in how many calls.
    added: Option<(Schedule, usize)>,
    last: Vec<OwnSystem>,
}

/// It is taken out of the world while a tick is played.
#[derive(Resource)]
struct Stages(Option<Box<[StageSystems; Stage::ALL.len()]>>);

impl Stages {
    fn of(app: &mut App, stage: Stage) -> &mut StageSystems {
        let stages = app.world_mut().get_resource_or_insert_with(|| Self(None));
        &mut stages.into_inner().0.get_or_insert_default()[stage as usize]
    }
}

/// Plays one tick.
pub(crate) fn play(world: &mut World) {
    let mut stages = (world.resource_mut::<Stages>().0.take()).expect("the last tick has ended");
    let mut stopwatch = world
        .resource::<Stopwatch>()
        .is_running()
        .then(Stopwatch::start);
    let mut needed = OptionalSystems::default();
    for (systems, stage) in stages.iter_mut().zip(Stage::ALL) {
        run_each(&mut systems.first, world, &needed);
        if stage == Stage::Command {
            // Only a command can change the rules.
            needed = world.resource::<GameConfig>().optional_systems;
        }
        if let Some((schedule, _)) = &mut systems.added {
            schedule.run(world);
        }
        run_each(&mut systems.last, world, &needed);
        if let Some(stopwatch) = &mut stopwatch {
            stopwatch.end_stage(stage);
        }
    }
    if let Some(stopwatch) = stopwatch {
        *world.resource_mut() = stopwatch;
    }
    world.resource_mut::<Stages>().0 = Some(stages);
}

/// Adds the engine's own systems to a tick.
pub(super) trait RunInStage {
    /// Runs `system` in `stage`, after those that were added before it.
    fn run_in(
        &mut self,
        stage: Stage,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`RunInStage::run_in`], but after all that plugins add to the stage.
    fn run_last_in(
        &mut self,
        stage: Stage,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`RunInStage::run_in`], in games whose rules need it. `stage` must come after the commands.
    fn run_if(
        &mut self,
        stage: Stage,
        is_needed: fn(&OptionalSystems) -> bool,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`RunInStage::run_last_in`], in games whose rules need it.
    fn run_last_if(
        &mut self,
        stage: Stage,
        is_needed: fn(&OptionalSystems) -> bool,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl RunInStage for App {
    fn run_in(
        &mut self,
        stage: Stage,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        Stages::of(self, stage).first.push(OwnSystem {
            is_needed: None,
            run: Box::new(system),
        });
        self
    }

    fn run_last_in(
        &mut self,
        stage: Stage,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        Stages::of(self, stage).last.push(OwnSystem {
            is_needed: None,
            run: Box::new(system),
        });
        self
    }

    fn run_last_if(
        &mut self,
        stage: Stage,
        is_needed: fn(&OptionalSystems) -> bool,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        Stages::of(self, stage).last.push(OwnSystem {
            is_needed: Some(is_needed),
            run: Box::new(system),
        });
        self
    }

    fn run_if(
        &mut self,
        stage: Stage,
        is_needed: fn(&OptionalSystems) -> bool,
        system: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        Stages::of(self, stage).first.push(OwnSystem {
            is_needed: Some(is_needed),
            run: Box::new(system),
        });
        self
    }
}

/// A Bevy system, which takes its data as arguments, as a function of the world.
pub(super) fn system<M, S: IntoSystem<(), (), M>>(system: S) -> impl FnMut(&mut World) + use<M, S> {
    let (mut system, mut is_new) = (IntoSystem::into_system(system), true);
    move |world| {
        if std::mem::take(&mut is_new) {
            system.initialize(world);
        }
        system.run((), world).expect("a game has all its resources");
    }
}

/// Runs `work` only if it `has_work`, which is quicker to tell than its arguments are to fetch.
pub(super) fn when(
    has_work: fn(&World) -> bool,
    mut work: impl FnMut(&mut World),
) -> impl FnMut(&mut World) {
    move |world| {
        if has_work(world) {
            work(world);
        }
    }
}

/// The systems of one call of [`AddToStage::add_to_stage`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SystemGroup(usize);

/// Adds systems to a tick.
pub trait AddToStage {
    /// Adds `systems` to `stage`. They run one after another, and after all that were added before,
    /// so no order is left to chance.
    fn add_to_stage<M>(
        &mut self,
        stage: Stage,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl AddToStage for App {
    fn add_to_stage<M>(
        &mut self,
        stage: Stage,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let (schedule, count) = Stages::of(self, stage).added.get_or_insert_with(|| {
            let mut schedule = Schedule::default();
            // The work is shared between threads inside a system, never across systems.
            schedule.set_executor(SingleThreadedExecutor::new());
            (schedule, 0)
        });
        *count += 1;
        schedule.configure_sets(SystemGroup(*count).after(SystemGroup(*count - 1)));
        schedule.add_systems(systems.chain().in_set(SystemGroup(*count)));
        self
    }
}
