//! Is each commander better than the one below? They play each other on the skirmish maps, from both sides.
//!
//! `cargo bench -p ironwill-sim --bench commanders` prints the share of games that the better one wins, and fails if
//! that is under 75%. `-- N` plays N seeds in place of 50.

use std::process::ExitCode;
use std::sync::Arc;

use ironwill_sim::{Diagnostics, Game, Level, Outcome, Source, Tick};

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

fn level(map: &str, players: [&str; 2]) -> Result<Arc<Level>, Diagnostics> {
    let plain = Arc::new(Level::open(map.as_ref())?);
    let mut text = plain.files.level.text().replace(r#", commander: "normal""#, "");
    let game = Game::new(plain, 0);
    let bases: Vec<String> = game.buildings().iter().map(|(_, base)| base.at.to_string()).collect();
    for ((team, player), enemy_base) in ["blue", "red"].into_iter().zip(players).zip(bases.iter().rev()) {
        text = match player {
            "rush" => text.replacen("rules:", &rush(team, enemy_base), 1),
            _ => text.replacen(&format!("(name: {team:?}"), &format!("(name: {team:?}, commander: {player:?}"), 1),
        };
    }
    Level::parse(Source::new(map, &text)).map(Arc::new)
}

/// The seconds that each game won by the team with `outcome` took.
fn wins(level: &Arc<Level>, outcome: Outcome, seeds: u64) -> Vec<f64> {
    let play = |seed| {
        let mut game = Game::new(level.clone(), seed);
        game.run_until(Tick::at(SECONDS));
        (game.outcome() == outcome).then(|| game.tick().seconds())
    };
    (1..=seeds).filter_map(play).collect()
}

fn main() -> Result<ExitCode, Diagnostics> {
    let seeds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(50);
    println!(
        "{seeds} seeds from each side\n{:8} {:18} {:>7} {:>7} {:>9} {:>14}",
        "map", "match", "as blue", "as red", "win rate", "median win, s"
    );
    let mut code = ExitCode::SUCCESS;
    for (map, (better, worse)) in MAPS.into_iter().flat_map(|map| MATCHES.map(|players| (map, players))) {
        let first = level(map, [better, worse])?;
        let second = level(map, [worse, better])?;
        let (as_blue, as_red) = std::thread::scope(|scope| {
            let as_red = scope.spawn(|| wins(&second, Outcome::Lost, seeds));
            (wins(&first, Outcome::Won, seeds), as_red.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let mut lengths = [&as_blue[..], &as_red].concat();
        lengths.sort_by(f64::total_cmp);
        let rate = lengths.len() as f64 / (2 * seeds) as f64;
        let median = lengths.get(lengths.len() / 2).unwrap_or(&f64::NAN);
        println!(
            "{map:8} {:18} {:7} {:7} {:8.1}% {median:14.0}",
            format!("{better} v {worse}"),
            as_blue.len(),
            as_red.len(),
            rate * 100.0
        );
        if rate < TARGET {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
