//! How a level can end.

use bevy_ecs::prelude::Resource;
use serde::{Deserialize, Serialize};

/// How a game stands for the first team.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It goes on.
    #[default]
    Undecided,
    /// All of the level's `win` held at once, or all of an ally's.
    Won,
    /// One of its `lose` held, or all of an enemy's `win`.
    Lost,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["undecided", "won", "lost"][*self as usize])
    }
}
