//! Carrying a blackboard over to changed rules.

use super::{Blackboard, ChosenCandidate, Measures};
use crate::legend::remap_in_place;
use crate::{Id, Legend, MeasureId, Rules, TargetId};

impl Blackboard {
    /// Carries the blackboard over from `old` to `new` by names, as
    /// [`Mind::rebind`](crate::Mind::rebind) does a mind. Candidates must be offered again.
    pub fn rebind<V>(&mut self, old: &impl AsRef<Legend>, new: &Rules<V>) {
        let old = old.as_ref();
        let measure = |id| old.measures.translate(id, &new.vocabulary.measures);
        let target = |id| old.targets.translate(id, &new.vocabulary.targets);
        let goal = |id| old.goals.translate(id, new.goals());
        let action = |id| old.actions.translate(id, new.actions());
        let mut fresh = Self::new(new);
        if let Some(name) = &self.personality {
            // A personality that the rules have lost may come back with the next change.
            fresh.set_personality(new, name).ok();
        }
        for (id, &value) in (0..).map(MeasureId::from_index).zip(&self.measures) {
            if let Some(new_id) = measure(id).filter(|_| !self.unset.contains(&id)) {
                fresh.set_measure(new_id, value);
            }
        }
        for (id, &sighting) in (0..).map(TargetId::from_index).zip(&self.targets) {
            if let Some(new_id) = target(id) {
                fresh.set_target(new_id, sighting);
            }
        }
        let Self {
            measures,
            unset,
            targets,
            likings,
            ..
        } = fresh;
        *self = Self {
            measures,
            unset,
            targets,
            likings,
            candidates: Vec::new(),
            ..std::mem::take(self)
        };
        self.choices
            .retain_mut(|choice| choice.rebind(&self.measures, old, new));
        self.pursued = self.pursued.and_then(goal);
        self.nearest
            .retain_mut(|(id, _)| remap_in_place(id, target));
        self.filled.retain_mut(|(id, _)| remap_in_place(id, target));
        self.looked.retain_mut(|(id, _)| remap_in_place(id, target));
        self.done.retain_mut(|(id, _)| remap_in_place(id, action));
        self.suggestions
            .retain_mut(|(id, _)| remap_in_place(id, goal));
        self.last_thought.take_if(|_| new.board_rules.is_inert());
        self.running.take_if(|running| {
            new.board_rules.is_inert() || !remap_in_place(&mut running.action, action)
        });
    }
}

impl ChosenCandidate {
    /// Carries the choice over, starting from the blackboard's new `measures`. Returns false if it
    /// no longer applies.
    fn rebind<V>(&mut self, measures: &Measures, old: &Legend, new: &Rules<V>) -> bool {
        let old_values = std::mem::replace(&mut self.measures, measures.clone());
        for (id, value) in (0..).map(MeasureId::from_index).zip(old_values) {
            if let Some(new_id) = old.measures.translate(id, &new.vocabulary.measures) {
                self.measures[new_id.index()] = value;
            }
        }
        remap_in_place(&mut self.goal, |id| old.goals.translate(id, new.goals()))
            && remap_in_place(&mut self.target, |id| {
                old.targets.translate(id, &new.vocabulary.targets)
            })
            && new.goal(self.goal).for_each == Some(self.target)
    }
}
