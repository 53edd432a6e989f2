//! Do tactics pay? A squad fights the same units without a squad planner, from both sides.
//!
//! `cargo bench -p ironwill-lab --bench squads` prints the share of fights that the squad wins, and
//! fails if that is under 75% on any of the three maps that its tactics were tuned on. The
//! benchmark `tactics` plays generated maps.

use std::process::ExitCode;

use ironwill_content as _;
use ironwill_engine::Game;
use ironwill_lab::{Error, Lab, Length, Matchup, Trial};
use ironwill_level::Level;
use ironwill_text::Source;

const MAPS: [(&str, &str); 3] = [
    ("sandbags", include_str!("maps/sandbags.txt")),
    ("ruins", include_str!("maps/ruins.txt")),
    ("ford", include_str!("maps/ford.txt")),
];

const SEEDS: u64 = 100;
const FIGHTERS: u32 = 5;
/// A fight that lasts longer than this is not a win.
const SECONDS: f64 = 240.0;
const TARGET: f64 = 0.75;

/// Each side marches to where the other starts. The seed also sets the row on which each starts.
fn levels_on(map: &str, seed: u64) -> Result<[(Level, bool); 2], Error> {
    let rows: Vec<&str> = map.lines().collect();
    let west = (2, 6 + seed % 9);
    let east = (rows[0].len() - 3, 6 + seed / 9 % 9);
    let level = |ours, theirs| {
        let text = format!(
            r#"(
                map: Rows({rows:?}),
                teams: [(name: "tested"), (name: "loners", squads: false)],
                units: [
                    (kind: "attacker", team: "tested", at: {ours:?}, count: {FIGHTERS}, squad: "squad", route: [{theirs:?}, {ours:?}]),
                    (kind: "attacker", team: "loners", at: {theirs:?}, count: {FIGHTERS}, route: [{ours:?}, {theirs:?}]),
                ],
                win: [Eliminate("loners")],
                lose: [Lost("attacker")],
            )"#
        );
        Game::builder().parse(Source::new("fight", &text))
    };
    Ok([(level(west, east)?, true), (level(east, west)?, true)])
}

/// Prints a row, and returns the share of wins.
fn series(
    lab: &Lab,
    name: &str,
    levels: impl Fn(u64) -> Result<[(Level, bool); 2], Error>,
) -> Result<f64, Error> {
    let matchups =
        (1..=SEEDS).map(|seed| Ok(Matchup::from_levels(name, levels(seed)?, seed, SECONDS)));
    let comparison = lab.compare(
        Trial::new(matchups.collect::<Result<_, Error>>()?),
        Length::Exactly(2 * SEEDS),
    )?;
    let [won, drawn, lost] = comparison.wins_draws_losses();
    let [score, low, high] = [
        comparison.estimate.score,
        comparison.estimate.interval[0],
        comparison.estimate.interval[1],
    ]
    .map(|share| 100.0 * share);
    println!("{name:16} {won:5} {drawn:6} {lost:5} {score:6.1}% ({low:.1} to {high:.1})");
    Ok(won as f64 / (2 * SEEDS) as f64)
}

fn main() -> Result<ExitCode, Error> {
    let builder = Game::builder();
    let lab = Lab::new(
        &builder,
        std::thread::available_parallelism().map_or(1, usize::from),
    );
    println!(
        "{SEEDS} seeds from each side\n{:16} {:>5} {:>6} {:>5} {:>7}",
        "map", "won", "drawn", "lost", "score"
    );
    let mut code = ExitCode::SUCCESS;
    for (name, map) in MAPS {
        if series(&lab, name, |seed| levels_on(map, seed))? < TARGET {
            code = ExitCode::FAILURE;
        }
    }

    Ok(code)
}
