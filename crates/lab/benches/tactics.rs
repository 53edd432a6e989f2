//! What is each tactic worth? Squads fight on generated maps that were never used in tuning.
//!
//! `cargo bench -p ironwill-lab --bench tactics` prints every figure, and fails if one misses its
//! target. `-- N` plays N games for each in place of 200, and `-- --quick` leaves out the weights,
//! which take longest.

use std::process::ExitCode;

use ironwill_content as _;
use ironwill_engine::Game;
use ironwill_lab::{Error, MapRecipe, RuleChange};
use ironwill_level::Level;

use self::fights::{Fight, FightRunner, FightStats, SquadAi, rules};

#[path = "support/fights.rs"]
mod fights;

/// The tactics were tuned on seeds below 1,000.
const FIRST_SEED: u64 = 10_001;

const NO_GRENADES: &str = r#"(kinds: [(name: "attacker", grenades: 0, smokes: 0)])"#;
const NO_WAY_ROUND: &str =
    r#"(squads: (goals: [(name: "flank", weight: 0), (name: "bound", weight: 0)]))"#;

const fn drill(recipe: &'static str) -> Fight {
    Fight {
        recipe,
        sides: &["blue"],
        edits: &[],
        rules: "()",
    }
}

const MEETING: Fight = Fight {
    sides: &["blue", "red"],
    ..drill("meeting")
};
const BARE_MEETING: Fight = Fight {
    rules: NO_GRENADES,
    ..MEETING
};
const MIXED: Fight = Fight {
    recipe: "fight",
    ..MEETING
};
const SIEGE: Fight = Fight {
    rules: NO_GRENADES,
    ..drill("siege")
};
const MARKSMEN: &[(&str, &str)] = &[
    (r#""attacker", team: "red""#, r#""marksman", team: "red""#),
    ("count: 4", "count: 6"),
];

/// Each tactic, and the kind of fight that it is for.
const TACTICS: [(&str, &str, Fight); 11] = [
    ("hold", "meeting, no grenades", BARE_MEETING),
    ("scatter", "picket", drill("picket")),
    ("flank", "siege", SIEGE),
    ("bound", "causeway", drill("causeway")),
    (
        "advance",
        "causeway, no flank or bound",
        Fight {
            rules: NO_WAY_ROUND,
            ..drill("causeway")
        },
    ),
    (
        "advance",
        "causeway, six on marksmen",
        Fight {
            edits: MARKSMEN,
            ..drill("causeway")
        },
    ),
    (
        "flush",
        "causeway, grenades",
        Fight {
            edits: &[("grenades: 0", ""), ("force: true", "force: false")],
            ..drill("causeway")
        },
    ),
    ("clear_room", "house", drill("house")),
    ("fall_back", "picket", drill("picket")),
    ("help", "raid", drill("raid")),
    (
        "attack",
        "column, enemy reported",
        Fight {
            edits: REPORTED,
            ..drill("column")
        },
    ),
];

/// `travel` is how a squad gets anywhere, and stays whatever it is worth in a fight. Five units are
/// too few for `scatter` to matter much.
const WITHOUT_TARGET: [(&str, &str, Fight); 2] = [
    ("travel", "column", drill("column")),
    ("scatter", "meeting", MEETING),
];

/// The squad has no route, and sees far.
const REPORTED: &[(&str, &str)] = &[
    (
        r#"squad: "blue squad", route: ["#,
        "squad: \"blue squad\"), // ",
    ),
    (
        "fog: false,",
        r#"fog: false, rules: (kinds: [(name: "patroller", sight: 40)]),"#,
    ),
];

/// The tactics that are off by default, each with the weight that switches it on.
const DISABLED_TACTICS: [(&str, f64, &str, Fight); 1] = [(
    "escort",
    0.2,
    "raid, no post",
    Fight {
        edits: REPORTED.split_at(1).0,
        ..drill("raid")
    },
)];

/// The goals of units that come up in a fight.
const UNIT_GOALS: [&str; 6] = [
    "attack",
    "take_cover",
    "grenade",
    "fall_back",
    "dodge",
    "patrol",
];

struct Bench {
    runner: FightRunner,
    has_missed: bool,
}

fn standard() -> SquadAi {
    SquadAi::Planner(Vec::new())
}

fn set_weight(goal: &str, weight: f64) -> RuleChange {
    RuleChange::number(&format!("squads.goals.{goal}.weight"), weight)
}

impl Bench {
    fn against_no_planner(&self, fight: Fight, tested: &SquadAi) -> Result<FightStats, Error> {
        self.runner.play(fight, tested, &SquadAi::NoPlanner)
    }

    fn with_weight(&self, fight: Fight, goal: &str, weight: f64) -> Result<FightStats, Error> {
        self.against_no_planner(fight, &SquadAi::Planner(vec![set_weight(goal, weight)]))
    }

    fn report(&mut self, line: &str, is_met: bool) {
        println!("{line}{}", if is_met { "" } else { "  MISSED" });
        self.has_missed |= !is_met;
    }

    fn headlines(&mut self, sample: &Level) -> Result<(), Error> {
        let won = self.against_no_planner(BARE_MEETING, &standard())?.won;
        self.report(
            &format!("five against five without a planner, no grenades: {won:.1}% (75)"),
            won >= 75.0,
        );
        let won = self.against_no_planner(MIXED, &standard())?.won;
        println!("the same with grenades, on all three sorts of map: {won:.1}%");

        let won = self.against_no_planner(SIEGE, &standard())?.won;
        let alone = self.against_no_planner(SIEGE, &SquadAi::NoPlanner)?.won;
        let frontal = self.with_weight(SIEGE, "flank", 0.0)?.won;
        let line = format!(
            "four against four dug in: {won:.1}%, with no planner {alone:.1} (30 less), with no flank {frontal:.1} (20 less)"
        );
        self.report(&line, won - alone >= 30.0 && won - frontal >= 20.0);

        let disable_current = sample
            .rules
            .squads
            .goals()
            .iter()
            .map(|(_, goal)| set_weight(goal, 0.0));
        let release = SquadAi::Planner(
            disable_current
                .chain([rules(include_str!("rules/release_squads.ron"))])
                .collect(),
        );
        let won = self.runner.play(MIXED, &standard(), &release)?.won;
        self.report(
            &format!("against the tactics of format 1: {won:.1}% (70)"),
            won >= 70.0,
        );
        Ok(())
    }

    fn tactics(&mut self) -> Result<(), Error> {
        println!(
            "\n{:11} {:26} won, %  without  losses  without",
            "tactic", "fight"
        );
        let row = |tactic: &str, name: &str, with: FightStats, without: FightStats| {
            format!(
                "{tactic:11} {name:26} {:6.1} {:8.1} {:7.2} {:8.2}",
                with.won, without.won, with.losses, without.losses
            )
        };
        for (tactic, name, fight) in TACTICS {
            let with = self.against_no_planner(fight, &standard())?;
            let without = self.with_weight(fight, tactic, 0.0)?;
            let pays_off =
                with.won - without.won >= 10.0 || with.losses <= without.losses * 2.0 / 3.0;
            self.report(&row(tactic, name, with, without), pays_off);
        }
        for (tactic, name, fight) in WITHOUT_TARGET {
            let (with, without) = (
                self.against_no_planner(fight, &standard())?,
                self.with_weight(fight, tactic, 0.0)?,
            );
            println!("{}  (no target)", row(tactic, name, with, without));
        }
        for (tactic, weight, name, fight) in DISABLED_TACTICS {
            let with = self.with_weight(fight, tactic, weight)?;
            println!(
                "{}  (off)",
                row(
                    tactic,
                    name,
                    with,
                    self.against_no_planner(fight, &standard())?
                )
            );
        }
        Ok(())
    }

    fn weights(&mut self, sample: &Level) -> Result<(), Error> {
        let usual = self.against_no_planner(MIXED, &standard())?.won;
        println!(
            "\n{:30} a tenth less  a tenth more, against {usual:.1}% (within 10)",
            "weight"
        );
        let is_tried = |path: &str| {
            let goal = path.strip_suffix(".weight").unwrap_or_default();
            goal.starts_with("squads.goals.")
                || goal
                    .strip_prefix("goals.")
                    .is_some_and(|goal| UNIT_GOALS.contains(&goal))
        };
        for (path, weight) in sample
            .numbers(None)
            .into_iter()
            .filter(|(path, weight)| is_tried(path) && *weight > 0.0)
        {
            let won = |factor: f64| {
                Ok::<_, Error>(
                    self.against_no_planner(
                        MIXED,
                        &SquadAi::Planner(vec![RuleChange::number(&path, weight * factor)]),
                    )?
                    .won,
                )
            };
            let (less, more) = (won(0.9)?, won(1.1)?);
            self.report(
                &format!("{path:30} {less:12.1} {more:13.1}"),
                (less - usual).abs().max((more - usual).abs()) <= 10.0,
            );
        }
        Ok(())
    }
}

fn main() -> Result<ExitCode, Error> {
    let games = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(200);
    let sample = Game::builder().parse("meeting".parse::<MapRecipe>()?.source(1))?;
    let mut bench = Bench {
        runner: FightRunner {
            first_seed: FIRST_SEED,
            games,
            shared_changes: Vec::new(),
        },
        has_missed: false,
    };
    println!("{games} games for each figure; targets in brackets");
    bench.headlines(&sample)?;
    bench.tactics()?;
    if std::env::args().all(|argument| argument != "--quick") {
        bench.weights(&sample)?;
    }
    Ok(if bench.has_missed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
