//! Carrying a mind over to changed rules, by the names of its goals and actions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::facts::Need;
use crate::{
    ActionId, GoalId, Id, IdSet, MeasureId, Mind, Names, Repertoire, Rules, Standing, TargetId,
};

/// What the ids of one set of rules stand for. Store it beside minds and blackboards, and they can
/// be read back under rules that have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Legend {
    pub(crate) goals: Names<GoalId>,
    pub(crate) actions: Names<ActionId>,
    pub(crate) measures: Names<MeasureId>,
    pub(crate) targets: Names<TargetId>,
    /// Signatures of each goal's conditions, and of each action's preconditions, effects and
    /// target. A plan stays valid only while these are unchanged.
    wants: Vec<String>,
    workings: Vec<String>,
}

impl<V> Rules<V> {
    /// What the ids of these rules stand for.
    pub fn legend(&self) -> &Arc<Legend> {
        self.legend.get_or_init(|| {
            Arc::new(Legend {
                goals: self.goals().clone(),
                actions: self.actions().clone(),
                measures: self.vocabulary.measures.clone(),
                targets: self.vocabulary.targets.clone(),
                wants: self
                    .goals()
                    .iter()
                    .map(|(goal, _)| self.goal_signature(goal))
                    .collect(),
                workings: self
                    .actions()
                    .iter()
                    .map(|(action, _)| self.action_signature(action))
                    .collect(),
            })
        })
    }

    /// The conditions as text that does not depend on the order of the facts.
    fn signature(&self, needs: impl Iterator<Item = Need>) -> String {
        let mut conditions: Vec<String> = needs
            .map(|need| self.facts.condition(&need).to_string())
            .collect();
        conditions.sort();
        conditions.join(" ")
    }

    fn goal_signature(&self, goal: GoalId) -> String {
        let rule = self.goal(goal);
        let steps = rule
            .steps
            .iter()
            .map(|&step| format!(" > {}", &self.actions()[step]));
        self.signature(rule.wants.iter().copied()) + &steps.collect::<String>()
    }

    fn action_signature(&self, action: ActionId) -> String {
        let operator = &self.operators[action.index()];
        let needs = self.signature(operator.needs.iter().copied());
        let changes = self.signature(operator.changes.iter().map(|change| change.as_need()));
        let target = self
            .action(action)
            .target
            .map_or("", |target| &self.vocabulary.targets[target]);
        format!("{needs} > {changes} @ {target}")
    }
}

impl<V> AsRef<Legend> for Rules<V> {
    fn as_ref(&self) -> &Legend {
        self.legend()
    }
}

impl AsRef<Self> for Legend {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// Remaps each id of `set`. A set that held every old id gets every new one.
fn remap_set<I: Id>(set: &IdSet<I>, old: &Names<I>, new: &Names<I>) -> IdSet<I> {
    if set.iter().count() == old.len() {
        return new.iter().map(|(id, _)| id).collect();
    }
    set.iter().filter_map(|id| old.translate(id, new)).collect()
}

impl Mind {
    /// Carries the mind over from `old`, which are rules or their [`Legend`], to `new`, by the
    /// names of goals and actions.
    ///
    /// What `new` lacks is forgotten. A mind that had every goal, or every action, gets the new
    /// ones too. It keeps its plan, unless its goal now wants something else, or a step needs,
    /// changes or aims at something else.
    pub fn rebind<V>(&mut self, old: &impl AsRef<Legend>, new: &Rules<V>) {
        let old = old.as_ref();
        let goal = |id: GoalId| old.goals.translate(id, new.goals());
        let action = |id: ActionId| old.actions.translate(id, new.actions());
        let wants_the_same = |id: GoalId| {
            goal(id).is_some_and(|new_id| {
                old.wants.get(id.index()) == new.legend().wants.get(new_id.index())
            })
        };
        let works_the_same = |&id: &ActionId| {
            action(id).filter(|new_id| {
                old.workings.get(id.index()) == new.legend().workings.get(new_id.index())
            })
        };
        match self.plan.iter().map(works_the_same).collect() {
            Some(plan)
                if self.goal.is_some_and(wants_the_same) && self.next_step <= self.plan.len() =>
            {
                self.plan = plan
            }
            _ => self.drop_plan(),
        }
        self.goal = self.goal.and_then(goal);
        self.repertoire = Repertoire {
            goals: remap_set(&self.repertoire.goals, &old.goals, new.goals()),
            actions: remap_set(&self.repertoire.actions, &old.actions, new.actions()),
        };
        self.awake = self
            .awake
            .iter()
            .filter_map(goal)
            .filter(|&id| new.goal(id).can_rest())
            .collect();
        self.ranking.retain_mut(|ranked| {
            if let Standing::Inhibited(by) = ranked.standing {
                ranked.standing = goal(by).map_or(Standing::Open, Standing::Inhibited);
            }
            remap_in_place(&mut ranked.goal, goal)
        });
        self.setbacks
            .retain(|backoff| remap_in_place(&mut backoff.goal, goal));
        self.setbacks.sort_by_key(|backoff| backoff.goal);
        self.distrusted
            .retain(|(distrusted, _)| remap_in_place(distrusted, action));
        self.ended = self
            .ended
            .and_then(|(id, ending)| Some((action(id)?, ending)));
        self.aim = self
            .aim
            .and_then(|(id, key)| Some((old.targets.translate(id, &new.vocabulary.targets)?, key)));
        self.search = None;
    }
}

/// Replaces `id` with its new id. Returns false if there is none.
pub(crate) fn remap_in_place<I: Copy>(id: &mut I, new: impl Fn(I) -> Option<I>) -> bool {
    new(*id).map(|new| *id = new).is_some()
}
