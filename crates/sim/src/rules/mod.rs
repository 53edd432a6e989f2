//! The rules of a game: every layer merged, checked once, and keyed by ids.

mod amounts;
mod compile;
mod directive;
mod finder;
mod fixtures;
mod kinds;
mod measure;
mod set_edit;
mod spec;
mod tables;
mod tactic;
mod tuning;
mod verb;
mod weapon;

use ironwill_mind::{GoalId, Id, Rules, TargetId};

pub use self::amounts::Amounts;
pub(crate) use self::amounts::AmountsSpec;
pub use self::directive::{CommanderKind, Directive};
pub(crate) use self::finder::Finder;
pub use self::fixtures::{BuildingKind, PickupKind};
pub use self::kinds::{Kind, Shape};
pub use self::measure::OrderKind;
pub(crate) use self::measure::{Gauge, Measure, Property, words};
pub(crate) use self::set_edit::SetEdit;
use self::spec::ResourceSpec;
pub(crate) use self::spec::RuleFile;
pub(crate) use self::tables::Sort;
pub use self::tables::Tables;
pub(crate) use self::tactic::{Post, Until};
pub use self::tactic::{Role, Tactic};
pub(crate) use self::tuning::Tuning;
use self::tuning::TuningSpec;
pub use self::verb::{Care, Verb};
pub(crate) use self::weapon::Weapon;
use crate::commander::Intel;
use crate::{BuildingKindId, CommanderKindId, KindId, PickupKindId, ResourceId, WeaponId};

/// What a time in a rule can be.
const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=3600.0;

/// The facts, goals and actions of units.
pub type UnitRules = Rules<Verb<ResourceId>>;
/// The facts, goals and actions of squads.
pub type SquadRules = Rules<Tactic<GoalId>>;

/// The facts, goals and actions of commanders.
pub type CommandRules = Rules<Directive>;

/// The standard goals that orders and levels give a meaning to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownGoals {
    pub obey: GoalId,
    pub idle: GoalId,
    pub attack: GoalId,
    pub patrol: GoalId,
    pub harvest: GoalId,
    pub flee: GoalId,
    pub take_cover: GoalId,
}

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
    pub(crate) goals: KnownGoals,
    pub(crate) measures: Vec<Measure>,
    /// What each of the commanders' measures is.
    pub(crate) intel: Vec<Intel>,
    commanders: Vec<CommanderKind>,
    pub(crate) finders: Vec<Finder<ResourceId, PickupKindId>>,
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

    pub(crate) fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }
}
