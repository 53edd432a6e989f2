//! Noise that depends only on the place, for the look of things.

use bevy::prelude::*;
use ironwill_map::Cell;

/// A hash of a cell and a `salt`, as a number from 0 to 1.
pub(super) fn noise(cell: Cell, salt: u32) -> f32 {
    let mixed = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA6B)
        ^ salt.wrapping_mul(0xC2B2_AE35);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ mixed >> 12).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

/// Interpolates between the values at the four nearest cells.
pub(super) fn interpolate(point: Vec2, value: impl Fn(Cell) -> f32) -> f32 {
    let cell = Cell::new(point.x.floor() as i32, point.y.floor() as i32);
    let within = point - point.floor();
    let eased = within.lerp(within * within * (3.0 - 2.0 * within), 0.5);
    let row = |dy| value(cell.offset(0, dy)).lerp(value(cell.offset(1, dy)), eased.x);
    row(0).lerp(row(1), eased.y)
}

/// From 0 to 1, and changing smoothly from one cell to the next.
pub(super) fn smooth_noise(point: Vec2, salt: u32) -> f32 {
    interpolate(point, |cell| noise(cell, salt))
}
