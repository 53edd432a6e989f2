//! A search that ran out of budget, and waits for the next thought.

use serde::{Deserialize, Serialize};

use crate::deliberation::MOST_EXPANDED;
use crate::planner::{Request, SearchStatus, Task};
use crate::{GoalId, Id, Planner, Rules};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingSearch {
    pub goal: GoalId,
    /// Any rises follow its points, as points, so that a flat search is stored without a field for them.
    request: Request,
    spent: u32,
    /// Not stored: searching the request again for `spent` nodes rebuilds it.
    #[serde(skip)]
    planner: Option<Planner>,
}

impl PendingSearch {
    /// Takes over the search that is in `planner`.
    pub fn pause(goal: GoalId, planner: &mut Planner) -> Box<Self> {
        let mut request = planner.request.clone();
        request.points.extend(request.rises.drain(..).map(|rise| Some([rise, 0.0])));
        Box::new(Self { goal, request, spent: planner.expanded(), planner: Some(std::mem::take(planner)) })
    }

    pub fn fits<V>(&self, rules: &Rules<V>) -> bool {
        let Request { start, prices, points, .. } = &self.request;
        let has_its_shape = |task: &Task| {
            let places = task.places.len() + 1;
            (task.facts.len(), task.actions.len()) == (start.len(), prices.len())
                && [places, 2 * places].contains(&points.len())
        };
        self.goal.index() < rules.goals().len()
            && self.spent <= MOST_EXPANDED
            && has_its_shape(&rules.goal(self.goal).task)
    }

    /// Carries the search on in `planner`.
    pub fn resume(self: Box<Self>, task: &Task, planner: &mut Planner, budget: u32) -> SearchStatus {
        match self.planner {
            Some(kept) => {
                *planner = kept;
                planner.resume(task, budget)
            }
            None => {
                planner.request = self.request;
                let Request { points, rises, .. } = &mut planner.request;
                rises.extend(points.drain(task.places.len() + 1..).map(|rise| rise.unwrap_or_default()[0]));
                planner.search(task, self.spent.saturating_add(budget))
            }
        }
    }
}
