//! What a unit does with its body, and for how long it keeps that up without looking to its step again.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::ids::Thing;
use crate::time::Tick;

/// The stage `act` sets it, and `resolve` carries it out in every tick.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    pub step: Vec2,
    pub face: Option<Vec2>,
    pub claim: Option<Thing>,
    pub anchored: bool,
    pub hidden: bool,
    pub squeeze: bool,
    /// Whether it heads straight for its goal, for want of a path.
    pub awaits_path: bool,
    /// When it was set, if the ticks since count as work.
    pub working_since: Option<Tick>,
    /// When the next is set, at the latest.
    pub until: Tick,
}

impl Course {
    /// For a unit that has sensed or decided something, and so must look to its step at once.
    #[inline]
    pub fn end(&mut self) {
        self.until = Tick(0);
    }
}
