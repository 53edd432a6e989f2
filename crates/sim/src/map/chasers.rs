//! Those who are after a runner.

use bevy_math::{Vec2, Vec4};
use smallvec::SmallVec;

use super::Cell;

/// Their positions, four at a time. A lane that is left over repeats another.
pub(crate) struct Chasers(SmallVec<[(Vec4, Vec4); 2]>);

impl Chasers {
    pub fn new(positions: &[Vec2]) -> Self {
        let lanes =
            |four: &[Vec2], axis: usize| Vec4::from_array(std::array::from_fn(|lane| four[lane % four.len()][axis]));
        Self(positions.chunks(4).map(|four| (lanes(four, 0), lanes(four, 1))).collect())
    }

    /// Whether a runner who takes so many `steps` to `cell` is there at most one step after any of them could be.
    #[inline]
    pub fn are_too_late_for(&self, cell: Cell, steps: u32) -> bool {
        let least = steps.saturating_sub(1) as f32;
        self.0.iter().all(|&(x, y)| {
            let across = x - cell.x as f32;
            let down = y - cell.y as f32;
            (across * across + down * down).cmpge(Vec4::splat(least * least)).all()
        })
    }
}
