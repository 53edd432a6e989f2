//! Danger zones: the places from which a team has lost somebody. Those who are too weak for what
//! was there go round them.

use bevy_math::Vec2;
use ironwill_map::{Footprint, Hazard, Hazards, PathRequest, path_segments};
use ironwill_rules::{TeamId, Tick};
use serde::{Deserialize, Serialize};

use super::{Dangers, SharedState};

/// A team remembers no more zones than this, and forgets the oldest first.
const MAX_ZONES: usize = 16;
/// How many times the strength of a zone a group needs to walk through it.
const ODDS_TO_PASS: f32 = 1.2;
/// Cells within which friends count toward that strength.
const SUPPORT_RADIUS: f32 = 12.0;

/// The ground round an enemy that has killed a unit or destroyed a building.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct DangerZone {
    pub at: Vec2,
    pub radius: f32,
    /// The strength of the armed enemies that were known to be there.
    pub strength: f32,
    /// When the last loss was.
    pub since: Tick,
}

impl DangerZone {
    /// Cells within which fighters count as one group.
    pub const GROUP_RADIUS: f32 = 8.0;
    /// Cells by which a zone exceeds the killer's range, and that of the enemies beside it.
    pub const MARGIN: f32 = 3.0;
    /// Seconds after a loss for which the fight is taken to go on, so that nobody turns from it.
    pub const FIGHT_SECONDS: f32 = 5.0;

    pub fn hazard(&self) -> Hazard {
        Hazard {
            at: self.at,
            radius: self.radius,
        }
    }

    /// Puts the zone at the end of `zones`, in place of any that is about the same.
    pub fn add_to(mut self, zones: &mut Vec<Self>) {
        let at = self.at;
        for old in zones.extract_if(.., |old| old.at.distance(at) < Self::GROUP_RADIUS / 2.0) {
            self.radius = self.radius.max(old.radius);
        }
        if zones.len() >= MAX_ZONES {
            zones.remove(0);
        }
        zones.push(self);
    }
}

impl SharedState<'_> {
    /// Whether the fighters of `team` around `at` are too few to pass enemies of this `strength`.
    pub fn is_outmatched(&self, team: TeamId, at: Vec2, strength: f32) -> bool {
        let mut lacking = ODDS_TO_PASS * strength;
        let mut friends = self.spatial_index.allies(team, at, SUPPORT_RADIUS);
        friends.all(|(_, friend)| {
            lacking -= friend.strength();
            lacking > 0.0
        })
    }

    /// Whether those of `team` who are on their way between two places keep out of `zone`. They do
    /// not if it covers where they are going, if friends are fighting in it, or if they are enough.
    fn is_avoided(&self, zone: &DangerZone, team: TeamId, from: Vec2, to: Vec2) -> bool {
        // Just after a loss, those round the edge are in the fight too.
        let is_fresh = *self.now < zone.since.after(DangerZone::FIGHT_SECONDS);
        let margin = if is_fresh {
            2.0 * DangerZone::MARGIN
        } else {
            -DangerZone::MARGIN
        };
        let mut inside = self
            .spatial_index
            .allies(team, zone.at, zone.radius + margin);
        zone.hazard().clearance(to) > 0.0
            && zone.hazard().clearance(from) > -DangerZone::MARGIN
            && inside.all(|(_, friend)| friend.threat == 0.0)
            && self.is_outmatched(team, from, zone.strength)
    }

    /// The zones to go round on the way between two places.
    pub fn danger_zones_between(&self, team: TeamId, from: Vec2, to: Vec2) -> Dangers {
        let (middle, length) = (from.midpoint(to), from.distance(to));
        let zones = self.teams[team].knowledge.danger_zones.iter();
        zones
            .filter(|zone| length > zone.radius && zone.hazard().clearance(middle) < length / 2.0)
            .filter(|zone| self.is_avoided(zone, team, from, to))
            .map(DangerZone::hazard)
            .collect()
    }

    /// The zones within `reach` of `from` that are avoided on the way between two places.
    pub fn danger_zones_beside(&self, team: TeamId, from: Vec2, to: Vec2, reach: f32) -> Dangers {
        let zones = self.teams[team].knowledge.danger_zones.iter();
        zones
            .filter(|zone| zone.at.distance_squared(from) < reach * reach)
            .filter(|zone| self.is_avoided(zone, team, from, to))
            .map(DangerZone::hazard)
            .collect()
    }

    /// Whether `team` has had a loss after the tick `then`, or the fight round one has ended.
    pub fn has_new_zone_since(&self, team: TeamId, then: Tick) -> bool {
        let zones = self.teams[team].knowledge.danger_zones.iter();
        // A loss comes at the end of its tick.
        let mut starts = zones.flat_map(|zone| {
            [
                Tick(zone.since.0.saturating_add(1)),
                zone.since.after(DangerZone::FIGHT_SECONDS),
            ]
        });
        starts.any(|start| then < start && start <= *self.now)
    }

    /// Whether one can get between two places without entering a zone of `team`, other than one
    /// that covers the start.
    pub fn has_safe_way(&self, team: TeamId, from: Vec2, to: Vec2) -> bool {
        let zones = self.teams[team]
            .knowledge
            .danger_zones
            .iter()
            .map(DangerZone::hazard);
        let sources = Dangers::from_iter(zones.filter(|zone| zone.clearance(from) > 0.0));
        let hazards = Hazards {
            map: self.map(),
            sources: &sources,
        };
        let request = PathRequest {
            from,
            goal: Footprint::point(to),
            radius: 0.4,
            hazards,
        };
        sources.is_empty()
            || path_segments(from, &self.ground(team).find_path(&request))
                .all(|(from, to)| hazards.depth_along(from, to) < DangerZone::MARGIN)
    }

    /// Whether one of the zones of `team` covers `place`.
    pub fn is_in_danger_zone(&self, team: TeamId, place: Vec2) -> bool {
        let mut zones = self.teams[team].knowledge.danger_zones.iter();
        zones.any(|zone| zone.hazard().covers(place, self.map()))
    }
}
