//! Times the stages by the wall clock. Nothing in the simulation reads the results.

use std::sync::OnceLock;
use std::time::Duration;

use bevy_ecs::prelude::Resource;

use super::Stage;

#[derive(Resource)]
pub(crate) struct Stopwatch {
    /// When the last stage ended. `None` if the game is not being timed.
    last: Option<Duration>,
    /// How long each stage took.
    pub stage_times: [Duration; Stage::ALL.len()],
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            last: Some(now()),
            stage_times: Default::default(),
        }
    }

    pub fn stopped() -> Self {
        Self {
            last: None,
            stage_times: Default::default(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.last.is_some()
    }

    pub(super) fn end_stage(&mut self, stage: Stage) {
        let now = now();
        self.stage_times[stage as usize] =
            now.saturating_sub(self.last.replace(now).unwrap_or(now));
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[expect(clippy::disallowed_types, reason = "it only reports")]
fn now() -> Duration {
    static START: OnceLock<std::time::Instant> = OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed()
}

#[cfg(target_arch = "wasm32")]
static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

#[cfg(target_arch = "wasm32")]
fn now() -> Duration {
    CLOCK.get().map_or(Duration::ZERO, |now| now())
}

/// WebAssembly has no clock of its own. Until it is given one,
/// [`Game::time_taken`](crate::Game::time_taken) is 0.
#[cfg(target_arch = "wasm32")]
pub fn use_clock(now: fn() -> Duration) {
    CLOCK.get_or_init(|| now);
}
