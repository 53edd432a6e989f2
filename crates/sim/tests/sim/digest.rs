//! A game's whole trace as one number.

use ironwill_sim::{Command, Game, Outcome, Tick};
use xxhash_rust::xxh3::Xxh3;

/// Plays to the outcome or to `seconds`, with the level's solution if it has one.
pub fn of(mut game: Game, seconds: f64) -> String {
    if game.level().has_solution() {
        game.submit(Command::Solve);
    }
    let mut digest = Xxh3::new();
    while game.tick() < Tick::at(seconds) && game.outcome() == Outcome::Undecided {
        game.step();
        for record in game.records() {
            digest.update(&serde_json::to_vec(&game.trace_line(record)).unwrap());
        }
    }
    format!(
        "{:016x}, {} at {}",
        digest.digest(),
        game.outcome(),
        game.tick()
    )
}
