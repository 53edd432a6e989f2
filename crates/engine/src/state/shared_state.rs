//! All the shared state that a unit's systems may read.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use ironwill_level::Building;
use ironwill_map::{Ground, Map};
use ironwill_rules::{BuildingId, DepositId, Rulebook, TeamId, Thing, Tick};

use super::{
    BeliefsView, Blackboard, Body, Buildings, Deposits, Fields, GameConfig, Grenade, Gunfire,
    HolderStates, NavGrids, Pickups, Signals, SpatialIndex, StaticIndex, Teams, Unit,
    UnitSummaries,
};
use crate::state::{Aim, MeasureReaders, Reservations, Thinker, Trips};

/// Declares the same resources twice: as a system's parameter, and as plain references.
macro_rules! shared_state {
    ($($field:ident: $resource:ty,)*) => {
        #[derive(SystemParam)]
        pub(crate) struct SharedResources<'w> {
            $($field: Res<'w, $resource>,)*
        }

        #[derive(Clone, Copy)]
        pub(crate) struct SharedState<'a> {
            $(pub $field: &'a $resource,)*
        }

        impl SharedResources<'_> {
            pub fn get(&self) -> SharedState<'_> {
                SharedState { $($field: &self.$field,)* }
            }
        }

        impl<'a> SharedState<'a> {
            pub fn of(world: &'a World) -> Self {
                Self { $($field: world.resource(),)* }
            }
        }
    };
}

shared_state! {
    config: GameConfig,
    now: Tick,
    nav_grids: NavGrids,
    spatial_index: SpatialIndex,
    teams: Teams,
    buildings: Buildings,
    deposits: Deposits,
    pickups: Pickups,
    static_index: StaticIndex,
    gunfire: Gunfire,
    measures: MeasureReaders,
    holder_states: HolderStates,
    signals: Signals,
    unit_summaries: UnitSummaries,
    reservations: Reservations,
    trips: Trips,
    fields: Fields,
}

impl<'a> SharedState<'a> {
    #[inline]
    pub fn map(&self) -> &'a Map {
        &self.config.level.map
    }

    #[inline]
    pub fn rules(&self, team: TeamId) -> &'a Rulebook {
        self.config.rules_of(team)
    }

    /// Where `team` believes that it can walk.
    #[inline]
    pub fn ground(&self, team: TeamId) -> &'a Ground {
        self.nav_grids.of(team)
    }

    /// Where `unit` believes that it can go, which for one that swims includes water.
    #[inline]
    pub fn ground_of(&self, unit: &Unit) -> &'a Ground {
        self.nav_grids
            .for_unit(unit.team, || self.rules(unit.team).kind(unit.kind).swims)
    }

    #[inline]
    pub fn beliefs_view(
        &self,
        unit: &'a Unit,
        body: &'a Body,
        board: &'a Blackboard,
    ) -> BeliefsView<'a> {
        BeliefsView::new(self, Thinker::Unit(unit, body), board)
    }

    /// A deposit as a target of a mind of `team` that has this `board`.
    pub fn deposit_aim(&self, team: TeamId, board: &Blackboard, id: DepositId) -> Aim {
        let (deposit, thing) = (&self.deposits[id], Thing::Deposit(id));
        let seen = self.teams[team].knowledge.deposit(id).unwrap_or(*self.now);
        Aim {
            resource: Some(deposit.resource),
            wait: board.memory.expected_wait(thing),
            ..Aim::at(thing, deposit.footprint(), seen)
        }
    }

    pub fn building_aim(&self, board: &Blackboard, id: BuildingId) -> Aim {
        let (building, thing) = (&self.buildings[id], Thing::Building(id));
        Aim {
            health: building.health,
            wait: board.memory.expected_wait(thing),
            ..Aim::at(thing, building.footprint, *self.now)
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
