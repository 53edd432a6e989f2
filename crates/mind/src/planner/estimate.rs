//! The estimate for a task that is too large for [`bits`](super::bits): the greater of its landmarks and of h_max.
//!
//! h_max is what the dearest goal condition would cost if nothing were ever undone. It never overestimates, and a
//! condition that it cannot reach is out of reach for real, so it explains dead ends too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Request;
use super::landmarks::{PARTS, worth};
use super::task::{Atom, Task};
use crate::facts::Need;

pub(super) const NEVER: u64 = u64::MAX;
/// The work of putting a condition on the heap and taking it off again, for each level of the heap.
const HEAP_WORK: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Estimator {
    /// For each condition, its h_max.
    costs: Vec<u64>,
    /// For each operator, how many of its needs have no final cost yet.
    lacking: Vec<usize>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
    /// For each condition, whether it holds or has been counted as a landmark.
    counted: Vec<bool>,
    waiting: Vec<usize>,
}

impl Estimator {
    /// A lower bound on the cost from `state` to the goal, or [`NEVER`].
    pub fn estimate(&mut self, task: &Task, request: &Request, state: &[u64], work: &mut u64) -> u64 {
        self.counted.clear();
        self.counted.extend(task.atoms.iter().map(|atom| atom.need.holds(atom.field.read(state))));
        *work += (task.atoms.len() + task.packed.len()) as u64;
        match self.dearest(task, request, state, work) {
            NEVER => NEVER,
            dearest => dearest.max(self.landmarks(task, request, state, work)),
        }
    }

    /// Dijkstra over conditions: an operator is ready when the last of its needs is reached.
    fn dearest(&mut self, task: &Task, request: &Request, state: &[u64], work: &mut u64) -> u64 {
        let Self { costs, lacking, open, counted: holds, .. } = self;
        costs.clear();
        costs.extend(holds.iter().map(|&holds| if holds { 0 } else { NEVER }));
        lacking.clear();
        lacking.extend(task.packed.iter().map(|packed| packed.needs.len()));
        for (atom, _) in task.atoms.iter().zip(holds).filter(|(_, holds)| **holds) {
            atom.users.iter().for_each(|&user| lacking[user] -= 1);
            *work += atom.users.len() as u64;
        }
        open.clear();
        let apply = |operator: usize, ready: u64, costs: &mut [u64], open: &mut BinaryHeap<Reverse<(u64, usize)>>| {
            let Some(price) = request.prices[operator] else { return 0 };
            let once = ready + u64::from(price.fixed);
            let mut work = task.packed[operator].helps.len();
            for &atom in &task.packed[operator].helps {
                if once < costs[atom] {
                    let cost = once + repeats(&task.atoms[atom], request.shares[atom], state);
                    if cost < costs[atom] {
                        costs[atom] = cost;
                        open.push(Reverse((cost, atom)));
                        work += HEAP_WORK * (1 + open.len().ilog2() as usize);
                    }
                }
            }
            work as u64
        };
        if lacking[task.goal()] == 0 {
            return 0;
        }
        for operator in (0..task.goal()).filter(|&operator| lacking[operator] == 0) {
            *work += apply(operator, 0, costs, open);
        }
        while let Some(Reverse((cost, atom))) = open.pop() {
            if cost > costs[atom] {
                continue;
            }
            for &user in &task.atoms[atom].users {
                lacking[user] -= 1;
                *work += match lacking[user] {
                    0 if user == task.goal() => return cost,
                    0 => apply(user, cost, costs, open),
                    _ => 1,
                };
            }
        }
        NEVER
    }

    fn landmarks(&mut self, task: &Task, request: &Request, state: &[u64], work: &mut u64) -> u64 {
        let mut sum = 0u64;
        self.waiting.clone_from(&task.packed[task.goal()].needs);
        while let Some(index) = self.waiting.pop() {
            *work += 1;
            if !std::mem::replace(&mut self.counted[index], true) {
                sum = sum.saturating_add(worth(&task.atoms[index], request.shares[index], state));
                self.waiting.extend(&task.atoms[index].behind);
            }
        }
        sum.div_ceil(PARTS)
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
fn repeats(atom: &Atom, share: u64, state: &[u64]) -> u64 {
    // Keeps sums of many such costs far from overflow. A lower bound may always be lowered.
    const CAP: u64 = 1 << 40;
    (share.saturating_mul(atom.steps_away(state) - 1) / PARTS).min(CAP)
}
