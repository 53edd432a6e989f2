//! A level's puzzle settings, as they are written.

use documented::DocumentedFields;
use serde::Deserialize;

/// The settings of a puzzle: a level in which the player gives no orders and only edits minds.
#[derive(Clone, Debug, PartialEq, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields, default)]
pub struct Puzzle {
    /// Hints for the player, in order from a nudge to the full answer.
    pub hints: Vec<String>,
    /// On how many seeds, from the level's own on, the changed minds must win within ten minutes.
    /// It is from 1 to 20, and 3 unless given.
    pub seeds: u32,
    /// The most changes to the minds that still earn a medal, and 1 unless given.
    pub changes: usize,
    /// The longest time to win that earns a second medal, and none unless given.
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
