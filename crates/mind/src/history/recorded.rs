//! A copy of any beliefs, as they were at one moment.

use crate::legend::remap_in_place;
use crate::{Beliefs, GoalId, Id, Legend, MeasureId, Mind, Names, Rules, Sighting, TargetId};

/// What a mind believed when it made a [`Decision`](crate::Decision). Explanations and widgets
/// read it as they do live beliefs.
#[derive(Clone, Debug)]
pub struct RecordedBeliefs {
    position: [f32; 3],
    values: Values,
    goals: Vec<GoalRecord>,
}

#[derive(Clone, Debug)]
struct Values {
    /// `None` for a measure that the rules have gained since.
    measures: Vec<Option<f32>>,
    targets: Vec<Option<Sighting>>,
}

#[derive(Clone, Debug)]
struct GoalRecord {
    goal: GoalId,
    suggestion: f32,
    liking: f32,
    /// Only for a goal that chooses among candidates.
    values: Option<Values>,
    /// What the game called the thing that the goal was about.
    name: Option<(TargetId, String)>,
}

impl Values {
    fn of<V>(rules: &Rules<V>, goal: Option<GoalId>, beliefs: &impl Beliefs) -> Self {
        let reader = rules.reader(goal, beliefs);
        let (measures, targets) = (&rules.vocabulary.measures, &rules.vocabulary.targets);
        Self {
            measures: Vec::from_iter(measures.iter().map(|(id, _)| Some(reader.measure(id)))),
            targets: Vec::from_iter(targets.iter().map(|(id, _)| reader.target(id))),
        }
    }

    fn measure(&self, measure: MeasureId) -> Option<f32> {
        *self.measures.get(measure.index())?
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        *self.targets.get(target.index())?
    }

    fn rebind(&mut self, old: &Legend, new: &Legend) {
        self.measures = reorder(&self.measures, &old.measures, &new.measures);
        self.targets = reorder(&self.targets, &old.targets, &new.targets);
    }
}

/// `values`, which are in the order of `old`, in the order of `new`.
fn reorder<I: Id, T: Copy>(values: &[Option<T>], old: &Names<I>, new: &Names<I>) -> Vec<Option<T>> {
    new.iter()
        .map(|(id, _)| *values.get(new.translate(id, old)?.index())?)
        .collect()
}

impl RecordedBeliefs {
    pub(super) fn of<V>(rules: &Rules<V>, mind: &Mind, beliefs: &impl Beliefs) -> Self {
        let record = |goal: GoalId| GoalRecord {
            goal,
            suggestion: beliefs.suggestion(goal),
            liking: beliefs.liking(goal),
            values: rules
                .goal(goal)
                .for_each
                .map(|_| Values::of(rules, Some(goal), beliefs)),
            name: mind
                .chosen_target(rules, goal)
                .and_then(|target| Some((target, beliefs.name_of_target(goal, target)?))),
        };
        Self {
            position: beliefs.position(),
            values: Values::of(rules, None, beliefs),
            goals: mind.repertoire().goals.iter().map(record).collect(),
        }
    }

    pub(super) fn rebind(&mut self, old: &Legend, new: &Legend) {
        self.values.rebind(old, new);
        self.goals.retain_mut(|record| {
            if let Some(values) = &mut record.values {
                values.rebind(old, new);
            }
            record.name = record.name.take().and_then(|(target, name)| {
                Some((old.targets.translate(target, &new.targets)?, name))
            });
            remap_in_place(&mut record.goal, |id| old.goals.translate(id, &new.goals))
        });
    }

    fn record(&self, goal: GoalId) -> Option<&GoalRecord> {
        self.goals.iter().find(|record| record.goal == goal)
    }

    fn values_for(&self, goal: Option<GoalId>) -> &Values {
        goal.and_then(|goal| self.record(goal)?.values.as_ref())
            .unwrap_or(&self.values)
    }
}

impl Beliefs for RecordedBeliefs {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.values.measure(measure).unwrap_or(0.0)
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.values.target(target)
    }

    fn position(&self) -> [f32; 3] {
        self.position
    }

    fn suggestion(&self, goal: GoalId) -> f32 {
        self.record(goal).map_or(0.0, |record| record.suggestion)
    }

    fn liking(&self, goal: GoalId) -> f32 {
        self.record(goal).map_or(1.0, |record| record.liking)
    }

    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        self.values_for(Some(goal)).measure(measure).unwrap_or(0.0)
    }

    fn derived_measure(&self, goal: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        self.values_for(goal).measure(measure)
    }

    fn target_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.values_for(Some(goal)).target(target)
    }

    fn name_of_target(&self, goal: GoalId, target: TargetId) -> Option<String> {
        let (own, name) = self.record(goal)?.name.as_ref()?;
        (*own == target).then(|| name.clone())
    }
}
