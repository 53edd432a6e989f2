//! The plugin, in an app without a window.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod any_order;
mod claims;
mod effects;
#[path = "../../examples/tavern/evening.rs"]
mod evening;
mod farm;
mod files;
mod history;
mod lifecycle;
mod pace;
mod reloading;
mod saving;
mod several_brains;
mod steps;
mod stored;
mod tavern;
#[path = "../../examples/tavern/life.rs"]
mod tavern_life;
mod village;
#[path = "../../examples/village/life.rs"]
mod village_life;
mod without_an_app;

use tavern_life as life;
