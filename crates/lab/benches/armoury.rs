//! Is each of the skirmish's transport, mortar and gate worth its price, and is none always best?
//!
//! `cargo bench -p ironwill-lab --bench armoury` plays armies of the same price against each other
//! on generated maps, and then commanders with and without each of the three. It fails if an army
//! with one of them beats no plain army, or loses to none. `-- N` plays N seeds in place of 50.

use std::path::Path;
use std::process::ExitCode;

use ironwill_content as _;
use ironwill_engine::{Game, GameBuilder};
use ironwill_lab::{Error, Lab, Length, MapRecipe, Matchup, RuleChange, Scenario, Setup, Trial};
use ironwill_text::Source;

/// Nothing was tuned on the generated maps from this seed on.
const FIRST_SEED: u64 = 20_001;
/// The share of the games, with a draw as half, that counts as beating an army.
const CLEAR: f64 = 0.6;

/// Units that cost about 840 in all.
struct Army {
    name: &'static str,
    units: &'static [(&'static str, u32)],
    has_gate: bool,
}

const fn army(name: &'static str, units: &'static [(&'static str, u32)]) -> Army {
    Army {
        name,
        units,
        has_gate: false,
    }
}

const PLAIN: [Army; 3] = [
    army("attackers", &[("attacker", 12)]),
    army("patrollers", &[("patroller", 15)]),
    army("marksmen", &[("marksman", 12)]),
];
const ARMED: [Army; 3] = [
    army("transports", &[("attacker", 8), ("transport", 2)]),
    army("mortars", &[("attacker", 8), ("mortar", 3)]),
    Army {
        has_gate: true,
        ..army("gate", &[("attacker", 11)])
    },
];
/// The goals by which a commander gets each.
const GOALS: [(&str, &str); 3] = [
    ("transports", r#""transports""#),
    ("mortars", r#""mortars", "answer_with_mortars""#),
    ("gate", r#""gate_the_front""#),
];

/// A generated fight in which blue and red have these armies. One with a gate holds it at the post
/// of an assault, so it must be red.
fn fight(
    builder: &GameBuilder,
    armies: [&Army; 2],
    seed: u64,
) -> Result<ironwill_level::Level, Error> {
    let recipe = if armies[1].has_gate {
        "assault"
    } else {
        "meeting"
    };
    let source = recipe.parse::<MapRecipe>()?.source(seed);
    let mut armies = armies.into_iter();
    let mut text = String::new();
    let mut more = r#"rules: (include: ["rules/skirmish.ron", "rules/armoury.ron"]),"#.to_owned();
    for line in source.text().lines() {
        let Some(army) = line.contains("count: 5").then(|| armies.next()).flatten() else {
            text += &format!("{line}\n");
            continue;
        };
        let (start, squad) = line.split_once("squad:").unwrap_or_default();
        let route = squad.split_once(',').unwrap_or_default().1;
        for (kind, count) in army.units {
            let start = start
                .replace("attacker", kind)
                .replace("count: 5", &format!("count: {count}"));
            text += &format!("{start}{route}\n");
        }
        if army.has_gate {
            let post = route.split(['[', ']']).nth(1).unwrap_or_default();
            more += &format!(r#" buildings: [(kind: "gate", team: "red", at: {post})],"#);
        }
    }
    Ok(builder.parse(Source::new(
        recipe,
        &text.replacen("fog:", &format!("{more} fog:"), 1),
    ))?)
}

/// Each map is played from both sides, or twice from the post if one army has a gate.
fn fights(builder: &GameBuilder, a: &Army, b: &Army, seeds: u64) -> Result<Trial, Error> {
    let matchup = |seed| {
        let a_first = |is_first: bool| {
            let is_first = (is_first || b.has_gate) && !a.has_gate;
            Ok::<_, Error>((
                fight(builder, if is_first { [a, b] } else { [b, a] }, seed)?,
                is_first,
            ))
        };
        Ok(Matchup::from_levels(
            a.name,
            [a_first(true)?, a_first(false)?],
            seed,
            180.0,
        ))
    };
    Ok(Trial::new(
        (FIRST_SEED..FIRST_SEED + seeds)
            .map(matchup)
            .collect::<Result<_, Error>>()?,
    ))
}

/// `hard` against itself without these goals.
fn skirmishes(builder: &GameBuilder, goals: &str) -> Result<Trial, Error> {
    let scenario = Scenario::open(builder, Path::new("random:skirmish"), FIRST_SEED)?;
    let mut setup = Setup::new(vec![scenario]);
    setup.seconds = Some(900.0);
    setup.first_seed = FIRST_SEED;
    let without = format!(r#"(commanders: [(name: "hard", remove_goals: [{goals}])])"#);
    let hard = || RuleChange::commander("hard");
    setup.trial(
        &[hard()],
        &[
            hard(),
            RuleChange::rules(Source::new("without.ron", &without)),
        ],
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
    let score = |name: String, trial| {
        let [won, drawn, lost] = lab
            .compare(trial, Length::Exactly(2 * seeds))?
            .wins_draws_losses();
        println!("{name:32} {won:5} {drawn:6} {lost:5}");
        Ok::<_, Error>((won as f64 + drawn as f64 / 2.0) / (2 * seeds) as f64)
    };
    println!("{:32}   won  drawn  lost", format!("{seeds} seeds"));
    let mut code = ExitCode::SUCCESS;
    for armed in &ARMED {
        let mut against = |other: &Army| {
            score(
                format!("{} v {}", armed.name, other.name),
                fights(&builder, armed, other, seeds)?,
            )
        };
        let mut scores = PLAIN
            .iter()
            .map(&mut against)
            .collect::<Result<Vec<_>, _>>()?;
        let is_worth_its_price = scores.iter().any(|&score| score >= CLEAR);
        for other in ARMED.iter().filter(|other| other.name != armed.name) {
            scores.push(against(other)?);
        }
        if !is_worth_its_price || scores.iter().all(|&score| score > 1.0 - CLEAR) {
            println!(
                "{} must beat one plain army, and lose to some army",
                armed.name
            );
            code = ExitCode::FAILURE;
        }
    }
    for (name, goals) in GOALS {
        score(
            format!("hard v hard without {name}"),
            skirmishes(&builder, goals)?,
        )?;
    }
    Ok(code)
}
