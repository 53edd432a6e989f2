//! The simulation, tested through small stories: a few rows of map, a few units, and what must happen.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod beliefs;
mod building;
mod combat;
mod commanders;
mod counters;
mod crowds;
mod determinism;
mod digest;
mod economy;
mod editing;
mod extending;
mod history;
mod intent;
mod known_faults;
mod layers;
mod mistakes;
mod movement;
mod orders;
mod pinned_play;
mod portrait;
mod revisions;
mod scripts;
mod shipped;
mod sides;
mod squads;
mod steadiness;
mod stored;
mod story;
mod ways;
mod works;
