//! The steps from a cell to its eight neighbours. A set of neighbours is a 3×3 bit mask, row by row
//! from the lowest bit.

use crate::{TieBreak, set_bits};

const STEPS: [(i32, i32); 8] = [
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];

/// The order in which searches try steps.
#[derive(Clone, Debug)]
pub(super) struct StepOrder {
    /// The straight steps come first.
    pub steps: [(i32, i32); 8],
    /// For each mask of neighbours, a bit for each step that leads to one of them.
    steps_by_mask: [u8; 512],
}

impl StepOrder {
    pub fn of(tie_break: TieBreak) -> Self {
        let steps = STEPS.map(|step| tie_break.transform(step));
        let mut steps_by_mask = [0; 512];
        for bit in 0..9 {
            let step = steps
                .iter()
                .position(|&step| step == (bit % 3 - 1, bit / 3 - 1))
                .map_or(0, |step| 1 << step);
            for others in 0..1 << bit {
                steps_by_mask[1 << bit | others] = steps_by_mask[others] | step;
            }
        }
        Self {
            steps,
            steps_by_mask,
        }
    }

    /// The steps that lead to `cells`, each with its index in the order.
    #[inline]
    pub fn steps_to(&self, cells: usize) -> impl Iterator<Item = (usize, (i32, i32))> {
        set_bits(self.steps_by_mask[cells % 512].into())
            .map(move |index| (index, self.steps[index]))
    }
}

/// The mask `open`, without the diagonal neighbours that can only be reached by cutting a corner.
#[inline]
pub(super) const fn without_cut_corners(open: usize) -> usize {
    let rows = (open >> 1 & 0b001_000_001) * 0b101;
    let columns = (open >> 3 & 0b101) * 0b001_000_001;
    open & (0b010_101_010 | rows & columns)
}
