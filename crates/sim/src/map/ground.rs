//! Where units can stand now: terrain, less buildings and deposits, in connected regions.

use std::collections::{BTreeSet, VecDeque};

use bevy_ecs::prelude::Resource;
use bevy_math::Vec2;

use super::Lean;
use super::jump::Jumps;
use super::{Cell, Footprint, Grid, Map, Terrain, line_is_clear};

const BLOCKED: u32 = 0;
const UNLABELLED: u32 = u32::MAX;
const SIDES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
pub(super) const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Resource, Clone, Debug)]
pub(crate) struct Ground {
    /// Two cells have the same number if a unit can walk between them.
    regions: Grid<u32>,
    pub(super) jumps: Jumps,
    pub lean: Lean,
    /// The straight steps and then the diagonal ones, in the order in which searches try them.
    pub(super) steps: [(i32, i32); 8],
}

impl Ground {
    pub fn new(map: &Map, obstacles: impl IntoIterator<Item = Footprint>, lean: Lean) -> Self {
        let mut regions = map.terrain.map(|&terrain| if terrain == Terrain::Ground { UNLABELLED } else { BLOCKED });
        for cell in obstacles.into_iter().flat_map(|obstacle| obstacle.cells(0)) {
            regions.set(cell, BLOCKED);
        }
        // Diagonal steps never cut a corner, so they join nothing that straight steps do not.
        let mut label = BLOCKED;
        let mut waiting = Vec::new();
        for seed in regions.cells() {
            if regions.get(seed) == Some(UNLABELLED) {
                label += 1;
                regions.set(seed, label);
                waiting.push(seed);
            }
            while let Some(cell) = waiting.pop() {
                for next in SIDES.map(|(dx, dy)| cell.offset(dx, dy)) {
                    if regions.get(next) == Some(UNLABELLED) {
                        regions.set(next, label);
                        waiting.push(next);
                    }
                }
            }
        }
        let mut jumps = Jumps::new(regions.width, regions.height);
        regions.cells().filter(|&cell| regions.get(cell) != Some(BLOCKED)).for_each(|cell| jumps.set(cell, true));
        Self { regions, jumps, lean, steps: STEPS.map(|step| lean.turn(step)) }
    }

    #[inline]
    fn region(&self, cell: Cell) -> u32 {
        self.regions.get(cell).unwrap_or(BLOCKED)
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.region(cell) != BLOCKED
    }

    pub fn connects(&self, from: Cell, to: Cell) -> bool {
        self.is_open(from) && self.region(from) == self.region(to)
    }

    /// `cells`, without those that can be walked to from an earlier one.
    pub fn one_from_each_region(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let mut met = BTreeSet::new();
        cells.filter(|&cell| met.insert(self.region(cell))).collect()
    }

    /// Whether a unit at `from` can get to a point, or beside a square.
    pub fn can_reach(&self, from: Vec2, goal: Footprint) -> bool {
        goal.cells(i32::from(goal.half > 0.0)).any(|cell| self.connects(Cell::of(from), cell))
    }

    /// Whether a unit of `radius` can walk straight from one position to another.
    pub fn can_walk(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        // A little under the radius, since a unit that has been pushed off a wall just touches it.
        let side = (to - from).normalize_or_zero().perp() * (radius - 0.02);
        self.is_open(Cell::of(to))
            && [side, -side].iter().all(|&side| line_is_clear(from + side, to + side, |cell| !self.is_open(cell)))
    }

    /// The open cell nearest to `goal` that `suits`.
    pub fn nearest(&self, goal: Cell, mut suits: impl FnMut(Cell) -> bool) -> Option<Cell> {
        let mut best: Option<(i32, Cell)> = None;
        for radius in 0..self.regions.width.max(self.regions.height) {
            if best.is_some_and(|(squared, _)| squared < radius * radius) {
                break;
            }
            let ring = Cell::default().ring(radius).map(|offset| self.lean.turn(offset.into()));
            for cell in ring.map(|(dx, dy)| goal.offset(dx, dy)).filter(|&cell| self.is_open(cell)) {
                let squared = (cell.x - goal.x).pow(2) + (cell.y - goal.y).pow(2);
                if best.is_none_or(|(least, _)| squared < least) && suits(cell) {
                    best = Some((squared, cell));
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The cell nearest to `goal` that can be walked to from `from`.
    pub fn nearest_reachable(&self, from: Cell, goal: Cell) -> Cell {
        self.nearest(goal, |cell| self.connects(from, cell)).unwrap_or(from)
    }

    /// The cells that can be walked to from `start`, each with its number of steps, fewest first.
    pub fn spread(&self, start: Cell) -> impl Iterator<Item = (Cell, u32)> + '_ {
        self.spread_where(start, |_, _| true)
    }

    /// As [`Ground::spread`], through only the cells that are `allowed` after so many steps.
    pub fn spread_where(&self, start: Cell, allowed: impl Fn(Cell, u32) -> bool) -> impl Iterator<Item = (Cell, u32)> {
        let mut met = Met { start, near: [0; 64], far: BTreeSet::new() };
        met.insert(start);
        let mut waiting = VecDeque::with_capacity(128);
        waiting.push_back((start, 0));
        std::iter::from_fn(move || {
            let (cell, steps) = waiting.pop_front()?;
            for (next, _) in self.neighbours(cell) {
                if met.insert(next) && allowed(next, steps + 1) {
                    waiting.push_back((next, steps + 1));
                }
            }
            Some((cell, steps))
        })
    }

    /// The cells one step from `cell`, straight steps first, each with whether the step is diagonal.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Cell, bool)> + '_ {
        self.steps.iter().filter_map(move |&(dx, dy)| {
            let next = cell.offset(dx, dy);
            let is_diagonal = dx != 0 && dy != 0;
            let cuts_corner = || !self.is_open(cell.offset(dx, 0)) || !self.is_open(cell.offset(0, dy));
            (self.is_open(next) && !(is_diagonal && cuts_corner())).then_some((next, is_diagonal))
        })
    }

    /// `position`, moved just far enough that a unit of `radius` overlaps nothing.
    pub fn push_out(&self, mut position: Vec2, radius: f32) -> Vec2 {
        let cell = Cell::of(position);
        if !self.is_open(cell) {
            return self.nearest(self.lean.cell(position), |_| true).map_or(position, Cell::centre);
        }
        let inside = position - cell.centre();
        let toward = |along: f32| i32::from(along > 0.5 - radius) - i32::from(along < radius - 0.5);
        let dx = toward(inside.x);
        let dy = toward(inside.y);
        for next in [cell.offset(dx, 0), cell.offset(0, dy), cell.offset(dx, dy)] {
            if !self.is_open(next) {
                let edge = Footprint::square(next, 1).nearest(position);
                let away = (position - edge).try_normalize().unwrap_or((cell.centre() - next.centre()).normalize());
                position += away * (radius - position.distance(edge)).max(0.0);
            }
        }
        position
    }
}

/// The cells that a spread has met. Most spreads stay near their start, where a bit for each cell is enough.
struct Met {
    start: Cell,
    near: [u64; 64],
    far: BTreeSet<Cell>,
}

impl Met {
    #[inline]
    fn insert(&mut self, cell: Cell) -> bool {
        let x = (cell.x - self.start.x + 32) as u32;
        let y = (cell.y - self.start.y + 32) as usize;
        match self.near.get_mut(y).filter(|_| x < 64) {
            Some(row) => std::mem::replace(row, *row | 1 << x) >> x & 1 == 0,
            None => self.far.insert(cell),
        }
    }
}
