//! One timed run, as a program of its own, so that a build of another commit can be timed just as this one is.
//! It uses only what every release has.

use std::error::Error;
use std::sync::Arc;

use ironwill_sim::{Command, Game, Level, Order, Outcome, Source, Stage, TICKS_PER_SECOND, Tick};

/// The march, the clash and the thick of the fight. Then every unit is ordered to its team's corner.
pub const TICKS: usize = 12 * TICKS_PER_SECOND as usize;
const TICKS_AFTER_ORDER: usize = TICKS_PER_SECOND as usize;
/// A skirmish is stopped here, so that every commit plays as much of it.
const LONGEST_GAME_SECONDS: f64 = 180.0;

/// Milliseconds for each stage of each tick.
pub type Times = Vec<[f64; Stage::ALL.len()]>;

pub fn play(game: &mut Game, ticks: usize) -> Times {
    let step = |_| {
        game.step();
        Stage::ALL.map(|stage| game.time_taken(stage).as_secs_f64() * 1e3)
    };
    (0..ticks).map(step).collect()
}

/// The times of a large game, and its hash at the end.
pub fn army(level: &Arc<Level>, threads: usize) -> (Times, u64) {
    ironwill_sim::use_threads(threads);
    let mut game = Game::new(level.clone(), 1);
    let mut times = play(&mut game, TICKS);
    for ((team, _), x) in level.team_names.iter().zip([9, level.map.width() - 10]) {
        let units = game.units().filter(|view| view.unit.team == team).map(|view| view.unit.id).collect();
        game.submit(Command::Order { units, order: Order::Move(x, 9), force: true });
    }
    times.extend(play(&mut game, TICKS_AFTER_ORDER));
    (times, game.hash())
}

/// The seconds that so many games take, each loaded from `text`, and the mean of their seconds from first sight to first shot.
#[expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]
fn small_games(text: &str, games: u64) -> Result<(f64, f64), Box<dyn Error>> {
    let started = std::time::Instant::now();
    let mut waited = 0;
    for seed in 1..=games {
        let mut game = Game::new(Arc::new(Level::parse(Source::new("game", text))?), seed);
        while game.gunfire().shots.is_empty() && game.tick() < Tick::at(LONGEST_GAME_SECONDS) {
            waited += u32::from(game.teams().iter().any(|(_, team)| !team.knowledge.contacts().is_empty()));
            game.step();
        }
        if game.outcome() == Outcome::Undecided {
            game.run_until(Tick::at(LONGEST_GAME_SECONDS));
        }
    }
    Ok((started.elapsed().as_secs_f64(), Tick(waited).seconds() / games as f64))
}

/// Answers `army THREADS` or `games COUNT` with JSON, for the level on standard input.
pub fn answer(task: &str, number: usize) -> Result<String, Box<dyn Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    Ok(match task {
        "army" => serde_json::to_string(&army(&Arc::new(Level::parse(Source::new("army", &text))?), number).0)?,
        _ => serde_json::to_string(&small_games(&text, number as u64)?)?,
    })
}
