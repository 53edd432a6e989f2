//! All the shared state that a unit's systems may read.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;

use super::{
    Belongings, Blackboard, Body, Buildings, Census, Charts, Deposits, Doings, Fixtures, Grenade, Gunfire, Mindset,
    Pickups, Setting, Signals, Teams, Unit, UnitMeasures,
};
use crate::ids::{TeamId, Thing};
use crate::level::Building;
use crate::map::{Ground, Map};
use crate::rules::Rulebook;
use crate::time::Tick;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w> {
    pub setting: Res<'w, Setting>,
    pub now: Res<'w, Tick>,
    charts: Res<'w, Charts>,
    pub census: Res<'w, Census>,
    pub teams: Res<'w, Teams>,
    pub buildings: Res<'w, Buildings>,
    pub deposits: Res<'w, Deposits>,
    pub pickups: Res<'w, Pickups>,
    pub fixtures: Res<'w, Fixtures>,
    pub gunfire: Res<'w, Gunfire>,
    pub measures: Res<'w, UnitMeasures>,
    pub belongings: Res<'w, Belongings>,
    pub signals: Res<'w, Signals>,
    pub doings: Res<'w, Doings>,
}

impl Surroundings<'_> {
    #[inline]
    pub fn map(&self) -> &Map {
        &self.setting.level.map
    }

    #[inline]
    pub fn rules(&self, team: TeamId) -> &Rulebook {
        self.setting.rules_of(team)
    }

    /// Where `team` believes that it can walk.
    #[inline]
    pub fn ground(&self, team: TeamId) -> &Ground {
        self.charts.of(team)
    }

    #[inline]
    pub fn mindset<'a>(&'a self, unit: &'a Unit, body: &'a Body, board: &'a Blackboard) -> Mindset<'a> {
        let team = unit.team;
        Mindset {
            board,
            team: &self.teams[team],
            unit,
            body,
            level: &self.setting,
            rules: self.rules(team),
            belongings: &self.belongings,
            ground: self.ground(team),
            census: &self.census,
            buildings: &self.buildings,
            readers: &self.measures,
        }
    }

    /// How many units can work at `thing` at once.
    pub fn places(&self, thing: Thing) -> usize {
        match thing {
            Thing::Deposit(id) => self.deposits[id].places as usize,
            Thing::Building(id) if !self.buildings[id].is_built() => self.buildings[id].places as usize,
            _ => usize::MAX,
        }
    }

    /// The live grenades whose blast will come within `margin` of `position`.
    pub fn grenades_near(&self, position: Vec2, margin: f32) -> impl Iterator<Item = &Grenade> {
        // Late in a tick, some that the census has may have gone off.
        let near = self.census.grenades(position, margin).filter_map(|index| self.gunfire.grenades.get(index));
        near.filter(move |grenade| grenade.to.distance(position) < grenade.blast + margin)
    }

    /// Whether a blast at `mark` would spare all of `team`, even one who takes a step toward it.
    pub fn is_safe_to_bomb(&self, team: TeamId, mark: Vec2, blast: f32) -> bool {
        let mut friends = self.census.allies(team, mark, blast + 1.0);
        let is_caught = |building: &Building| {
            !self.census.are_enemies(building.team, team)
                && building.stands()
                && building.footprint.distance(mark) <= blast
        };
        !friends.any(|(_, friend)| self.map().has_line_of_sight(mark, friend.at))
            && !self.fixtures.buildings_near(mark, blast).any(|id| is_caught(&self.buildings[id]))
    }

    /// Whether `thing` is a living unit or a standing building.
    pub fn stands(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => self.census.figure(id).is_alive(),
            Thing::Building(id) => self.buildings[id].stands(),
            _ => false,
        }
    }
}
