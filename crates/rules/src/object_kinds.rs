//! Kinds of building and of pickup.

use ironwill_mind::{Checker, Repertoire};

use crate::formula::Formula;
use crate::lifecycle::{Lifecycle, lifecycle_spec};
use crate::section::each;
use crate::set_edit::with_repertoires;
use crate::spec::{BuildingKindSpec, PickupKindSpec, WeaponSpec};
use crate::symbols::SymbolTable;
use crate::{
    Amounts, Effect, HasTarget, KindId, KindRef, MindRules, Modifier, Seats, VarScope, Variable,
    WeaponId, ticks,
};

/// A kind of building.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildingKind {
    /// A short description for the player.
    pub about: String,
    /// The length of its side, in cells.
    pub size: u8,
    /// Its maximum hit points.
    pub health: f32,
    /// Whether loads can be delivered to it.
    pub stores: bool,
    /// What it trains.
    pub trains: Vec<KindId>,
    /// What builders must deliver to one that the player places. Empty if the kind cannot be
    /// placed.
    pub needs: Amounts,
    /// How much it raises its team's unit limit.
    pub room: u32,
    /// Its sight radius, in cells.
    pub sight: f32,
    /// The weapon that it fires automatically.
    pub weapon: Option<WeaponId>,
    /// Whether it is a wall: enemies attack it only when it blocks their way, and it does not keep
    /// a team in the game.
    pub barrier: bool,
    /// Whether every team knows where it stands, and nobody attacks it.
    pub landmark: bool,
    /// The RGB colour of its roof, instead of its team's colour.
    pub colour: Option<(u8, u8, u8)>,
    /// Whether it is drawn with a fire and a smoking chimney.
    pub chimney: bool,
    pub threat: f32,
    pub seats: Seats,
    pub lifecycle: Lifecycle,
    pub repertoire: Repertoire,
    /// Ticks between two thoughts, if it has goals or targets to keep up with.
    pub think_every: Option<u32>,
}

/// A kind of pickup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PickupKind {
    /// The fraction of full health that it restores.
    pub health: f32,
    /// The goods that it gives to the unit that takes it.
    pub holds: Amounts,
    /// The RGB colour in which it is drawn.
    pub colour: Option<(u8, u8, u8)>,
    pub does: Vec<Effect>,
    pub clips: u16,
    pub grenades: u8,
}

pub(super) fn compile_buildings(
    specs: &[BuildingKindSpec],
    symbols: &SymbolTable,
    rules: &MindRules,
    variables: &[Variable],
    modifiers: &[Modifier],
    weapons: &[WeaponSpec],
    checker: &mut Checker,
) -> Vec<BuildingKind> {
    let (specs, mut repertoires) = with_repertoires(
        "buildings",
        specs,
        |spec| (&mut spec.name, &mut spec.like),
        BuildingKindSpec::goal_edits,
        rules,
        checker,
    );
    let is_mounted = |weapon| {
        let mut mounted = specs.iter().filter_map(|spec| spec.weapon.as_ref());
        mounted.any(|name| symbols.names.weapons.get(name) == Some(weapon))
    };
    let handlers = symbols.weapon_handlers(weapons, is_mounted, checker);
    each("buildings", &specs, checker, |spec, checker| {
        let mut kind = spec.compile(symbols, repertoires.next().unwrap_or_default(), checker);
        let of_weapon = handlers
            .iter()
            .filter(|handler| handler.weapon == kind.weapon);
        kind.lifecycle.handlers.extend(of_weapon.cloned());
        let own = symbols
            .names
            .buildings
            .get(&spec.name)
            .map(KindRef::Building);
        let kept = variables
            .iter()
            .filter(|var| var.is_kept_by(VarScope::Building, own));
        let rates = kept.flat_map(|var| &var.rate).flat_map(Formula::measures);
        let modified = modifiers
            .iter()
            .filter(|modifier| own.is_some_and(|own| modifier.is_for(own)));
        let read = rates.chain(modified.flat_map(Modifier::measures));
        let is_mindless = kind.repertoire.goals.iter().next().is_none()
            && rules
                .required_targets(read, kind.lifecycle.required_targets(rules))
                .is_empty();
        kind.think_every
            .take_if(|_| is_mindless && spec.think_every.is_none());
        kind
    })
}

impl BuildingKindSpec {
    fn compile(
        &self,
        symbols: &SymbolTable,
        repertoire: Repertoire,
        checker: &mut Checker,
    ) -> BuildingKind {
        let tables = symbols.names;
        let lifecycle = lifecycle_spec!(self);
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
            needs: self.needs.clone().unwrap_or_default().compile(
                "needs",
                &tables.resources,
                checker,
            ),
            sight: checker.bounded("sight", self.sight.unwrap_or(0.0), 0.0..=64.0),
            about: self.about.clone().unwrap_or_default(),
            room: checker.bounded("room", self.room.unwrap_or(0), 0..=100_000),
            weapon: self
                .weapon
                .as_ref()
                .and_then(|name| checker.keep("weapon", tables.weapons.find(name))),
            threat: checker.bounded("threat", self.threat.unwrap_or(0.0), 0.0..=100.0),
            seats: Seats::compile(self.seats, self.open_seats, checker),
            barrier: self.barrier.unwrap_or(false),
            landmark: self.landmark.unwrap_or(false),
            colour: self.colour,
            chimney: self.chimney.unwrap_or(false),
            lifecycle: lifecycle.compile(symbols, checker),
            think_every: Some(ticks(checker.bounded(
                "think_every",
                self.think_every.unwrap_or(0.2),
                0.1..=60.0,
            ))),
            repertoire,
        }
    }
}

impl PickupKind {
    /// Whether taking the pickup runs effects, which apply either completely or not at all.
    pub fn has_effects(&self) -> bool {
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
            holds: self.holds.clone().unwrap_or_default().compile(
                "holds",
                &symbols.names.resources,
                checker,
            ),
            does: symbols.effects(
                "does",
                self.does.as_deref().unwrap_or_default(),
                HasTarget::Yes,
                checker,
            ),
        }
    }
}
