//! Danger: how far each enemy can hurt, and so what ground a unit keeps off.

use bevy_math::Vec2;
use ironwill_map::{Cell, Ground, Hazard, Hazards, Region};
use ironwill_rules::{TeamId, Thing};
use smallvec::SmallVec;

use super::{Blackboard, Contact, SharedState, Team};
use crate::state::{Buildings, GameConfig, SpatialIndex};

/// Cells that a unit keeps beyond the weapon range of an enemy who can come nearer, and of one who
/// cannot.
const MOBILE_MARGIN: f32 = 2.5;
const STATIC_MARGIN: f32 = 2.0;
/// How many cells inside the safe distance an enemy's danger radius begins. Paths keep to the safe
/// distance, so following one never makes a unit flee.
pub(crate) const DANGER_SLACK: f32 = 1.0;
/// Seconds after a hit for which even a reckless unit keeps the full safe distance.
const SHAKEN_SECONDS: f32 = 10.0;

/// Cells from a field of fire within which a unit takes it into account.
pub(crate) const FIELD_OF_FIRE_MARGIN: f32 = 3.0;

pub(crate) type Dangers = SmallVec<[Hazard; 8]>;

impl Blackboard {
    /// The unit's own caution, or else that of its `team`.
    #[inline]
    pub(crate) fn caution(&self, team: &Team) -> f32 {
        self.rule_memory.caution().unwrap_or(team.caution)
    }

    /// The factor by which the unit's caution scales the distance that it keeps from danger.
    #[inline]
    pub(crate) fn base_wariness(&self, team: &Team) -> f32 {
        wariness_at(self.caution(team))
    }

    /// As [`Blackboard::base_wariness`], but at least 1 if the unit has just been hit.
    pub(crate) fn wariness(&self, team: &Team) -> f32 {
        self.wariness_with(self.caution(team))
    }

    pub(super) fn wariness_with(&self, caution: f32) -> f32 {
        let is_shaken = self
            .wounds
            .last_hit
            .is_some_and(|hit| self.readings.sensed.since(hit) < SHAKEN_SECONDS);
        wariness_at(caution).max(if is_shaken { 1.0 } else { 0.0 })
    }
}

impl Contact {
    /// Whether the enemy could walk to somebody in `region`.
    #[inline]
    pub(crate) fn can_reach(&self, ground: &Ground, region: Region) -> bool {
        self.thing.unit().is_some() && ground.is_in(Cell::of(self.place.centre), region)
    }
}

impl SharedState<'_> {
    /// The range of the longest weapon of a unit or building. Any observer can tell it.
    #[inline]
    pub fn reach_of(&self, thing: Thing) -> f32 {
        reach_of(thing, self.spatial_index, self.buildings, self.config)
    }

    /// The distance that a unit of average caution at `place` keeps from `enemy`.
    pub fn safe_distance(&self, team: TeamId, enemy: &Contact, place: Vec2) -> f32 {
        self.safe_distance_in(team, enemy, self.ground(team).region_at(place))
    }

    /// As [`SharedState::safe_distance`], for a unit anywhere in `region`.
    #[inline(always)]
    pub fn safe_distance_in(&self, team: TeamId, enemy: &Contact, region: Region) -> f32 {
        let reach = self.reach_of(enemy.thing);
        if enemy.can_reach(self.ground(team), region) {
            (reach + MOBILE_MARGIN).max(self.rules(team).tuning.danger_radius)
        } else {
            reach + STATIC_MARGIN
        }
    }

    /// The ground that a wary unit keeps off, for all the armed enemies that it knows of.
    pub fn dangers(&self, team: TeamId, board: &Blackboard) -> Dangers {
        let wariness = board.wariness(&self.teams[team]);
        let region = self.ground(team).region_at(board.readings.at);
        let hazard = |enemy: &Contact| Hazard {
            at: enemy.place.centre,
            radius: self.safe_distance_in(team, enemy, region) * wariness,
        };
        board.memory.armed().map(hazard).collect()
    }

    /// The ground that `enemy` can fire on from where it is, and a little more.
    pub fn field_of_fire(&self, enemy: &Contact) -> Hazard {
        Hazard {
            at: enemy.place.centre,
            radius: self.reach_of(enemy.thing) + STATIC_MARGIN,
        }
    }

    /// The ground that even a bold unit keeps off, since it could not answer fire there.
    pub fn threats(&self, board: &Blackboard) -> Dangers {
        let fields = board
            .memory
            .armed()
            .filter(|enemy| enemy.off_limits)
            .map(|enemy| self.field_of_fire(enemy));
        fields
            .filter(|field| field.clearance(board.readings.at) < FIELD_OF_FIRE_MARGIN)
            .collect()
    }

    /// Whether an enemy that is off limits to the unit, however far away, can fire on `place`.
    pub fn is_guarded(&self, board: &Blackboard, place: Vec2) -> bool {
        board
            .memory
            .armed()
            .any(|enemy| enemy.off_limits && self.field_of_fire(enemy).covers(place, self.map()))
    }

    /// `place`, or if the unit would be under fire there that it cannot answer, the nearest place
    /// where it would not.
    pub fn clear_of_threats(&self, team: TeamId, board: &Blackboard, place: Vec2) -> Vec2 {
        if !board.memory.armed().any(|enemy| enemy.off_limits) {
            return place;
        }
        let threats = Hazards {
            map: self.map(),
            sources: &self.threats(board),
        };
        if !threats.any_covers(place) {
            return place;
        }
        let ground = self.ground(team);
        let here = Cell::of(board.readings.at);
        let start = self.map().clamp(ground.tie_break.cell(place));
        ground
            .nearest(start, |cell| {
                ground.connects(here, cell) && !threats.any_covers(cell.centre())
            })
            .map_or(place, Cell::centre)
    }
}

/// As [`SharedState::reach_of`], for a system that changes some of the shared state.
#[inline]
pub(crate) fn reach_of(
    thing: Thing,
    spatial_index: &SpatialIndex,
    buildings: &Buildings,
    config: &GameConfig,
) -> f32 {
    match thing {
        Thing::Unit(id) => spatial_index.unit(id).reach,
        Thing::Building(id) => {
            let rules = config.rules_of(buildings[id].team);
            let weapon = rules.building(buildings[id].kind).weapon;
            weapon.map_or(0.0, |weapon| {
                buildings[id].attributes.range_of(rules.range(weapon))
            })
        }
        _ => 0.0,
    }
}

pub(super) fn wariness_at(caution: f32) -> f32 {
    0.5 + caution
}

/// How near a unit goes to fire a weapon of `range`: a little inside it, so that one step does not
/// put the target out of range.
pub(crate) fn closing_range(range: f32) -> f32 {
    range - 0.5
}
