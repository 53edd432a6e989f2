//! Memory that only some rules need: remembered targets, when each action was last done, and the
//! statistics of queries.

use ironwill_map::Footprint;
use ironwill_mind::{ActionId, GoalId, Id, Names, TargetId};
use ironwill_rules::{MindRules, Thing, Tick, amount_of, set_amount};
use serde::{Deserialize, Serialize};

/// Nothing is allocated until something is recorded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RuleMemory(Option<Box<RuleMemoryFields>>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RuleMemoryFields {
    pub memories: Vec<(TargetId, RememberedTarget)>,
    pub done: Vec<(ActionId, Tick)>,
    /// When each of a group's goals last had a plan carried out to its end.
    pub finished: Vec<(GoalId, Tick)>,
    pub query_stats: Vec<(TargetId, QueryStats)>,
    /// The unit's own caution or its kind's, in place of its team's.
    pub caution: Option<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RememberedTarget {
    pub thing: Thing,
    pub place: Footprint,
    pub since: Tick,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct QueryStats {
    pub count: u32,
    pub value: f32,
}

impl From<Option<RuleMemoryFields>> for RuleMemory {
    fn from(fields: Option<RuleMemoryFields>) -> Self {
        Self(fields.map(Box::new))
    }
}

impl RuleMemory {
    pub fn fields(&self) -> Option<&RuleMemoryFields> {
        self.0.as_deref()
    }

    pub fn recall(&self, target: TargetId) -> Option<RememberedTarget> {
        amount_of(&self.fields()?.memories, target)
    }

    pub fn last_done(&self, action: ActionId) -> Option<Tick> {
        amount_of(&self.fields()?.done, action)
    }

    pub fn last_finished(&self, goal: GoalId) -> Option<Tick> {
        amount_of(&self.fields()?.finished, goal)
    }

    pub fn record_finished(&mut self, goal: GoalId, now: Tick) {
        set_amount(
            &mut self.0.get_or_insert_default().finished,
            goal,
            Some(now),
        );
    }

    pub fn query_stats(&self, target: TargetId) -> Option<QueryStats> {
        amount_of(&self.fields()?.query_stats, target)
    }

    #[inline]
    pub fn caution(&self) -> Option<f32> {
        self.fields()?.caution
    }

    pub fn remember(&mut self, target: TargetId, remembered_target: Option<RememberedTarget>) {
        set_amount(
            &mut self.0.get_or_insert_default().memories,
            target,
            remembered_target,
        );
    }

    pub fn record_done(&mut self, action: ActionId, now: Tick) {
        set_amount(&mut self.0.get_or_insert_default().done, action, Some(now));
    }

    pub fn set_query_stats(&mut self, target: TargetId, tally: QueryStats) {
        set_amount(
            &mut self.0.get_or_insert_default().query_stats,
            target,
            Some(tally),
        );
    }

    pub fn set_caution(&mut self, caution: Option<f32>) {
        if caution != self.caution() {
            self.0.get_or_insert_default().caution = caution;
        }
    }

    /// Carries the ids over to new rules, by name.
    pub fn rebind(&mut self, old: &MindRules, new: &MindRules) {
        fn translate<I: Id, T>(entries: &mut Vec<(I, T)>, old: &Names<I>, new: &Names<I>) {
            entries.retain_mut(|(id, _)| old.translate(*id, new).map(|new| *id = new).is_some());
        }
        if let Some(fields) = &mut self.0 {
            translate(
                &mut fields.memories,
                &old.vocabulary().targets,
                &new.vocabulary().targets,
            );
            translate(&mut fields.done, old.actions(), new.actions());
            translate(&mut fields.finished, old.goals(), new.goals());
            fields.query_stats.clear();
        }
    }
}
