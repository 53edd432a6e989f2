//! Why a search found no plan, in words.

use crate::facts::{Facts, Need};
use crate::planner::{PlanningTask, SearchStatus};
use crate::{Condition, Planner};

/// Why a search found no plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPlan {
    /// Some conditions of the goal cannot be reached at all.
    #[error("{} cannot be reached{}", list(wanted), because(missing))]
    Unreachable {
        /// Those conditions.
        wanted: Vec<Condition>,
        /// The conditions that those depend on and no action supplies. Empty when actions only wait
        /// for each other.
        missing: Vec<Condition>,
    },
    /// The goal's conditions hold in no state that can be reached.
    #[error("{} cannot be reached: no order of the actions leads there", list(.0))]
    Exhausted(Vec<Condition>),
    /// The search gave up, so a plan may yet exist.
    #[error("the search limit was hit after {0} states")]
    Limit(u32),
}

fn list(conditions: &[Condition]) -> String {
    conditions
        .iter()
        .map(Condition::to_string)
        .collect::<Vec<_>>()
        .join(" and ")
}

fn because(missing: &[Condition]) -> String {
    match missing {
        [] => ": the actions that lead there wait for each other".to_owned(),
        _ => format!(
            ": no action supplies {}",
            list(missing).replace(") and ", ") or ")
        ),
    }
}

impl NoPlan {
    /// Why the search that `planner` has just run for `task` ended with `status`.
    pub(crate) fn of(
        status: SearchStatus,
        planner: &Planner,
        task: &PlanningTask,
        facts: &Facts,
    ) -> Self {
        let written = |needs: Vec<Need>| needs.iter().map(|need| facts.condition(need)).collect();
        match status {
            SearchStatus::Unreachable => {
                let (wanted, missing) = planner.blockers(task);
                Self::Unreachable {
                    wanted: written(wanted),
                    missing: written(missing),
                }
            }
            SearchStatus::Exhausted => Self::Exhausted(written(task.wanted().collect())),
            _ => Self::Limit(planner.expanded()),
        }
    }
}
