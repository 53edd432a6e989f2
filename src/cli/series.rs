//! `ironwill run --seeds`: many games of one level, and how they came out.

use std::io::Write;
use std::ops::RangeInclusive;

use ironwill_engine::{Game, Limit};
use ironwill_level::Outcome;
use ironwill_rules::Tick;
use ironwill_text::print::print_line;

use super::Failure;
use super::timing::Timer;

/// How one game came out.
struct SeriesGame {
    outcome: Outcome,
    seconds: f64,
    limits: Vec<(Limit, Tick)>,
    /// The game's report as a line of JSON, if that is wanted.
    report: Option<Result<Vec<u8>, Failure>>,
}

fn play_one(mut game: Game, stop: Tick, json: bool) -> SeriesGame {
    let mut timer = Timer::default();
    while game.tick() < stop && game.outcome() == Outcome::Undecided {
        game.step();
        timer.record(&game);
    }
    let report = json.then(|| {
        let mut line = Vec::new();
        super::summary::report_as_json(&game, &timer, &mut line).map(|()| line)
    });
    SeriesGame {
        outcome: game.outcome(),
        seconds: game.tick().seconds(),
        limits: game.limits_reached().to_vec(),
        report,
    }
}

pub(super) fn play(
    name: &str,
    begin: impl Fn(u64) -> Result<Game, Failure> + Sync,
    seeds: RangeInclusive<u64>,
    stop: Tick,
    threads: usize,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let games = super::seeds::play_all(seeds, threads, |seed| {
        begin(seed).map(|game| play_one(game, stop, json))
    });
    let games: Vec<SeriesGame> = games
        .into_iter()
        .map(|(_, game)| game)
        .collect::<Result<_, Failure>>()?;
    if json {
        for report in games.into_iter().filter_map(|game| game.report) {
            out.write_all(&report?)?;
        }
        return Ok(());
    }
    let count = |outcome| games.iter().filter(|game| game.outcome == outcome).count();
    let [won, lost, undecided] = [Outcome::Won, Outcome::Lost, Outcome::Undecided].map(count);
    let total = games.len();
    let [low, high] = wilson_interval(won as f64, total as f64).map(|share| share * 100.0);
    let mut lengths: Vec<f64> = games.iter().map(|game| game.seconds).collect();
    lengths.sort_by(f64::total_cmp);
    let [min, lower, median, upper, max] =
        [0, 1, 2, 3, 4].map(|quarter| lengths[((total - 1) * quarter + 2) / 4]);
    print_line(
        out,
        &format!("{name}: {total} games, {won} won, {lost} lost, {undecided} undecided"),
    )?;
    super::summary::limit_warnings(games.iter().map(|game| &game.limits[..]))
        .iter()
        .try_for_each(|line| print_line(out, line))?;
    writeln!(
        out,
        "win rate {:.1}% (95% interval {low:.1}% to {high:.1}%)",
        100.0 * won as f64 / total as f64
    )?;
    Ok(writeln!(
        out,
        "length: median {median:.1} s, half from {lower:.1} to {upper:.1} s, all from {min:.1} to {max:.1} s"
    )?)
}

/// The Wilson score interval, which unlike the normal approximation stays accurate near 0% and
/// 100%.
fn wilson_interval(wins: f64, games: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let margin = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
    [-margin, margin]
        .map(|margin| ((wins + Z * Z / 2.0 + margin) / (games + Z * Z)).clamp(0.0, 1.0))
}
