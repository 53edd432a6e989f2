//! Maps that each give the first team's squad one problem, of the kind that some tactic is meant to
//! solve.

use ironwill_map::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::grid::SymmetricGrid;
use super::scenery::MapBuilder;
use super::{LevelText, TEAMS, TeamCount, list};

const BLUE: usize = 0;
const RED: usize = 1;
const REACH: Vec2 = Vec2::new(16.0, 9.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum TacticalProblem {
    Siege,
    Causeway,
    House,
    Picket,
    Raid,
    Column,
}

/// Whether defenders are forced to hold their posts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// They neither run nor dodge.
    Forced,
    Free,
}

/// Builds the map of a tactical problem. Every team's positions are given in the first team's
/// frame.
struct TacticalMapBuilder<'a> {
    map: MapBuilder<'a>,
    /// The positions that must be open and connected.
    places: Vec<Vec2>,
    units: Vec<String>,
    /// The level's other fields.
    fields: String,
}

pub(super) fn generate(problem: TacticalProblem, rng: &mut Pcg32) -> Option<LevelText> {
    let map = MapBuilder::new(
        SymmetricGrid::new(44, 22, TeamCount::Two, Terrain::Ground),
        rng,
    );
    let mut builder = TacticalMapBuilder {
        map,
        places: Vec::new(),
        units: Vec::new(),
        fields: String::new(),
    };
    let (title, about) = match problem {
        TacticalProblem::Siege => {
            builder.siege();
            (
                "Siege",
                "Four without grenades against four who are dug in. There is a way round.",
            )
        }
        TacticalProblem::Causeway => {
            builder.causeway();
            (
                "Causeway",
                "Four without grenades against four who are dug in. There is no way round.",
            )
        }
        TacticalProblem::House => {
            builder.house()?;
            ("House", "Four must clear a house that four hold.")
        }
        TacticalProblem::Picket => {
            builder.picket();
            (
                "Picket",
                "Four stand out in front of their tower, and seven are coming.",
            )
        }
        TacticalProblem::Column => {
            builder.column();
            (
                "Column",
                "A squad of the quick and the slow marches on five who stand guard.",
            )
        }
        TacticalProblem::Raid => {
            builder.raid();
            (
                "Raid",
                "Raiders fall on the harvesters while the squad is elsewhere.",
            )
        }
    };
    let rows = builder.map.grid.finish(&builder.places, Terrain::Wall)?;
    let lost = match problem {
        TacticalProblem::Raid => r#"Lost("harvester")"#,
        TacticalProblem::Column => r#"Eliminate("blue")"#,
        _ => r#"Lost("attacker")"#,
    };
    let units = list("units: [", builder.units, "]");
    let ending = format!("    win: [Eliminate(\"red\")],\n    lose: [{lost}],\n");
    Some(LevelText {
        title,
        about,
        rows,
        team_fields: "",
        rest: format!("    fog: false,\n{units}{}{ending}", builder.fields),
    })
}

impl TacticalMapBuilder<'_> {
    /// Reserves a clearing at `x`, within `rows` rows of the centre.
    fn clearing(&mut self, x: f32, rows: i32, radius: f32) -> Vec2 {
        let place = Vec2::new(x, self.map.rng.random_range(-rows..rows) as f32 + 0.5);
        self.map.reserve(place, radius);
        place
    }

    fn add(&mut self, team: usize, kind: &str, count: u32, at: Vec2, route: &[Vec2]) {
        self.places.extend([at].iter().chain(route));
        let grid = &self.map.grid;
        let name = TEAMS[team];
        let facing = ["East", "West"][team];
        let route = grid.route(route, team);
        let at = grid.cell(at, team);
        let squad = if route.is_empty() {
            String::new()
        } else {
            format!(r#", squad: "{name} squad", route: [{route}]"#)
        };
        self.units.push(format!(
            r#"(kind: "{kind}", team: "{name}", at: {at}, facing: {facing}, count: {count}{squad})"#
        ));
    }

    /// Puts a defender at each of `posts`, with an order to hold.
    fn hold(&mut self, posts: &[Vec2], stance: Stance) {
        let to_the_last = stance == Stance::Forced;
        posts
            .iter()
            .for_each(|&post| self.add(RED, "attacker", 1, post, &[]));
        self.fields +=
            &format!("    orders: [(to: \"red\", order: Hold, force: {to_the_last})],\n");
    }

    /// Four defenders behind sandbags at `post`, and four attackers on their way there.
    fn dig_in(&mut self, start: Vec2, post: Vec2) {
        let mut rows = vec![-2.0, -1.0, 0.0, 1.0, 2.0];
        rows.remove(self.map.rng.random_range(0..rows.len()));
        self.map.grid.block(
            Terrain::LowCover,
            post + Vec2::new(1.0, -2.0),
            Vec2::new(1.0, 5.0),
        );
        self.add(BLUE, "attacker", 4, start, &[-post]);
        self.hold(
            &Vec::from_iter(rows.into_iter().map(|row| post + Vec2::Y * row)),
            Stance::Forced,
        );
        self.fields += "    rules: (kinds: [(name: \"attacker\", grenades: 0)]),\n";
    }

    fn scatter(&mut self) {
        let walls = self.map.rng.random_range(1..=3);
        self.map.scatter_walls(walls, REACH);
        self.map.scatter_sandbags(5, REACH);
    }

    fn siege(&mut self) {
        let start = self.clearing(-19.5, 5, 2.0);
        let post = self.clearing(-13.5, 2, 4.5);
        let side = if self.map.rng.random() { 1.0 } else { -1.0 };
        let wing = post + Vec2::new(2.0, side * self.map.rng.random_range(5..=6) as f32);
        let length = self.map.rng.random_range(6..=9) as f32;
        self.map
            .grid
            .block(Terrain::Wall, wing, Vec2::new(length, 1.0));
        for along in [-2.0, 1.0, 4.0, 7.0] {
            self.map.reserve(wing + Vec2::new(along, side), 2.0);
        }
        self.scatter();
        self.dig_in(start, post);
    }

    fn causeway(&mut self) {
        let start = self.clearing(-19.5, 2, 2.0);
        let post = Vec2::new(-13.5, 0.5);
        self.map
            .grid
            .paint(Terrain::Water, |point| point.y.abs() > 3.0);
        for x in [-7.0, -3.0] {
            let corner = Vec2::new(
                x + self.map.rng.random_range(0..=1) as f32,
                self.map.rng.random_range(-3..=0) as f32,
            );
            self.map
                .grid
                .block(Terrain::LowCover, corner, Vec2::new(1.0, 3.0));
        }
        self.dig_in(start, post);
    }

    fn house(&mut self) -> Option<()> {
        let start = self.clearing(-19.5, 5, 2.0);
        let doors = self.map.rng.random_range(1..=2);
        let room = self.map.room(doors, 1.0, Vec2::new(13.0, 5.0))?;
        let middle = (if room.x < 0.0 { room } else { -room }).floor() + 0.5;
        self.scatter();
        self.add(BLUE, "attacker", 4, start, &[-middle]);
        self.hold(
            &[(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
                .map(|offset| middle + Vec2::from(offset)),
            Stance::Free,
        );
        Some(())
    }

    fn picket(&mut self) {
        let tower = self.clearing(-16.5, 3, 3.0);
        let post = self.clearing(-1.5, 4, 1.5);
        let start = self.clearing(-19.5, 5, 2.0);
        self.scatter();
        self.add(BLUE, "attacker", 4, post, &[post]);
        self.add(RED, "attacker", 7, start, &[-post, -tower - Vec2::X * 2.0]);
        let at = self.map.grid.cell(tower, BLUE);
        self.fields += &format!("    buildings: [(kind: \"tower\", team: \"blue\", at: {at})],\n");
    }

    fn column(&mut self) {
        let start = self.clearing(-19.5, 5, 2.5);
        let post = self.clearing(-14.5, 5, 2.0);
        self.scatter();
        self.add(BLUE, "attacker", 3, start, &[-post]);
        self.add(BLUE, "patroller", 3, start + Vec2::X, &[-post]);
        self.add(RED, "attacker", 5, post, &[post]);
    }

    fn raid(&mut self) {
        let base = self.clearing(-11.5, 4, 3.0);
        let gold = self.clearing(-18.5, 5, 2.0);
        let post = self.clearing(7.5, 7, 1.5);
        let lair = Vec2::new(20.5, if gold.y > 0.0 { 9.5 } else { -9.5 });
        self.map.reserve(lair, 2.0);
        self.scatter();
        self.add(BLUE, "harvester", 5, base + Vec2::new(-3.0, 0.0), &[]);
        self.add(BLUE, "attacker", 4, post, &[post]);
        self.add(
            RED,
            "patroller",
            2,
            lair,
            &[-gold - Vec2::X * 2.0, -base + Vec2::X * 3.0],
        );
        let grid = &self.map.grid;
        self.fields += &format!(
            "    buildings: [(kind: \"base\", team: \"blue\", at: {})],\n    deposits: [(resource: \"gold\", at: {}, amount: 900)],\n",
            grid.corner(base, BLUE),
            grid.cell(gold, BLUE),
        );
    }
}
