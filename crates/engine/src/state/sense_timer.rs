//! When a unit next senses, and whether it has anything to decide. This saves reading every
//! blackboard in every tick.

use bevy_ecs::prelude::*;
use ironwill_map::Cone;
use ironwill_rules::{TeamId, Tick};

/// The timer is never stored. Its default makes both stages check the blackboard.
#[derive(Component)]
pub(crate) struct SenseTimer {
    /// The unit's next turn is no earlier than this, unless it is woken first.
    pub next: Tick,
    pub may_decide: bool,
    /// For whom and in which cone the unit last looked for unseen ground.
    pub last_view: Option<(TeamId, Cone)>,
}

impl Default for SenseTimer {
    fn default() -> Self {
        Self {
            next: Tick(0),
            may_decide: true,
            last_view: None,
        }
    }
}
