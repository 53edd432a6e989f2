//! A level's puzzle settings, as they are written.

use documented::DocumentedFields;
use serde::Deserialize;

/// The settings of a puzzle: a level in which the player gives no orders and only edits minds.
#[derive(Clone, Debug, PartialEq, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields, default)]
pub struct Puzzle {
    /// Hints, from the gentlest to the full answer.
    pub hints: Vec<String>,
    /// How many consecutive seeds a solution must win on, starting from the level's own.
    pub seeds: u32,
    /// The maximum number of changes that earns a medal.
    pub changes: usize,
    /// The maximum time to win that earns a medal.
    pub seconds: Option<f32>,
}

impl Default for Puzzle {
    fn default() -> Self {
        Self {
            hints: Vec::new(),
            seeds: 3,
            changes: 1,
            seconds: None,
        }
    }
}
