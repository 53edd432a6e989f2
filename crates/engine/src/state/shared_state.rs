//! All the shared state that a unit's systems may read.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use ironwill_level::Building;
use ironwill_map::{Ground, Map};
use ironwill_rules::{Rulebook, TeamId, Thing, Tick};

use super::{
    BeliefsView, Blackboard, Body, Buildings, Deposits, GameConfig, Grenade, Gunfire, HolderStates,
    NavGrids, Pickups, Signals, SpatialIndex, StaticIndex, Teams, Unit, UnitMeasures,
    UnitSummaries,
};

#[derive(SystemParam)]
pub(crate) struct SharedState<'w> {
    pub config: Res<'w, GameConfig>,
    pub now: Res<'w, Tick>,
    nav_grids: Res<'w, NavGrids>,
    pub spatial_index: Res<'w, SpatialIndex>,
    pub teams: Res<'w, Teams>,
    pub buildings: Res<'w, Buildings>,
    pub deposits: Res<'w, Deposits>,
    pub pickups: Res<'w, Pickups>,
    pub static_index: Res<'w, StaticIndex>,
    pub gunfire: Res<'w, Gunfire>,
    pub measures: Res<'w, UnitMeasures>,
    pub holder_states: Res<'w, HolderStates>,
    pub signals: Res<'w, Signals>,
    pub unit_summaries: Res<'w, UnitSummaries>,
}

impl SharedState<'_> {
    #[inline]
    pub fn map(&self) -> &Map {
        &self.config.level.map
    }

    #[inline]
    pub fn rules(&self, team: TeamId) -> &Rulebook {
        self.config.rules_of(team)
    }

    /// Where `team` believes that it can walk.
    #[inline]
    pub fn ground(&self, team: TeamId) -> &Ground {
        self.nav_grids.of(team)
    }

    #[inline]
    pub fn beliefs_view<'a>(
        &'a self,
        unit: &'a Unit,
        body: &'a Body,
        board: &'a Blackboard,
    ) -> BeliefsView<'a> {
        let team = unit.team;
        BeliefsView {
            board,
            team: &self.teams[team],
            unit,
            body,
            level: &self.config,
            rules: self.rules(team),
            holder_states: &self.holder_states,
            ground: self.ground(team),
            spatial_index: &self.spatial_index,
            buildings: &self.buildings,
            readers: &self.measures,
        }
    }

    /// How many units can work at `thing` at once.
    pub fn places(&self, thing: Thing) -> usize {
        match thing {
            Thing::Deposit(id) => self.deposits[id].places as usize,
            Thing::Building(id) if !self.buildings[id].is_built() => {
                self.buildings[id].places as usize
            }
            _ => usize::MAX,
        }
    }

    /// The live grenades whose blast will come within `margin` of `position`.
    pub fn grenades_near(&self, position: Vec2, margin: f32) -> impl Iterator<Item = &Grenade> {
        // Late in a tick, some grenades in the spatial index may already have exploded.
        let near = self
            .spatial_index
            .grenades_near(position, margin)
            .filter_map(|index| self.gunfire.grenades.get(index));
        near.filter(move |grenade| grenade.to.distance(position) < grenade.blast + margin)
    }

    /// Whether a blast at `mark` would spare all of `team`, even one who takes a step toward it.
    pub fn is_safe_to_bomb(&self, team: TeamId, aim_point: Vec2, blast: f32) -> bool {
        let mut friends = self.spatial_index.allies(team, aim_point, blast + 1.0);
        let is_caught = |building: &Building| {
            !self.spatial_index.are_enemies(building.team, team)
                && building.stands()
                && building.footprint.distance(aim_point) <= blast
        };
        !friends.any(|(_, friend)| self.map().has_line_of_sight(aim_point, friend.at))
            && !self
                .static_index
                .buildings_near(aim_point, blast)
                .any(|id| is_caught(&self.buildings[id]))
    }

    /// Whether `thing` is a living unit or a standing building.
    pub fn stands(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => self.spatial_index.unit(id).is_alive(),
            Thing::Building(id) => self.buildings[id].stands(),
            _ => false,
        }
    }
}
