//! How far a unit has got with its current step, and the path that it walks.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::map::Footprint;
use crate::rules::Care;
use crate::time::Tick;

/// How far a unit has got with its current step.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub milestone: Option<Milestone>,
    /// Ticks of the step's own work, not counting the walk to it.
    pub worked: u32,
    /// Ticks that the work takes, if it has an end.
    pub takes: u32,
    pub walk: Option<Walk>,
    /// Where the unit looked when it began to stand.
    pub rest_facing: Option<Vec2>,
}

impl Activity {
    /// The path and the watch are kept, since the next step often carries them on.
    pub fn restart(&mut self) {
        self.worked = 0;
        self.takes = 0;
        if let Some(walk) = &mut self.walk {
            walk.checked = Tick(0);
        }
    }
}

/// A path being followed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub goal: Footprint,
    /// Since when it has been heading straight for its goal, for want of a path.
    pub waiting_since: Option<Tick>,
    pub care: Care,
    /// Last first.
    pub corners: SmallVec<[Vec2; 2]>,
    pub checked: Tick,
    pub planned: Tick,
    /// Whether ground has been cleared since it was planned, so that there may be a shorter one.
    pub outdated: bool,
    /// Which way the path led in the last tick.
    pub heading: Vec2,
    /// Rises with each tick of little headway, and falls with each good one.
    pub stuck: u16,
}

/// Where and when a walker last got anywhere. A path's own `stuck` notices a block within a few ticks. This outlasts
/// steps and paths, since a walker that is sent back and forth makes headway along each of them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Milestone {
    pub at: Vec2,
    pub reached: Tick,
    pub last_walked: Tick,
    pub care: Care,
}
