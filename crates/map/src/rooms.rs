//! Doorways, and which ground lies too open to be a room.

use crate::{Cell, Grid, Map, Terrain};

/// The size in cells of the largest area that counts as a room.
pub const MAX_ROOM_CELLS: usize = 110;

impl Map {
    /// Whether `cell` is in a gap of one or two cells between walls.
    pub fn is_doorway(&self, cell: Cell) -> bool {
        let is_gap = |dx: i32, dy: i32| {
            let is_wall =
                |steps: i32| self.terrain(cell.offset(dx * steps, dy * steps)) == Terrain::Wall;
            is_wall(1) && (is_wall(-1) || is_wall(-2)) || is_wall(-1) && is_wall(2)
        };
        is_gap(1, 0) || is_gap(0, 1)
    }

    /// Whether `cell` is known to be in no room.
    pub fn is_outdoors(&self, cell: Cell) -> bool {
        self.outdoors.get(cell) == Some(true)
    }

    pub(super) fn find_outdoors(&mut self) {
        let is_floor = |cell| self.terrain(cell) != Terrain::Wall && !self.is_doorway(cell);
        let values = self
            .terrain
            .cells()
            .map(|cell| if is_floor(cell) { u32::MAX } else { 0 })
            .collect();
        let mut floors = Grid {
            width: self.width(),
            height: self.height(),
            values,
        };
        let sizes = floors.label(u32::MAX);
        self.outdoors = floors.map(|&floor| sizes[floor as usize] > MAX_ROOM_CELLS);
    }
}
