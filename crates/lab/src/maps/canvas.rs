//! A map on which whatever is drawn for the first team is drawn for each, turned about the middle.
//!
//! Points are measured from the middle, and the first team lies to the west. With three teams the cells cannot be
//! turned exactly, so their parts are alike to within a cell.

use std::collections::BTreeSet;

use ironwill_sim::{Cell, Terrain, Vec2};
use pathfinding::prelude::bfs_reach;

use super::Teams;

const SINE_OF_60: f32 = 0.866_025_4;

pub(super) struct Canvas {
    width: i32,
    height: i32,
    /// For each team, where the x axis is turned to.
    turns: Vec<Vec2>,
    cells: Vec<Terrain>,
}

impl Canvas {
    /// Both sides are even, so that the middle is a corner of cells.
    pub fn new(width: i32, height: i32, teams: Teams, terrain: Terrain) -> Self {
        let turns = match teams {
            Teams::Two => vec![Vec2::X, Vec2::NEG_X],
            Teams::Three => vec![Vec2::X, Vec2::new(-0.5, SINE_OF_60), Vec2::new(-0.5, -SINE_OF_60)],
            Teams::Four => vec![Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y],
        };
        Self { width, height, turns, cells: vec![terrain; (width * height) as usize] }
    }

    /// From the middle to a corner.
    pub fn half(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32) / 2.0
    }

    /// `point` for each team.
    pub fn images(&self, point: Vec2) -> impl Iterator<Item = Vec2> {
        self.turns.iter().map(move |turn| turn.rotate(point))
    }

    /// The cell at `point` for `team`.
    pub fn cell(&self, point: Vec2, team: usize) -> Cell {
        Cell::of(self.turns[team].rotate(snapped(point)) + self.half() - 0.5)
    }

    /// The top left of the four cells that meet at `point`, for `team`.
    pub fn corner(&self, point: Vec2, team: usize) -> Cell {
        Cell::of(self.turns[team].rotate(point.round()) + self.half() - 1.0)
    }

    fn all(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    pub fn paint(&mut self, terrain: Terrain, covers: impl Fn(Vec2) -> bool) {
        let middle = self.half() - 0.5;
        for (cell, painted) in self.all().zip(&mut self.cells) {
            if self.turns.iter().any(|turn| covers(turn.rotate(cell.centre() - middle))) {
                *painted = terrain;
            }
        }
    }

    pub fn disc(&mut self, terrain: Terrain, centre: Vec2, radius: f32) {
        self.paint(terrain, |point| point.distance_squared(centre) <= radius * radius);
    }

    /// A line through `points`, with round ends.
    pub fn stroke(&mut self, terrain: Terrain, points: &[Vec2], radius: f32) {
        let is_near = |point: Vec2, from: Vec2, to: Vec2| {
            let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
            point.distance_squared(from.lerp(to, along)) <= radius * radius
        };
        self.paint(terrain, |point| points.windows(2).any(|ends| is_near(point, ends[0], ends[1])));
    }

    /// So many cells to the east and south from the one at `corner`.
    pub fn block(&mut self, terrain: Terrain, corner: Vec2, size: Vec2) {
        let from = corner.floor();
        self.paint(terrain, |point| point.cmpge(from).all() && point.cmplt(from + size).all());
    }

    /// The rows, with ground that cannot be reached made `filling`. `None` unless each team can get to each `place` of
    /// every team.
    pub fn finish(&mut self, places: &[Vec2], filling: Terrain) -> Option<Vec<String>> {
        let is_open = |cell: &Cell| {
            (0..self.width).contains(&cell.x)
                && (0..self.height).contains(&cell.y)
                && self.cells[(cell.y * self.width + cell.x) as usize] == Terrain::Ground
        };
        let beside = |cell: &Cell| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .map(|(x, y)| Cell::new(cell.x + x, cell.y + y))
                .into_iter()
                .filter(is_open)
        };
        let reached: BTreeSet<Cell> = bfs_reach(self.cell(*places.first()?, 0), beside).collect();
        let mut cells = (0..self.turns.len()).flat_map(|team| places.iter().map(move |&place| (place, team)));
        cells.all(|(place, team)| reached.contains(&self.cell(place, team))).then_some(())?;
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

/// The middle of the cell that `point` is in.
fn snapped(point: Vec2) -> Vec2 {
    point.floor() + 0.5
}
