//! Are there cliffs? Each game is played at one size and at ten times that size.
//!
//! `cargo bench -p ironwill-sim --bench scaling [NAME…]` prints how many times the cost the larger
//! is. Both sizes are played in turns, and the least time counts.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use ironwill_sim::{Game, Level, Source, Tick};

#[path = "support/battle.rs"]
mod battle;

const ROUNDS: usize = 3;
/// The side of a patch of the map, in cells.
const PATCH: usize = 24;

/// A level's text and the seconds to play, for a size of 1 or 10.
type Scene = fn(usize) -> (String, f64);

const SCENES: [(&str, Scene); 7] = [
    ("battle", |size| (battle::level(10, size), 12.0)),
    ("length", endless_flags),
    ("queries", queries),
    ("rates", rates),
    ("own", own_counts),
    ("births", births),
    ("builders", builders),
];

/// `capture_the_flag` with no winner, in which ten are alive and ever more are dead.
fn endless_flags(size: usize) -> (String, f64) {
    let text = include_str!("../../../levels/capture_the_flag.ron")
        .replace(r#""score", 3)"#, r#""score", 1e6)"#);
    (text, 900.0 * size as f64)
}

/// Fifty patches for each `size`, each with a base, a house, two deposits, two pickups and ten units
/// of `kind`. `house` gives the house's fields.
fn patches(size: usize, kind: &str, house: &str, rules: &str) -> String {
    let (across, down) = (25, 2 * size);
    let rows = vec![".".repeat(across * PATCH); down * PATCH];
    let each = |entry: &dyn Fn(&dyn Fn(usize, usize) -> String) -> String| {
        String::from_iter((0..across * down).map(|index| {
            entry(&|x, y| {
                format!(
                    "{:?}",
                    (index % across * PATCH + x, index / across * PATCH + y)
                )
            })
        }))
    };
    let buildings = each(&|at| {
        format!(
            r#"(kind: "base", team: "blue", at: {}), (kind: "house", team: "blue", at: {}, {house}),"#,
            at(4, 4),
            at(16, 5)
        )
    });
    let deposits = each(&|at| {
        format!(
            r#"(resource: "wood", at: {}, amount: 900), (resource: "gold", at: {}, amount: 900),"#,
            at(5, 18),
            at(18, 18)
        )
    });
    let pickups = each(&|at| {
        format!(
            r#"(kind: "ammo", at: {}), (kind: "health", at: {}),"#,
            at(2, 12),
            at(21, 12)
        )
    });
    let units = each(&|at| {
        format!(
            r#"(kind: "{kind}", team: "blue", at: {}, count: 10),"#,
            at(11, 11)
        )
    });
    format!(
        r#"(map: Rows({rows:?}), teams: [(name: "blue", wants: {{"gold": 1000000}})], rules: ({rules}),
            buildings: [{buildings}], deposits: [{deposits}], pickups: [{pickups}], units: [{units}])"#
    )
}

fn queries(size: usize) -> (String, f64) {
    let rules = r#"
        targets: [
            (name: "roof", find: Best(of: Buildings, within: 15)),
            (name: "lode", find: Best(of: Deposits, within: 15)),
            (name: "litter", find: Best(of: Pickups, within: 15)),
        ],
        goals: [(name: "harvest", add_factors: [("roof.known + lode.known + litter.known", Linear(-1, 1))])]"#;
    (patches(size, "harvester", "", rules), 10.0)
}

fn rates(size: usize) -> (String, f64) {
    let rules = r#"vars: [
        (name: "hunger", rate: "0.01 + load / 100"),
        (name: "crowding", of: Building, rate: "allies / 10"),
    ]"#;
    (patches(size, "harvester", "", rules), 10.0)
}

fn own_counts(size: usize) -> (String, f64) {
    let rules = r#"vars: [(name: "rent", of: Building, rate: "own.harvester / own.house")]"#;
    (patches(size, "harvester", "", rules), 10.0)
}

/// Each house makes a unit every second, and that lives for five.
fn births(size: usize) -> (String, f64) {
    let rules = r#"
        buildings: [(name: "house", routines: [(every: 1, does: [Spawn("mayfly")])])],
        kinds: [(name: "mayfly", like: "harvester", routines: [(every: 5, does: [Remove])])]"#;
    (patches(size, "harvester", "", rules), 15.0)
}

fn builders(size: usize) -> (String, f64) {
    (
        patches(size, "builder", r#"needs: {"wood": 500}"#, ""),
        10.0,
    )
}

#[expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]
fn time(level: &Arc<Level>, seconds: f64) -> Duration {
    let mut game = Game::new(level.clone(), 1);
    let started = std::time::Instant::now();
    while game.tick() < Tick::at(seconds) {
        game.step();
    }
    started.elapsed()
}

fn main() -> Result<(), Box<dyn Error>> {
    let names = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|name| !name.starts_with('-')),
    );
    println!("game      small, s  large, s  times the cost");
    for (name, scene) in SCENES {
        if !names.is_empty() && names.iter().all(|chosen| chosen != name) {
            continue;
        }
        let load = |size| {
            let (text, seconds) = scene(size);
            Game::builder()
                .parse(Source::new(name, &text))
                .map(|level| (Arc::new(level), seconds))
        };
        let games = [load(1)?, load(10)?];
        let mut least = [Duration::MAX; 2];
        for turn in 0..2 * ROUNDS {
            let (level, seconds) = &games[turn % 2];
            least[turn % 2] = least[turn % 2].min(time(level, *seconds));
        }
        let [small, large] = least.map(|time| time.as_secs_f64());
        println!("{name:9} {small:8.2} {large:9.2} {:15.1}", large / small);
    }
    Ok(())
}
