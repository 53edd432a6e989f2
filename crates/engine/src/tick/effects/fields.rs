//! What time does to the fields on the ground: they spread, change by their rates, and fade.

use bevy_ecs::prelude::*;
use bevy_math::ops;
use ironwill_level::Level;
use ironwill_map::{Cell, Terrain};
use ironwill_mind::Id;
use ironwill_rules::{Field, FieldId, FieldScope, FieldSource, TICK_SECONDS, Tick};

use crate::state::{Commanders, FieldLayer, Fields};

/// Ticks between two updates.
pub(super) const PERIOD: u32 = 6;
const SECONDS: f32 = PERIOD as f32 * TICK_SECONDS;
/// A value that is nearer than this to its field's start goes back to the start.
const NEGLIGIBLE: f32 = 1e-3;

/// Every new value follows from the old ones, so the order of fields and cells does not matter.
pub(super) fn update(world: &mut World, level: &Level) {
    let old = world.resource::<Fields>();
    let mut sides = Vec::from_iter(level.teams.iter().map(|team| Some(team.side)));
    sides.sort_unstable();
    sides.dedup();
    let mut layers = Vec::new();
    for (field, _) in level.rules.names.fields.iter() {
        let is_shared = level.rules.field(field).of == FieldScope::World;
        for &side in if is_shared { &[None][..] } else { &sides } {
            let cells = match level.rules.field(field).source {
                Some(source) => influence_cells(world, field, source, side, level),
                None => next_cells(old, field, side, level),
            };
            layers.extend((!cells.is_empty()).then_some(FieldLayer { field, side, cells }));
        }
    }
    world.resource_mut::<Fields>().layers = layers;
}

/// The influence map of the side's first commander.
fn influence_cells(
    world: &World,
    id: FieldId,
    source: FieldSource,
    side: Option<usize>,
    level: &Level,
) -> Vec<(Cell, f32)> {
    let (now, max) = (*world.resource::<Tick>(), level.rules.field(id).max);
    let mut commanders = world.resource::<Commanders>().0.iter();
    let Some(commander) = commanders.find(|own| Some(level.teams[own.team.index()].side) == side)
    else {
        return Vec::new();
    };
    let map = &commander.memory.influence;
    let value = |cell: Cell| {
        let influence = map.at(cell.centre(), now);
        let value = match source {
            FieldSource::Danger => influence.threat,
            FieldSource::Prey => influence.prey,
        };
        (value >= NEGLIGIBLE).then_some((cell, value.min(max)))
    };
    map.cells(&level.map)
        .into_iter()
        .filter_map(value)
        .collect()
}

/// Reads a sorted list of cells at places that never go backward, which takes no search.
struct Cursor<'a> {
    rest: &'a [(Cell, f32)],
    start: f32,
}

impl Cursor<'_> {
    fn read(&mut self, cell: Cell) -> f32 {
        while let [first, rest @ ..] = self.rest
            && first.0 < cell
        {
            self.rest = rest;
        }
        (self.rest.first())
            .filter(|first| first.0 == cell)
            .map_or(self.start, |first| first.1)
    }
}

const BESIDE: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

fn next_cells(old: &Fields, id: FieldId, side: Option<usize>, level: &Level) -> Vec<(Cell, f32)> {
    let cursor = |id: FieldId| {
        let Field { of, start, .. } = *level.rules.field(id);
        Cursor {
            rest: old.cells(id, side.filter(|_| of == FieldScope::Team)),
            start,
        }
    };
    let field = level.rules.field(id);
    let mut own = cursor(id);
    let mut beside = BESIDE.map(|offset| (offset, cursor(id)));
    let read = field.rate.iter().flat_map(|rate| rate.measures());
    let mut inputs = Vec::from_iter(read.map(|input| (input, cursor(input))));
    let mut values = vec![0.0; level.rules.names.fields.len()];
    let is_ground = |cell| level.map.terrain(cell) == Terrain::Ground;
    let (flow, kept) = (
        field.spreads * SECONDS / 4.0,
        ops::powf(1.0 - field.fades, SECONDS),
    );

    let reached = BESIDE.iter().filter(|_| flow > 0.0);
    let reached =
        reached.flat_map(|&(dx, dy)| own.rest.iter().map(move |(cell, _)| cell.offset(dx, dy)));
    let marked = inputs
        .iter()
        .flat_map(|(_, input)| input.rest)
        .chain(own.rest);
    let mut cells = Vec::from_iter(
        marked
            .map(|own| own.0)
            .chain(reached.filter(|&cell| is_ground(cell))),
    );
    // They are a few sorted runs, which a stable sort merges.
    cells.sort();
    cells.dedup();
    let next = |cell: Cell| {
        let value = own.read(cell);
        let [west, east, north, south] = beside.each_mut().map(|((dx, dy), other)| {
            let other_cell = cell.offset(*dx, *dy);
            if is_ground(other_cell) {
                other.read(other_cell) - value
            } else {
                0.0
            }
        });
        for (input, cursor) in &mut inputs {
            values[input.index()] = cursor.read(cell);
        }
        let rate =
            (field.rate.as_ref()).map_or(0.0, |rate| rate.value(&|input| values[input.index()]));
        // Opposite sides are added first, so that a mirrored map gives the same sum.
        let value = value + flow * ((west + east) + (north + south)) + rate * SECONDS;
        let value = (field.start + (value - field.start) * kept).clamp(0.0, field.max);
        ((value - field.start).abs() >= NEGLIGIBLE).then_some((cell, value))
    };
    cells.into_iter().filter_map(next).collect()
}
