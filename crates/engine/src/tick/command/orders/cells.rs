//! An order to several units gives each a cell of its own, so that they do not jostle for one.

use std::collections::BTreeSet;

use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::{Cell, Footprint, Ground, assign_places, median_position};
use ironwill_rules::Thing;

use super::OrderRequest;
use crate::state::{Aim, GameConfig, NavGrids};

/// Cells between ranks, and between files: too far for one grenade to catch many.
const RANK_SPACING: f32 = 2.0;
/// More units than this are packed round the place, since ranks would reach too far from it.
const MAX_IN_RANKS: usize = 48;

impl OrderRequest<'_> {
    /// Aims each unit at a cell of its own, around the cell that the order names.
    pub fn a_cell_each(&self) -> Vec<Aim> {
        match self.positions {
            [_] => vec![self.on_ground(self.cell)],
            _ => self.assign_cells(self.cell, Vec::new()),
        }
    }

    /// Aims all the units at the same target.
    pub fn all_at(&self, thing: Thing, place: Footprint) -> Vec<Aim> {
        vec![Aim::at(thing, place, *self.world.resource()); self.positions.len()]
    }

    pub(super) fn on_ground(&self, cell: Cell) -> Aim {
        Aim::ground(cell.centre(), *self.world.resource())
    }

    pub(super) fn level(&self) -> &Level {
        self.world.resource::<GameConfig>()
    }

    pub(super) fn ground(&self) -> &Ground {
        self.world
            .resource::<NavGrids>()
            .for_unit(self.team, || self.all_swim)
    }

    /// Assigns `cells` to the units, and fills any shortfall with reachable cells around `goal`.
    pub(super) fn assign_cells(&self, goal: Cell, cells: Vec<Cell>) -> Vec<Aim> {
        self.assign_cells_from(self.start_at(goal), cells)
    }

    /// The cell to gather round: `goal` if that is open, since a way there may yet open, or else the
    /// nearest that any of the units can reach.
    pub(super) fn start_at(&self, goal: Cell) -> Cell {
        let ground = self.ground();
        if ground.is_open(goal) {
            return goal;
        }
        let origins = ground.one_from_each_region(self.positions.iter().map(|&at| Cell::of(at)));
        let nearest = ground.nearest(goal, |cell| {
            origins.iter().any(|&from| ground.connects(from, cell))
        });
        nearest.unwrap_or(Cell::of(self.positions[0]))
    }

    /// Lines the units up round `centre`, across the way that they come. Those for whom the ranks
    /// have no room stand as near it as they can.
    pub(super) fn in_ranks(&self, centre: Cell) -> Vec<Aim> {
        let (ground, count) = (self.ground(), self.positions.len());
        let middle = median_position(self.positions.iter().copied());
        let front = (centre.centre() - middle)
            .try_normalize()
            .filter(|_| count <= MAX_IN_RANKS);
        let files = (2 * count).isqrt().max(count.min(3));
        let cell = |front: Vec2, index: usize| {
            let rank = index / files;
            let width = files.min(count - rank * files);
            let aside = (index % files) as f32 - (width - 1) as f32 / 2.0;
            let back = rank as f32 - (count.div_ceil(files) - 1) as f32 / 2.0;
            let offset = front.perp() * aside * ground.tie_break.handedness() - front * back;
            ground
                .tie_break
                .cell(centre.centre() + offset * RANK_SPACING)
        };
        let cells = front
            .into_iter()
            .flat_map(|front| (0..count).map(move |index| cell(front, index)));
        let cells = cells.filter(|cell| ground.can_walk(centre.centre(), cell.centre(), 0.1));
        self.assign_cells_from(centre, cells.collect())
    }

    fn assign_cells_from(&self, start: Cell, mut cells: Vec<Cell>) -> Vec<Aim> {
        let chosen: BTreeSet<Cell> = cells.iter().copied().collect();
        let others = self
            .ground()
            .flood_fill(start)
            .map(|(cell, _)| cell)
            .filter(|cell| !chosen.contains(cell));
        cells.extend(
            others
                .chain(std::iter::repeat(start))
                .take(self.positions.len() - cells.len()),
        );
        let places: Vec<Vec2> = cells.iter().map(|cell| cell.centre()).collect();
        assign_places(self.positions, &places)
            .into_iter()
            .map(|place| self.on_ground(cells[place]))
            .collect()
    }
}
