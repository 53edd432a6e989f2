//! Is each commander better than the one below? They play each other on the skirmish maps, from both sides.
//!
//! `cargo bench -p ironwill-lab --bench commanders` prints the share of games that the better one wins, and fails if
//! that is under 75%. `-- N` plays N seeds in place of 50.

use std::process::ExitCode;

use ironwill_lab::{Change, Error, Lab, Length, Setup, Table, Trial, Venue};
use ironwill_sim::{Game, Source};

const MAPS: [&str; 2] = ["fords", "quarry"];
const MATCHES: [(&str, &str); 3] = [("normal", "easy"), ("hard", "normal"), ("hard", "rush")];
/// A game that lasts longer than this is not a win.
const SECONDS: f64 = 900.0;
const TARGET: f64 = 0.75;

/// Spends everything on attackers from the first second, and sends each at the enemy's base from the 45th. Unlike a
/// commander, it is told where that is.
fn rush(team: &str, enemy_base: &str) -> String {
    format!(
        r#"triggers: [
            (every: 1, orders: [(to: "{team}", order: Train("attacker"))]),
            (when: [Survive(45)], every: 10, orders: [
                (to: "{team}", kind: "attacker", order: Patrol([{enemy_base}])),
                (to: "{team}", kind: "patroller", order: Patrol([{enemy_base}])),
            ]),
        ],
        rules:"#
    )
}

/// A script is no change of rules, so its tables are set up here.
fn against_rush(venue: &Venue, commander: &str) -> Result<Trial, Error> {
    let game = Game::new(venue.level.clone(), 0);
    let bases: Vec<String> = game.buildings().iter().map(|(_, base)| base.at.to_string()).collect();
    let level = |commanded: &str, rushing: &str, target: &str| {
        let mut files = venue.level.files.clone();
        let text =
            files.level.text().replace(r#", commander: "normal""#, "").replacen("rules:", &rush(rushing, target), 1);
        files.level = Source::new(&venue.name, &text);
        Change::apply(&[Change::commander(commander).for_team(commanded)], &venue.level.with_files(&files)?)
    };
    let levels = [(level("blue", "red", &bases[0])?, true), (level("red", "blue", &bases[1])?, false)];
    Ok(Trial::new(vec![Table::seated(&venue.name, levels, 1, SECONDS)]))
}

fn main() -> Result<ExitCode, Error> {
    let seeds: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(50);
    let builder = Game::builder();
    let lab = Lab::new(&builder, std::thread::available_parallelism().map_or(1, usize::from));
    println!(
        "{seeds} seeds from each side\n{:8} {:18} {:>5} {:>6} {:>5} {:>9}",
        "map", "match", "won", "drawn", "lost", "win rate"
    );
    let mut code = ExitCode::SUCCESS;
    for (map, (better, worse)) in MAPS.into_iter().flat_map(|map| MATCHES.map(|players| (map, players))) {
        let mut setup = Setup::new(vec![Venue::open(&builder, map.as_ref(), 1)?]);
        setup.seconds = Some(SECONDS);
        let trial = match worse {
            "rush" => against_rush(&setup.venues[0], better)?,
            _ => setup.trial(&[Change::commander(better)], &[Change::commander(worse)])?,
        };
        let [won, drawn, lost] = lab.compare(trial, Length::Exactly(2 * seeds))?.tally();
        let rate = won as f64 / (2 * seeds) as f64;
        println!("{map:8} {:18} {won:5} {drawn:6} {lost:5} {:8.1}%", format!("{better} v {worse}"), rate * 100.0);
        if rate < TARGET {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
