//! Cells, and squares of cells.

use bevy_math::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

/// A square of the map, counted from the top left. Its middle is the position `(x, y)`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Cell {
    /// Cells from the left.
    pub x: i32,
    /// Cells from the top.
    pub y: i32,
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

impl std::fmt::Debug for Cell {
    /// Formats the cell as a level writes it, because error messages quote values that hold cells.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}

impl Cell {
    /// The cell at `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds `position`.
    #[inline]
    pub fn of(position: Vec2) -> Self {
        Self::of_both(position, position)[0]
    }

    /// The cells that hold two positions, for the work of one.
    #[inline]
    pub(crate) fn of_both(first: Vec2, second: Vec2) -> [Self; 2] {
        let [x0, y0, x1, y1] = floor(Vec4::new(first.x, first.y, second.x, second.y) + 0.5);
        [Self::new(x0, y0), Self::new(x1, y1)]
    }

    /// The cell's centre.
    #[inline]
    pub fn centre(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }

    /// The cell this far to the right and down.
    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self {
            x: self.x + dx,
            y: self.y + dy,
        }
    }

    /// The cells at a Chebyshev distance of `radius` from this one.
    pub fn ring(self, radius: i32) -> impl Iterator<Item = Self> {
        (-radius..=radius).flat_map(move |dy| {
            let stride = if dy.abs() == radius {
                1
            } else {
                2 * radius as usize
            };
            (-radius..=radius)
                .step_by(stride)
                .map(move |dx| self.offset(dx, dy))
        })
    }
}

/// A fast floor, which runs for every ray. `f32::floor` is a library call on processors without
/// SSE4.1, and a cast must check its range.
#[inline]
fn floor(values: Vec4) -> [i32; 4] {
    /// Adding this leaves the nearest whole number in the low bits of a float.
    const SHIFT: f32 = (3 << 22) as f32;
    const LIMIT: f32 = (1 << 21) as f32;
    if !values.abs().cmplt(Vec4::splat(LIMIT)).all() {
        return floor_slow(values);
    }
    let shifted = values + SHIFT;
    let excess = Vec4::select((shifted - SHIFT).cmpgt(values), Vec4::ONE, Vec4::ZERO);
    (shifted - excess)
        .to_array()
        .map(|whole| whole.to_bits().wrapping_sub(SHIFT.to_bits()) as i32)
}

#[cold]
fn floor_slow(values: Vec4) -> [i32; 4] {
    values.to_array().map(|value| value.floor() as i32)
}

/// The ground that something covers: a square, or a point if `half` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    /// The footprint's centre.
    pub centre: Vec2,
    /// Half of the footprint's side length.
    pub half: f32,
}

impl Footprint {
    /// A point.
    pub fn point(centre: Vec2) -> Self {
        Self { centre, half: 0.0 }
    }

    /// `size` × `size` cells, whose top left one is `corner`.
    pub fn square(corner: Cell, size: u8) -> Self {
        let half = f32::from(size) / 2.0;
        Self {
            centre: corner.centre() + (half - 0.5),
            half,
        }
    }

    /// The point of the footprint that is nearest to `from`.
    #[inline]
    pub fn nearest(self, from: Vec2) -> Vec2 {
        from.clamp(self.centre - self.half, self.centre + self.half)
    }

    /// The distance from `from` to the footprint's edge.
    #[inline]
    pub fn distance(self, from: Vec2) -> f32 {
        self.nearest(from).distance(from)
    }

    /// The footprint's cells, and those up to `margin` cells outside it.
    pub fn cells(self, margin: i32) -> impl Iterator<Item = Cell> {
        let inner = (self.half - 0.5).max(0.0);
        let first = Cell::of(self.centre - inner);
        let last = Cell::of(self.centre + inner);
        (first.y - margin..=last.y + margin)
            .flat_map(move |y| (first.x - margin..=last.x + margin).map(move |x| Cell { x, y }))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floor_agrees_with_std() {
        let edges = [
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            2047.5,
            2_097_152.0,
            4_194_303.5,
            4_194_304.0,
            3e9,
            f32::INFINITY,
            f32::NAN,
        ];
        let near = edges
            .into_iter()
            .flat_map(|edge: f32| [edge.next_down(), edge, edge.next_up()]);
        for value in near.flat_map(|value| [value, -value]) {
            assert_eq!(
                super::floor(super::Vec4::splat(value)),
                [value.floor() as i32; 4],
                "{value}"
            );
        }
    }
}
