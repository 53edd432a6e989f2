//! `ironwill run --seeds`: many games of one level, and how they came out.

use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ironwill_sim::{Command, Game, Level, Outcome, Tick};

use super::timing::Timer;
use super::{Failure, say};

pub fn play(
    level: &Arc<Level>,
    solves: bool,
    seeds: RangeInclusive<u64>,
    stop: Tick,
    threads: usize,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let games = super::seeds::play_all(seeds, threads, |seed| {
        let (mut game, mut timer, mut line) = (Game::new(level.clone(), seed), Timer::default(), Vec::new());
        if solves {
            game.submit(Command::Solve);
        }
        while game.tick() < stop && game.outcome() == Outcome::Undecided {
            game.step();
            timer.note(&game);
        }
        let line = json.then(|| super::summary::report(&game, &timer, true, &mut line).map(|()| line));
        (game.outcome(), game.tick().seconds(), line)
    });
    if json {
        return games.into_iter().filter_map(|(_, game)| game.2).try_for_each(|line| Ok(out.write_all(&line?)?));
    }
    let count = |outcome| games.iter().filter(|(_, game)| game.0 == outcome).count();
    let ([won, lost, undecided], total) = ([Outcome::Won, Outcome::Lost, Outcome::Undecided].map(count), games.len());
    let [low, high] = wilson_interval(won as f64, total as f64).map(|share| share * 100.0);
    let mut lengths: Vec<f64> = games.iter().map(|(_, game)| game.1).collect();
    lengths.sort_by(f64::total_cmp);
    let [least, lower, median, upper, most] = [0, 1, 2, 3, 4].map(|quarter| lengths[((total - 1) * quarter + 2) / 4]);
    say(out, &format!("{}: {total} games, {won} won, {lost} lost, {undecided} undecided", level.name))?;
    writeln!(out, "win rate {:.1}% (95% interval {low:.1}% to {high:.1}%)", 100.0 * won as f64 / total as f64)?;
    Ok(writeln!(
        out,
        "length: median {median:.1} s, half from {lower:.1} to {upper:.1} s, all from {least:.1} to {most:.1} s"
    )?)
}

/// Wilson's interval, which unlike the usual one stays honest near 0% and 100%.
fn wilson_interval(wins: f64, games: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let reach = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
    [-reach, reach].map(|reach| ((wins + Z * Z / 2.0 + reach) / (games + Z * Z)).clamp(0.0, 1.0))
}
