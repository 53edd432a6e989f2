//! Carrying a blackboard over to changed rules.

use super::Blackboard;
use crate::legend::{renumber, same};
use crate::{Id, Legend, MeasureId, Rules, TargetId};

impl Blackboard {
    /// Carries it over from `old` to `new` by names, as [`Mind::rebind`](crate::Mind::rebind) does a mind. Candidates must
    /// be offered again.
    pub fn rebind<V>(&mut self, old: &impl AsRef<Legend>, new: &Rules<V>) {
        let old = old.as_ref();
        let measure = |id| same(id, &old.measures, &new.vocabulary.measures);
        let target = |id| same(id, &old.targets, &new.vocabulary.targets);
        let goal = |id| same(id, &old.goals, new.goals());
        let action = |id| same(id, &old.actions, new.actions());
        let mut fresh = Self::new(new);
        if let Some(name) = &self.personality {
            // One that the rules have lost may come back with the next change.
            fresh.set_personality(new, name).ok();
        }
        for (id, &value) in (0..).map(MeasureId::from_index).zip(&self.measures) {
            if let Some(same) = measure(id).filter(|_| !self.unset.contains(&id)) {
                fresh.set_measure(same, value);
            }
        }
        for (id, &sighting) in (0..).map(TargetId::from_index).zip(&self.targets) {
            if let Some(same) = target(id) {
                fresh.set_target(same, sighting);
            }
        }
        let Self { measures, unset, targets, likings, .. } = fresh;
        *self = Self { measures, unset, targets, likings, candidates: Vec::new(), ..std::mem::take(self) };
        self.choices.retain_mut(|choice| {
            let with_the_chosen = std::mem::replace(&mut choice.measures, self.measures.clone());
            for (id, value) in (0..).map(MeasureId::from_index).zip(with_the_chosen) {
                if let Some(same) = measure(id) {
                    choice.measures[same.index()] = value;
                }
            }
            renumber(&mut choice.goal, goal)
                && renumber(&mut choice.target, target)
                && new.goal(choice.goal).for_each == Some(choice.target)
        });
        self.pursued = self.pursued.and_then(goal);
        self.nearest.retain_mut(|(id, _)| renumber(id, target));
        self.filled.retain_mut(|(id, _)| renumber(id, target));
        self.done.retain_mut(|(id, _)| renumber(id, action));
        self.suggestions.retain_mut(|(id, _)| renumber(id, goal));
        self.last_thought.take_if(|_| new.upkeep.has_nothing_to_do());
        self.running.take_if(|running| new.upkeep.has_nothing_to_do() || !renumber(&mut running.action, action));
    }
}
