//! Tie-breaking. Every search must try some direction first, so the seed chooses which.

use bevy_math::Vec2;

use crate::Cell;

/// One of the eight symmetries of a square. Over eight consecutive seeds, no direction is favoured.
#[derive(Clone, Copy, Debug)]
pub struct TieBreak {
    swaps_axes: bool,
    flips_x: bool,
    flips_y: bool,
    /// The direction in which [`TieBreak::bias`] rises.
    slope: Vec2,
}

impl Default for TieBreak {
    fn default() -> Self {
        Self::of(0)
    }
}

impl TieBreak {
    pub fn of(seed: u64) -> Self {
        let symmetry = Self {
            flips_x: seed & 1 != 0,
            flips_y: seed & 2 != 0,
            swaps_axes: seed & 4 != 0,
            slope: Vec2::ZERO,
        };
        Self {
            slope: Cell::from(symmetry.transform((3, 8))).centre(),
            ..symmetry
        }
    }

    #[inline]
    pub fn transform(self, (x, y): (i32, i32)) -> (i32, i32) {
        let (x, y) = if self.swaps_axes { (y, x) } else { (x, y) };
        (
            if self.flips_x { -x } else { x },
            if self.flips_y { -y } else { y },
        )
    }

    /// 1 if right is the side that is tried first, and -1 if left is.
    #[inline]
    pub fn handedness(self) -> f32 {
        if self.swaps_axes ^ self.flips_x ^ self.flips_y {
            -1.0
        } else {
            1.0
        }
    }

    /// The distance between two positions, with a tiny bias that tells equal distances apart.
    #[inline]
    pub fn distance(self, from: Vec2, to: Vec2) -> f32 {
        from.distance(to) + self.bias(to - from)
    }

    /// A tiny amount to add to the cost of what lies at `offset`, so that equal costs differ.
    #[inline]
    pub fn bias(self, offset: Vec2) -> f32 {
        offset.dot(self.slope) * 1e-4
    }

    /// As [`Cell::of`], for a position that may lie just between cells, such as the middle of a
    /// building.
    #[inline]
    pub fn cell(self, position: Vec2) -> Cell {
        Cell::of(position + Cell::from(self.transform((1, 1))).centre() * 1e-3)
    }
}
