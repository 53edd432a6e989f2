//! The plugin, in an app without a window.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod farm;
mod files;
mod pace;
mod steps;
mod village;
#[path = "../../examples/village/life.rs"]
mod village_life;
