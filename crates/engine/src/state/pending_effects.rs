//! The events of this tick whose effects have yet to run. The lists are empty between ticks.

use bevy_ecs::prelude::*;
use ironwill_mind::ActionId;
use ironwill_rules::{Holder, PickupId, Thing, UnitId};

use super::Blackboard;

#[derive(Resource, Default)]
pub(crate) struct PendingEffects {
    pub pickups: Vec<(UnitId, PickupId)>,
    /// The steps of units, squads and commanders that have succeeded.
    pub steps: Vec<(Holder, ActionId)>,
    pub deaths: Vec<Death>,
    /// How many queued units have been spawned in this tick.
    pub spawned: usize,
    /// Whether a signal has been sent, which may take the place of an older one.
    pub has_new_signals: bool,
    /// Whether a pickup or a deposit has been added, which the static index lacks.
    pub is_static_index_stale: bool,
}

pub(crate) struct Death {
    pub of: Thing,
    pub by: Option<Thing>,
    /// What a unit knew at the end.
    pub board: Option<Box<Blackboard>>,
}
