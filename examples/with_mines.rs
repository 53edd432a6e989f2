//! The whole program, window and debugger too, with the sapper's plugin:
//! `cargo run --example with_mines -- play crates/sim/examples/sapper/level.ron`.

#[path = "../crates/sim/examples/sapper/mines.rs"]
mod mines;

fn main() -> std::process::ExitCode {
    ironwill::main(&ironwill_sim::Game::builder().add_plugins(mines::plugin))
}
