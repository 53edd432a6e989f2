//! The estimate for a task whose conditions fit the bits of one word, as nearly all of a game's do.

use super::estimate::NEVER;
use super::landmarks::{PARTS, worth};
use super::task::Task;
use super::{Price, Request};
use crate::facts::Relation;

/// The most actions that are each tried as a plan's last step.
const MOST_FINISHERS: usize = 8;

/// A task's conditions as bits, numbered as its atoms are.
#[derive(Clone, Debug)]
pub(super) struct Bits {
    /// One for each action, then one for the goal.
    pub operators: Vec<OperatorBits>,
    /// For each condition, those that all of its helpers need.
    behind: [u64; 64],
    counters: u64,
    /// The actions that can end a plan, if the goal is one condition and a few actions supply it.
    finishers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OperatorBits {
    pub needs: u64,
    pub makes: u64,
    /// The conditions on every fact that it changes.
    pub touches: u64,
    /// Those of them that are on counters, and so must be tested again.
    pub recounts: u64,
    helps: u64,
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

impl Bits {
    /// `touched` gives, for each operator, the atoms on the facts that it changes.
    pub fn of(task: &Task, touched: impl Iterator<Item = Vec<usize>>) -> Option<Box<Self>> {
        let all = (task.atoms.len() <= 64).then_some(0..task.atoms.len())?;
        let counters =
            mask(all.filter(|&atom| matches!(task.atoms[atom].need.relation, Relation::AtLeast | Relation::Below)));
        let operators = task.packed.iter().zip(touched).map(|(packed, touched)| {
            let helps = mask(packed.helps.iter().copied());
            let touches = mask(touched);
            OperatorBits {
                needs: mask(packed.needs.iter().copied()),
                makes: helps & !counters,
                touches,
                recounts: touches & counters,
                helps,
            }
        });
        let mut bits = Self { operators: operators.collect(), behind: [0; 64], counters, finishers: Vec::new() };
        for (behind, atom) in bits.behind.iter_mut().zip(&task.atoms) {
            *behind = mask(atom.behind.iter().copied());
        }
        if let [wanted] = task.packed[task.goal()].needs[..]
            && counters >> wanted & 1 == 0
            && (2..=MOST_FINISHERS).contains(&task.atoms[wanted].helpers.len())
        {
            bits.finishers.clone_from(&task.atoms[wanted].helpers);
        }
        Some(Box::new(bits))
    }

    /// Which of the conditions in `among` hold in `state`.
    #[inline]
    pub fn holding(task: &Task, among: u64, state: &[u64]) -> u64 {
        mask(each_bit(among).filter(|&atom| task.atoms[atom].need.holds(task.atoms[atom].field.read(state))))
    }

    /// Whether the goal could be reached if nothing were ever undone.
    #[inline]
    pub fn can_finish(&self, prices: &[Option<Price>], mut reached: u64, work: &mut u64) -> bool {
        let goal = self.operators[prices.len()].needs;
        loop {
            let before = reached;
            *work += prices.len() as u64;
            for (operator, price) in self.operators.iter().zip(prices) {
                reached |= if operator.needs & !reached == 0 && price.is_some() { operator.helps } else { 0 };
            }
            if goal & !reached == 0 || reached == before {
                return goal & !reached == 0;
            }
        }
    }

    /// A lower bound on the cost to the goal from `state`, in which the conditions `holding` hold.
    #[inline(always)]
    pub fn estimate(&self, task: &Task, request: &Request, holding: u64, state: &[u64]) -> u64 {
        let shares = &request.shares[..];
        let cost_of = |wanted: u64, enough: u64| {
            let mut waiting = wanted & !holding;
            let mut counted = holding;
            let mut sum = 0;
            while waiting != 0 && sum < enough {
                let atom = waiting.trailing_zeros() as usize;
                counted |= 1 << atom;
                waiting = (waiting | self.behind[atom]) & !counted;
                sum += if self.counters >> atom & 1 == 0 {
                    shares[atom]
                } else {
                    worth(&task.atoms[atom], shares[atom], state)
                };
            }
            sum.div_ceil(PARTS)
        };
        let goal = self.operators[task.goal()].needs;
        if self.finishers.is_empty() || goal & !holding == 0 {
            return cost_of(goal, NEVER);
        }
        let mut least = NEVER;
        for &finisher in &self.finishers {
            if let Some(last) =
                request.prices[finisher].map(|price| u64::from(price.fixed)).filter(|&last| last < least)
            {
                least = least.min(last + cost_of(self.operators[finisher].needs, (least - last).saturating_mul(PARTS)));
            }
        }
        least
    }
}
