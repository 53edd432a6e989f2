//! Rooms: small stretches of ground whose only ways in are narrow gaps in walls.

use std::collections::BTreeSet;

use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, Ground, MAX_ROOM_CELLS, Map, Terrain, min_by_lazy_cost};
use rustc_hash::FxHashSet;

use crate::state::Room;

const MIN_ROOM_CELLS: usize = 9;
/// Cells inside the door at which a grenade does most good, and is safe to throw.
const GRENADE_DEPTH: f32 = 4.0;

impl Room {
    /// The room that `inside` is in, as a squad at `from` would enter it.
    pub fn around(map: &Map, ground: &Ground, inside: Cell, from: Vec2) -> Option<Self> {
        if map.is_outdoors(inside) {
            return None;
        }
        let mut cells = FxHashSet::from_iter([inside]);
        let mut doors = Vec::new();
        let mut frontier = vec![inside];
        while let Some(cell) = frontier.pop() {
            for next in [
                cell.offset(1, 0),
                cell.offset(-1, 0),
                cell.offset(0, 1),
                cell.offset(0, -1),
            ] {
                if map.terrain(next) == Terrain::Wall {
                } else if map.is_doorway(next) {
                    doors.extend(ground.is_open(next).then_some(next));
                } else if map.is_outdoors(next) {
                    return None;
                } else if cells.insert(next) {
                    frontier.push(next);
                }
            }
            if cells.len() > MAX_ROOM_CELLS {
                return None;
            }
        }
        let cells = BTreeSet::from_iter(cells.into_iter().filter(|&cell| ground.is_open(cell)));
        if cells.len() < MIN_ROOM_CELLS {
            return None;
        }
        let with_costs = doors
            .into_iter()
            .map(|door| (ground.tie_break.distance(from, door.centre()), door));
        let (_, door) = min_by_lazy_cost(with_costs, |door| {
            ground.detour(map, from, Footprint::point(door.centre()))
        })?;
        let in_view = cells
            .iter()
            .filter(|cell| map.has_line_of_sight(door.centre(), cell.centre()));
        let depth_error =
            |cell: &Cell| (cell.centre().distance(door.centre()) - GRENADE_DEPTH).abs();
        let heart = *in_view.min_by_key(|cell| {
            FloatOrd(
                depth_error(cell) * 2.0 + ground.tie_break.distance(inside.centre(), cell.centre()),
            )
        })?;
        Some(Self {
            cells,
            door,
            centre: heart,
        })
    }
}
