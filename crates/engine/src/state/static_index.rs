//! The buildings, deposits and pickups of a game, by id and by position.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::{Building, Deposit, Level, Pickup};
use ironwill_map::{Cell, SpatialHash};
use ironwill_rules::{
    BuildingId, BuildingKindId, DepositId, KindId, PickupId, PickupKindId, TeamId, Thing,
};

use super::{Knowledge, Table};

pub(crate) type Buildings = Table<BuildingId, Building>;
pub(crate) type Deposits = Table<DepositId, Deposit>;
pub(crate) type Pickups = Table<PickupId, Pickup>;

impl Buildings {
    /// The unfinished buildings of `team`.
    pub(crate) fn sites_of(&self, team: TeamId) -> impl Iterator<Item = (BuildingId, &Building)> {
        let all = self.iter();
        all.filter(move |(_, site)| site.team == team && site.stands() && !site.is_built())
    }

    /// Of the buildings that are `eligible` and can train `kind` now, the one with the shortest
    /// queue.
    pub(crate) fn trainer(
        &self,
        kind: KindId,
        level: &Level,
        eligible: impl Fn(BuildingId, &Building) -> bool,
    ) -> Option<BuildingId> {
        let able = self.iter().filter(|(_, building)| {
            building.is_working()
                && level
                    .rules_of(building.team)
                    .building(building.kind)
                    .trains
                    .contains(&kind)
        });
        able.filter(|&(id, building)| eligible(id, building))
            .min_by_key(|(_, building)| building.queue.len())
            .map(|(id, _)| id)
    }
}

/// How many working buildings of each kind the teams have, as of some revision of the buildings.
#[derive(Resource, Default)]
pub(crate) struct BuildingCounts(Mutex<(Option<u64>, BTreeMap<(TeamId, BuildingKindId), usize>)>);

impl BuildingCounts {
    pub fn working(&self, buildings: &Buildings, team: TeamId, kind: BuildingKindId) -> usize {
        let (revision, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if revision.replace(buildings.revision()) != Some(buildings.revision()) {
            counts.clear();
            for (_, own) in buildings.iter().filter(|(_, own)| own.is_working()) {
                *counts.entry((own.team, own.kind)).or_default() += 1;
            }
        }
        counts.get(&(team, kind)).copied().unwrap_or(0)
    }
}

impl Pickups {
    /// Whether a pickup lies on `cell`, as far as a team knows.
    pub(crate) fn any_at(&self, cell: Cell, knowledge: &Knowledge) -> bool {
        self.iter()
            .any(|(id, pickup)| pickup.at == cell && knowledge.pickup(id).is_some())
    }
}

/// Every building and deposit that there has ever been, and every pickup that is there or that some
/// team believes to be, by position.
#[derive(Resource)]
pub(crate) struct StaticIndex {
    pub all: SpatialHash<Thing>,
    /// The pickups of each kind again, so that a search for a kind that is rare passes nothing else.
    pub(super) pickups: BTreeMap<PickupKindId, SpatialHash<PickupId>>,
}

impl StaticIndex {
    /// Half the diagonal of the largest building.
    pub const MAX_BUILDING_RADIUS: f32 = 4.3;

    pub fn deposits_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = DepositId> {
        self.all.near(centre, radius).filter_map(|(_, thing)| {
            if let Thing::Deposit(id) = thing {
                Some(id)
            } else {
                None
            }
        })
    }

    pub fn pickups_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = PickupId> {
        self.all
            .near(centre, radius)
            .filter_map(|(_, thing)| match thing {
                Thing::Pickup(id) => Some(id),
                _ => None,
            })
    }

    pub fn pickups_of_kind_near(
        &self,
        kind: PickupKindId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = PickupId> {
        let of_kind = self.pickups.get(&kind).into_iter();
        of_kind
            .flat_map(move |all| all.near(centre, radius))
            .map(|(_, id)| id)
    }

    /// The buildings that may reach to within `radius` of `centre`.
    pub fn buildings_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = BuildingId> {
        self.all
            .near(centre, radius + Self::MAX_BUILDING_RADIUS)
            .filter_map(|(_, thing)| {
                if let Thing::Building(id) = thing {
                    Some(id)
                } else {
                    None
                }
            })
    }
}
