//! Rooms: small stretches of ground whose only ways in are narrow gaps in walls.

use std::collections::BTreeSet;

use bevy_math::{FloatOrd, Vec2};

use crate::map::{Cell, Map, Terrain};
use crate::map::{Footprint, Ground, cheapest_with};
use crate::state::Room;

const LARGEST_ROOM: usize = 110;
const SMALLEST_ROOM: usize = 9;
/// Cells inside the door at which a grenade does most good, and is safe to throw.
const HEART_DEPTH: f32 = 4.0;

impl Room {
    /// The room that `inside` is in, as a squad at `from` would enter it.
    pub fn around(map: &Map, ground: &Ground, inside: Cell, from: Vec2) -> Option<Self> {
        let mut cells = BTreeSet::from([inside]);
        let mut doors = Vec::new();
        let mut waiting = vec![inside];
        while let Some(cell) = waiting.pop() {
            for next in [cell.offset(1, 0), cell.offset(-1, 0), cell.offset(0, 1), cell.offset(0, -1)] {
                if map.terrain(next) == Terrain::Wall {
                } else if is_doorway(map, next) {
                    doors.extend(ground.is_open(next).then_some(next));
                } else if cells.insert(next) {
                    waiting.push(next);
                }
            }
            if cells.len() > LARGEST_ROOM {
                return None;
            }
        }
        cells.retain(|&cell| ground.is_open(cell));
        if cells.len() < SMALLEST_ROOM {
            return None;
        }
        let priced = doors.into_iter().map(|door| (ground.lean.distance(from, door.centre()), door));
        let (_, door) = cheapest_with(priced, |door| ground.detour(map, from, Footprint::point(door.centre())))?;
        let in_view = cells.iter().filter(|cell| map.has_line_of_sight(door.centre(), cell.centre()));
        let heart = *in_view.min_by_key(|cell| {
            FloatOrd(
                (cell.centre().distance(door.centre()) - HEART_DEPTH).abs() * 2.0
                    + ground.lean.distance(inside.centre(), cell.centre()),
            )
        })?;
        Some(Self { cells, door, heart })
    }
}

/// Whether `cell` is in a gap of one or two cells between walls.
fn is_doorway(map: &Map, cell: Cell) -> bool {
    [(1, 0), (0, 1)].into_iter().any(|(dx, dy)| {
        let open = |sign: i32| {
            (1..=2)
                .take_while(|step| map.terrain(cell.offset(dx * sign * step, dy * sign * step)) != Terrain::Wall)
                .count()
        };
        open(1) + open(-1) <= 1
    })
}
