//! What fire does to a unit besides wounding it: it pins it behind its cover, or catches it from two sides.

use bevy_math::{Vec2, ops};
use serde::{Deserialize, Serialize};

use crate::rules::Tuning;
use crate::time::ticks;

/// Ticks within which two rounds make a crossfire, and for which that lasts.
const CROSSES_WITHIN: u8 = 30;
const CROSSFIRE_TICKS: u8 = 45;

/// Each count is of the ticks that are left.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SuppressionTimers {
    pub pinned: u8,
    pub crossed: u8,
    /// For as long as this lasts, `from` is where the last round came from.
    pub fired_on: u8,
    pub from: Vec2,
}

impl SuppressionTimers {
    #[inline]
    pub fn wear_off(&mut self) {
        self.pinned = self.pinned.saturating_sub(1);
        self.crossed = self.crossed.saturating_sub(1);
        self.fired_on = self.fired_on.saturating_sub(1);
    }

    /// Notes a round that has come from this direction.
    pub fn take_fire(&mut self, from: Vec2, tuning: &Tuning) {
        if self.fired_on > 0 && self.from.dot(from) < ops::cos(tuning.crossfire_degrees.to_radians()) {
            self.crossed = CROSSFIRE_TICKS;
        }
        self.from = from;
        self.fired_on = CROSSES_WITHIN;
    }

    pub fn pin(&mut self, tuning: &Tuning) {
        self.pinned = ticks(tuning.pinned_seconds).try_into().unwrap_or(u8::MAX);
    }
}
