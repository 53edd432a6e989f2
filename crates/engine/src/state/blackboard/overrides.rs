//! The goals that a unit has been given, and what the debugger has made it want or believe.

use ironwill_mind::{GoalId, IdSet, MeasureId};
use serde::{Deserialize, Serialize};

part!(Overrides(OverridesFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OverridesFields {
    /// The goals that the unit has been given. Without `ai`, its mind has fewer.
    pub goals: IdSet<GoalId>,
    pub forced_goal: Option<GoalId>,
    pub measures: Vec<(MeasureId, f32)>,
}

impl Overrides {
    pub(super) fn set_goals(&mut self, goals: IdSet<GoalId>) {
        self.0.goals = goals;
    }

    pub fn force_goal(&mut self, goal: Option<GoalId>) {
        self.0.forced_goal = goal;
    }

    pub fn set_measure(&mut self, measure: MeasureId, value: Option<f32>) {
        self.0.measures.retain(|(other, _)| *other != measure);
        self.0.measures.extend(value.map(|value| (measure, value)));
    }

    pub fn clear_debug_overrides(&mut self) {
        self.0.forced_goal = None;
        self.0.measures.clear();
    }
}
