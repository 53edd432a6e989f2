//! The h_max heuristic: what the dearest goal condition would cost if nothing were ever undone.
//!
//! It never overestimates, and a condition that it cannot reach is out of reach for real. It serves tasks that are
//! too large for [`landmarks`](super::landmarks), and explains dead ends.

use super::Request;
use super::task::{Atom, Task};
use crate::facts::Need;

pub(super) const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Estimator {
    costs: Vec<u64>,
}

impl Estimator {
    /// A lower bound on the cost from `state` to the goal, or [`NEVER`].
    pub fn estimate(&mut self, task: &Task, request: &Request, state: &[u64]) -> u64 {
        self.costs.clear();
        self.costs
            .extend(task.atoms.iter().map(|atom| if atom.need.holds(atom.field.read(state)) { 0 } else { NEVER }));
        let mut changed = true;
        while changed {
            changed = false;
            for (packed, price) in task.packed.iter().zip(&request.prices) {
                let Some(price) = price else { continue };
                let ready = self.dearest(&packed.needs);
                if ready == NEVER {
                    continue;
                }
                let once = ready + u64::from(price.fixed);
                for &atom in &packed.helps {
                    if once < self.costs[atom] {
                        let cost = once + repeats(&task.atoms[atom], request, state);
                        changed |= cost < self.costs[atom];
                        self.costs[atom] = self.costs[atom].min(cost);
                    }
                }
            }
        }
        self.dearest(&task.packed[task.goal()].needs)
    }

    #[inline]
    fn dearest(&self, atoms: &[usize]) -> u64 {
        atoms.iter().map(|&atom| self.costs[atom]).max().unwrap_or(0)
    }

    /// After an estimate of [`NEVER`]: the goal's conditions that are out of reach, and those behind
    /// them that no usable action supplies.
    pub fn blockers(&self, task: &Task, request: &Request) -> (Vec<Need>, Vec<Need>) {
        let unreached = |operator: usize| task.packed[operator].needs.iter().filter(|&&atom| self.costs[atom] == NEVER);
        let mut found: Vec<usize> = unreached(task.goal()).copied().collect();
        let wanted = found.iter().map(|&atom| task.atoms[atom].need).collect();
        let mut visited = vec![false; task.atoms.len()];
        let mut roots = Vec::new();
        while let Some(atom) = found.pop() {
            if std::mem::replace(&mut visited[atom], true) {
                continue;
            }
            let before = found.len();
            let usable = task.atoms[atom].helpers.iter().filter(|&&helper| request.prices[helper].is_some());
            found.extend(usable.flat_map(|&helper| unreached(helper)));
            if found.len() == before {
                roots.push(task.atoms[atom].need);
            }
        }
        roots.sort();
        (wanted, roots)
    }
}

/// The least that a counter's condition costs after the first action that helps it.
fn repeats(atom: &Atom, request: &Request, state: &[u64]) -> u64 {
    // Keeps sums of many such costs far from overflow. A lower bound may always be lowered.
    const CAP: u64 = 1 << 40;
    let further = atom.steps_away(state) - 1;
    let cheapest = || atom.helpers.iter().filter_map(|&helper| request.prices[helper]).map(|price| price.fixed).min();
    if further == 0 { 0 } else { further.saturating_mul(u64::from(cheapest().unwrap_or(0))).min(CAP) }
}
