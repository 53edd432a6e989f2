//! Ironwill: a real-time strategy game in which every unit has a mind that you can read.
//!
//! The library is the whole program, so that it can be run with plugins of your own. [`ironwill_sim::extend`] says
//! how to write one.

mod agents;
mod cli;
#[cfg(test)]
mod fuzz;
mod open;
mod print;
mod report;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use ironwill_sim::GameBuilder;

/// Does what the command line asks, as the program `ironwill` does. Every level, save and replay is opened with the
/// plugins of `builder`.
pub fn main(builder: &GameBuilder) -> ExitCode {
    cli::main(builder)
}
