//! What fire does to a unit besides damage: it pins the unit behind cover, or catches it in a
//! crossfire.

use bevy_math::{Vec2, ops};
use ironwill_rules::{Tuning, ticks};
use serde::{Deserialize, Serialize};

/// Ticks within which two rounds make a crossfire, and for which that lasts.
const CROSSFIRE_WINDOW_TICKS: u8 = 30;
const CROSSFIRE_TICKS: u8 = 45;

/// Each timer counts the ticks that are left.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SuppressionTimers {
    pub pinned: u8,
    pub crossfire: u8,
    /// While this timer runs, `from` is the direction of the last round.
    pub fired_on: u8,
    pub from: Vec2,
}

impl SuppressionTimers {
    #[inline]
    pub fn count_down(&mut self) {
        self.pinned = self.pinned.saturating_sub(1);
        self.crossfire = self.crossfire.saturating_sub(1);
        self.fired_on = self.fired_on.saturating_sub(1);
    }

    /// Records a round that has come from this direction.
    pub fn take_fire(&mut self, from: Vec2, tuning: &Tuning) {
        if self.fired_on > 0
            && self.from.dot(from) < ops::cos(tuning.crossfire_degrees.to_radians())
        {
            self.crossfire = CROSSFIRE_TICKS;
        }
        self.from = from;
        self.fired_on = CROSSFIRE_WINDOW_TICKS;
    }

    pub fn pin(&mut self, tuning: &Tuning) {
        self.pinned = ticks(tuning.pinned_seconds).try_into().unwrap_or(u8::MAX);
    }
}
