//! The cells that a straight line passes through.

use bevy_math::Vec2;

use crate::Cell;
use crate::bit_grid::BitGrid;

impl BitGrid {
    /// Whether the line from `from` to `to` enters only cells that are set. A line through a corner is
    /// stopped only if the cells on both sides block.
    pub fn line_is_clear(&self, from: Vec2, to: Vec2) -> bool {
        const CORNER_TOLERANCE: f32 = 1e-5;
        let [first, last] = Cell::of_both(from, to);
        let (Some(mut at), Some(_)) = (self.bit_of(first), self.bit_of(last)) else {
            return first == last;
        };
        let (dx, dy) = (last.x - first.x, last.y - first.y);
        let per_cell = (to - from).abs().recip();
        // How far along the line, from 0 to 1, the next edge of each axis lies.
        let mut edge_x = (first.x as f32 + 0.5 * dx.signum() as f32 - from.x).abs() * per_cell.x;
        let mut edge_y = (first.y as f32 + 0.5 * dy.signum() as f32 - from.y).abs() * per_cell.y;
        let (mut columns, mut rows) = (dx.abs(), dy.abs());
        let (across, down) = (
            dx.signum() as isize,
            dy.signum() as isize * self.bits_per_line() as isize,
        );
        let blocks = |at: usize, step: isize| !self.bit(at.wrapping_add_signed(step));
        while columns > 0 && rows > 0 {
            let goes_across = edge_x <= edge_y + CORNER_TOLERANCE;
            let goes_down = !goes_across | (edge_y <= edge_x + CORNER_TOLERANCE);
            if goes_across & goes_down && blocks(at, across) && blocks(at, down) {
                return false;
            }
            // Which edge comes next cannot be foreseen, so the step is made without a branch.
            let step = across * isize::from(goes_across) + down * isize::from(goes_down);
            if blocks(at, step) {
                return false;
            }
            at = at.wrapping_add_signed(step);
            edge_x += f32::from_bits(per_cell.x.to_bits() * u32::from(goes_across));
            edge_y += f32::from_bits(per_cell.y.to_bits() * u32::from(goes_down));
            columns -= i32::from(goes_across);
            rows -= i32::from(goes_down);
        }
        let step = if columns > 0 { across } else { down };
        (1..(columns + rows) as isize + 1).all(|cells| !blocks(at, step * cells))
    }
}
