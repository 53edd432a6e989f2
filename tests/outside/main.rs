//! The program, tested from outside.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod agents;
mod causes;
mod commands;
mod endings;
mod formats;
mod getting_started;
mod inputs;
mod lab;
mod lab_truth;
mod language_client;
mod language_server;
mod limits;
mod manual;
mod neovim;
mod page;
mod program;
mod rules;
mod saves;
mod shared_data;
mod shared_levels;
mod socket;
mod tournament;

#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

use ironwill_sim as _;
