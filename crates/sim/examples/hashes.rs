//! The hashes of a few games, which must be the same on every platform.
//!
//! Run, it prints them. Built for WebAssembly, it is asked for them by `web/test/hashes.js`.

use std::sync::Arc;

use ironwill_sim::{Command, Game, Tick};

/// Between them they have fights, squads, a commander, triggers, effects and queries.
const GAMES: [(&str, f64); 5] = [
    ("harvest_defend", 100.0),
    ("two_assaults", 30.0),
    ("fords", 90.0),
    ("colony", 40.0),
    ("wildlife", 20.0),
];

/// The hash of the game in this position, or 0 if there is none.
#[expect(
    unsafe_code,
    reason = "only a function with a plain name can be called from outside"
)]
#[unsafe(no_mangle)]
pub extern "C" fn hash_of_game(position: usize) -> u64 {
    let Some(&(name, seconds)) = GAMES.get(position) else {
        return 0;
    };
    let Ok(level) = Game::builder().open_built_in(name) else {
        return 0;
    };
    let mut game = Game::new(Arc::new(level), 1);
    game.submit(Command::Solve);
    game.run_until(Tick::at(seconds));
    game.hash()
}

fn main() {
    for position in 0..GAMES.len() {
        println!("{:016x}", hash_of_game(position));
    }
}
