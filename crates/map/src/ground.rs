//! The navigation grid: terrain without the cells that buildings and deposits block, divided into
//! connected regions.

use std::collections::BTreeSet;

use bevy_ecs::prelude::Resource;
use bevy_math::Vec2;

use crate::bit_grid::BitGrid;
use crate::full_boxes::FullBoxes;
use crate::jump_point_search::JumpGrid;
use crate::search_cache::CacheKey;
use crate::steps::{StepOrder, without_cut_corners};
use crate::{Cell, Footprint, Grid, Hazards, Map, PathRequest, Terrain, TieBreak, path_segments};

const BLOCKED: u32 = 0;
const UNLABELLED: u32 = u32::MAX;
/// A connected region: a unit can walk between any two of its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Region(u32);

/// The cells on which units can stand.
#[derive(Resource, Clone, Debug)]
pub struct Ground {
    /// The region of each cell. Two cells have the same number if a unit can walk between them.
    regions: Grid<u32>,
    pub(super) id: CacheKey,
    pub(super) jumps: JumpGrid,
    /// The largest region and its cells, which spare most look-ups in the far larger `regions`.
    mainland: (u32, BitGrid),
    /// The cells that have nothing blocked beside them.
    clear: BitGrid,
    open_boxes: FullBoxes,
    pub tie_break: TieBreak,
    pub(super) step_order: StepOrder,
}

impl Ground {
    /// The open cell nearest to `place` that a unit at `from` could reach, if need be by breaking
    /// through buildings.
    pub fn nearest_reachable_on_terrain(&self, map: &Map, from: Cell, place: Vec2) -> Cell {
        let bare = map.bare_ground();
        self.nearest(map.clamp(self.tie_break.cell(place)), |cell| {
            bare.connects(from, cell)
        })
        .unwrap_or(from)
    }

    pub fn new(
        map: &Map,
        obstacles: impl IntoIterator<Item = Footprint>,
        tie_break: TieBreak,
    ) -> Self {
        Self::for_unit(map, false, obstacles, tie_break)
    }

    /// As [`Ground::new`], with water open too for a unit that `swims`.
    pub fn for_unit(
        map: &Map,
        swims: bool,
        obstacles: impl IntoIterator<Item = Footprint>,
        tie_break: TieBreak,
    ) -> Self {
        let mut regions = map.terrain.map(|&terrain| {
            if terrain == Terrain::Ground || swims && terrain == Terrain::Water {
                UNLABELLED
            } else {
                BLOCKED
            }
        });
        for cell in obstacles.into_iter().flat_map(|obstacle| obstacle.cells(0)) {
            regions.set(cell, BLOCKED);
        }
        // Diagonal steps never cut a corner, so they join nothing that straight steps do not.
        let sizes = regions.label(UNLABELLED);
        let largest = (0..)
            .zip(sizes)
            .max_by_key(|&(_, size)| size)
            .map_or(BLOCKED, |(region, _)| region);
        let mut jumps = JumpGrid::new(regions.width, regions.height);
        for (y, row) in (0..).zip(regions.values.chunks(regions.width as usize)) {
            for (x, _) in (0..).zip(row).filter(|(_, region)| **region != BLOCKED) {
                jumps.set(Cell::new(x, y), true);
            }
        }

        Self {
            id: CacheKey::new(),
            open_boxes: FullBoxes::of(&jumps.rows, regions.width, regions.height),
            mainland: (largest, BitGrid::of(&regions, |&region| region == largest)),
            regions,
            clear: jumps.rows.eroded(),
            jumps,
            tie_break,
            step_order: StepOrder::of(tie_break),
        }
    }

    /// The width and height in cells.
    pub(super) fn size(&self) -> (i32, i32) {
        (self.regions.width, self.regions.height)
    }

    #[inline]
    fn region(&self, cell: Cell) -> u32 {
        match &self.mainland {
            (region, cells) if cells.has(cell) => *region,
            _ if !self.is_open(cell) => BLOCKED,
            _ => self.regions.get(cell).unwrap_or(BLOCKED),
        }
    }

    #[inline]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.regions.index(cell).is_some()
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.jumps.rows.has(cell)
    }

    /// The region of `position`, or of the ground beside it if nobody can stand there.
    #[inline]
    pub fn region_at(&self, position: Vec2) -> Region {
        Region(self.region(Cell::of(self.nearest_standable(position))))
    }

    #[inline]
    pub fn is_in(&self, cell: Cell, Region(region): Region) -> bool {
        region != BLOCKED && self.region(cell) == region
    }

    #[inline]
    pub fn connects(&self, from: Cell, to: Cell) -> bool {
        self.is_in(to, Region(self.region(from)))
    }

    /// `cells`, without those that can be walked to from an earlier one.
    pub fn one_from_each_region(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let mut seen = BTreeSet::new();
        cells
            .filter(|&cell| seen.insert(self.region(cell)))
            .collect()
    }

    /// Whether a unit at `from` can get to a point, or beside a square.
    pub fn can_reach(&self, from: Vec2, goal: Footprint) -> bool {
        let region = Region(self.region(Cell::of(from)));
        if goal.half == 0.0 {
            return self.is_in(Cell::of(goal.centre), region);
        }
        goal.cells(1).any(|cell| self.is_in(cell, region))
    }

    /// Whether a unit of `radius` can walk straight from one position to another.
    pub fn can_walk(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        if self.open_boxes.is_full(Cell::around(from, to, radius)) {
            return true;
        }
        // A little under the radius, since a unit that has been pushed off a wall just touches it.
        let side = (to - from).normalize_or_zero().perp() * (radius - 0.02);
        self.is_open(Cell::of(to))
            && [side, -side]
                .iter()
                .all(|&side| self.jumps.rows.line_is_clear(from + side, to + side))
    }

    /// The open cell nearest to `goal` for which `accept` holds.
    pub fn nearest(&self, goal: Cell, mut accept: impl FnMut(Cell) -> bool) -> Option<Cell> {
        let mut best: Option<(i32, Cell)> = None;
        for radius in 0..self.regions.width.max(self.regions.height) {
            if best.is_some_and(|(squared, _)| squared < radius * radius) {
                break;
            }
            for y in -radius..radius + 1 {
                let stride = if y.abs() == radius { 1 } else { 2 * radius };
                let mut x = -radius;
                while x <= radius {
                    let squared = x * x + y * y;
                    if best.is_none_or(|(best_squared, _)| squared < best_squared) {
                        let (dx, dy) = self.tie_break.transform((x, y));
                        let cell = goal.offset(dx, dy);
                        if self.is_open(cell) && accept(cell) {
                            best = Some((squared, cell));
                        }
                    }
                    x += stride;
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The cell nearest to `goal` that can be walked to from `from`.
    pub fn nearest_reachable(&self, from: Cell, goal: Cell) -> Cell {
        self.nearest(goal, |cell| self.connects(from, cell))
            .unwrap_or(from)
    }

    /// Where to break through from, if only buildings or deposits cut `from` off from `goal`: the
    /// last place that can be reached on the way over the bare terrain.
    pub fn breach(&self, map: &Map, from: Vec2, goal: Footprint) -> Option<Vec2> {
        const RADIUS: f32 = 0.4;
        const STEP: f32 = 0.5;
        let bare = map.bare_ground();
        if self.can_reach(from, goal) || !bare.can_reach(from, goal) {
            return None;
        }
        let hazards = Hazards::none(map);
        let corners = bare.find_path(&PathRequest {
            from,
            goal,
            radius: RADIUS,
            hazards,
        });
        let points = path_segments(from, &corners).flat_map(|(from, to)| {
            let steps = (from.distance(to) / STEP) as u32;
            (0..=steps).map(move |step| from.move_towards(to, step as f32 * STEP))
        });
        let last = points
            .map(Cell::of)
            .filter(|&cell| self.connects(Cell::of(from), cell))
            .last();
        last.map(Cell::centre)
    }

    /// The cells one step from `cell`, straight steps first, each with whether the step is
    /// diagonal.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Cell, bool)> + '_ {
        let steps = self.step_order.steps_to(self.neighbour_mask(cell));
        steps.map(move |(_, (dx, dy))| (cell.offset(dx, dy), dx != 0 && dy != 0))
    }

    /// As [`Ground::neighbours`], but as a 3×3 bit mask.
    #[inline]
    pub(super) fn neighbour_mask(&self, cell: Cell) -> usize {
        if self.is_clear(cell) {
            const { without_cut_corners(0b111_111_111) }
        } else if self.contains(cell) {
            without_cut_corners(self.jumps.rows.around(cell.y, cell.x))
        } else {
            0
        }
    }

    /// `position`, moved just far enough that a unit of `radius` overlaps nothing.
    #[inline]
    pub fn push_out(&self, position: Vec2, radius: f32) -> Vec2 {
        let cell = Cell::of(position);
        if self.is_clear(cell) {
            position
        } else {
            self.push_off_neighbours(position, cell, radius)
        }
    }

    /// Whether neither `cell` nor any beside it is blocked.
    #[inline]
    pub fn is_clear(&self, cell: Cell) -> bool {
        self.clear.has(cell)
    }

    fn push_off_neighbours(&self, mut position: Vec2, cell: Cell, radius: f32) -> Vec2 {
        if !self.is_open(cell) {
            return self
                .nearest(self.tie_break.cell(position), |_| true)
                .map_or(position, Cell::centre);
        }
        let inside = position - cell.centre();
        let toward = |along: f32| i32::from(along > 0.5 - radius) - i32::from(along < radius - 0.5);
        let dx = toward(inside.x);
        let dy = toward(inside.y);
        for next in [cell.offset(dx, 0), cell.offset(0, dy), cell.offset(dx, dy)] {
            if !self.is_open(next) {
                let edge = Footprint::square(next, 1).nearest(position);
                let away = (position - edge)
                    .try_normalize()
                    .unwrap_or((cell.centre() - next.centre()).normalize());
                position += away * (radius - position.distance(edge)).max(0.0);
            }
        }
        position
    }
}
