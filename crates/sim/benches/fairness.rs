//! Do equal sides come out even? Each fight is played with its units listed in both orders, its
//! teams listed in both orders, and its map in all eight rotations and reflections.
//!
//! `cargo bench -p ironwill-sim --bench fairness` prints how often the side wins that each of those
//! might favour. It fails if one is further from even than chance explains, or if a game does not
//! end. `-- N` plays N times as many, and N can be a fraction.

use std::process::ExitCode;
use std::sync::Arc;

use ironwill_sim::{Game, Outcome, Tick};

#[path = "support/transform.rs"]
mod transform;

use transform::MapTransform;

/// Standard deviations from even. Fair sides pass all the counts of a run about 99 times in 100.
const MAX_DEVIATION: f64 = 3.5;
const SECONDS: f64 = 1800.0;
const SIDES: [&str; 2] = ["blue", "red"];
const ADVANTAGES: [&str; 4] = ["units first", "team first", "west", "north"];

/// A level in parts, with blue in the west.
struct Fight {
    name: &'static str,
    /// Seeds for each of the 32 ways to set it up.
    seeds: u64,
    /// The map, and all that lies on it.
    ground: String,
    /// The fields of a team, apart from its name.
    team: &'static str,
    /// Each side's buildings and units.
    buildings: [String; 2],
    units: [String; 2],
    /// The condition that a side has lost, in which `{}` stands for it.
    defeat: &'static str,
}

/// The sides march to and fro, so that survivors who have passed each other meet again.
fn in_the_open(name: &'static str, kinds: &[&str], seeds: u64) -> Fight {
    let side = |team: &str, from: i32, to: i32| {
        let entries = kinds.chunk_by(|a, b| a == b).map(|alike| {
            let (kind, count) = (alike[0], alike.len());
            format!(
                "(kind: {kind:?}, team: {team:?}, at: ({from}, 7), count: {count}, route: [({to}, 7), ({from}, 7)]),"
            )
        });
        entries.collect()
    };
    Fight {
        name,
        seeds,
        ground: format!("map: Rows({:?}),", vec![".".repeat(40); 15]),
        team: "",
        buildings: Default::default(),
        units: [side("blue", 3, 36), side("red", 36, 3)],
        defeat: "Eliminate({})",
    }
}

fn skirmish(name: &'static str, seeds: u64) -> Fight {
    let level = Game::builder().open_built_in(name).expect("it is built in");
    let text = level.files.level.text();
    let list = |field: &str| {
        let (_, rest) = text
            .split_once(&format!("\n    {field}"))
            .expect("it has the field");
        rest.split_once("\n    ]").expect("the list ends").0
    };
    let by_side = |field| {
        SIDES.map(|team| {
            list(field)
                .lines()
                .filter(|line| line.contains(team))
                .collect()
        })
    };
    Fight {
        name,
        seeds,
        ground: format!(
            "map: Rows([{}]), deposits: [{}\n], pickups: [{}\n],",
            list("map: Rows(["),
            list("deposits: ["),
            list("pickups: [")
        ),
        team: r#"stock: {"gold": 90, "iron": 30}, wants: {"gold": 200, "iron": 200}, commander: "normal""#,
        buildings: by_side("buildings: ["),
        units: by_side("units: ["),
        defeat: r#"Of({}, Lost("base"))"#,
    }
}

impl Fight {
    /// Each of `listed_first` and `first_team` is a position in [`SIDES`].
    fn text(&self, listed_first: usize, first_team: usize) -> String {
        let in_order =
            |sides: &[String; 2]| format!("{}{}", sides[listed_first], sides[1 - listed_first]);
        let [player, enemy] = [first_team, 1 - first_team].map(|side| format!("{:?}", SIDES[side]));
        format!(
            "(format: 1, {} teams: [(name: {player}, {team}), (name: {enemy}, {team})], buildings: [{}], units: [{}], win: [{}], lose: [{}])",
            self.ground,
            in_order(&self.buildings),
            in_order(&self.units),
            self.defeat.replace("{}", &enemy),
            self.defeat.replace("{}", &player),
            team = self.team,
        )
    }

    /// For each game of one set-up, whether the winner had each of [`ADVANTAGES`], where that
    /// applies. A game that did not end gives `None`.
    fn play(&self, setup: u64, seeds: u64) -> Vec<Option<[Option<bool>; 4]>> {
        let transform = MapTransform::number(setup % 8);
        let listed_first = (setup / 8 % 2) as usize;
        let first_team = (setup / 16) as usize;
        let level = Arc::new(transform.level(self.name, &self.text(listed_first, first_team)));
        let play = |seed| {
            let mut game = Game::new(level.clone(), seed);
            game.run_until(Tick::at(SECONDS));
            let winner = match game.outcome() {
                Outcome::Won => first_team,
                Outcome::Lost => 1 - first_team,
                Outcome::Undecided => return None,
            };
            let is_nearer_origin = (winner == 0) != transform.flips_x;
            let [west, north] = [false, true]
                .map(|swapped| (transform.swaps_axes == swapped).then_some(is_nearer_origin));
            Some([
                Some(winner == listed_first),
                Some(winner == first_team),
                west,
                north,
            ])
        };
        // Every game has a seed of its own, or one set-up would only mirror another.
        (0..seeds)
            .map(|seed| play((setup * 10_000 + seed) * 7 + setup / 4))
            .collect()
    }
}

fn main() -> ExitCode {
    let times: f64 = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(1.0);
    let fights = [
        in_the_open("marksman duel", &["marksman"], 32),
        in_the_open("attacker duel", &["attacker"], 32),
        in_the_open("five attackers", &["attacker"; 5], 32),
        in_the_open(
            "five mixed",
            &["attacker", "attacker", "patroller", "patroller", "marksman"],
            32,
        ),
        skirmish("fords", 4),
        skirmish("quarry", 4),
    ];
    println!(
        "{:16}{:>7}{:>12}{}",
        "wins of the side",
        "games",
        "unfinished",
        ADVANTAGES.map(|edge| format!("{edge:>13}")).concat()
    );
    let mut code = ExitCode::SUCCESS;
    for fight in &fights {
        let half = |first| {
            (first..32)
                .step_by(2)
                .flat_map(|setup| fight.play(setup, (fight.seeds as f64 * times).ceil() as u64))
                .collect::<Vec<_>>()
        };
        let games = std::thread::scope(|scope| {
            let odd = scope.spawn(|| half(1));
            [
                half(0),
                odd.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            ]
            .concat()
        });
        let unfinished = games.iter().filter(|game| game.is_none()).count();
        print!("{:16}{:7}{unfinished:12}", fight.name, games.len());
        let mut is_fair = true;
        for edge in 0..ADVANTAGES.len() {
            let counted = games
                .iter()
                .flatten()
                .filter_map(|advantages| advantages[edge]);
            let played = counted.clone().count() as f64;
            let won = counted.filter(|&won| won).count() as f64;
            is_fair &= (2.0 * won - played).abs() <= MAX_DEVIATION * played.sqrt();
            print!("{:12.1}%", 100.0 * won / played);
        }
        println!("{}", if is_fair { "" } else { "  not even" });
        if !is_fair || unfinished > 0 {
            code = ExitCode::FAILURE;
        }
    }
    code
}
