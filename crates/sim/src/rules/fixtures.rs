//! Kinds of building and of pickup.

use super::life::{Life, LifeSpec};
use super::spec::{BuildingKindSpec, PickupKindSpec};
use super::symbols::SymbolTable;
use super::{Amounts, Effect};
use crate::ids::{KindId, WeaponId};
use crate::text::Checker;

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
    /// Whether every team knows where it stands, and nobody attacks it.
    pub landmark: bool,
    /// The red, green and blue of its roof, in place of its team's.
    pub colour: Option<(u8, u8, u8)>,
    /// Whether it is drawn with a fire and a smoking chimney.
    pub chimney: bool,
    pub(crate) threat: f32,
    pub(crate) life: Life,
}

/// A kind of pickup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PickupKind {
    /// The share of full health that it restores.
    pub health: f32,
    /// What whoever takes it then carries.
    pub holds: Amounts,
    /// The red, green and blue in which it is drawn.
    pub colour: Option<(u8, u8, u8)>,
    pub(crate) does: Vec<Effect>,
    pub(crate) clips: u16,
    pub(crate) grenades: u8,
}

impl BuildingKindSpec {
    pub fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> BuildingKind {
        let tables = symbols.names;
        let life = LifeSpec {
            on_start: &self.on_start,
            on_death: &self.on_death,
            routines: [&self.routines, &self.add_routines],
        };
        BuildingKind {
            size: checker.bounded("size", self.size.unwrap_or(2), 1..=6),
            health: checker.required("health", self.health, 1.0..=1e6),
            stores: self.stores.unwrap_or(false),
            trains: self
                .trains
                .iter()
                .flatten()
                .filter_map(|name| checker.keep("trains", tables.kinds.find(name)))
                .collect(),
            needs: self.needs.clone().unwrap_or_default().compile("needs", &tables.resources, checker),
            sight: checker.bounded("sight", self.sight.unwrap_or(0.0), 0.0..=64.0),
            about: self.about.clone().unwrap_or_default(),
            room: checker.bounded("room", self.room.unwrap_or(0), 0..=100_000),
            weapon: self.weapon.as_ref().and_then(|name| checker.keep("weapon", tables.weapons.find(name))),
            threat: checker.bounded("threat", self.threat.unwrap_or(0.0), 0.0..=100.0),
            barrier: self.barrier.unwrap_or(false),
            landmark: self.landmark.unwrap_or(false),
            colour: self.colour,
            chimney: self.chimney.unwrap_or(false),
            life: life.compile(symbols, checker),
        }
    }
}

impl PickupKind {
    /// Whether taking it is a matter of effects, which happen whole or not at all.
    pub(crate) fn has_effects(&self) -> bool {
        !self.holds.is_empty() || !self.does.is_empty()
    }
}

impl PickupKindSpec {
    pub fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> PickupKind {
        let health = checker.bounded("health", self.health.unwrap_or(0.0), 0.0..=1.0);
        PickupKind {
            health,
            clips: self.clips.unwrap_or(0),
            grenades: self.grenades.unwrap_or(0),
            colour: self.colour,
            holds: self.holds.clone().unwrap_or_default().compile("holds", &symbols.names.resources, checker),
            does: symbols.effects("does", self.does.as_deref().unwrap_or_default(), true, checker),
        }
    }
}
