//! The compiled rules of one kind of mind.

use std::ops::Deref;

use ironwill_mind::{GoalId, Id, IdSet, Legend, MeasureId, Rules, TargetId};

use crate::{CompiledCall, Effect, Measure, MindKind, Query};

/// What units, squads, commanders or buildings can sense, want and do. It dereferences to the
/// [`Rules`] that their minds think by, in which a verb is its text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MindRules {
    /// Whose rules these are.
    pub kind: MindKind,
    pub(crate) rules: Rules<String>,
    /// How to read each measure.
    pub measures: Vec<Measure>,
    /// The verb and the effects of each action.
    pub verbs: Vec<CompiledCall>,
    pub does: Vec<Vec<Effect>>,
    /// The sensor of each target, and its query if that is one.
    pub sensors: Vec<CompiledCall>,
    pub queries: Vec<Option<Query>>,
    /// For each target, the others that must be found before it.
    pub found_after: Vec<Vec<TargetId>>,
    pub choices: Vec<Choice>,
    pub memories: Vec<Memory>,
    /// The measures that some rule reads.
    pub read: IdSet<MeasureId>,
}

/// A goal with `for_each`.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub goal: GoalId,
    /// The target for whose candidates the goal is scored.
    pub target: TargetId,
    /// The target that holds the best of them.
    pub chosen: TargetId,
}

/// An entry of `memories`.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub target: TargetId,
    /// The target that fills it.
    pub of: Option<TargetId>,
    pub seconds: f32,
}

impl Deref for MindRules {
    type Target = Rules<String>;

    #[inline]
    fn deref(&self) -> &Rules<String> {
        &self.rules
    }
}

impl AsRef<Legend> for MindRules {
    fn as_ref(&self) -> &Legend {
        self.legend()
    }
}

impl MindRules {
    /// The choice of `goal`, if it has `for_each`.
    #[inline]
    pub fn choice(&self, goal: GoalId) -> Option<Choice> {
        self.choices
            .iter()
            .copied()
            .find(|choice| choice.goal == goal)
    }

    /// Whether a query finds `target`, so that its candidates can be shown.
    pub fn is_query(&self, target: TargetId) -> bool {
        self.queries[target.index()].is_some()
    }

    /// Whether `target`, or one that it reads, would lose something by not being found for a while.
    pub(crate) fn has_history(&self, target: TargetId) -> bool {
        let mut all = vec![target];
        let mut seen = IdSet::default();
        while let Some(next) = all.pop() {
            let remembers = self.queries[next.index()]
                .as_ref()
                .is_some_and(|query| query.remembers);
            if remembers || self.sensors[next.index()].traits.is_memory {
                return true;
            }
            seen.insert(next);
            all.extend(
                self.found_after[next.index()]
                    .iter()
                    .filter(|&&other| !seen.contains(other)),
            );
        }
        false
    }

    /// Each target's query with the target's name, but for the copies that `for_each` makes.
    pub fn written_queries(&self) -> impl Iterator<Item = (&str, &Query)> {
        let names = self.vocabulary().targets.iter().map(|(_, name)| name);
        names.zip(&self.queries).filter_map(|(name, query)| {
            Some((name, query.as_ref().filter(|query| query.choice.is_none())?))
        })
    }

    /// The effects of all the actions, nested ones included.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.does.iter().flat_map(|list| Effect::flatten(list))
    }

    /// The `named` targets, and those that the measures in `read` depend on.
    pub fn required_targets(
        &self,
        read: impl IntoIterator<Item = MeasureId>,
        named: impl IntoIterator<Item = TargetId>,
    ) -> Vec<TargetId> {
        let inputs = read.into_iter().flat_map(|id| self.vocabulary().inputs(id));
        let behind = inputs.filter_map(|id| self.required_target(self.measures[id.index()]));
        behind.chain(named).collect::<IdSet<_>>().iter().collect()
    }

    /// The target that a measure depends on. It may be a by-product of the sensor of a target that
    /// it does not name.
    fn required_target(&self, measure: Measure) -> Option<TargetId> {
        let provides = |sensor: &CompiledCall| sensor.traits.provides.contains(&measure.pattern);
        measure
            .target()
            .or_else(|| self.sensors.iter().position(provides).map(Id::from_index))
    }

    /// The targets that the score of `goal` reads, and its plans with these `actions`.
    pub(crate) fn targets_of_goal(
        &self,
        goal: GoalId,
        actions: IdSet<ironwill_mind::ActionId>,
    ) -> Vec<TargetId> {
        let repertoire = ironwill_mind::Repertoire {
            goals: [goal].into_iter().collect(),
            actions,
        };
        let (_, read, named) = self.reads(&repertoire);
        let lists = repertoire
            .actions
            .iter()
            .map(|action| &self.does[action.index()]);
        let effects: Vec<&Effect> = lists.flat_map(|list| Effect::flatten(list)).collect();
        let of_verbs = repertoire
            .actions
            .iter()
            .flat_map(|action| self.verbs[action.index()].traits.reads);
        self.required_targets(
            read.iter()
                .chain(effects.iter().flat_map(|effect| effect.measures())),
            named
                .iter()
                .chain(effects.iter().copied().filter_map(crate::target_of))
                .chain(of_verbs.filter_map(|name| self.vocabulary().targets.get(name)))
                .chain(self.choice(goal).map(|choice| choice.chosen)),
        )
    }

    /// The targets that the sensor or the query of `target` reads.
    pub(crate) fn read_for(&self, target: TargetId) -> Vec<TargetId> {
        let names = &self.vocabulary().targets;
        let named = self.sensors[target.index()]
            .traits
            .reads
            .iter()
            .filter_map(|name| names.get(name));
        let memory = self.memories.iter().find(|memory| memory.target == target);
        let mut named = Vec::from_iter(named.chain(memory.and_then(|memory| memory.of)));
        let Some(query) = &self.queries[target.index()] else {
            return named;
        };
        named.extend(
            query
                .features()
                .filter_map(|feature| feature.measure.target())
                .chain(query.around),
        );
        named.extend(
            query
                .generator
                .reads
                .iter()
                .filter_map(|name| names.get(name)),
        );
        if let Some(Choice { goal, .. }) = query.choice {
            named.extend(
                self.targets_of_goal(goal, self.actions_for(goal).iter().copied().collect()),
            );
        }
        self.required_targets(
            query.own_measures().chain(query.claims.iter().copied()),
            named,
        )
    }
}
