//! Is each commander better than the one below, and does `expert` beat every script? They play from
//! both sides.
//!
//! `cargo bench -p ironwill-lab --bench commanders` prints the share of games that the better one
//! wins, and fails if that misses its target. `-- N` plays N seeds in place of 50, and `-- hard
//! expert` only the matches that those commanders should win.

use std::path::Path;
use std::process::ExitCode;

use ironwill_content as _;
use ironwill_engine::{Game, GameBuilder};
use ironwill_lab::{Error, Lab, Length, MapRecipe, Matchup, RuleChange, Scenario, Setup, Trial};
use ironwill_text::Source;

const GENERATED: &str = "random:skirmish";
/// No commander was tuned on the generated maps from this seed on.
const FIRST_SEED: u64 = 10_001;
/// The map, the better commander, its opponent, and the share of games that it must win.
const MATCHES: [(&str, &str, &str, f64); 14] = [
    (GENERATED, "beginner", "easy", 0.25),
    ("fords", "normal", "easy", 0.75),
    ("fords", "hard", "normal", 0.75),
    ("fords", "hard", "rush", 0.75),
    ("quarry", "normal", "easy", 0.75),
    ("quarry", "hard", "normal", 0.75),
    ("quarry", "hard", "rush", 0.75),
    (GENERATED, "normal", "easy", 0.75),
    (GENERATED, "hard", "normal", 0.75),
    (GENERATED, "expert", "hard", 0.8),
    (GENERATED, "expert", "rush", 0.8),
    (GENERATED, "expert", "towers", 0.8),
    (GENERATED, "expert", "greed", 0.8),
    (GENERATED, "expert", "raids", 0.8),
];
/// A game that lasts longer than this is not a win.
const SECONDS: f64 = 900.0;

/// Spends everything on attackers from the first second, and sends each at the enemy's base from
/// the 45th. Unlike a commander, it is told where that is.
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

/// The rush script is not a rule change, so its matchup is built here.
fn against_rush(scenario: &Scenario, commander: &str, seed: u64) -> Result<Matchup, Error> {
    let game = Game::new(scenario.level.clone(), 0);
    let bases: Vec<String> = game
        .buildings()
        .iter()
        .map(|(_, base)| base.at.to_string())
        .collect();
    let level = |commanded: &str, rushing: &str, target: &str| {
        let mut files = scenario.level.files.clone();
        let text = files
            .level
            .text()
            .replace(r#", commander: "normal""#, "")
            .replacen("rules:", &rush(rushing, target), 1);
        files.level = Source::new(&scenario.name, &text);
        RuleChange::apply(
            &[RuleChange::commander(commander).for_team(commanded)],
            &scenario.level.with_files(&files)?,
        )
    };
    let levels = [
        (level("blue", "red", &bases[0])?, true),
        (level("red", "blue", &bases[1])?, false),
    ];
    Ok(Matchup::from_levels(&scenario.name, levels, seed, SECONDS))
}

fn trial(
    builder: &GameBuilder,
    map: &str,
    [better, worse]: [&str; 2],
    seeds: u64,
) -> Result<Trial, Error> {
    let first_seed = if map.starts_with(MapRecipe::PREFIX) {
        FIRST_SEED
    } else {
        1
    };
    let scenario = |seed| Scenario::open(builder, Path::new(map), seed);
    if worse == "rush" {
        let matchups = (first_seed..first_seed + seeds)
            .map(|seed| against_rush(&scenario(seed)?, better, seed));
        return Ok(Trial::new(matchups.collect::<Result<_, _>>()?));
    }
    let mut setup = Setup::new(vec![scenario(first_seed)?]);
    setup.seconds = Some(SECONDS);
    setup.first_seed = first_seed;
    setup.shared_changes = vec![RuleChange::rules(Source::new(
        "scripts.ron",
        include_str!("rules/scripts.ron"),
    ))];
    setup.trial(
        &[RuleChange::commander(better)],
        &[RuleChange::commander(worse)],
    )
}

fn main() -> Result<ExitCode, Error> {
    let seeds: u64 = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(50);
    let builder = Game::builder();
    let lab = Lab::new(
        &builder,
        std::thread::available_parallelism().map_or(1, usize::from),
    );
    println!(
        "{seeds} seeds from each side\n{:16} {:18}   won  drawn  lost  win rate (target)",
        "map", "match"
    );
    let mut code = ExitCode::SUCCESS;
    let is_named = |commander: &str| std::env::args().any(|argument| argument == commander);
    let plays_all = !MATCHES.iter().any(|(_, better, ..)| is_named(better));
    for (map, better, worse, target) in MATCHES
        .into_iter()
        .filter(|(_, better, ..)| plays_all || is_named(better))
    {
        let trial = trial(&builder, map, [better, worse], seeds)?;
        let [won, drawn, lost] = lab
            .compare(trial, Length::Exactly(2 * seeds))?
            .wins_draws_losses();
        let rate = won as f64 / (2 * seeds) as f64;
        let players = format!("{better} v {worse}");
        println!(
            "{map:16} {players:18} {won:5} {drawn:6} {lost:5} {:8.1}% ({:.0})",
            rate * 100.0,
            target * 100.0
        );
        if rate < target {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
