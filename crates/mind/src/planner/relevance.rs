//! Backward relevance analysis: which operators can help a goal. It also bounds the work of
//! preparing all the goals.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{FactChange, Need};
use crate::{FactId, Mistake, TargetId};

/// The budget for preparing all the goals of some rules, or one problem. Looking at an effect costs
/// 1.
const PREPARATION_BUDGET: usize = 100_000_000;
/// What storing one entry in a table costs from that budget.
const ENTRY_COST: usize = 20;

/// An action as the planner sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Operator {
    pub needs: Vec<Need>,
    pub changes: Vec<FactChange>,
    /// The target that the action walks to.
    pub walks_to: Option<TargetId>,
}

/// All the operators, indexed by the facts that they change, with what is left of the budget for
/// preparing tasks.
pub(crate) struct OperatorIndex<'a> {
    pub(super) operators: &'a [Operator],
    by_fact: BTreeMap<FactId, Vec<(usize, &'a FactChange)>>,
    budget: usize,
}

impl<'a> OperatorIndex<'a> {
    pub fn of(operators: &'a [Operator]) -> Self {
        let mut by_fact = BTreeMap::<_, Vec<_>>::new();
        for (index, operator) in operators.iter().enumerate() {
            for change in &operator.changes {
                by_fact
                    .entry(change.fact)
                    .or_default()
                    .push((index, change));
            }
        }
        Self {
            operators,
            by_fact,
            budget: PREPARATION_BUDGET,
        }
    }

    /// The conditions that `goal` depends on, sorted, and the operators that achieve any of them.
    pub(super) fn relevant_to(
        &mut self,
        goal: &[Need],
    ) -> Result<(Vec<Need>, Vec<usize>), Mistake> {
        let mut needs = BTreeSet::new();
        let mut relevant = BTreeSet::new();
        let mut waiting = goal.to_vec();
        while let Some(need) = waiting.pop() {
            if !needs.insert(need) {
                continue;
            }
            let changers = self.by_fact.get(&need.fact).map_or(&[][..], Vec::as_slice);
            let mut kept = 1;
            for &(index, _) in changers
                .iter()
                .filter(|(_, change)| need.is_helped_by(change))
            {
                kept += 1;
                if relevant.insert(index) {
                    let Operator { needs, changes, .. } = &self.operators[index];
                    waiting.extend(needs);
                    kept += 1 + needs.len() + changes.len();
                }
            }
            self.spend(changers.len() + kept * ENTRY_COST)?;
        }
        Ok((needs.into_iter().collect(), relevant.into_iter().collect()))
    }

    /// Charges the budget for a table with this many entries.
    pub(super) fn reserve(&mut self, entries: usize) -> Result<(), Mistake> {
        self.spend(entries.saturating_mul(ENTRY_COST))
    }

    fn spend(&mut self, amount: usize) -> Result<(), Mistake> {
        self.budget = self.budget.saturating_sub(amount);
        if self.budget > 0 {
            return Ok(());
        }
        Err(Mistake::new(
            "the actions and facts that lead to the goals are past the limit",
            "use fewer actions, or fewer goals that share them",
        ))
    }
}
