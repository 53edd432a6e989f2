//! The simulation, tested through small stories: a few rows of map, a few units, and what must happen.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod beliefs;
mod building;
mod combat;
mod commanders;
mod counters;
mod crowds;
mod determinism;
mod economy;
mod editing;
mod history;
mod intent;
mod known_faults;
mod mistakes;
mod movement;
mod orders;
mod revisions;
mod scripts;
mod shipped;
mod sides;
mod squads;
mod story;
mod works;
