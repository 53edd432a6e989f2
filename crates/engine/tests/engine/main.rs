//! The simulation, tested through small stories: a few rows of map, a few units, and what must
//! happen.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod beliefs;
mod building;
mod claims;
mod combat;
mod combining;
mod commanders;
mod counters;
mod crowds;
mod determinism;
mod economy;
mod editing;
mod effects;
mod events;
mod fields;
mod for_each;
mod groups;
mod history;
mod intent;
mod lazy_ways;
mod limits;
mod links;
mod lints;
mod long_plans;
mod mistakes;
mod modifiers;
mod movement;
mod orders;
mod paths;
mod patience;
mod personalities;
mod queries;
mod revisions;
mod riders;
mod rule_fields;
mod rule_layers;
mod scripts;
mod squads;
mod story;
mod structures;
mod suppression;
mod tasks;
mod teams;
mod upgrades;
mod variables;

use ironwill_sim as _;
