//! An explanation of a search: its plan with the cost of each step, the next best plan, and the
//! states that it generated.

use crate::deliberation::MAX_EXPANDED;
use crate::planner::{PlanningTask, SearchStatus};
use crate::{ActionId, Beliefs, GoalId, Mind, Planner, Rules};

/// Steps, each with its cost.
pub type PricedPlan = Vec<(ActionId, u64)>;

/// A state that a search generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchNode {
    /// The index of the node's cheapest parent, and the action that leads from there. The start has
    /// none.
    pub from: Option<(usize, ActionId)>,
    /// The cost of reaching the state (g).
    pub cost: u64,
    /// The heuristic (h): the least that the rest of the way can cost.
    pub estimate: u64,
    /// Whether the plan passes through the state.
    pub on_plan: bool,
}

/// What a search for a goal finds, starting from how things are now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Study {
    /// A cheapest plan, or why there is none.
    pub plan: Result<PricedPlan, String>,
    /// The cheapest plan that does without one of that plan's actions.
    pub next_best: Option<PricedPlan>,
    /// The start first. Dead ends are left out.
    pub nodes: Vec<SearchNode>,
}

impl Mind {
    /// Searches for `goal` now, with the code that the mind itself plans with. The mind does not
    /// change.
    pub fn study<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
    ) -> Study {
        let task = &rules.goal(goal).task;
        let planner = &mut Planner::default();
        self.fill_request(rules, goal, beliefs, now, &mut planner.request);
        let plan = find_plan(planner, task)
            .map_err(|failure| self.why_no_plan(rules, goal, beliefs, failure, planner));
        let nodes = planner.generated_nodes(task, plan.is_ok());
        let used = (0..task.actions.len()).filter(|&index| {
            plan.iter()
                .flatten()
                .any(|(action, _)| *action == task.actions[index])
        });
        let others = used.filter_map(|operator| find_plan_without(operator, planner, task));
        let next_best = others.min_by_key(|other| other.iter().map(|(_, cost)| cost).sum::<u64>());
        Study {
            plan,
            next_best,
            nodes,
        }
    }
}

fn find_plan(planner: &mut Planner, task: &PlanningTask) -> Result<PricedPlan, SearchStatus> {
    match planner.search(task, MAX_EXPANDED) {
        SearchStatus::Found => Ok(planner
            .steps_backward(task)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect()),
        failure => Err(failure),
    }
}

fn find_plan_without(
    operator: usize,
    planner: &mut Planner,
    task: &PlanningTask,
) -> Option<PricedPlan> {
    let price = planner.request.prices[operator].take();
    let plan = find_plan(planner, task).ok();
    planner.request.prices[operator] = price;
    plan
}
