//! How far a level's triggers have got.

use bevy_ecs::prelude::Resource;
use serde::{Deserialize, Serialize};

use crate::time::Tick;

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Script {
    /// When each last fired.
    pub fired: Vec<Option<Tick>>,
    /// Whether those of its `solution` can fire.
    pub solving: bool,
}
