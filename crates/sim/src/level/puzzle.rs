//! Puzzles as they are written.

use serde::Deserialize;

/// What makes a level a puzzle, in which the player gives no orders and only changes minds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Puzzle {
    /// From a nudge to the answer.
    pub hints: Vec<String>,
    /// On how many seeds a solution must win, from the level's own on.
    pub seeds: u32,
    /// The most changes that earn a medal.
    pub changes: usize,
    /// The longest win that earns a medal.
    pub seconds: Option<f32>,
}

impl Default for Puzzle {
    fn default() -> Self {
        Self { hints: Vec::new(), seeds: 3, changes: 1, seconds: None }
    }
}
