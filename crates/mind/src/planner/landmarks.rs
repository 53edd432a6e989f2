//! Landmarks: atoms that every plan must make true.
//!
//! A landmark is an atom of the goal, or a precondition that all the achievers of another landmark
//! share. Each operator's cost is split among the atoms that it achieves (uniform cost
//! partitioning), so the landmarks' shares add up to an admissible heuristic.

use super::task::{Atom, PlanningTask};
use super::{OperatorIndex, Price};
use crate::Mistake;
use crate::facts::Relation;

/// Shares are fixed-point numbers, with this many to one unit of cost.
pub(super) const SHARE_SCALE: u64 = 60;
/// Keeps a sum of shares far from overflow. A lower bound may always be lowered.
const MAX_BOUND: u64 = 1 << 50;

/// Finds the shared preconditions of each atom's achievers, and the atoms among which each
/// operator's cost is split.
pub(super) fn find(
    task: &mut PlanningTask,
    operator_index: &mut OperatorIndex,
) -> Result<(), Mistake> {
    for atom in &mut task.atoms {
        let needs = || {
            atom.achievers
                .iter()
                .map(|&achiever| &task.packed[achiever].needs)
        };
        let Some(fewest) = needs().min_by_key(|needs| needs.len()) else {
            continue;
        };
        operator_index.reserve(fewest.len() * atom.achievers.len().div_ceil(4))?;
        let is_shared = |need: &usize| needs().all(|needs| needs.binary_search(need).is_ok());
        atom.shared_preconditions = fewest.iter().copied().filter(is_shared).collect();
    }
    // Leaving a place is a side effect of going to another, so the cost is better charged to the
    // arrival.
    let is_gain = |&atom: &usize| {
        let need = task.atoms[atom].need;
        need.relation == Relation::AtLeast || need.relation == Relation::Equals && need.value != 0
    };
    for packed in &mut task.packed {
        let gains: Vec<usize> = packed.achieves.iter().copied().filter(is_gain).collect();
        packed.cost_bearers = if gains.is_empty() {
            packed.achieves.clone()
        } else {
            gains
        };
    }
    Ok(())
}

/// Sets each atom's share: the least that one step toward that atom can cost.
pub(super) fn partition_costs(
    task: &PlanningTask,
    prices: &[Option<Price>],
    shares: &mut Vec<u64>,
) {
    shares.clear();
    shares.resize(task.atoms.len(), MAX_BOUND);
    for (packed, price) in task
        .packed
        .iter()
        .zip(prices)
        .filter_map(|(packed, price)| Some((packed, (*price)?)))
    {
        let share = u64::from(price.fixed) * SHARE_SCALE / packed.cost_bearers.len().max(1) as u64;
        for &atom in &packed.achieves {
            shares[atom] = shares[atom].min(if packed.cost_bearers.binary_search(&atom).is_ok() {
                share
            } else {
                0
            });
        }
    }
    // An atom with no usable achiever is a dead end. The reachability check finds that, and can
    // explain it.
    shares
        .iter_mut()
        .filter(|share| **share == MAX_BOUND)
        .for_each(|share| *share = 0);
}

/// What a landmark with this share adds to the heuristic, given that the landmark does not hold in
/// `state`.
#[inline]
pub(super) fn landmark_cost(atom: &Atom, share: u64, state: &[u64]) -> u64 {
    share.saturating_mul(atom.steps_away(state)).min(MAX_BOUND)
}
