//! Ironwill: a real-time strategy game in which every unit has a mind that you can read.
//!
//! The library is the whole program, so that it can be run with plugins of your own.
//! [`ironwill_sim::extend`] says how to write one.

#[cfg(not(target_arch = "wasm32"))]
mod cli;
#[cfg(test)]
mod fuzz;
#[cfg(not(target_arch = "wasm32"))]
mod report;

use std::process::ExitCode;

use ironwill_sim::GameBuilder;

/// Does what the command line asks, as the program `ironwill` does, or in a browser plays on the
/// page. Every level, save and replay is opened with the plugins of `builder`.
pub fn main(builder: &GameBuilder) -> ExitCode {
    cfg_select! {
        target_arch = "wasm32" => ironwill_window::run_on_page(builder),
        _ => cli::main(builder),
    }
}
