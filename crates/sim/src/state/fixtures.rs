//! What stays in one place: buildings, deposits and pickups.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::team::amount_of;
use super::{Setting, Table};
use crate::map::{Buckets, Ground};
use crate::{
    Amounts, BuildingId, BuildingKindId, Cell, DepositId, Footprint, KindId, PickupId, PickupKindId, ResourceId,
    Rulebook, TeamId, Thing, Tick,
};

pub(crate) type Buildings = Table<BuildingId, Building>;
pub(crate) type Deposits = Table<DepositId, Deposit>;
pub(crate) type Pickups = Table<PickupId, Pickup>;

/// A building, or a site on which one is being built.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Building {
    /// Its kind.
    pub kind: BuildingKindId,
    /// Its team.
    pub team: TeamId,
    /// Its top left cell.
    pub at: Cell,
    /// The ground that it covers.
    pub footprint: Footprint,
    /// From 0, destroyed, to 1, whole.
    pub health: f32,
    /// What builders must still bring.
    pub needs: Amounts,
    /// How much they had to bring in all.
    pub needed: u32,
    /// The kinds that it is to train, first in line first. They are paid for.
    pub queue: Vec<KindId>,
    /// Ticks spent on the first in line.
    pub trained: u32,
    /// Where its new units go.
    pub rally: Option<Cell>,
    pub(crate) places: u32,
    /// When its weapon can next fire.
    pub(crate) ready: Tick,
}

impl Building {
    /// How many units can work at a building or deposit whose level does not say.
    pub(crate) const USUAL_PLACES: u32 = 4;

    pub(crate) fn new(kind: BuildingKindId, team: TeamId, at: Cell, size: u8, needs: Amounts) -> Self {
        let needed = needs.iter().fold(0u32, |sum, need| sum.saturating_add(need.1));
        let (footprint, places) = (Footprint::square(at, size), Self::USUAL_PLACES);
        Self {
            kind,
            team,
            at,
            footprint,
            health: 1.0,
            needs,
            needed,
            queue: Vec::new(),
            trained: 0,
            rally: None,
            places,
            ready: Tick(0),
        }
    }

    /// Whether it has not been destroyed.
    pub fn stands(&self) -> bool {
        self.health > 0.0
    }

    /// Whether all that it needed has been brought.
    pub fn is_built(&self) -> bool {
        self.needs.iter().all(|need| need.1 == 0)
    }

    /// Whether it stands, and is built.
    pub fn is_working(&self) -> bool {
        self.stands() && self.is_built()
    }

    /// The share of what it needed that has been brought.
    pub fn progress(&self) -> f32 {
        1.0 - self.needs.iter().map(|need| need.1 as f32).sum::<f32>() / self.needed.max(1) as f32
    }

    /// Whether loads can be brought to it now.
    pub(crate) fn is_store(&self, rules: &Rulebook) -> bool {
        self.is_working() && rules.building(self.kind).stores
    }

    pub(crate) fn lacks(&self, resource: ResourceId) -> u32 {
        amount_of(&self.needs, resource).unwrap_or(0)
    }
}

impl Buildings {
    /// Of those that are `eligible` and can train `kind` now, the one with the shortest queue.
    pub(crate) fn trainer(
        &self,
        kind: KindId,
        rules: &Rulebook,
        eligible: impl Fn(BuildingId, &Building) -> bool,
    ) -> Option<BuildingId> {
        let able = self
            .iter()
            .filter(|(_, building)| building.is_working() && rules.building(building.kind).trains.contains(&kind));
        able.filter(|&(id, building)| eligible(id, building))
            .min_by_key(|(_, building)| building.queue.len())
            .map(|(id, _)| id)
    }
}

/// A place to gather from. It blocks its cell until it is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Deposit {
    /// What it holds.
    pub resource: ResourceId,
    /// Where it is.
    pub at: Cell,
    /// How much is left.
    pub amount: u32,
    pub(crate) places: u32,
    pub(crate) hidden: bool,
}

impl Deposit {
    /// The ground that it covers.
    pub fn footprint(&self) -> Footprint {
        Footprint::square(self.at, 1)
    }
}

/// Something to pick up.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pickup {
    /// Its kind.
    pub kind: PickupKindId,
    /// Where it is.
    pub at: Cell,
    /// Whether somebody has taken it.
    pub taken: bool,
    pub(crate) hidden: bool,
}

impl Pickups {
    pub(crate) fn lies_on(&self, cell: Cell) -> bool {
        self.iter().any(|(_, pickup)| pickup.at == cell && !pickup.taken)
    }
}

/// Every building, deposit and pickup that there has ever been, by position.
#[derive(Resource)]
pub(crate) struct Fixtures(pub Buckets<Thing>);

impl Fixtures {
    /// Half the diagonal of the largest building.
    pub const WIDEST: f32 = 4.3;

    /// The buildings that may reach to within `radius` of `centre`.
    pub fn buildings_near(&self, centre: bevy_math::Vec2, radius: f32) -> impl Iterator<Item = BuildingId> {
        self.0
            .near(centre, radius + Self::WIDEST)
            .filter_map(|(_, thing)| if let Thing::Building(id) = thing { Some(id) } else { None })
    }
}

/// Works out the [`Ground`] and the [`Fixtures`] afresh.
pub(crate) fn survey(world: &mut World) {
    let map = &world.resource::<Setting>().map;
    let (buildings, deposits) = (world.resource::<Buildings>().iter(), world.resource::<Deposits>().iter());
    let standing = buildings.clone().filter(|(_, building)| building.stands()).map(|(_, building)| building.footprint);
    let full = deposits.clone().filter(|(_, deposit)| deposit.amount > 0).map(|(_, deposit)| deposit.footprint());
    let ground = Ground::new(map, standing.chain(full));
    let mut index = Buckets::new(map.size(), 8.0);
    index.fill(
        buildings
            .map(|(id, building)| (building.footprint.centre, Thing::Building(id)))
            .chain(deposits.map(|(id, deposit)| (deposit.at.centre(), Thing::Deposit(id))))
            .chain(world.resource::<Pickups>().iter().map(|(id, pickup)| (pickup.at.centre(), Thing::Pickup(id)))),
    );
    world.insert_resource(ground);
    world.insert_resource(Fixtures(index));
}
