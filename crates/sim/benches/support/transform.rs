//! A level's text, mirrored or rotated. The transform knows only the ways in which this project's
//! own levels write a place.

use ironwill_sim::{Game, Level, Source};
use regex::{Captures, Regex};

/// One of the eight rotations and reflections of a map.
#[derive(Clone, Copy, Debug)]
pub struct MapTransform {
    pub flips_x: bool,
    pub flips_y: bool,
    /// The axes are swapped after the flips.
    pub swaps_axes: bool,
}

const FACINGS: [(&str, (i32, i32)); 8] = [
    ("North", (0, -1)),
    ("NorthEast", (1, -1)),
    ("East", (1, 0)),
    ("SouthEast", (1, 1)),
    ("South", (0, 1)),
    ("SouthWest", (-1, 1)),
    ("West", (-1, 0)),
    ("NorthWest", (-1, -1)),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is a pattern")
}

impl MapTransform {
    /// Number 0 changes nothing.
    pub fn number(number: u64) -> Self {
        Self {
            flips_x: number & 1 != 0,
            flips_y: number & 2 != 0,
            swaps_axes: number & 4 != 0,
        }
    }

    /// `last` is where the origin goes if it is flipped.
    fn cell(self, (x, y): (i32, i32), last: (i32, i32)) -> (i32, i32) {
        let x = if self.flips_x { last.0 - x } else { x };
        let y = if self.flips_y { last.1 - y } else { y };
        if self.swaps_axes { (y, x) } else { (x, y) }
    }

    pub fn level(self, name: &str, text: &str) -> Level {
        let parse = |text: &str| {
            Game::builder()
                .parse(Source::new(name, text))
                .unwrap_or_else(|errors| panic!("{errors}"))
        };
        let plain = parse(text);
        parse(&self.facings(&self.places(&self.rows(text), &plain)))
    }

    fn rows(self, text: &str) -> String {
        let transform_map = |map: &Captures| {
            let rows: Vec<&str> = map[1].split('"').skip(1).step_by(2).collect();
            let last = (rows[0].len() as i32 - 1, rows.len() as i32 - 1);
            let (width, height) = if self.swaps_axes {
                (rows.len(), rows[0].len())
            } else {
                (rows[0].len(), rows.len())
            };
            let mut transformed = vec![vec!['.'; width]; height];
            for (y, row) in (0..).zip(&rows) {
                for (x, letter) in (0..).zip(row.chars()) {
                    let (x, y) = self.cell((x, y), last);
                    transformed[y as usize][x as usize] = letter;
                }
            }
            format!(
                "Rows({:?})",
                Vec::from_iter(transformed.into_iter().map(String::from_iter))
            )
        };
        pattern(r"Rows\(\[([^\]]*)\]\)")
            .replace(text, transform_map)
            .into_owned()
    }

    /// A building's place is its top left cell, which is another cell once it is flipped.
    fn places(self, text: &str, level: &Level) -> String {
        let transform_place = |found: &Captures| {
            if found["before"].starts_with("accuracy") {
                return found[0].to_owned();
            }
            let kind = found
                .name("listed")
                .or(found.name("placed"))
                .map(|kind| kind.as_str());
            let building = kind.and_then(|kind| level.rules.names.buildings.get(kind));
            let size = building.map_or(1, |kind| i32::from(level.rules.building(kind).size));
            let [x, y] = ["x", "y"].map(|axis| found[axis].parse().expect("it is a number"));
            let (x, y) = self.cell(
                (x, y),
                (level.map.width() - size, level.map.height() - size),
            );
            format!("{}{x}, {y})", &found["before"])
        };
        let before = r#"kind: "(?<listed>\w+)"[^()]*at: \(|Place\("(?<placed>\w+)", |Task\("\w+", |accuracy: \(|\("#;
        pattern(&format!(r"(?<before>{before})(?<x>\d+), (?<y>\d+)\)"))
            .replace_all(text, transform_place)
            .into_owned()
    }

    fn facings(self, text: &str) -> String {
        let transform_facing = |found: &Captures| {
            let (_, step) = FACINGS
                .iter()
                .find(|(name, _)| *name == &found[1])
                .expect("it is a facing");
            let (name, _) = FACINGS
                .iter()
                .find(|(_, other)| *other == self.cell(*step, (0, 0)))
                .expect("all are listed");
            format!("facing: {name}")
        };
        pattern(r"facing: (\w+)")
            .replace_all(text, transform_facing)
            .into_owned()
    }
}
