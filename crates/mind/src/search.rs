//! A search that ran out of budget, and waits for the next thought.

use serde::{Deserialize, Serialize};

use crate::deliberation::MAX_EXPANDED;
use crate::planner::{PlanningTask, SearchRequest, SearchStatus};
use crate::{GoalId, Id, Planner, Rules};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingSearch {
    pub goal: GoalId,
    /// Any heights are appended to its points, as points, so that a flat search is stored without a
    /// field for them.
    request: SearchRequest,
    spent: u32,
    /// Not stored: searching the request again for `spent` nodes rebuilds it.
    #[serde(skip)]
    planner: Option<Planner>,
}

impl PendingSearch {
    /// Takes over the search that is in `planner`.
    pub fn pause(goal: GoalId, planner: &mut Planner) -> Box<Self> {
        let mut request = planner.request.clone();
        request
            .points
            .extend(request.heights.drain(..).map(|height| Some([height, 0.0])));
        Box::new(Self {
            goal,
            request,
            spent: planner.expanded(),
            planner: Some(std::mem::take(planner)),
        })
    }

    pub fn fits<V>(&self, rules: &Rules<V>) -> bool {
        let SearchRequest {
            start,
            prices,
            points,
            ..
        } = &self.request;
        let has_matching_sizes = |task: &PlanningTask| {
            let places = task.places.len() + 1;
            (task.facts.len(), task.actions.len()) == (start.len(), prices.len())
                && [places, 2 * places].contains(&points.len())
        };
        self.goal.index() < rules.goals().len()
            && self.spent <= MAX_EXPANDED
            && has_matching_sizes(&rules.goal(self.goal).task)
    }

    /// Continues the search in `planner`.
    pub fn resume(
        self: Box<Self>,
        task: &PlanningTask,
        planner: &mut Planner,
        budget: u32,
    ) -> SearchStatus {
        match self.planner {
            Some(kept) => {
                *planner = kept;
                planner.resume(task, budget)
            }
            None => {
                planner.request = self.request;
                let SearchRequest {
                    points, heights, ..
                } = &mut planner.request;
                heights.extend(
                    points
                        .drain(task.places.len() + 1..)
                        .map(|height| height.unwrap_or_default()[0]),
                );
                planner.search(task, self.spent.saturating_add(budget))
            }
        }
    }
}
