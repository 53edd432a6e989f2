//! When a unit next senses, and whether it has anything to decide. This saves reading every
//! blackboard in every tick.

use bevy_ecs::prelude::*;
use ironwill_rules::Tick;

/// The timer is never stored. Its default makes both stages check the blackboard.
#[derive(Component)]
pub(crate) struct SenseTimer {
    /// The unit's next turn is no earlier than this, unless it is woken first.
    pub next: Tick,
    pub may_decide: bool,
}

impl Default for SenseTimer {
    fn default() -> Self {
        Self {
            next: Tick(0),
            may_decide: true,
        }
    }
}
