//! An order to several units gives each a cell of its own, so that they do not jostle for one.

use std::collections::BTreeSet;

use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::{Cell, Footprint, Ground, assign_places};
use ironwill_rules::Thing;

use super::OrderRequest;
use crate::state::{Aim, GameConfig, NavGrids};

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
        self.world.resource::<NavGrids>().of(self.team)
    }

    /// Assigns `cells` to the units, and fills any shortfall with reachable cells around `goal`.
    pub(super) fn assign_cells(&self, goal: Cell, cells: Vec<Cell>) -> Vec<Aim> {
        self.assign_cells_from(
            self.ground()
                .nearest_reachable(Cell::of(self.positions[0]), goal),
            cells,
        )
    }

    pub(super) fn assign_cells_from(&self, start: Cell, mut cells: Vec<Cell>) -> Vec<Aim> {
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
