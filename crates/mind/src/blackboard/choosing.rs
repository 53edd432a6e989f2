//! Choosing among the candidates for a target.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Bare, Blackboard, Measures, look_up};
use crate::rules::Upkeep;
use crate::{GoalId, Id, Mind, Rules, Sighting, TargetId};

/// The share by which another candidate must be nearer to take the nearest's place.
const NEARER_BY: f32 = 0.15;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub target: TargetId,
    pub sighting: Sighting,
    pub values: SmallVec<[f32; 4]>,
}

/// The candidate that a goal has chosen, and every measure as it is with that one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Choice {
    pub goal: GoalId,
    pub target: TargetId,
    pub sighting: Sighting,
    pub measures: Measures,
}

impl Candidate {
    fn write_into(&self, measures: &mut Measures, upkeep: &Upkeep) {
        for (feature, &value) in upkeep.features_of(self.target).iter().zip(&self.values) {
            measures[feature.index()] = value;
        }
    }
}

impl Blackboard {
    /// The candidates for `target`, without those that are shunned unless all are.
    fn candidates_for(&self, target: TargetId, now: f64) -> impl Iterator<Item = &Candidate> {
        let all = move || self.candidates.iter().filter(move |candidate| candidate.target == target);
        let is_shunned = move |candidate: &Candidate| {
            look_up(&self.shunned, candidate.sighting.key).is_some_and(|until| now < until)
        };
        let are_all_shunned = all().all(is_shunned);
        all().filter(move |candidate| are_all_shunned || !is_shunned(candidate))
    }

    /// Makes each target that has candidates the nearest of them.
    #[inline]
    pub(super) fn take_the_nearest(&mut self, upkeep: &Upkeep, now: f64) {
        for target in (0..upkeep.given_targets).map(TargetId::from_index) {
            let before = look_up(&self.nearest, target);
            let distance = |candidate: &Candidate| {
                let share = if before == Some(candidate.sighting.key) { 1.0 - NEARER_BY } else { 1.0 };
                self.distance_to(candidate.sighting) * share
            };
            let nearest = self.candidates_for(target, now).min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned();
            if let Some(nearest) = nearest {
                nearest.write_into(&mut self.measures, upkeep);
                self.targets[target.index()] = Some(nearest.sighting);
                super::put(&mut self.nearest, target, nearest.sighting.key);
            } else if self.sighting(target).is_none() {
                upkeep.features_of(target).iter().for_each(|feature| self.measures[feature.index()] = 0.0);
            }
        }
    }

    /// Has each goal with `for_each` choose. Its commitment holds for the candidate too, so that it does not dither.
    #[inline]
    pub(super) fn choose<V>(&mut self, mind: &Mind, rules: &Rules<V>, now: f64) {
        for &(goal, target) in &rules.upkeep.choosers {
            let rule = rules.goal(goal);
            let before = self.choice(goal).filter(|_| mind.goal() == Some(goal)).map(|choice| choice.sighting.key);
            let mut best: Option<(f32, Choice)> = None;
            for candidate in self.candidates_for(target, now) {
                let mut measures = self.measures.clone();
                candidate.write_into(&mut measures, &rules.upkeep);
                self.work_out(&mut measures, Some((target, candidate.sighting)), &rules.upkeep, now);
                let commitment = if before == Some(candidate.sighting.key) { rule.commitment } else { 0.0 };
                let score = rule.own_score(1.0, &Bare(&measures)) * (1.0 + commitment);
                if best.as_ref().is_none_or(|(most, _)| score > *most) {
                    best = Some((score, Choice { goal, target, sighting: candidate.sighting, measures }));
                }
            }
            self.choices.retain(|choice| choice.goal != goal);
            self.choices.extend(best.map(|(_, choice)| choice));
        }
    }
}
