//! Landmarks: conditions that every plan must bring about.
//!
//! A landmark is one of the goal's conditions, or one that all the actions which help another landmark need. Each
//! action's price is split among the conditions that it helps, so the shares of the landmarks add up to a lower bound.

use super::task::{Atom, Task};
use super::{Catalogue, Price};
use crate::Mistake;
use crate::facts::Relation;

/// Shares are kept in these parts of a unit of cost.
pub(super) const PARTS: u64 = 60;
/// Keeps a sum of shares far from overflow. A lower bound may always be lowered.
const CAP: u64 = 1 << 50;

/// Works out what lies behind each condition, and what each action pays for.
pub(super) fn find(task: &mut Task, catalogue: &mut Catalogue) -> Result<(), Mistake> {
    for atom in &mut task.atoms {
        let needs = || atom.helpers.iter().map(|&helper| &task.packed[helper].needs);
        let Some(fewest) = needs().min_by_key(|needs| needs.len()) else { continue };
        catalogue.keep(fewest.len() * atom.helpers.len().div_ceil(4))?;
        let is_shared = |need: &usize| needs().all(|needs| needs.binary_search(need).is_ok());
        atom.behind = fewest.iter().copied().filter(is_shared).collect();
    }
    // Leaving a place is a side effect of going to another, so its price is better spent on the arrival.
    let is_gain = |&atom: &usize| {
        let need = task.atoms[atom].need;
        need.relation == Relation::AtLeast || need.relation == Relation::Equals && need.value != 0
    };
    for packed in &mut task.packed {
        let gains: Vec<usize> = packed.helps.iter().copied().filter(is_gain).collect();
        packed.pays_for = if gains.is_empty() { packed.helps.clone() } else { gains };
    }
    Ok(())
}

/// The least that bringing each condition one step nearer can cost.
pub(super) fn share_out(task: &Task, prices: &[Option<Price>], shares: &mut Vec<u64>) {
    shares.clear();
    shares.resize(task.atoms.len(), CAP);
    for (packed, price) in task.packed.iter().zip(prices).filter_map(|(packed, price)| Some((packed, (*price)?))) {
        let share = u64::from(price.fixed) * PARTS / packed.pays_for.len().max(1) as u64;
        for &atom in &packed.helps {
            shares[atom] = shares[atom].min(if packed.pays_for.binary_search(&atom).is_ok() { share } else { 0 });
        }
    }
    // What no usable action helps is found out elsewhere, where the dead end can be explained.
    shares.iter_mut().filter(|share| **share == CAP).for_each(|share| *share = 0);
}

/// What a landmark with this share adds to the bound, while it does not hold in `state`.
#[inline]
pub(super) fn worth(atom: &Atom, share: u64, state: &[u64]) -> u64 {
    share.saturating_mul(atom.steps_away(state)).min(CAP)
}
