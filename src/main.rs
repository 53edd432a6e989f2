//! The program, with the standard plugins.

fn main() -> std::process::ExitCode {
    ironwill::main(&ironwill_sim::Game::builder())
}
