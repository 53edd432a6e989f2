//! The order of one tick, declared in one place.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use super::Stopwatch;

pub(super) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(Step);
    // The work is shared between threads inside a stage, never across stages.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    for stage in Stage::ALL {
        let record_time = move |mut stopwatch: ResMut<Stopwatch>| stopwatch.end_stage(stage);
        schedule.configure_sets((stage, StageEnd(stage), StageTiming(stage)).chain());
        schedule.add_systems(record_time.in_set(StageTiming(stage)).in_set(Timing));
    }
    schedule.configure_sets(Timing.run_if(|stopwatch: Res<Stopwatch>| stopwatch.is_running()));
    for pair in Stage::ALL.windows(2) {
        schedule.configure_sets(StageTiming(pair[0]).before(pair[1]));
    }
    app.add_schedule(schedule)
        .init_resource::<SystemGroupCounts>();
}

/// The schedule that plays one tick.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// A part of a tick. They run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// The systems that run at the end of a stage, after all that plugins have added to it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StageEnd(pub Stage);

/// The system that records how long a stage took.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct StageTiming(Stage);

/// The systems that time any stage.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Timing;

/// The systems of one call of [`AddToStage::add_to_stage`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SystemGroup(Stage, usize);

/// How many system groups each stage has.
#[derive(Resource, Default)]
struct SystemGroupCounts([usize; Stage::ALL.len()]);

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
        let count = &mut self
            .world_mut()
            .resource_mut::<SystemGroupCounts>()
            .into_inner()
            .0[stage as usize];
        let previous = SystemGroup(stage, *count);
        *count += 1;
        let group = SystemGroup(stage, *count);
        self.configure_sets(Step, group.in_set(stage).after(previous));
        self.add_systems(Step, systems.chain().in_set(group))
    }
}
