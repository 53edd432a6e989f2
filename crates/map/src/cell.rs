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

    /// The first and last cell of the box round two positions, widened by `margin`.
    #[inline]
    pub(crate) fn around(one: Vec2, other: Vec2, margin: f32) -> [Self; 2] {
        Self::of_both(one.min(other) - margin, one.max(other) + margin)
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
    /// Adding this leaves the whole part in the upper half of a double, and the fraction in the lower.
    const SHIFT: f64 = (3 << 19) as f64;
    /// Far beyond any map.
    const LIMIT: Vec4 = Vec4::splat((1 << 18) as f32);
    let upper_half = |value: f64| (value.to_bits() >> 32) as i32;
    let values = Vec4::select(values.cmpgt(-LIMIT), values, -LIMIT).min(LIMIT);
    values
        .to_array()
        .map(|value| upper_half(f64::from(value) + SHIFT) - upper_half(SHIFT))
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
        if self.half == 0.0 {
            return self.centre;
        }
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
    fn a_position_on_an_edge_is_in_the_later_cell() {
        let edges = [
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            2047.5,
            200_000.5,
            3e9,
            f32::INFINITY,
        ];
        let near = edges
            .into_iter()
            .flat_map(|edge: f32| [edge.next_down(), edge, edge.next_up()]);
        for value in near.flat_map(|value| [value, -value]) {
            let whole = ((value + 0.5).floor() as i32).clamp(-1 << 18, 1 << 18);
            assert_eq!(
                super::Cell::of(super::Vec2::splat(value)),
                (whole, whole).into(),
                "{value}"
            );
        }
    }
}
