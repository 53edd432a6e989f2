//! Goals that list their plan. The planner follows the list as a task in which each step needs the
//! one before it, so what the steps need of each other is still checked.

use super::Rules;
use crate::beliefs::Reader;
use crate::deliberation::LIMITS;
use crate::facts::{FactChange, Facts, Need};
use crate::planner::{Operator, OperatorIndex, PlanningTask};
use crate::{ActionId, Beliefs, GoalId, Id, Mind, Mistake, at_most};

/// The fact that counts the steps of a listed plan.
pub(crate) const PROGRESS: &str = "the step of its plan";
const MAX_STEPS: usize = 256;

/// The task whose only plan is `steps`.
pub(super) fn task(
    steps: &[ActionId],
    operators: &[Operator],
    facts: &mut Facts,
) -> Result<PlanningTask, Mistake> {
    at_most(MAX_STEPS, steps.len(), "steps")?;
    let mut chain = Vec::new();
    let mut before = None;
    for (index, step) in steps.iter().enumerate() {
        let (fact, value) = facts.one_of(PROGRESS, &(index + 1).to_string())?;
        let progress = FactChange {
            fact,
            adds: false,
            value,
        };
        let mut operator = operators[step.index()].clone();
        operator.needs.push(before.unwrap_or(Need {
            value: 0,
            ..progress.as_need()
        }));
        operator.changes.push(progress);
        operator.changes.sort_by_key(|change| change.fact);
        chain.push(operator);
        before = Some(progress.as_need());
    }
    let mut task = PlanningTask::new(
        before.as_slice(),
        &mut OperatorIndex::of(&chain),
        facts,
        LIMITS,
    )?;
    task.actions
        .iter_mut()
        .for_each(|link| *link = steps[link.index()]);
    Ok(task)
}

impl Mind {
    /// Why the plan that `goal` lists cannot be followed.
    pub(crate) fn why_not_followed<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        reader: &Reader<impl Beliefs>,
    ) -> String {
        let steps = &rules.goal(goal).steps;
        let obstacle = |(index, &step): (usize, &ActionId)| {
            let earlier = steps[..index]
                .iter()
                .flat_map(|earlier| &rules.operators[earlier.index()].changes);
            let is_supplied = |need: &&Need| {
                rules.holds(need, reader) || earlier.clone().any(|change| need.is_helped_by(change))
            };
            let unmet = rules.operators[step.index()]
                .needs
                .iter()
                .find(|need| !is_supplied(need));
            self.why_unusable(rules, step, reader).or_else(|| {
                Some(format!(
                    "{} needs {}",
                    &rules.actions()[step],
                    rules.facts.condition(unmet?)
                ))
            })
        };
        let why = steps.iter().enumerate().find_map(obstacle);
        let why = why
            .as_deref()
            .unwrap_or("its steps do not leave what later ones need");
        match steps.len() {
            1 => why.to_owned(),
            _ => format!("its steps cannot be taken in order, since {why}"),
        }
    }
}
