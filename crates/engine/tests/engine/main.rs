//! The simulation, tested through small stories: a few rows of map, a few units, and what must
//! happen.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod beliefs;
mod building;
mod caps;
mod combat;
mod commanders;
mod counters;
mod crowds;
mod determinism;
mod economy;
mod editing;
mod effects;
mod history;
mod intent;
mod lazy_ways;
mod links;
mod lints;
mod long_plans;
mod mistakes;
mod movement;
mod orders;
mod patience;
mod personalities;
mod queries;
mod revisions;
mod rule_layers;
mod scripts;
mod sides;
mod squads;
mod story;
mod suppression;
mod tasks;
mod upgrades;
mod variables;
mod ways;
mod works;
mod written;

use ironwill_content as _;
