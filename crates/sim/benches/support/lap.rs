//! One timed run, as a program of its own, so that a build of another commit can be timed just as
//! this one is. It uses only what every release has.

use std::error::Error;
use std::sync::Arc;

use ironwill_sim::{Game, Outcome, Source, Tick};

use crate::ticks::army;

/// A skirmish is stopped here, so that every commit plays as much of it.
const MAX_GAME_SECONDS: f64 = 180.0;

/// The seconds that it takes to load and play `levels`, and the mean of their seconds from first
/// sight to first shot.
#[expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]
fn small_games(levels: &[String]) -> Result<(f64, f64), Box<dyn Error>> {
    let started = std::time::Instant::now();
    let mut waited = 0;
    for (text, seed) in levels.iter().zip(1..) {
        let mut game = Game::new(
            Arc::new(Game::builder().parse(Source::new("game", text))?),
            seed,
        );
        while game.gunfire().shots.is_empty() && game.tick() < Tick::at(MAX_GAME_SECONDS) {
            waited += u32::from(
                game.teams()
                    .iter()
                    .any(|(_, team)| !team.knowledge.contacts().is_empty()),
            );
            game.step();
        }
        if game.outcome() == Outcome::Undecided {
            game.run_until(Tick::at(MAX_GAME_SECONDS));
        }
    }
    Ok((
        started.elapsed().as_secs_f64(),
        Tick(waited).seconds() / levels.len() as f64,
    ))
}

/// Reads a number of threads and some levels from standard input, and prints the times of one army
/// or of many games.
pub fn answer() -> Result<(), Box<dyn Error>> {
    let (threads, levels): (usize, Vec<String>) = serde_json::from_reader(std::io::stdin().lock())?;
    ironwill_sim::use_threads(threads);
    match &levels[..] {
        [text] => serde_json::to_writer(
            std::io::stdout(),
            &army(&Arc::new(Game::builder().parse(Source::new("army", text))?)).0,
        )?,
        _ => serde_json::to_writer(std::io::stdout(), &small_games(&levels)?)?,
    }
    Ok(())
}
