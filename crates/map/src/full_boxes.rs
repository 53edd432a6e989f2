//! Whether a rectangle of cells is all open, in two reads. Most lines of sight and most walks have
//! nothing in their bounding box, and then need no ray.

use crate::Cell;
use crate::bit_grid::BitGrid;

/// Layer `k` has a bit for each cell that says whether the `2^k` cells from there down are all set.
const LAYERS: usize = 5;
const MAX_HEIGHT: u32 = 1 << LAYERS;
/// What eight bytes hold, wherever in the first of them a row starts.
const MAX_WIDTH: u32 = 57;

/// A sparse table over the rows of a [`BitGrid`].
#[derive(Clone, Debug)]
pub(super) struct FullBoxes {
    bytes: Vec<u8>,
    bytes_per_row: usize,
    bytes_per_layer: usize,
    width: i32,
    height: i32,
}

impl FullBoxes {
    pub fn of(rows: &BitGrid, width: i32, height: i32) -> Self {
        let bytes_per_row = (width as usize).div_ceil(64) * 8;
        let bytes_per_layer = bytes_per_row * height as usize;
        let mut bytes = Vec::with_capacity(LAYERS * bytes_per_layer + 8);
        for y in 0..height {
            for x in (0..width).step_by(64) {
                bytes.extend(rows.word_at(y, x).to_le_bytes());
            }
        }
        bytes.resize(LAYERS * bytes_per_layer + 8, 0);
        for layer in 1..LAYERS {
            let (before, own) =
                bytes[(layer - 1) * bytes_per_layer..].split_at_mut(bytes_per_layer);
            let lower = before
                .get(bytes_per_row << (layer - 1)..)
                .unwrap_or_default();
            for (own, (upper, lower)) in own.iter_mut().zip(before.iter().zip(lower)) {
                *own = upper & lower;
            }
        }
        Self {
            bytes,
            bytes_per_row,
            bytes_per_layer,
            width,
            height,
        }
    }

    /// Whether every cell from `first` to `last` is set. A very large rectangle never counts as full.
    #[inline]
    pub fn is_full(&self, [first, last]: [Cell; 2]) -> bool {
        let across = last.x.wrapping_sub(first.x) as u32;
        let down = last.y.wrapping_sub(first.y) as u32;
        let is_inside = (first.x | first.y) >= 0 && last.x < self.width && last.y < self.height;
        if !is_inside || across >= MAX_WIDTH || down >= MAX_HEIGHT - 1 {
            return false;
        }
        let layer = (down + 1).ilog2();
        let start = layer as usize * self.bytes_per_layer + first.x as usize / 8;
        let row = |y: i32| {
            let bytes = self.bytes[start + y as usize * self.bytes_per_row..].first_chunk();
            bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes))
        };
        let common = row(first.y) & row(last.y + 1 - (1 << layer));
        (!common >> (first.x & 7)) << (63 - across) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;

    #[test]
    fn a_box_is_full_if_all_its_cells_are() {
        let (width, height) = (70, 34);
        let values = (0..width * height).map(|at| at % 397 != 200).collect();
        let grid = Grid {
            width,
            height,
            values,
        };
        let boxes = FullBoxes::of(&BitGrid::of(&grid, |&open| open), width, height);
        for first in grid.cells().step_by(7).chain([Cell::new(-1, 0)]) {
            for (across, down) in [(0, 0), (3, 1), (9, 2), (1, 6), (2, 15), (0, 30), (56, 0)] {
                let row = |dy| (0..=across).all(|dx| grid.get(first.offset(dx, dy)) == Some(true));
                let corners = [first, first.offset(across, down)];
                assert_eq!(boxes.is_full(corners), (0..=down).all(row), "{corners:?}");
            }
        }
    }
}
