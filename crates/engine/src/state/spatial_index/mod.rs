//! The spatial index: where every unit is at the start of a tick, so that parallel systems can look
//! around.

mod lists;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::{Cone, SpatialHash};
use ironwill_mind::Id;
use ironwill_rules::{Kind, KindId, TICK_SECONDS, TeamId, Thing, UnitId};

use self::lists::Lists;
pub(crate) use self::lists::reindex_lists;
use super::queues::Queues;
use super::{Body, GameConfig, Gunfire, Teams, Unit, UnitEntities};
use crate::state::{Buildings, Dead, prefetch};

/// What can be seen of a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexedUnit {
    pub at: Vec2,
    /// Cells a second.
    pub velocity: Vec2,
    pub heading: Vec2,
    pub radius: f32,
    pub health: f32,
    pub threat: f32,
    /// The range of the unit's longest weapon.
    pub reach: f32,
    /// It is without limit for a unit that is inside something.
    pub stealth: f32,
    pub team: TeamId,
    pub kind: KindId,
    pub worker: bool,
    pub hidden: bool,
    pub anchored: bool,
    pub squeezing: bool,
    pub pinned: bool,
    pub in_crossfire: bool,
}

impl IndexedUnit {
    /// Its threat, less for its wounds.
    pub fn strength(&self) -> f32 {
        self.threat * self.health
    }

    const ABSENT: Self = Self {
        at: Vec2::ZERO,
        velocity: Vec2::ZERO,
        heading: Vec2::ZERO,
        radius: 0.0,
        health: 0.0,
        threat: 0.0,
        reach: 0.0,
        stealth: 0.0,
        team: TeamId::PLAYER,
        kind: KindId::FIRST,
        worker: false,
        hidden: false,
        anchored: false,
        squeezing: false,
        pinned: false,
        in_crossfire: false,
    };

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// Whether one with this `detection` can see it at all.
    #[inline]
    pub fn shows_to(&self, detection: f32) -> bool {
        self.stealth <= detection
    }

    /// Whether one with this `detection` can see it from any distance.
    #[inline]
    pub fn is_plain_to(&self, detection: f32) -> bool {
        !self.hidden && self.shows_to(detection)
    }

    pub fn stands_still(&self) -> bool {
        self.velocity.length_squared() < 0.25
    }
}

/// The index is derived from the components, so it is never stored.
#[derive(Resource)]
pub(crate) struct SpatialIndex {
    units_by_id: Vec<IndexedUnit>,
    /// For each team, a number that it shares with its allies.
    sides: Vec<usize>,
    /// The side of the team that has no enemy.
    neutral: Option<usize>,
    /// The living units, in small buckets for finding who touches whom.
    crowd: SpatialHash<UnitId>,
    /// The living units of each team, in large buckets for finding who sees whom.
    teams: Vec<SpatialHash<UnitId>>,
    /// How many units the buckets are sized for.
    capacity: usize,
    lists: Lists,
    /// How many units had ever come into the game when it was built.
    pub arrivals: usize,
    queues: Queues,
    living: usize,
    /// Each unit that is inside something, after its container, sorted. It is in no bucket.
    riders: Vec<(Thing, UnitId)>,
}

impl SpatialIndex {
    pub fn new(level: &Level) -> Self {
        Self::with_capacity(level, Self::capacity_for(level, 0))
    }

    /// The capacity follows from the game's state, since the order of neighbours follows from it.
    fn capacity_for(level: &Level, living: usize) -> usize {
        level.units.len().max(1 << living.max(1).ilog2())
    }

    fn with_capacity(level: &Level, capacity: usize) -> Self {
        let size = level.map.size();
        // Clearing a bucket costs about as much as testing a unit, so few units get few buckets.
        let buckets = (capacity * capacity / 8).clamp(1, capacity * 8) as f32;
        let spacing = (size.element_product() / buckets).sqrt();
        let side = |min_size: f32| (2.0 * spacing).max(min_size);
        Self {
            units_by_id: Vec::new(),
            sides: level.teams.iter().map(|team| team.side).collect(),
            neutral: level
                .nobody()
                .map(|nobody| level.teams[nobody.index()].side),
            crowd: SpatialHash::new(size, spacing.max(2.0)),
            teams: vec![SpatialHash::new(size, side(6.0)); level.teams.len()],
            lists: Lists::new(size, side(8.0), level.teams.len()),
            capacity,
            arrivals: 0,
            queues: Queues::default(),
            living: 0,
            riders: Vec::new(),
        }
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> &IndexedUnit {
        self.units_by_id
            .get(id.index())
            .unwrap_or(&IndexedUnit::ABSENT)
    }

    /// Units with neighbouring ids mostly stand together, so a pass over all of them will soon read
    /// the ones after `id`.
    #[inline]
    pub fn prefetch_after(&self, id: UnitId) {
        const AHEAD: usize = 64;
        self.units_by_id.get(id.index() + AHEAD).map(prefetch);
    }

    /// Takes in a change that modifiers have made since the index was built.
    pub fn update_attributes(&mut self, id: UnitId, kind: &Kind, body: &Body) {
        let indexed = &mut self.units_by_id[id.index()];
        (indexed.reach, indexed.stealth) = reach_and_stealth(kind, body);
    }

    pub fn has_riders(&self) -> bool {
        !self.riders.is_empty()
    }

    /// The units that are inside `container`, lowest id first.
    pub fn riders_of(&self, container: Thing) -> impl Iterator<Item = UnitId> {
        let first = self.riders.partition_point(|rider| rider.0 < container);
        let own = self.riders[first..]
            .iter()
            .take_while(move |rider| rider.0 == container);
        own.map(|rider| rider.1)
    }

    pub fn living_count(&self) -> usize {
        self.living
    }

    #[inline]
    pub fn units_near(
        &self,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (UnitId, &IndexedUnit)> {
        self.crowd
            .near(centre, radius)
            .map(|(_, id)| (id, self.unit(id)))
    }

    #[inline]
    pub fn friends(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (UnitId, &IndexedUnit)> {
        self.teams[team.index()]
            .near(centre, radius)
            .map(|(_, id)| (id, self.unit(id)))
    }

    #[inline]
    pub fn enemies(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (UnitId, &IndexedUnit)> {
        let own = self.sides[team.index()];
        self.of_sides(move |side| self.are_at_war(side, own), centre, radius)
    }

    /// Calls `visit` for each enemy of `team` in `cone`.
    #[inline]
    pub fn for_each_enemy_in(
        &self,
        team: TeamId,
        cone: Cone,
        mut visit: impl FnMut(UnitId, &IndexedUnit),
    ) {
        for (units, &side) in self.teams.iter().zip(&self.sides) {
            if self.are_at_war(side, self.sides[team.index()]) {
                for (_, id) in units.in_cone(cone) {
                    visit(id, self.unit(id));
                }
            }
        }
    }

    /// The units of `team` and of its allies.
    pub fn allies(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (UnitId, &IndexedUnit)> {
        self.of_sides(move |side| side == self.sides[team.index()], centre, radius)
    }

    #[inline]
    fn of_sides(
        &self,
        wanted: impl Fn(usize) -> bool,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (UnitId, &IndexedUnit)> {
        let teams = self
            .teams
            .iter()
            .zip(&self.sides)
            .filter(move |(_, side)| wanted(**side));
        teams
            .flat_map(move |(units, _)| units.near(centre, radius))
            .map(|(_, id)| (id, self.unit(id)))
    }

    #[inline]
    fn are_at_war(&self, side: usize, other: usize) -> bool {
        side != other
            && self
                .neutral
                .is_none_or(|neutral| neutral != side && neutral != other)
    }

    #[inline]
    pub fn are_enemies(&self, one: TeamId, other: TeamId) -> bool {
        self.are_at_war(self.sides[one.index()], self.sides[other.index()])
    }

    #[inline]
    pub fn are_allies(&self, one: TeamId, other: TeamId) -> bool {
        self.sides[one.index()] == self.sides[other.index()]
    }

    /// How many units are at `thing` ahead of `unit`: all of them, if it has not joined them.
    pub fn ahead_at(&self, thing: Thing, unit: UnitId) -> usize {
        self.queues.ahead_at(thing, unit)
    }
}

#[inline]
fn reach_and_stealth(kind: &Kind, body: &Body) -> (f32, f32) {
    let stealth = if body.inside.is_some() {
        f32::INFINITY
    } else {
        body.attributes.stealth
    };
    (body.attributes.range_of(kind.reach), stealth)
}

pub(crate) fn rebuild_spatial_index(
    config: Res<GameConfig>,
    unit_entities: Res<UnitEntities>,
    teams: Res<Teams>,
    gunfire: Res<Gunfire>,
    buildings: Res<Buildings>,
    living: Query<(&Unit, &Body), Without<Dead>>,
    dead: Query<(&Unit, &Body), With<Dead>>,
    spatial_index: ResMut<SpatialIndex>,
) {
    let spatial_index = spatial_index.into_inner();
    let capacity = SpatialIndex::capacity_for(&config, unit_entities.living().len());
    if capacity != spatial_index.capacity {
        let units_by_id = std::mem::take(&mut spatial_index.units_by_id);
        *spatial_index = SpatialIndex {
            units_by_id,
            ..SpatialIndex::with_capacity(&config, capacity)
        };
    }
    spatial_index
        .units_by_id
        .resize(unit_entities.id_count(), IndexedUnit::ABSENT);
    spatial_index.riders.clear();
    let mut update = |(unit, body): (&Unit, &Body)| {
        let kind = config.rules_of(unit.team).kind(unit.kind);
        let (reach, stealth) = reach_and_stealth(kind, body);
        if let Some(container) = body.inside {
            spatial_index.riders.push((container, unit.id));
        }
        spatial_index.units_by_id[unit.id.index()] = IndexedUnit {
            at: body.at,
            velocity: (body.at - body.previous) / TICK_SECONDS,
            heading: body.heading,
            radius: kind.radius,
            health: body.health,
            threat: kind.threat,
            reach,
            stealth,
            team: unit.team,
            kind: unit.kind,
            worker: kind.worker,
            hidden: body.hidden,
            anchored: body.anchored,
            squeezing: body.squeezing > 0,
            pinned: body.is_pinned(),
            in_crossfire: body.is_in_crossfire(),
        };
        if let Some((thing, since)) = body.claim {
            spatial_index.queues.join(thing, since, unit.id, &config);
        }
    };
    living.iter().for_each(&mut update);
    dead.iter_many(unit_entities.fallen()).for_each(update);
    spatial_index.queues.rebuild();
    spatial_index.arrivals = unit_entities.arrivals().len();
    spatial_index.living = unit_entities.living().len();
    for unit in unit_entities.living() {
        let IndexedUnit { at, stealth, .. } = spatial_index.units_by_id[unit.id.index()];
        if stealth < f32::INFINITY {
            spatial_index.crowd.add(at, unit.id);
            spatial_index.teams[unit.team.index()].add(at, unit.id);
        }
    }
    spatial_index.riders.sort_unstable();
    spatial_index.index_buildings(&buildings);
    spatial_index.crowd.rebuild();
    for team in &mut spatial_index.teams {
        team.rebuild();
    }
    if !spatial_index.lists.are_current(&teams) {
        spatial_index.lists.fill(&teams, &gunfire);
    }
}
