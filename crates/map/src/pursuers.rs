//! The pursuers of a fleeing unit.

use bevy_math::{Vec2, Vec4};
use smallvec::SmallVec;

use crate::Cell;

/// The pursuers' x and y coordinates, four to a SIMD vector. A spare lane repeats another.
pub struct Pursuers(SmallVec<[(Vec4, Vec4); 2]>);

impl Pursuers {
    pub fn new(positions: &[Vec2]) -> Self {
        let lanes = |four: &[Vec2], axis: usize| {
            Vec4::from_array(std::array::from_fn(|lane| four[lane % four.len()][axis]))
        };
        Self(
            positions
                .chunks(4)
                .map(|four| (lanes(four, 0), lanes(four, 1)))
                .collect(),
        )
    }

    /// Whether a unit that takes `steps` to reach `cell` arrives at most one step after the first
    /// pursuer could.
    #[inline]
    pub fn cannot_intercept(&self, cell: Cell, steps: u32) -> bool {
        let min_distance = steps.saturating_sub(1) as f32;
        self.0.iter().all(|&(x, y)| {
            let dx = x - cell.x as f32;
            let dy = y - cell.y as f32;
            (dx * dx + dy * dy)
                .cmpge(Vec4::splat(min_distance * min_distance))
                .all()
        })
    }
}
