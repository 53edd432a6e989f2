//! The values of the fields on the ground. Only the cells that differ from a field's start are kept.

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{FieldId, FieldScope, TeamId};
use serde::{Deserialize, Serialize};

/// One field: the world's, or one side's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FieldLayer {
    pub field: FieldId,
    /// `None` for the world's.
    pub side: Option<usize>,
    /// Sorted by cell.
    pub cells: Vec<(Cell, f32)>,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fields {
    /// Sorted by field and side.
    pub layers: Vec<FieldLayer>,
}

impl Fields {
    /// The side whose layer of `field` is meant when `team` uses it.
    pub fn side_of(field: FieldId, team: TeamId, level: &Level) -> Option<usize> {
        (level.rules.field(field).of == FieldScope::Team).then(|| level.teams[team.index()].side)
    }

    fn position(&self, field: FieldId, side: Option<usize>) -> Result<usize, usize> {
        (self.layers).binary_search_by_key(&(field, side), |layer| (layer.field, layer.side))
    }

    /// The cells on which the layer of this `side` differs from its start.
    pub fn cells(&self, field: FieldId, side: Option<usize>) -> &[(Cell, f32)] {
        (self.position(field, side)).map_or(&[], |at| &self.layers[at].cells)
    }

    pub fn value(&self, field: FieldId, team: TeamId, cell: Cell, level: &Level) -> f32 {
        let cells = self.cells(field, Self::side_of(field, team, level));
        let found = cells.binary_search_by_key(&cell, |own| own.0);
        found.map_or(level.rules.field(field).start, |at| cells[at].1)
    }

    pub fn add(&mut self, field: FieldId, team: TeamId, cell: Cell, amount: f32, level: &Level) {
        let max = level.rules.field(field).max;
        let value = (self.value(field, team, cell, level) + amount).clamp(0.0, max);
        let side = Self::side_of(field, team, level);
        let at = self.position(field, side).unwrap_or_else(|at| {
            let cells = Vec::new();
            self.layers.insert(at, FieldLayer { field, side, cells });
            at
        });
        let cells = &mut self.layers[at].cells;
        match cells.binary_search_by_key(&cell, |own| own.0) {
            Ok(at) => cells[at].1 = value,
            Err(at) => cells.insert(at, (cell, value)),
        }
    }

    /// Carries the values over to edited rules, within their new limits. A field that has changed
    /// its scope starts afresh.
    pub fn rebind(&mut self, new: &Level) {
        self.layers.retain_mut(|layer| {
            let field = new.rules.field(layer.field);
            layer
                .cells
                .iter_mut()
                .for_each(|cell| cell.1 = cell.1.min(field.max));
            layer.side.is_some() == (field.of == FieldScope::Team)
        });
    }
}
