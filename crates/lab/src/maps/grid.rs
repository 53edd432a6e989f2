//! A terrain grid with rotational symmetry: whatever is drawn for the first team is drawn for each,
//! rotated about the centre.
//!
//! Points are relative to the centre, and the first team lies to the west. With three teams the
//! cells cannot be rotated exactly, so the teams' parts match only to within a cell.

use std::collections::BTreeSet;

use ironwill_map::{Cell, Terrain, Vec2};
use pathfinding::prelude::bfs_reach;

use super::TeamCount;

const SINE_OF_60: f32 = 0.866_025_4;

pub(super) struct SymmetricGrid {
    width: i32,
    height: i32,
    /// For each team, the direction to which the x axis is rotated.
    rotations: Vec<Vec2>,
    cells: Vec<Terrain>,
}

impl SymmetricGrid {
    /// Width and height must be even, so that the centre is a corner of cells.
    pub fn new(width: i32, height: i32, teams: TeamCount, terrain: Terrain) -> Self {
        let rotations = match teams {
            TeamCount::Two => vec![Vec2::X, Vec2::NEG_X],
            TeamCount::Three => vec![
                Vec2::X,
                Vec2::new(-0.5, SINE_OF_60),
                Vec2::new(-0.5, -SINE_OF_60),
            ],
            TeamCount::Four => vec![Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y],
        };
        Self {
            width,
            height,
            rotations,
            cells: vec![terrain; (width * height) as usize],
        }
    }

    /// The vector from the centre to a corner.
    pub fn half(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32) / 2.0
    }

    /// `point`, rotated for each team.
    pub fn rotated(&self, point: Vec2) -> impl Iterator<Item = Vec2> {
        self.rotations
            .iter()
            .map(move |rotation| rotation.rotate(point))
    }

    /// The cell at `point` for `team`.
    pub fn cell(&self, point: Vec2, team: usize) -> Cell {
        Cell::of(self.rotations[team].rotate(snapped(point)) + self.half() - 0.5)
    }

    /// The cells at `points` for `team`, as the entries of a RON list.
    pub fn route(&self, points: &[Vec2], team: usize) -> String {
        Vec::from_iter(
            points
                .iter()
                .map(|&point| self.cell(point, team).to_string()),
        )
        .join(", ")
    }

    /// The top left of the four cells that meet at `point`, for `team`.
    pub fn corner(&self, point: Vec2, team: usize) -> Cell {
        Cell::of(self.rotations[team].rotate(point.round()) + self.half() - 1.0)
    }

    fn all(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    fn is_ground(&self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x)
            && (0..self.height).contains(&cell.y)
            && self.cells[(cell.y * self.width + cell.x) as usize] == Terrain::Ground
    }

    pub fn paint(&mut self, terrain: Terrain, covers: impl Fn(Vec2) -> bool) {
        self.paint_within(terrain, Vec2::ZERO, self.half().length(), covers);
    }

    /// As [`SymmetricGrid::paint`], for a shape that lies within `radius` of `centre`.
    pub fn paint_within(
        &mut self,
        terrain: Terrain,
        centre: Vec2,
        radius: f32,
        covers: impl Fn(Vec2) -> bool,
    ) {
        let origin = self.half() - 0.5;
        for rotation in &self.rotations {
            let middle = Vec2::new(rotation.x, -rotation.y).rotate(centre) + origin;
            let (from, to) = (
                Cell::of(middle - radius - 1.0),
                Cell::of(middle + radius + 1.0),
            );
            for y in from.y.max(0)..=to.y.min(self.height - 1) {
                for x in from.x.max(0)..=to.x.min(self.width - 1) {
                    if covers(rotation.rotate(Cell::new(x, y).centre() - origin)) {
                        self.cells[(y * self.width + x) as usize] = terrain;
                    }
                }
            }
        }
    }

    pub fn disc(&mut self, terrain: Terrain, centre: Vec2, radius: f32) {
        self.paint_within(terrain, centre, radius, |point| {
            point.distance_squared(centre) <= radius * radius
        });
    }

    /// Draws a line through `points`, with round ends.
    pub fn stroke(&mut self, terrain: Terrain, points: &[Vec2], radius: f32) {
        let is_near = |point: Vec2, from: Vec2, to: Vec2| {
            let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6))
                .clamp(0.0, 1.0);
            point.distance_squared(from.lerp(to, along)) <= radius * radius
        };
        self.paint(terrain, |point| {
            points
                .windows(2)
                .any(|ends| is_near(point, ends[0], ends[1]))
        });
    }

    /// Fills a rectangle of `size` cells, to the east and south from the cell at `corner`.
    pub fn block(&mut self, terrain: Terrain, corner: Vec2, size: Vec2) {
        let from = corner.floor();
        self.paint_within(terrain, from + size / 2.0, size.length() / 2.0, |point| {
            point.cmpge(from).all() && point.cmplt(from + size).all()
        });
    }

    /// Returns the map's rows, with unreachable ground replaced by `filling`. Returns `None` unless
    /// all `places` of all teams are connected.
    pub fn finish(&mut self, places: &[Vec2], filling: Terrain) -> Option<Vec<String>> {
        let neighbours = |cell: &Cell| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .map(|(x, y)| Cell::new(cell.x + x, cell.y + y))
                .into_iter()
                .filter(|&cell| self.is_ground(cell))
        };
        let reached: BTreeSet<Cell> =
            bfs_reach(self.cell(*places.first()?, 0), neighbours).collect();
        let mut cells = (0..self.rotations.len())
            .flat_map(|team| places.iter().map(move |&place| (place, team)));
        cells
            .all(|(place, team)| reached.contains(&self.cell(place, team)))
            .then_some(())?;
        for (cell, terrain) in self.all().zip(&mut self.cells) {
            if *terrain == Terrain::Ground && !reached.contains(&cell) {
                *terrain = filling;
            }
        }
        Some(
            self.cells
                .chunks(self.width as usize)
                .map(|row| row.iter().map(|terrain| terrain.letter()).collect())
                .collect(),
        )
    }
}

/// The centre of the cell that `point` is in.
fn snapped(point: Vec2) -> Vec2 {
    point.floor() + 0.5
}
