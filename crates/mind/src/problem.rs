//! A planning problem that stands alone: a start, a goal and actions with fixed costs.

use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::ids::MAX_IDS;
use crate::planner::{
    Operator, OperatorIndex, PlanningTask, Price, SearchLimits, SearchRequest, SearchStatus,
};
use crate::{Condition, Effect, Id, Mistake, Mistakes, NoPlan, Planner};

/// The most states that the search for a [`Problem`] expands.
const MAX_EXPANDED: u32 = 3_000_000;
/// These allow a search of a few seconds at most.
const LIMITS: SearchLimits = SearchLimits {
    work: 1_000_000_000,
    bytes: 400 << 20,
};

/// A problem as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(deny_unknown_fields)]
pub struct ProblemSpec {
    /// The version of the file format, which can be left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    /// The effects that set up the start. Before them, every flag is false and every counter is 0.
    #[serde(default)]
    pub start: Vec<Effect>,
    /// The conditions that must hold at the end of the plan.
    pub goal: Vec<Condition>,
    /// The actions that the plan can be made of.
    pub actions: Vec<ProblemAction>,
}

/// An action of a [`ProblemSpec`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[serde(deny_unknown_fields)]
pub struct ProblemAction {
    /// The action's name in a plan.
    pub name: String,
    /// What the action adds to the cost of a plan, as a whole number, and 1 unless given.
    #[serde(default = "one")]
    pub cost: u32,
    /// The conditions that must hold before the action.
    #[serde(default)]
    pub needs: Vec<Condition>,
    /// What the action does to facts, in order.
    #[serde(default)]
    pub effects: Vec<Effect>,
}

fn one() -> u32 {
    1
}

/// A problem that has been checked and made ready to solve.
#[derive(Clone, Debug)]
pub struct Problem {
    names: Vec<String>,
    facts: Facts,
    task: PlanningTask,
    request: SearchRequest,
}

/// The result of one search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// A cheapest plan, or why there is none.
    pub plan: Result<Plan<'a>, NoPlan>,
    /// How many states the search expanded.
    pub expanded: u32,
}

/// Actions that lead from the start to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan<'a> {
    /// The sum of the steps' costs.
    pub cost: u64,
    /// The actions' names, in order.
    pub steps: Vec<&'a str>,
}

impl Problem {
    /// Checks `spec`, and drops the actions that cannot help its goal.
    pub fn new(spec: &ProblemSpec) -> Result<Self, Mistakes> {
        if spec.actions.len() > MAX_IDS {
            let mistake = Mistake::new(
                format!("there are more than {MAX_IDS} actions"),
                "use fewer",
            );
            return Err(Mistakes(vec![mistake.field("actions")]));
        }
        let mut mistakes = Vec::new();
        let mut facts = Facts::open();
        let start = facts.changes(&spec.start, |mistake| mistakes.push(mistake.field("start")));
        let goal = facts.needs(&spec.goal, |mistake| mistakes.push(mistake.field("goal")));
        let mut operators = Vec::new();
        let mut names = std::collections::BTreeSet::new();
        for (index, action) in spec.actions.iter().enumerate() {
            let mut report = |mistake: Mistake, field| {
                mistakes.push(mistake.field(field).entry("actions", index))
            };
            if !names.insert(&action.name) {
                report(
                    Mistake::new(
                        format!("two actions are called {:?}", action.name),
                        "rename one",
                    ),
                    "name",
                );
            }
            let needs = facts.needs(&action.needs, |mistake| report(mistake, "needs"));
            let changes = facts.changes(&action.effects, |mistake| report(mistake, "effects"));
            operators.push(Operator {
                needs,
                changes,
                walks_to: None,
            });
        }
        if !mistakes.is_empty() {
            return Err(Mistakes(mistakes));
        }
        let task = PlanningTask::new(&goal, &mut OperatorIndex::of(&operators), &facts, LIMITS)
            .map_err(|mistake| Mistakes(vec![mistake.field("actions")]))?;
        let value = |fact| {
            start
                .binary_search_by_key(fact, |change| change.fact)
                .map_or(0, |at| start[at].value)
        };
        let price = |action: &crate::ActionId| {
            Some(Price {
                fixed: spec.actions[action.index()].cost,
                per_distance: 0.0,
            })
        };
        let mut request = SearchRequest {
            start: task.facts.iter().map(value).collect(),
            prices: task.actions.iter().map(price).collect(),
            ..SearchRequest::default()
        };
        request.partition_costs(&task);
        Ok(Self {
            names: spec
                .actions
                .iter()
                .map(|action| action.name.clone())
                .collect(),
            facts,
            task,
            request,
        })
    }

    /// Searches for a cheapest plan, in the memory of `planner`. Nothing is kept from earlier
    /// searches.
    pub fn solve(&self, planner: &mut Planner) -> Solution<'_> {
        planner.request.start.clone_from(&self.request.start);
        planner.request.prices.clone_from(&self.request.prices);
        planner.request.shares.clone_from(&self.request.shares);
        let plan = match planner.search(&self.task, MAX_EXPANDED) {
            SearchStatus::Found => {
                let mut plan = Plan {
                    cost: 0,
                    steps: Vec::with_capacity(32),
                };
                for (action, cost) in planner.steps_backward(&self.task) {
                    plan.cost += cost;
                    plan.steps.push(&self.names[action.index()]);
                }
                plan.steps.reverse();
                Ok(plan)
            }
            failure => Err(NoPlan::of(failure, planner, &self.task, &self.facts)),
        };
        Solution {
            plan,
            expanded: planner.expanded(),
        }
    }
}
