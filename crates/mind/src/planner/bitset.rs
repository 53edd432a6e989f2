//! The fast landmark heuristic for a task with at most 64 atoms, as nearly all of a game's tasks
//! have.

use super::h_max::INFINITE_COST;
use super::landmarks::{SHARE_SCALE, landmark_cost};
use super::task::{PackedOperator, PlanningTask};
use super::{Price, SearchRequest};
use crate::facts::Relation;

/// The largest number of goal achievers that are each tried as a plan's last step.
const MAX_GOAL_ACHIEVERS: usize = 8;

/// A task with its sets of atoms as bit masks. Bit `n` stands for atom `n`.
#[derive(Clone, Debug)]
pub(super) struct TaskBitset {
    /// One for each action, then one for the goal.
    pub operators: Vec<OperatorBits>,
    /// For each atom, the preconditions that all of its achievers share.
    shared_preconditions: [u64; 64],
    /// The atoms that are conditions on counters.
    counters: u64,
    /// The operators that can end a plan, if the goal is one atom with a few achievers. Otherwise
    /// empty.
    goal_achievers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OperatorBits {
    pub needs: u64,
    /// The atoms that are certain to hold afterwards.
    pub makes_true: u64,
    /// The atoms on every fact that the operator changes.
    pub affects: u64,
    /// The affected atoms that are on counters, and so must be tested again.
    pub affected_counters: u64,
    /// The atoms that the operator makes true or, for a counter, brings nearer.
    achieves: u64,
}

impl OperatorBits {
    fn new(packed: &PackedOperator, touched: Vec<usize>, counters: u64) -> Self {
        let achieves = mask(packed.achieves.iter().copied());
        let affects = mask(touched);
        Self {
            needs: mask(packed.needs.iter().copied()),
            makes_true: achieves & !counters,
            affects,
            affected_counters: affects & counters,
            achieves,
        }
    }
}

#[inline]
fn each_bit(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

fn mask(atoms: impl IntoIterator<Item = usize>) -> u64 {
    atoms.into_iter().fold(0, |mask, atom| mask | 1 << atom)
}

impl TaskBitset {
    /// `None` if the task has too many atoms. `touched` gives, for each operator, the atoms on the
    /// facts that it changes.
    pub fn of(task: &PlanningTask, touched: impl Iterator<Item = Vec<usize>>) -> Option<Box<Self>> {
        let all = (task.atoms.len() <= 64).then_some(0..task.atoms.len())?;
        let counters = mask(all.filter(|&atom| {
            matches!(
                task.atoms[atom].need.relation,
                Relation::AtLeast | Relation::Below
            )
        }));
        let operators = task
            .packed
            .iter()
            .zip(touched)
            .map(|(packed, touched)| OperatorBits::new(packed, touched, counters));
        let mut bitset = Self {
            operators: operators.collect(),
            shared_preconditions: [0; 64],
            counters,
            goal_achievers: Vec::new(),
        };
        for (shared_preconditions, atom) in bitset.shared_preconditions.iter_mut().zip(&task.atoms)
        {
            *shared_preconditions = mask(atom.shared_preconditions.iter().copied());
        }
        if let [wanted] = task.packed[task.goal()].needs[..]
            && counters >> wanted & 1 == 0
            && (2..=MAX_GOAL_ACHIEVERS).contains(&task.atoms[wanted].achievers.len())
        {
            bitset
                .goal_achievers
                .clone_from(&task.atoms[wanted].achievers);
        }
        Some(Box::new(bitset))
    }

    /// Which of the atoms in `among` hold in `state`.
    #[inline]
    pub fn true_atoms(task: &PlanningTask, among: u64, state: &[u64]) -> u64 {
        mask(each_bit(among).filter(|&atom| {
            task.atoms[atom]
                .need
                .holds(task.atoms[atom].field.read(state))
        }))
    }

    /// Whether a relaxed plan exists: whether the goal could be reached if no effect were ever
    /// undone.
    #[inline]
    pub fn has_relaxed_plan(
        &self,
        prices: &[Option<Price>],
        mut reached: u64,
        work: &mut u64,
    ) -> bool {
        let goal = self.operators[prices.len()].needs;
        loop {
            let before = reached;
            *work += prices.len() as u64;
            for (operator, price) in self.operators.iter().zip(prices) {
                reached |= if operator.needs & !reached == 0 && price.is_some() {
                    operator.achieves
                } else {
                    0
                };
            }
            if goal & !reached == 0 || reached == before {
                return goal & !reached == 0;
            }
        }
    }

    /// A lower bound on the cost to the goal from `state`, in which `true_atoms` hold.
    #[inline(always)]
    pub fn estimate(
        &self,
        task: &PlanningTask,
        request: &SearchRequest,
        true_atoms: u64,
        state: &[u64],
    ) -> u64 {
        let cost_of = |wanted, cutoff| {
            self.landmark_sum(task, &request.shares, wanted, true_atoms, state, cutoff)
        };
        let goal = self.operators[task.goal()].needs;
        if self.goal_achievers.is_empty() || goal & !true_atoms == 0 {
            return cost_of(goal, INFINITE_COST);
        }
        let mut least = INFINITE_COST;
        for &achiever in &self.goal_achievers {
            if let Some(last) = request.prices[achiever]
                .map(|price| u64::from(price.fixed))
                .filter(|&last| last < least)
            {
                least = least.min(
                    last + cost_of(
                        self.operators[achiever].needs,
                        (least - last).saturating_mul(SHARE_SCALE),
                    ),
                );
            }
        }
        least
    }

    /// The cost of the landmarks of the atoms `wanted`. Summing stops once the scaled sum reaches
    /// `cutoff`.
    #[inline(always)]
    fn landmark_sum(
        &self,
        task: &PlanningTask,
        shares: &[u64],
        wanted: u64,
        true_atoms: u64,
        state: &[u64],
        cutoff: u64,
    ) -> u64 {
        let mut waiting = wanted & !true_atoms;
        let mut counted = true_atoms;
        let mut sum = 0;
        while waiting != 0 && sum < cutoff {
            let atom = waiting.trailing_zeros() as usize;
            counted |= 1 << atom;
            waiting = (waiting | self.shared_preconditions[atom]) & !counted;
            sum += if self.counters >> atom & 1 == 0 {
                shares[atom]
            } else {
                landmark_cost(&task.atoms[atom], shares[atom], state)
            };
        }
        sum.div_ceil(SHARE_SCALE)
    }
}
