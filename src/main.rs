//! Ironwill: a real-time strategy game in which every unit has a mind that you can read.

mod agents;
mod cli;
#[cfg(test)]
mod fuzz;
mod open;
mod print;
#[cfg(feature = "window")]
mod window;

fn main() -> std::process::ExitCode {
    cli::main()
}
