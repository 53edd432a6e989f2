//! The plugin, in an app without a window.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod any_order;
mod farm;
mod files;
mod lifecycle;
mod pace;
mod reloading;
mod saving;
mod several_brains;
mod steps;
mod stored;
mod village;
#[path = "../../examples/village/life.rs"]
mod village_life;
