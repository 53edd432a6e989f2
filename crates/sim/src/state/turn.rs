//! When a unit next senses, and whether it has anything to decide. It spares the tick a look at every blackboard.

use bevy_ecs::prelude::*;

use crate::time::Tick;

/// It is never stored. The default has both stages look for themselves.
#[derive(Component)]
pub(crate) struct SenseTimer {
    /// Its turn is no earlier than this, unless it is woken first.
    pub next: Tick,
    pub may_decide: bool,
}

impl Default for SenseTimer {
    fn default() -> Self {
        Self { next: Tick(0), may_decide: true }
    }
}
