//! Which actions can help a goal, and a bound on the tables that all the goals of some rules may fill.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{Change, Need};
use crate::{FactId, Mistake, TargetId};

/// What preparing the goals of some rules, or a problem, may take. Looking at an effect counts 1.
const ALLOWANCE: usize = 100_000_000;
/// What an entry that is kept in a table counts.
const KEPT: usize = 20;

/// An action as the planner sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Operator {
    pub needs: Vec<Need>,
    pub changes: Vec<Change>,
    /// Where the action takes whoever does it.
    pub walks_to: Option<TargetId>,
}

/// The operators that tasks are made of, by the facts that they change.
pub(crate) struct Catalogue<'a> {
    pub(super) operators: &'a [Operator],
    changers: BTreeMap<FactId, Vec<(usize, &'a Change)>>,
    allowance: usize,
}

impl<'a> Catalogue<'a> {
    pub fn of(operators: &'a [Operator]) -> Self {
        let mut changers = BTreeMap::<_, Vec<_>>::new();
        for (index, operator) in operators.iter().enumerate() {
            for change in &operator.changes {
                changers.entry(change.fact).or_default().push((index, change));
            }
        }
        Self { operators, changers, allowance: ALLOWANCE }
    }

    /// The conditions that `goal` rests on, sorted, and the operators that help any of them.
    pub(super) fn relevant_to(&mut self, goal: &[Need]) -> Result<(Vec<Need>, Vec<usize>), Mistake> {
        let mut needs = BTreeSet::new();
        let mut relevant = BTreeSet::new();
        let mut waiting = goal.to_vec();
        while let Some(need) = waiting.pop() {
            if !needs.insert(need) {
                continue;
            }
            let changers = self.changers.get(&need.fact).map_or(&[][..], Vec::as_slice);
            let mut kept = 1;
            for &(index, _) in changers.iter().filter(|(_, change)| need.is_helped_by(change)) {
                kept += 1;
                if relevant.insert(index) {
                    let Operator { needs, changes, .. } = &self.operators[index];
                    waiting.extend(needs);
                    kept += 1 + needs.len() + changes.len();
                }
            }
            self.spend(changers.len() + kept * KEPT)?;
        }
        Ok((needs.into_iter().collect(), relevant.into_iter().collect()))
    }

    /// Allows for a table of so many entries.
    pub(super) fn keep(&mut self, entries: usize) -> Result<(), Mistake> {
        self.spend(entries.saturating_mul(KEPT))
    }

    fn spend(&mut self, amount: usize) -> Result<(), Mistake> {
        self.allowance = self.allowance.saturating_sub(amount);
        if self.allowance > 0 {
            return Ok(());
        }
        Err(Mistake::new(
            "the actions and facts that lead to the goals are past the limit",
            "use fewer actions, or fewer goals that share them",
        ))
    }
}
