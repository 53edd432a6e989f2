//! The candidates for a blackboard's targets, and what is known of each.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Blackboard, Measures, distance, look_up, put};
use crate::claim_table::ThingId;
use crate::{ClaimTable, GoalId, Id, MeasureId, Sighting, TargetId};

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
    pub fn write_into(&self, measures: &mut [f32], features: &[MeasureId]) {
        for (feature, &value) in features.iter().zip(&self.values) {
            measures[feature.index()] = value;
        }
    }
}

/// Whether two sightings of one moment are of the same thing.
pub(super) fn is_same_thing(a: Sighting, b: Sighting) -> bool {
    a.key == b.key && (a.key != 0 || a.at == b.at)
}

impl Blackboard {
    /// Notes how much others have claimed of each thing that the blackboard knows. `who` is its own
    /// character. Call this after the candidates are offered, and before each thought.
    pub fn see_claims<W: Copy + Ord + std::hash::Hash>(&mut self, table: &ClaimTable<W>, who: W) {
        let offered = self.candidates.iter().map(|candidate| candidate.sighting);
        let known = self.targets.iter().flatten().copied().chain(offered);
        let amounts = known.map(|thing| (ThingId::of(thing), table.claimed(thing, who)));
        self.claimed.clear();
        self.claimed.extend(amounts.filter(|claim| claim.1 > 0.0));
        self.claimed.sort_unstable_by_key(|claim| claim.0);
    }

    pub(super) fn claimed_of(&self, thing: Sighting) -> f32 {
        self.claimed
            .binary_search_by_key(&ThingId::of(thing), |claim| claim.0)
            .map_or(0.0, |at| self.claimed[at].1)
    }

    pub(super) fn is_blacklisted(&self, Sighting { key, at }: Sighting, now: f64) -> bool {
        let until = if key == 0 {
            look_up(&self.blacklisted_places, at)
        } else {
            look_up(&self.blacklisted, key)
        };
        until.is_some_and(|until| now < until)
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
}
