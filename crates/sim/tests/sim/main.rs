//! The simulation together with its built-in levels and rules, with stored files and with plugins.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod descriptions;
mod digest;
mod extending;
mod fields;
mod mind_edits;
mod other_games;
mod pinned_play;
mod puzzles;
mod state_json;
mod steadiness;
mod stored;
#[expect(dead_code, reason = "these tests use only a part of it")]
#[path = "../../../engine/tests/engine/story.rs"]
mod story;
