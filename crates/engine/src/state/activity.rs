//! How far a unit has got with its current step, and the path that it walks.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::Footprint;
use ironwill_rules::{Care, Tick};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// How far a unit has got with its current step.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub last_progress: Option<LastProgress>,
    /// Ticks spent on the step's own work, not counting the walk to it.
    pub worked: u32,
    /// Ticks that the work takes, if it has an end.
    pub duration: u32,
    pub walk: Option<Walk>,
    /// Where the unit looked when it began to stand.
    pub rest_facing: Option<Vec2>,
}

impl Activity {
    /// Starts a new step. The path and the resting direction are kept, since the next step often
    /// continues with them.
    pub fn restart(&mut self) {
        self.worked = 0;
        self.duration = 0;
        if let Some(walk) = &mut self.walk {
            walk.checked = Tick(0);
        }
    }
}

/// A path being followed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub goal: Footprint,
    /// Since when the unit has been heading straight for its goal while it waits for a path.
    pub waiting_since: Option<Tick>,
    pub care: Care,
    /// The remaining corners, last first.
    pub corners: SmallVec<[Vec2; 2]>,
    pub checked: Tick,
    pub planned: Tick,
    /// Whether ground has been cleared since the path was planned, so that there may be a shorter
    /// one.
    pub outdated: bool,
    /// Which way the path led in the last tick.
    pub heading: Vec2,
    /// A counter that rises with each tick of little progress, and falls with each good one.
    pub stuck: u16,
}

/// Where and when a walking unit last made real progress. A path's own `stuck` counter notices a
/// block within a few ticks. This record outlasts steps and paths, since a unit that is sent back
/// and forth makes progress along each.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LastProgress {
    pub at: Vec2,
    pub reached: Tick,
    pub last_walked: Tick,
    pub care: Care,
}
