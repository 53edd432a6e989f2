//! What sensors and gauges read: one unit, and what it can tell from where it stands.

use std::ops::RangeInclusive;

use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::{Cell, Cone, Footprint, Ground, Region};
use ironwill_rules::{DepositId, Kind, PickupId, Rulebook, Tick};

use crate::state::{
    Arms, BeliefsView, Blackboard, Body, Extensions, Knowledge, Observation, SharedState, Team,
    Unit,
};

/// Cells within which a unit notices a building or a deposit without facing it.
const TOUCH_RADIUS: f32 = 0.6;

/// A unit that is sensing.
#[derive(Clone, Copy)]
pub struct Senses<'a> {
    /// The current tick.
    pub now: Tick,
    /// The unit's identity.
    pub unit: &'a Unit,
    /// The unit's kind.
    pub kind: &'a Kind,
    /// The unit's position and condition.
    pub body: &'a Body,
    /// The unit's weapons.
    pub arms: &'a Arms,
    /// The unit's team.
    pub team: &'a Team,
    /// The unit's range of sight from where it stands, in cells.
    pub sight: f32,
    /// What plugins have added to the world.
    pub extensions: Extensions<'a>,
    pub(crate) world: &'a SharedState<'a>,
    /// The rules of the unit's team.
    pub(crate) rules: &'a Rulebook,
    /// The navigation grid as the unit's team knows it.
    pub(super) ground: &'a Ground,
    /// The connected region of that grid in which the unit stands.
    pub(super) region: Region,
    /// Cells from which the unit can hurt an enemy.
    pub(super) range: f32,
    /// The unit's findings of this tick, which have not reached its team yet.
    pub(super) new_observations: &'a [Observation],
}

impl<'a> Senses<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        body: &'a Body,
        arms: &'a Arms,
        extensions: Extensions<'a>,
        world: &'a SharedState,
    ) -> Self {
        let rules = world.rules(unit.team);
        let kind = rules.kind(unit.kind);
        Self {
            now: *world.now,
            team: &world.teams[unit.team],
            sight: sight_range(world.config, unit, body),
            ground: world.ground_of(unit),
            region: world.ground_of(unit).region_at(body.at),
            range: arms.range(kind, body, rules),
            new_observations: &[],
            unit,
            kind,
            body,
            arms,
            extensions,
            world,
            rules,
        }
    }

    pub(super) fn beliefs_view<'b>(&'b self, board: &'b Blackboard) -> BeliefsView<'b> {
        self.world.beliefs_view(self.unit, self.body, board)
    }

    #[inline]
    pub(super) fn has_in_cone(&self, point: Vec2) -> bool {
        sight_cone(self.body, self.kind, self.sight).contains(point)
    }

    /// The first and last cell of the bounding box of the sight cone.
    pub(super) fn cone_bounds(&self) -> [Cell; 2] {
        let facing = self.body.facing;
        let cosine = self.kind.cone_cosine;
        let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
        // How far the cone reaches along an axis, which is `along` its facing and `aside` of it.
        let extent = |along: f32, aside: f32| {
            let share = if along >= cosine {
                1.0
            } else {
                along * cosine + aside.abs() * sine
            };
            (share * self.sight).max(1.0)
        };
        let corner = |sign: f32| {
            Vec2::new(
                extent(sign * facing.x, facing.y),
                extent(sign * facing.y, facing.x),
            ) * sign
        };
        [-1.0, 1.0].map(|sign| Cell::of(self.body.at + corner(sign)))
    }

    /// The level that is being played.
    pub fn level(&self) -> &Level {
        self.world.config
    }

    /// Whether `point` is in the unit's sight cone, with no wall between.
    #[inline]
    pub fn sees(&self, point: Vec2) -> bool {
        self.has_in_cone(point) && self.world.map().has_line_of_sight(self.body.at, point)
    }

    pub(super) fn sees_part_of(&self, place: Footprint) -> bool {
        self.sees(place.nearest(self.body.at).lerp(place.centre, 0.1))
    }

    /// Whether the unit notices a building or a deposit: by sight, or because it is about to walk
    /// into it.
    pub(super) fn notices(&self, place: Footprint) -> bool {
        place.distance(self.body.at) < TOUCH_RADIUS || self.sees_part_of(place)
    }

    pub(super) fn knowledge(&self) -> &Knowledge {
        &self.team.knowledge
    }

    /// The distances at which the unit can use the weapon that it holds, short of its range by
    /// `margin`.
    #[inline]
    pub(super) fn firing_range(&self, margin: f32) -> RangeInclusive<f32> {
        let Some(weapon) = self.arms.weapon(self.kind, self.rules) else {
            return 0.0..=0.0;
        };
        let mut range = self.body.attributes.range_of(weapon.range);
        // It cannot aim at what a modifier keeps it from seeing.
        if !self.body.attributes.is_plain() {
            range = range.min(self.sight);
        }
        weapon.min_range..=range - margin
    }

    /// What the unit has just seen overrides what its team last knew.
    pub(super) fn believes_in_deposit(&self, id: DepositId) -> bool {
        let seen = self
            .new_observations
            .iter()
            .find_map(|observation| match *observation {
                Observation::Deposit(other, amount) if other == id => Some(amount > 0),
                _ => None,
            });
        seen.unwrap_or(self.knowledge().deposit(id).is_some())
    }

    pub(super) fn believes_in_pickup(&self, id: PickupId) -> bool {
        let seen = self
            .new_observations
            .iter()
            .find_map(|observation| match *observation {
                Observation::Pickup(other, there) if other == id => Some(there),
                _ => None,
            });
        seen.unwrap_or(self.knowledge().pickup(id).is_some())
    }

    /// Whether the deposit is known to be empty. False for a hidden deposit that nobody has found
    /// yet.
    pub(crate) fn has_seen_empty(&self, id: DepositId) -> bool {
        let deposit = &self.world.deposits[id];
        !self.believes_in_deposit(id)
            && !self.knowledge().is_undiscovered(deposit)
            && deposit.amount == 0
    }

    /// The length in cells of the path to a point, or to the side of a square, as far as the unit's
    /// team knows. `None` if there is no path. This can run a path search, so call it only for the
    /// likeliest places.
    pub fn walk_to(&self, place: Footprint) -> Option<f32> {
        self.ground
            .path_length(self.world.map(), self.body.at, place)
    }

    pub(super) fn detour_to(&self, place: Footprint) -> Option<f32> {
        self.ground.detour(self.world.map(), self.body.at, place)
    }

    /// The straight-line distance to `place`, with a tiny offset that breaks ties.
    pub(super) fn distance_to(&self, place: Footprint) -> f32 {
        place.distance(self.body.at) + self.ground.tie_break.bias(place.centre - self.body.at)
    }

    pub(super) fn range(&self) -> f32 {
        self.range
    }

    /// Whether the unit can walk to a point, or to the side of a square.
    pub fn can_reach(&self, place: Footprint) -> bool {
        self.ground.can_reach(self.body.at, place)
    }
}

#[inline]
pub(crate) fn sight_cone(body: &Body, kind: &Kind, sight: f32) -> Cone {
    Cone {
        apex: body.at,
        facing: body.facing,
        cosine: kind.cone_cosine,
        range: sight,
    }
}

/// How far a unit sees from where it stands.
pub(crate) fn sight_range(level: &Level, unit: &Unit, body: &Body) -> f32 {
    let rules = level.rules_of(unit.team);
    body.attributes.sight_of(rules.kind(unit.kind).sight)
        * if level.map.is_lookout(body.at) {
            rules.tuning.lookout_factor
        } else {
            1.0
        }
}
