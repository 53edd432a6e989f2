//! Game time.

use bevy_ecs::prelude::Resource;
use serde::{Deserialize, Serialize};

/// How many ticks make a second of game time.
pub const TICKS_PER_SECOND: u32 = 30;
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// A moment, as the number of ticks played before it. As a resource, it is the current tick.
#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Tick(pub u32);

impl Tick {
    /// The tick nearest to this many seconds from the start.
    pub fn at(seconds: f64) -> Self {
        Self((seconds * f64::from(TICKS_PER_SECOND)).round() as u32)
    }

    /// Seconds from the start.
    #[inline]
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / f64::from(TICKS_PER_SECOND)
    }

    /// Seconds from `earlier` to this, or 0 if `earlier` is later.
    #[inline]
    pub fn since(self, earlier: Self) -> f32 {
        self.0.saturating_sub(earlier.0) as f32 * TICK_SECONDS
    }

    /// The tick `seconds` later.
    #[inline]
    pub fn after(self, seconds: f32) -> Self {
        Self(self.0.saturating_add(ticks(seconds)))
    }
}

impl std::fmt::Display for Tick {
    /// Formats the tick as minutes and seconds.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seconds = self.0 / TICKS_PER_SECOND;
        write!(formatter, "{}:{:02}", seconds / 60, seconds % 60)
    }
}

/// Converts seconds to the nearest number of ticks. It avoids `f32::round`, which is a library
/// call.
#[inline]
pub fn ticks(seconds: f32) -> u32 {
    (f64::from(seconds * TICKS_PER_SECOND as f32) + 0.5) as u32
}
