//! Do tactics pay? A squad fights the same units without a squad planner, on three maps, from both sides.
//!
//! `cargo bench -p ironwill-sim --bench squads` prints the share of fights that the squad wins, and fails
//! if that is under 75% on any map.

use std::process::ExitCode;
use std::sync::Arc;

use ironwill_sim::{Game, Level, Outcome, Source, Tick};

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
fn fight(map: &str, seed: u64, from_the_west: bool, squads: bool) -> Result<Outcome, ironwill_sim::Diagnostics> {
    let rows: Vec<&str> = map.lines().collect();
    let west = (2, 6 + seed % 9);
    let east = (rows[0].len() - 3, 6 + seed / 9 % 9);
    let (ours, theirs) = if from_the_west { (west, east) } else { (east, west) };
    let text = format!(
        r#"(
            map: Rows({rows:?}),
            teams: [(name: "tested", squads: {squads}), (name: "loners", squads: false)],
            units: [
                (kind: "attacker", team: "tested", at: {ours:?}, count: {FIGHTERS}, squad: "squad", route: [{theirs:?}, {ours:?}]),
                (kind: "attacker", team: "loners", at: {theirs:?}, count: {FIGHTERS}, route: [{ours:?}, {theirs:?}]),
            ],
            win: [Eliminate("loners")],
            lose: [Lost("attacker")],
        )"#
    );
    let mut game = Game::new(Arc::new(Level::parse(Source::new("fight", &text))?), seed);
    game.run_until(Tick::at(SECONDS));
    // The level calls it a win when the last of both sides fall together.
    let survived = game.units().any(|view| view.is_alive() && view.unit.team == ironwill_sim::TeamId::PLAYER);
    Ok(if game.outcome() == Outcome::Won && !survived { Outcome::Undecided } else { game.outcome() })
}

fn main() -> Result<ExitCode, ironwill_sim::Diagnostics> {
    println!("{FIGHTERS} attackers against {FIGHTERS}, {SEEDS} seeds from each side");
    println!("{:10} {:>5} {:>5} {:>6} {:>9} {:>22}", "map", "won", "lost", "drawn", "win rate", "without the planner");
    let mut code = ExitCode::SUCCESS;
    for (name, map) in MAPS {
        let series = |squads| {
            (1..=SEEDS)
                .flat_map(|seed| [true, false].map(|west| fight(map, seed, west, squads)))
                .collect::<Result<Vec<_>, _>>()
        };
        let with = series(true)?;
        let without = series(false)?;
        let count = |outcomes: &[Outcome], outcome| outcomes.iter().filter(|&&other| other == outcome).count();
        let [won, lost, drawn] = [Outcome::Won, Outcome::Lost, Outcome::Undecided].map(|outcome| count(&with, outcome));
        let rate = won as f64 / with.len() as f64;
        let control = count(&without, Outcome::Won) as f64 / without.len() as f64;
        println!("{name:10} {won:5} {lost:5} {drawn:6} {:8.1}% {:21.1}%", rate * 100.0, control * 100.0);
        if rate < TARGET {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
