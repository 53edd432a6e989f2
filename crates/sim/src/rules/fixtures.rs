//! Kinds of building and of pickup.

use super::spec::{BuildingKindSpec, PickupKindSpec};
use super::{Amounts, Tables};
use crate::ids::{KindId, WeaponId};
use crate::text::Faults;

/// A kind of building.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildingKind {
    /// A few words for the player.
    pub about: String,
    /// Its side, in cells.
    pub size: u8,
    /// Its hit points when whole.
    pub health: f32,
    /// Whether loads are brought to it.
    pub stores: bool,
    /// What it trains.
    pub trains: Vec<KindId>,
    /// What builders must bring to one that the player places. Empty if it cannot be placed.
    pub needs: Amounts,
    /// By how many it raises the limit on its team's units.
    pub room: u32,
    /// Cells that it sees, all round.
    pub sight: f32,
    /// What it fires by itself.
    pub weapon: Option<WeaponId>,
    /// Whether it is a wall: enemies attack it only when it bars their way, and it keeps no team in the game.
    pub barrier: bool,
    pub(crate) threat: f32,
}

/// A kind of pickup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PickupKind {
    /// The share of full health that it restores.
    pub health: f32,
    pub(crate) clips: u16,
    pub(crate) grenades: u8,
}

impl BuildingKindSpec {
    pub fn compile(&self, tables: &Tables, faults: &mut Faults) -> BuildingKind {
        BuildingKind {
            size: faults.bounded("size", self.size.unwrap_or(2), 1..=6),
            health: faults.required("health", self.health, 1.0..=1e6),
            stores: self.stores.unwrap_or(false),
            trains: self
                .trains
                .iter()
                .flatten()
                .filter_map(|name| faults.keep("trains", tables.kinds.find(name)))
                .collect(),
            needs: self.needs.clone().unwrap_or_default().compile("needs", &tables.resources, faults),
            sight: faults.bounded("sight", self.sight.unwrap_or(0.0), 0.0..=64.0),
            about: self.about.clone().unwrap_or_default(),
            room: faults.bounded("room", self.room.unwrap_or(0), 0..=100_000),
            weapon: self.weapon.as_ref().and_then(|name| faults.keep("weapon", tables.weapons.find(name))),
            threat: faults.bounded("threat", self.threat.unwrap_or(0.0), 0.0..=100.0),
            barrier: self.barrier.unwrap_or(false),
        }
    }
}

impl PickupKindSpec {
    pub fn compile(&self, faults: &mut Faults) -> PickupKind {
        let health = faults.bounded("health", self.health.unwrap_or(0.0), 0.0..=1.0);
        PickupKind { health, clips: self.clips.unwrap_or(0), grenades: self.grenades.unwrap_or(0) }
    }
}
