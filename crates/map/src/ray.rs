//! The cells that a straight line passes through.

use bevy_math::Vec2;

use crate::Cell;

/// Whether the line from `from` to `to` enters no cell that `blocks`. A line through a corner is
/// stopped only if the cells on both sides block.
#[inline]
pub(crate) fn line_is_clear(from: Vec2, to: Vec2, blocks: impl Fn(Cell) -> bool) -> bool {
    const CORNER_TOLERANCE: f32 = 1e-5;
    let mut cell = Cell::of(from);
    let last = Cell::of(to);
    let step_x = (last.x - cell.x).signum();
    let step_y = (last.y - cell.y).signum();
    let per_cell = (to - from).abs().recip();
    // How far along the line, from 0 to 1, the next edge of each axis lies.
    let mut edge_x = (cell.x as f32 + 0.5 * step_x as f32 - from.x).abs() * per_cell.x;
    let mut edge_y = (cell.y as f32 + 0.5 * step_y as f32 - from.y).abs() * per_cell.y;
    while cell != last {
        let across = cell.x != last.x && (cell.y == last.y || edge_x <= edge_y + CORNER_TOLERANCE);
        let down = cell.y != last.y && (!across || edge_y <= edge_x + CORNER_TOLERANCE);
        if across && down && blocks(cell.offset(step_x, 0)) && blocks(cell.offset(0, step_y)) {
            return false;
        }
        if across {
            cell.x += step_x;
            edge_x += per_cell.x;
        }
        if down {
            cell.y += step_y;
            edge_y += per_cell.y;
        }
        if blocks(cell) {
            return false;
        }
    }
    true
}
