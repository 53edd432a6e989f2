//! The planner's yardstick: plain A*, with a heuristic that knows what actions cost, and with
//! counters capped.

use crate::baseline::{Packed, Step};

pub struct Informed<'a> {
    problem: &'a Packed,
    /// For each flag of the goal, its bit and the cost of the cheapest action that puts it right.
    flags: Vec<(u64, u32)>,
    /// For each counter of the goal, its shift, its least, and the lowest cost of raising it by
    /// one.
    counters: Vec<(u32, u64, u32)>,
    /// For each counter that only rises, its shift and the value past which no condition tells a
    /// difference.
    caps: Vec<(u32, u64)>,
}

/// What `step` adds to a counter. Taking away borrows from the byte above, so that is given back
/// first.
fn change(step: &Step, shift: u32) -> i8 {
    (step.added.wrapping_add(1 << (shift - 1)) >> shift) as i8
}

impl<'a> Informed<'a> {
    pub fn of(problem: &'a Packed) -> Self {
        let Packed { goal, actions, .. } = problem;
        let cheapest_fix = |bit: u64| {
            let fixes = |step: &&Step| {
                bit & if goal.wanted & bit != 0 {
                    step.set
                } else {
                    step.cleared
                } != 0
            };
            (
                bit,
                actions
                    .iter()
                    .filter(fixes)
                    .map(|step| step.cost)
                    .min()
                    .unwrap_or(0),
            )
        };
        let flags = (0..64)
            .map(|place| 1 << place)
            .filter(|bit| goal.tested & bit != 0)
            .map(cheapest_fix)
            .collect();

        // An action's cost is shared among all that it adds, so that the counters' costs can be
        // summed.
        let gain = |step: &Step| {
            goal.bounds
                .iter()
                .map(|bound| change(step, bound.0).max(0) as u32)
                .sum::<u32>()
        };
        let price = |shift| {
            actions
                .iter()
                .filter(|step| change(step, shift) > 0)
                .map(|step| step.cost / gain(step))
                .min()
                .unwrap_or(0)
        };
        let counters = goal
            .bounds
            .iter()
            .map(|&(shift, least, _)| (shift, least, price(shift)))
            .collect();

        let bounds = || actions.iter().chain([goal]).flat_map(|step| &step.bounds);
        let cap = |shift: u32| {
            let edges = bounds().filter(|bound| bound.0 == shift);
            let highest = edges
                .map(|&(_, least, most)| if most < 0xFF { most + 1 } else { least })
                .max()?;
            actions
                .iter()
                .all(|step| change(step, shift) >= 0)
                .then_some((shift, highest))
        };
        Self {
            problem,
            flags,
            counters,
            caps: (8..64).step_by(8).filter_map(cap).collect(),
        }
    }

    /// The cost of a cheapest plan.
    pub fn solve(&self) -> Option<u32> {
        let Packed {
            start,
            goal,
            actions,
        } = self.problem;
        let capped = |state: u64| {
            self.caps.iter().fold(state, |state, &(shift, cap)| {
                state - ((state >> shift & 0xFF).saturating_sub(cap) << shift)
            })
        };
        let successors = |&state: &u64| {
            actions
                .iter()
                .filter(move |step| step.applies(state))
                .map(move |step| (capped(step.apply(state)), step.cost))
        };
        let estimate = |&state: &u64| {
            let lacking = |&(shift, least, price): &(u32, u64, u32)| {
                least.saturating_sub(state >> shift & 0xFF) as u32 * price
            };
            let wrong = self
                .flags
                .iter()
                .filter(|(bit, _)| (state ^ goal.wanted) & bit != 0);
            wrong
                .map(|&(_, cost)| cost)
                .fold(self.counters.iter().map(lacking).sum(), u32::max)
        };
        pathfinding::prelude::astar(start, successors, estimate, |&state| goal.applies(state))
            .map(|(_, cost)| cost)
    }
}
