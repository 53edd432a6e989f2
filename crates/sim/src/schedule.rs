//! The order of one tick, declared in one place.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::{act, command, commander, decide, judge, resolve, sense, share, squad, state};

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
    pub const ALL: [Self; 8] =
        [Self::Command, Self::Sense, Self::Share, Self::Squad, Self::Decide, Self::Act, Self::Resolve, Self::Judge];

    /// Whether it counts as thinking.
    pub fn is_ai(self) -> bool {
        matches!(self, Self::Sense | Self::Share | Self::Squad | Self::Decide)
    }
}

static SHARES_WORK: AtomicBool = AtomicBool::new(false);

/// Sets how many threads every game in this process may use: one until this is called. No result depends on it.
///
/// Threads are started only once, so a later call can only turn them off, with 1, and on again.
pub fn use_threads(threads: usize) {
    if threads > 1 {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    }
    SHARES_WORK.store(threads > 1, Ordering::Relaxed);
}

pub(crate) fn threads() -> Option<&'static ComputeTaskPool> {
    ComputeTaskPool::try_get().filter(|_| SHARES_WORK.load(Ordering::Relaxed))
}

/// Times the stages. Nothing in the simulation reads it.
#[derive(Resource)]
#[expect(clippy::disallowed_types, reason = "it only reports")]
pub(crate) struct Stopwatch {
    last: std::time::Instant,
    pub laps: [Duration; Stage::ALL.len()],
}

#[expect(clippy::disallowed_types, reason = "it only reports")]
impl Stopwatch {
    pub fn start() -> Self {
        Self { last: std::time::Instant::now(), laps: Default::default() }
    }

    fn lap(&mut self, stage: Stage) {
        let now = std::time::Instant::now();
        self.laps[stage as usize] = now - std::mem::replace(&mut self.last, now);
    }
}

pub(crate) fn tick() -> Schedule {
    let stages = [
        (command::run_commands, state::take_census).chain(),
        sense::sense.into_configs(),
        (share::pool_findings, share::watch_from_buildings, share::judge_security).chain(),
        (squad::regroup, squad::lead_squads, commander::command_teams).chain(),
        decide::decide.into_configs(),
        (act::act, act::find_long_paths).chain(),
        resolve::systems(),
        (judge::collect_records, judge::end_tick).chain(),
    ];
    let mut schedule = Schedule::default();
    // The work is shared between threads inside a stage, never across stages.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    for (stage, systems) in Stage::ALL.into_iter().zip(stages) {
        schedule
            .add_systems((systems, move |mut stopwatch: ResMut<Stopwatch>| stopwatch.lap(stage)).chain().in_set(stage));
    }
    for pair in Stage::ALL.windows(2) {
        schedule.configure_sets(pair[0].before(pair[1]));
    }
    schedule
}
