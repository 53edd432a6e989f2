//! How a level can end.

use bevy_ecs::prelude::Resource;
use serde::{Deserialize, Serialize};

/// The result of a game for the first team.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The game is still going on.
    #[default]
    Undecided,
    /// All of the level's `win` conditions held at once, or all of an ally's.
    Won,
    /// One of the level's `lose` conditions held, or all of an enemy's `win` conditions.
    Lost,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["undecided", "won", "lost"][*self as usize])
    }
}
