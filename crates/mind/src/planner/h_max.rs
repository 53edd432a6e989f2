//! The heuristic for a task that is too large for a [bitset](super::bitset): the greater of h_max
//! and the landmark sum.
//!
//! h_max is the cost of the goal's costliest atom in the delete relaxation, where no effect is ever
//! undone. It is admissible, and an atom that the relaxation cannot reach is truly unreachable, so
//! h_max explains dead ends too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::SearchRequest;
use super::landmarks::{SHARE_SCALE, landmark_cost};
use super::task::{Atom, PlanningTask};
use crate::facts::Need;

pub(super) const INFINITE_COST: u64 = u64::MAX;
/// The work of pushing an atom on the heap and popping it again, for each level of the heap.
const HEAP_WORK: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct HMaxHeuristic {
    /// For each atom, its h_max.
    costs: Vec<u64>,
    /// For each operator, how many of its preconditions have no final cost yet.
    unmet: Vec<usize>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
    /// For each atom, whether it holds or has been counted as a landmark.
    counted: Vec<bool>,
    waiting: Vec<usize>,
}

impl HMaxHeuristic {
    /// A lower bound on the cost from `state` to the goal, or [`INFINITE_COST`].
    pub fn estimate(
        &mut self,
        task: &PlanningTask,
        request: &SearchRequest,
        state: &[u64],
        work: &mut u64,
    ) -> u64 {
        self.counted.clear();
        self.counted.extend(
            task.atoms
                .iter()
                .map(|atom| atom.need.holds(atom.field.read(state))),
        );
        *work += (task.atoms.len() + task.packed.len()) as u64;
        match self.relaxed_cost(task, request, state, work) {
            INFINITE_COST => INFINITE_COST,
            relaxed_cost => relaxed_cost.max(self.landmarks(task, request, state, work)),
        }
    }

    /// h_max, by Dijkstra over atoms: an operator is ready when its last precondition is reached.
    fn relaxed_cost(
        &mut self,
        task: &PlanningTask,
        request: &SearchRequest,
        state: &[u64],
        work: &mut u64,
    ) -> u64 {
        let Self {
            costs,
            unmet,
            open,
            counted: holds,
            ..
        } = self;
        costs.clear();
        costs.extend(
            holds
                .iter()
                .map(|&holds| if holds { 0 } else { INFINITE_COST }),
        );
        unmet.clear();
        unmet.extend(task.packed.iter().map(|packed| packed.needs.len()));
        for (atom, _) in task.atoms.iter().zip(holds).filter(|(_, holds)| **holds) {
            atom.precondition_of
                .iter()
                .for_each(|&operator| unmet[operator] -= 1);
            *work += atom.precondition_of.len() as u64;
        }
        open.clear();
        if unmet[task.goal()] == 0 {
            return 0;
        }
        for operator in (0..task.goal()).filter(|&operator| unmet[operator] == 0) {
            *work += relax(task, request, state, operator, 0, costs, open);
        }
        while let Some(Reverse((cost, atom))) = open.pop() {
            if cost > costs[atom] {
                continue;
            }
            for &operator in &task.atoms[atom].precondition_of {
                unmet[operator] -= 1;
                *work += match unmet[operator] {
                    0 if operator == task.goal() => return cost,
                    0 => relax(task, request, state, operator, cost, costs, open),
                    _ => 1,
                };
            }
        }
        INFINITE_COST
    }

    fn landmarks(
        &mut self,
        task: &PlanningTask,
        request: &SearchRequest,
        state: &[u64],
        work: &mut u64,
    ) -> u64 {
        let mut sum = 0u64;
        self.waiting.clone_from(&task.packed[task.goal()].needs);
        while let Some(index) = self.waiting.pop() {
            *work += 1;
            if !std::mem::replace(&mut self.counted[index], true) {
                sum = sum.saturating_add(landmark_cost(
                    &task.atoms[index],
                    request.shares[index],
                    state,
                ));
                self.waiting.extend(&task.atoms[index].shared_preconditions);
            }
        }
        sum.div_ceil(SHARE_SCALE)
    }

    /// After an estimate of [`INFINITE_COST`]: the goal's unreachable conditions, and the
    /// conditions that those depend on which no usable operator achieves.
    pub fn blockers(&self, task: &PlanningTask, request: &SearchRequest) -> (Vec<Need>, Vec<Need>) {
        let unreached = |operator: usize| {
            task.packed[operator]
                .needs
                .iter()
                .filter(|&&atom| self.costs[atom] == INFINITE_COST)
        };
        let mut found: Vec<usize> = unreached(task.goal()).copied().collect();
        let wanted = found.iter().map(|&atom| task.atoms[atom].need).collect();
        let mut visited = vec![false; task.atoms.len()];
        let mut roots = Vec::new();
        while let Some(atom) = found.pop() {
            if std::mem::replace(&mut visited[atom], true) {
                continue;
            }
            let before = found.len();
            let usable = task.atoms[atom]
                .achievers
                .iter()
                .filter(|&&achiever| request.prices[achiever].is_some());
            found.extend(usable.flat_map(|&achiever| unreached(achiever)));
            if found.len() == before {
                roots.push(task.atoms[atom].need);
            }
        }
        roots.sort();
        (wanted, roots)
    }
}

/// Lowers the costs of the atoms that `operator` achieves, given that its preconditions cost
/// `ready`. Returns the work.
#[inline]
fn relax(
    task: &PlanningTask,
    request: &SearchRequest,
    state: &[u64],
    operator: usize,
    ready: u64,
    costs: &mut [u64],
    open: &mut BinaryHeap<Reverse<(u64, usize)>>,
) -> u64 {
    let Some(price) = request.prices[operator] else {
        return 0;
    };
    let once = ready + u64::from(price.fixed);
    let mut work = task.packed[operator].achieves.len();
    for &atom in &task.packed[operator].achieves {
        if once < costs[atom] {
            let cost = once + repeat_cost(&task.atoms[atom], request.shares[atom], state);
            if cost < costs[atom] {
                costs[atom] = cost;
                open.push(Reverse((cost, atom)));
                work += HEAP_WORK * (1 + open.len().ilog2() as usize);
            }
        }
    }
    work as u64
}

/// The least that an atom on a counter still costs after the first operator that works toward it.
fn repeat_cost(atom: &Atom, share: u64, state: &[u64]) -> u64 {
    // Keeps sums of many such costs far from overflow. A lower bound may always be lowered.
    const MAX_BOUND: u64 = 1 << 40;
    (share.saturating_mul(atom.steps_away(state) - 1) / SHARE_SCALE).min(MAX_BOUND)
}
