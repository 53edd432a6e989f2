//! The rules of a game: every layer merged, checked once, and keyed by ids.

mod amounts;
mod arguments;
mod compile;
mod directive;
mod fixtures;
mod kinds;
mod lexicon;
mod measure;
mod order;
mod set_edit;
mod spec;
mod tables;
mod tactic;
mod tags;
mod tuning;
mod verb;
mod weapon;

use std::sync::Arc;

use ironwill_mind::{GoalId, Id, IdSet, MeasureId, Rules, TargetId};

pub use self::amounts::Amounts;
pub(crate) use self::amounts::{AmountsSpec, amount_of};
pub use self::arguments::Arguments;
pub(crate) use self::arguments::not_negative;
pub use self::directive::{CommanderKind, Directive};
pub use self::fixtures::{BuildingKind, PickupKind};
pub use self::kinds::{Kind, Shape};
pub use self::lexicon::Traits;
pub(crate) use self::lexicon::{Ability, Installer, Lexicon, Register, SavedType};
pub use self::measure::Subject;
pub(crate) use self::measure::{Family, Measure, MeasureNames, Readers, listed};
pub(crate) use self::order::OrderTraits;
pub use self::order::{Engages, Order, OrderKind};
pub(crate) use self::set_edit::SetEdit;
use self::spec::ResourceSpec;
pub(crate) use self::spec::RuleFile;
pub(crate) use self::tables::Sort;
pub use self::tables::Tables;
pub(crate) use self::tactic::{Post, Until};
pub use self::tactic::{Role, Tactic};
pub use self::tags::Tag;
use self::tags::Tagged;
pub(crate) use self::tuning::Tuning;
use self::tuning::TuningSpec;
pub use self::verb::{Care, Verb};
pub(crate) use self::weapon::Weapon;
use crate::ids::{BuildingKindId, CommanderKindId, KindId, OrderId, PickupKindId, ResourceId, WeaponId};

/// What a time in a rule can be.
pub(crate) const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=3600.0;

/// The facts, goals and actions of units.
pub type UnitRules = Rules<Verb<ResourceId>>;
/// The facts, goals and actions of squads.
pub type SquadRules = Rules<Tactic<GoalId>>;

/// The facts, goals and actions of commanders.
pub type CommandRules = Rules<Directive>;

/// Everything that rule files say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rulebook {
    /// The names of things.
    pub names: Tables,
    /// What units can want and do.
    pub mind: UnitRules,
    /// What squads can want and do.
    pub squads: SquadRules,
    /// What commanders can want and do.
    pub command: CommandRules,
    /// Numbers that hold for every unit.
    pub(crate) tuning: Tuning,
    pub(crate) goals: Tagged,
    pub(crate) lexicon: Arc<Lexicon>,
    /// What each measure is, by its id.
    pub(crate) measures: Vec<Measure>,
    pub(crate) squad_measures: Vec<Measure>,
    /// Those that the squads' rules read.
    pub(crate) squad_measures_read: IdSet<MeasureId>,
    pub(crate) commander_measures: Vec<Measure>,
    /// What finds each of the units' targets.
    pub(crate) sensors: Vec<Ability>,
    /// What carries out each of the units' actions, and each of the commanders'.
    pub(crate) verbs: Vec<Ability>,
    pub(crate) directives: Vec<Ability>,
    commanders: Vec<CommanderKind>,
    /// For each goal, the targets that its score and its plans read.
    pub(crate) targets_of: Vec<Vec<TargetId>>,
    resources: Vec<ResourceSpec>,
    kinds: Vec<Kind>,
    buildings: Vec<BuildingKind>,
    pickups: Vec<PickupKind>,
    weapons: Vec<Weapon>,
}

impl Rulebook {
    /// The kind of unit with this id.
    #[inline]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.index()]
    }

    /// The kind of building with this id.
    pub fn building(&self, id: BuildingKindId) -> &BuildingKind {
        &self.buildings[id.index()]
    }

    /// The kind of pickup with this id.
    pub fn pickup(&self, id: PickupKindId) -> &PickupKind {
        &self.pickups[id.index()]
    }

    /// The kind of commander with this id.
    pub fn commander(&self, id: CommanderKindId) -> &CommanderKind {
        &self.commanders[id.index()]
    }

    /// Cells that a weapon carries.
    pub fn range(&self, id: WeaponId) -> f32 {
        self.weapon(id).range
    }

    /// The red, green and blue in which a resource is drawn.
    pub fn colour(&self, id: ResourceId) -> (u8, u8, u8) {
        self.resources[id.index()].colour.unwrap_or((210, 150, 220))
    }

    /// Whether its deposits are drawn as trees, rather than as rocks.
    pub fn grows(&self, id: ResourceId) -> bool {
        self.resources[id.index()].grows == Some(true)
    }

    /// The units' goals that have `tag`.
    pub fn tagged(&self, tag: Tag) -> &[GoalId] {
        self.goals.with(tag)
    }

    /// Whether any of `goals` has `tag`.
    #[inline]
    pub fn any_tagged(&self, goals: &IdSet<GoalId>, tag: Tag) -> bool {
        self.tagged(tag).iter().any(|&goal| goals.contains(goal))
    }

    /// The range of the longest weapon of a kind of unit.
    #[inline]
    pub(crate) fn reach(&self, id: KindId) -> f32 {
        let kind = self.kind(id);
        kind.weapons.iter().chain(&kind.melee).map(|&weapon| self.range(weapon)).fold(0.0, f32::max)
    }

    pub(crate) fn longest_range(&self) -> f32 {
        self.weapons.iter().map(|weapon| weapon.range).fold(0.0, f32::max)
    }

    pub(crate) fn order(&self, id: OrderId) -> &OrderTraits {
        self.lexicon.orders.at(id.index())
    }

    pub(crate) fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }
}
