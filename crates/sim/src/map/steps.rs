//! The steps from a cell to the eight round it. A set of those cells is nine bits, row by row from the lowest.

use super::TieBreak;

const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The order in which searches try steps.
#[derive(Clone, Debug)]
pub(super) struct StepOrder {
    /// The straight ones first.
    pub steps: [(i32, i32); 8],
    /// For each set of cells, a bit for each step that leads to one.
    leading_to: [u8; 512],
}

impl StepOrder {
    pub fn of(lean: TieBreak) -> Self {
        let steps = STEPS.map(|step| lean.turn(step));
        let mut leading_to = [0; 512];
        for bit in 0..9 {
            let step = steps.iter().position(|&step| step == (bit % 3 - 1, bit / 3 - 1)).map_or(0, |step| 1 << step);
            for others in 0..1 << bit {
                leading_to[1 << bit | others] = leading_to[others] | step;
            }
        }
        Self { steps, leading_to }
    }

    /// The steps that lead to `cells`, each with its place in the order.
    #[inline]
    pub fn steps_to(&self, cells: usize) -> impl Iterator<Item = (usize, (i32, i32))> {
        let mut left = self.leading_to[cells % 512];
        std::iter::from_fn(move || {
            let place = left.trailing_zeros() as usize;
            left &= left.wrapping_sub(1);
            Some((place, *self.steps.get(place)?))
        })
    }
}

/// `open`, without the corners that would be cut on the way to them.
#[inline]
pub(super) fn without_cut_corners(open: usize) -> usize {
    let rows = (open >> 1 & 0b001_000_001) * 0b101;
    let columns = (open >> 3 & 0b101) * 0b001_000_001;
    open & (0b010_101_010 | rows & columns)
}
