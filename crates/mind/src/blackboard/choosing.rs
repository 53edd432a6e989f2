//! Choosing among the candidates for a target.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Bare, Blackboard, Measures, distance, look_up, put};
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

/// Whether two sightings of one moment are of the same thing.
pub(super) fn is_same(a: Sighting, b: Sighting) -> bool {
    a.key == b.key && (a.key != 0 || a.at == b.at)
}

impl Blackboard {
    /// The candidates for `target`, without those that are shunned unless all are.
    fn candidates_for(&self, target: TargetId, now: f64) -> impl Iterator<Item = &Candidate> {
        let all = move || self.candidates.iter().filter(move |candidate| candidate.target == target);
        let is_shunned = move |&Candidate { sighting: Sighting { key, at }, .. }: &Candidate| {
            let until = if key == 0 { look_up(&self.shunned_places, at) } else { look_up(&self.shunned, key) };
            until.is_some_and(|until| now < until)
        };
        let are_all_shunned = all().all(is_shunned);
        all().filter(move |candidate| are_all_shunned || !is_shunned(candidate))
    }

    /// What `before` is now. A mere place has no key and may move, so that is the candidate place nearest to where it was.
    pub(super) fn successor(&self, target: TargetId, before: Sighting) -> Option<Sighting> {
        if before.key != 0 {
            return Some(before);
        }
        let offered = self.candidates.iter().filter(|candidate| candidate.target == target);
        let places = offered.map(|candidate| candidate.sighting).filter(|sighting| sighting.key == 0);
        places.min_by(|a, b| distance(a.at, before.at).total_cmp(&distance(b.at, before.at)))
    }

    /// Makes each target that has candidates the nearest of them.
    #[inline]
    pub(super) fn take_the_nearest(&mut self, aims: &[(TargetId, Sighting)], upkeep: &Upkeep, now: f64) {
        for target in (0..upkeep.given_targets).map(TargetId::from_index) {
            let key = look_up(&self.nearest, target).filter(|&key| key != 0);
            let place = look_up(aims, target).filter(|aim| aim.key == 0).and_then(|aim| self.successor(target, aim));
            let remoteness = |candidate: &Candidate| {
                let is_the_same = key == Some(candidate.sighting.key) || place == Some(candidate.sighting);
                let share = if is_the_same { 1.0 - NEARER_BY } else { 1.0 };
                self.distance_to(candidate.sighting) * share
            };
            let nearest =
                self.candidates_for(target, now).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).cloned();
            if let Some(nearest) = nearest {
                nearest.write_into(&mut self.measures, upkeep);
                self.targets[target.index()] = Some(nearest.sighting);
            } else if self.sighting(target).is_none() {
                upkeep.features_of(target).iter().for_each(|feature| self.measures[feature.index()] = 0.0);
            }
        }
    }

    #[inline]
    pub(super) fn note_keys(&mut self) {
        for (target, sighting) in (0..).map(TargetId::from_index).zip(&self.targets) {
            if let Some(sighting) = sighting.filter(|sighting| look_up(&self.nearest, target) != Some(sighting.key)) {
                put(&mut self.nearest, target, sighting.key);
            }
        }
    }

    /// Has each goal with `for_each` choose. Its commitment holds for the candidate too, so that it does not dither.
    #[inline]
    pub(super) fn choose<V>(&mut self, mind: &Mind, rules: &Rules<V>, now: f64) {
        for &(goal, target) in &rules.upkeep.choosers {
            let rule = rules.goal(goal);
            let before = self.choice(goal).filter(|_| mind.goal() == Some(goal));
            let before = before.and_then(|choice| self.successor(target, choice.sighting));
            let mut best: Option<(f32, Choice)> = None;
            for candidate in self.candidates_for(target, now) {
                let mut measures = self.measures.clone();
                candidate.write_into(&mut measures, &rules.upkeep);
                self.work_out(&mut measures, Some((target, candidate.sighting)), &rules.upkeep, now);
                let is_kept = before.is_some_and(|before| is_same(before, candidate.sighting));
                let commitment = if is_kept { rule.commitment } else { 0.0 };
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
