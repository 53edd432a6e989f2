//! Choosing among the candidates for a target.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Blackboard, Measures, MeasuresOnly, distance, look_up, put};
use crate::rules::BlackboardRules;
use crate::{GoalId, Id, Mind, Rules, Sighting, TargetId};

/// The share by which another candidate must be nearer to take the nearest's place.
const NEAREST_HYSTERESIS: f32 = 0.15;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Candidate")]
pub(super) struct OfferedCandidate {
    pub target: TargetId,
    pub sighting: Sighting,
    pub values: SmallVec<[f32; 4]>,
}

/// The candidate that a goal has chosen, and every measure as it is with that one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Choice")]
pub(super) struct ChosenCandidate {
    pub goal: GoalId,
    pub target: TargetId,
    pub sighting: Sighting,
    pub measures: Measures,
}

impl OfferedCandidate {
    fn write_into(&self, measures: &mut Measures, board_rules: &BlackboardRules) {
        for (feature, &value) in board_rules
            .features_of(self.target)
            .iter()
            .zip(&self.values)
        {
            measures[feature.index()] = value;
        }
    }
}

/// Whether two sightings of one moment are of the same thing.
pub(super) fn is_same_thing(a: Sighting, b: Sighting) -> bool {
    a.key == b.key && (a.key != 0 || a.at == b.at)
}

impl Blackboard {
    /// The candidates for `target`, without the blacklisted ones unless all are blacklisted.
    fn candidates_for(
        &self,
        target: TargetId,
        now: f64,
    ) -> impl Iterator<Item = &OfferedCandidate> {
        let all = move || {
            self.candidates
                .iter()
                .filter(move |candidate| candidate.target == target)
        };
        let is_blacklisted = move |&OfferedCandidate {
                                       sighting: Sighting { key, at },
                                       ..
                                   }: &OfferedCandidate| {
            let until = if key == 0 {
                look_up(&self.blacklisted_places, at)
            } else {
                look_up(&self.blacklisted, key)
            };
            until.is_some_and(|until| now < until)
        };
        let are_all_blacklisted = all().all(is_blacklisted);
        all().filter(move |candidate| are_all_blacklisted || !is_blacklisted(candidate))
    }

    /// The current sighting of what `before` was. A plain place has no key and may move, so it is
    /// matched to the nearest candidate place.
    pub(super) fn track(&self, target: TargetId, before: Sighting) -> Option<Sighting> {
        if before.key != 0 {
            return Some(before);
        }
        let offered = self
            .candidates
            .iter()
            .filter(|candidate| candidate.target == target);
        let places = offered
            .map(|candidate| candidate.sighting)
            .filter(|sighting| sighting.key == 0);
        places.min_by(|a, b| distance(a.at, before.at).total_cmp(&distance(b.at, before.at)))
    }

    /// Sets each target that has candidates to the nearest of them.
    #[inline]
    pub(super) fn pick_nearest(
        &mut self,
        earlier_targets: &[(TargetId, Sighting)],
        board_rules: &BlackboardRules,
        now: f64,
    ) {
        for target in (0..board_rules.game_target_count).map(TargetId::from_index) {
            let key = look_up(&self.nearest, target).filter(|&key| key != 0);
            let place = look_up(earlier_targets, target)
                .filter(|aim| aim.key == 0)
                .and_then(|aim| self.track(target, aim));
            let biased_distance = |candidate: &OfferedCandidate| {
                let is_the_same =
                    key == Some(candidate.sighting.key) || place == Some(candidate.sighting);
                let share = if is_the_same {
                    1.0 - NEAREST_HYSTERESIS
                } else {
                    1.0
                };
                self.distance_to(candidate.sighting) * share
            };
            let nearest = self
                .candidates_for(target, now)
                .min_by(|a, b| biased_distance(a).total_cmp(&biased_distance(b)))
                .cloned();
            if let Some(nearest) = nearest {
                nearest.write_into(&mut self.measures, board_rules);
                self.targets[target.index()] = Some(nearest.sighting);
            } else if self.sighting(target).is_none() {
                board_rules
                    .features_of(target)
                    .iter()
                    .for_each(|feature| self.measures[feature.index()] = 0.0);
            }
        }
    }

    #[inline]
    pub(super) fn record_keys(&mut self) {
        for (target, sighting) in (0..).map(TargetId::from_index).zip(&self.targets) {
            if let Some(sighting) =
                sighting.filter(|sighting| look_up(&self.nearest, target) != Some(sighting.key))
            {
                put(&mut self.nearest, target, sighting.key);
            }
        }
    }

    /// Picks the best candidate for each goal with `for_each`. The goal's commitment applies to its
    /// candidate too, so that it does not dither.
    #[inline]
    pub(super) fn choose<V>(&mut self, mind: &Mind, rules: &Rules<V>, now: f64) {
        for &(goal, target) in &rules.board_rules.for_each_goals {
            let rule = rules.goal(goal);
            let before = self.choice(goal).filter(|_| mind.goal() == Some(goal));
            let before = before.and_then(|choice| self.track(target, choice.sighting));
            let mut best: Option<(f32, ChosenCandidate)> = None;
            for candidate in self.candidates_for(target, now) {
                let mut measures = self.measures.clone();
                candidate.write_into(&mut measures, &rules.board_rules);
                self.compute_derived(
                    &mut measures,
                    Some((target, candidate.sighting)),
                    rules,
                    now,
                );
                let is_kept =
                    before.is_some_and(|before| is_same_thing(before, candidate.sighting));
                let commitment = if is_kept { rule.commitment } else { 0.0 };
                let score = rule.base_score(1.0, &rules.reader(None, &MeasuresOnly(&measures)))
                    * (1.0 + commitment);
                if best.as_ref().is_none_or(|(most, _)| score > *most) {
                    best = Some((
                        score,
                        ChosenCandidate {
                            goal,
                            target,
                            sighting: candidate.sighting,
                            measures,
                        },
                    ));
                }
            }
            self.choices.retain(|choice| choice.goal != goal);
            self.choices.extend(best.map(|(_, choice)| choice));
        }
    }
}
