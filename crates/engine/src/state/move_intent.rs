//! What a unit does with its body, and for how long it continues before its verb runs again.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_rules::{Thing, Tick};
use serde::{Deserialize, Serialize};

/// A unit's intended movement and stance. The stage `act` sets it, and `resolve` applies it in
/// every tick.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MoveIntent {
    pub step: Vec2,
    pub face: Option<Vec2>,
    pub claim: Option<Thing>,
    pub anchored: bool,
    pub hidden: bool,
    pub squeeze: bool,
    /// Whether the unit heads straight for its goal while it waits for a path.
    pub awaits_path: bool,
    /// When the intent was set, if the ticks since then count as work.
    pub working_since: Option<Tick>,
    /// The latest tick at which the verb runs again.
    pub until: Tick,
}

impl MoveIntent {
    /// Makes the verb run again at once, for a unit that has sensed or decided something.
    #[inline]
    pub fn expire(&mut self) {
        self.until = Tick(0);
    }
}
