//! Carrying a mind over to changed rules, by the names of its goals and actions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::facts::Need;
use crate::{ActionId, GoalId, Id, IdSet, Mind, Names, Repertoire, Rules, Standing};

/// What the ids of one set of rules stand for. Store it beside minds and blackboards, and they can be read back under
/// rules that have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Legend {
    pub(crate) goals: Vec<String>,
    pub(crate) actions: Vec<String>,
    pub(crate) measures: Vec<String>,
    pub(crate) targets: Vec<String>,
    /// For each goal what it wants, and for each action what it needs, changes and aims at. A plan relies on these.
    wants: Vec<String>,
    workings: Vec<String>,
}

impl<V> Rules<V> {
    /// What their ids stand for.
    pub fn legend(&self) -> &Arc<Legend> {
        self.legend.get_or_init(|| {
            Arc::new(Legend {
                goals: listed(self.goals()),
                actions: listed(self.actions()),
                measures: listed(&self.vocabulary.measures),
                targets: listed(&self.vocabulary.targets),
                wants: self.goals().iter().map(|(goal, _)| self.in_words(self.goal(goal).task.wanted())).collect(),
                workings: self.actions().iter().map(|(action, _)| self.workings(action)).collect(),
            })
        })
    }

    /// The same whatever the order of the facts.
    fn in_words(&self, needs: impl Iterator<Item = Need>) -> String {
        let mut conditions: Vec<String> = needs.map(|need| self.facts.condition(&need).to_string()).collect();
        conditions.sort();
        conditions.join(" ")
    }

    fn workings(&self, action: ActionId) -> String {
        let operator = &self.operators[action.index()];
        let needs = self.in_words(operator.needs.iter().copied());
        let changes = self.in_words(operator.changes.iter().map(|change| change.as_need()));
        let target = self.action(action).target.map_or("", |target| &self.vocabulary.targets[target]);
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

fn listed<I: Id>(names: &Names<I>) -> Vec<String> {
    names.iter().map(|(_, name)| name.to_owned()).collect()
}

/// The id in `new` of what is called as `id` is in `old`.
pub(crate) fn same<I: Id>(id: I, old: &[String], new: &Names<I>) -> Option<I> {
    new.get(old.get(id.index())?)
}

/// A set that had all there was has all there is.
fn same_set<I: Id>(set: &IdSet<I>, old: &[String], new: &Names<I>) -> IdSet<I> {
    if set.iter().count() == old.len() {
        return new.iter().map(|(id, _)| id).collect();
    }
    set.iter().filter_map(|id| same(id, old, new)).collect()
}

impl Mind {
    /// Carries it over from `old`, which are rules or their [`Legend`], to `new`, by the names of goals and actions.
    ///
    /// What `new` lacks is forgotten. A mind that had every goal, or every action, gets the new ones too. It keeps its
    /// plan, unless its goal now wants something else, or a step needs, changes or aims at something else.
    pub fn rebind<V>(&mut self, old: &impl AsRef<Legend>, new: &Rules<V>) {
        let old = old.as_ref();
        let goal = |id: GoalId| same(id, &old.goals, new.goals());
        let action = |id: ActionId| same(id, &old.actions, new.actions());
        let wants_the_same =
            |id: GoalId| goal(id).is_some_and(|same| old.wants.get(id.index()) == new.legend().wants.get(same.index()));
        let works_the_same = |&id: &ActionId| {
            action(id).filter(|same| old.workings.get(id.index()) == new.legend().workings.get(same.index()))
        };
        match self.plan.iter().map(works_the_same).collect() {
            Some(plan) if self.goal.is_some_and(wants_the_same) && self.next_step <= self.plan.len() => {
                self.plan = plan
            }
            _ => self.drop_plan(),
        }
        self.goal = self.goal.and_then(goal);
        self.repertoire = Repertoire {
            goals: same_set(&self.repertoire.goals, &old.goals, new.goals()),
            actions: same_set(&self.repertoire.actions, &old.actions, new.actions()),
        };
        self.awake = self.awake.iter().filter_map(goal).filter(|&id| new.goal(id).can_rest()).collect();
        self.ranking.retain_mut(|ranked| {
            if let Standing::Inhibited(by) = ranked.standing {
                ranked.standing = goal(by).map_or(Standing::Open, Standing::Inhibited);
            }
            renumber(&mut ranked.goal, goal)
        });
        self.setbacks.retain(|setback| renumber(&mut setback.goal, goal));
        self.setbacks.sort_by_key(|setback| setback.goal);
        self.distrusted.retain(|(distrusted, _)| renumber(distrusted, action));
        self.ended = self.ended.and_then(|(id, ending)| Some((action(id)?, ending)));
        self.aim = self.aim.and_then(|(id, key)| Some((same(id, &old.targets, &new.vocabulary.targets)?, key)));
        self.search = None;
    }
}

/// False if it has no new number.
pub(crate) fn renumber<I: Copy>(id: &mut I, new: impl Fn(I) -> Option<I>) -> bool {
    new(*id).map(|new| *id = new).is_some()
}
