//! How far a level's triggers have got.

use bevy_ecs::prelude::Resource;
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TriggerState {
    /// When each trigger last fired.
    pub fired: Vec<Option<Tick>>,
    /// Whether the triggers of the level's `solution` can fire.
    pub solving: bool,
}
