//! The rules of a game: every layer merged, checked once, and keyed by ids.

mod amounts;
mod arguments;
mod compile;
mod derived;
mod directive;
mod effect;
mod fixtures;
mod infer;
mod kinds;
mod life;
mod measure;
mod needs;
mod order;
mod personality;
mod post;
mod query;
mod reckoning;
mod registry;
mod section;
mod set_edit;
mod sides;
mod spec;
mod symbols;
mod tables;
mod tactic;
mod tags;
mod task;
mod tuning;
mod upgrade;
mod variable;
mod verb;
mod weapon;

use std::sync::Arc;

pub(crate) use ironwill_mind::formula::{self, Formula};
use ironwill_mind::{GoalId, Id, IdSet, Rules, TargetId, Vocabulary};

pub use self::amounts::Amounts;
pub(crate) use self::amounts::{AmountsSpec, amount_of, set_amount};
pub use self::arguments::Arguments;
pub(crate) use self::arguments::not_negative;
pub use self::directive::{CommanderKind, Directive};
pub(crate) use self::effect::{Effect, EffectSpec};
pub use self::fixtures::{BuildingKind, PickupKind};
pub use self::kinds::{Kind, Shape};
pub(crate) use self::life::{Life, Routine};
pub use self::measure::Subject;
pub(crate) use self::measure::{Family, Measure, MeasureNames, Readers, listed};
pub(crate) use self::needs::{Needs, Upkeep};
pub(crate) use self::order::OrderTraits;
pub use self::order::{Engages, Order, OrderKind};
pub(crate) use self::personality::{Personality, PersonalitySpec};
pub(crate) use self::post::{Around, PostMeasure, PostQuery};
pub(crate) use self::query::{AnyKind, Feature, Generator, Gives, Part, Query, Term, usual_costs};
pub use self::registry::Traits;
pub(crate) use self::registry::{Ability, Finds, Installer, NamedEntries, Registry, SavedType};
pub(crate) use self::section::{Extras, Section};
pub(crate) use self::set_edit::SetEdit;
pub(crate) use self::sides::{LEFT_TO_OTHERS, align};
pub(crate) use self::spec::{KindSpec, RuleFile, WeaponSpec};
pub(crate) use self::symbols::SymbolTable;
pub(crate) use self::tables::KindRef;
pub use self::tables::Tables;
pub(crate) use self::tactic::{Post, Until};
pub use self::tactic::{Role, Tactic};
pub use self::tags::Tag;
use self::tags::Tagged;
pub use self::task::TaskKind;
pub(crate) use self::task::TaskMeasure;
pub(crate) use self::tuning::Tuning;
use self::tuning::TuningSpec;
pub use self::upgrade::Upgrade;
pub(crate) use self::variable::Hearers;
pub use self::variable::{SignalKind, VarScope, Variable};
pub use self::verb::{Care, Verb};
pub(crate) use self::weapon::Weapon;
use crate::ids::{
    BuildingKindId, CommanderKindId, KindId, OrderId, PickupKindId, ResourceId, SignalId, TaskKindId, UpgradeId, VarId,
    WeaponId,
};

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
    /// What it was compiled from, which tells a field that is written from one that is left at its default.
    pub(crate) spec: Arc<RuleFile>,
    /// Numbers that hold for every unit.
    pub(crate) tuning: Tuning,
    pub(crate) goals: Tagged,
    pub(crate) registry: Arc<Registry>,
    /// What each measure is, by its id.
    pub(crate) measures: Vec<Measure>,
    pub(crate) squad_measures: Vec<Measure>,

    pub(crate) commander_measures: Vec<Measure>,
    /// Those of buildings and of teams, and their names.
    pub(crate) holder_scope_measures: Vec<Measure>,
    pub(crate) holder_scope_words: Vocabulary,
    pub(crate) extras: Extras,
    pub(crate) squad_extras: Extras,
    pub(crate) commander_extras: Extras,
    pub(crate) variables: Vec<Variable>,
    signals: Vec<SignalKind>,
    /// For each of the units' targets that a query finds.
    pub(crate) queries: Vec<Option<Query>>,
    /// For each of the units' actions that begins with a walk to its target: how near.
    pub(crate) reaches: Vec<Option<f32>>,
    /// What finds each of the units' targets.
    pub(crate) sensors: Vec<Ability>,
    /// What carries out each of the units' actions, and each of the commanders'.
    pub(crate) verbs: Vec<Ability>,
    pub(crate) directives: Vec<Ability>,
    commanders: Vec<CommanderKind>,
    pub(crate) posts: Vec<PostQuery>,
    tasks: Vec<TaskKind>,
    upgrades: Vec<Upgrade>,
    pub(crate) needs: Needs,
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

    /// The kind of task with this id.
    pub fn task(&self, id: TaskKindId) -> &TaskKind {
        &self.tasks[id.index()]
    }

    /// The upgrade with this id.
    pub fn upgrade(&self, id: UpgradeId) -> &Upgrade {
        &self.upgrades[id.index()]
    }

    /// The variable with this id.
    pub fn variable(&self, id: VarId) -> &Variable {
        &self.variables[id.index()]
    }

    /// The kind of signal with this id.
    pub fn signal(&self, id: SignalId) -> &SignalKind {
        &self.signals[id.index()]
    }

    /// Whether a query finds `target`, so that its candidates can be shown.
    pub fn is_query(&self, target: TargetId) -> bool {
        self.queries[target.index()].is_some()
    }

    /// Whether units walk over its deposits.
    pub fn is_flat(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].flat == Some(true)
    }

    /// Whether it is drawn as a pennant, wherever it is carried or held.
    pub fn is_pennant(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].pennant == Some(true)
    }

    /// Whether its deposits are drawn as cut blocks, and not as ore.
    pub fn is_in_blocks(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].blocks == Some(true)
    }

    /// How much comes back to each of its deposits in a second.
    pub(crate) fn regrowth(&self, id: ResourceId) -> f32 {
        self.spec.resources[id.index()].regrows.unwrap_or(0.0)
    }

    /// The words of units' formulas and effects, or else of those of buildings and teams.
    pub(crate) fn with_symbols<T>(&self, of_units: bool, read: impl FnOnce(&SymbolTable) -> T) -> T {
        let sensors = Vec::from_iter(self.sensors.iter().filter(|_| of_units).map(|sensor| sensor.traits));
        let (vocabulary, measures) = if of_units {
            (self.mind.vocabulary(), &self.measures)
        } else {
            (&self.holder_scope_words, &self.holder_scope_measures)
        };
        read(&SymbolTable { names: &self.names, vocabulary, measures, facts: &[], sensors: &sensors })
    }

    /// Cells that a weapon carries.
    pub fn range(&self, id: WeaponId) -> f32 {
        self.weapon(id).range
    }

    /// The red, green and blue in which a resource is drawn.
    pub fn colour(&self, id: ResourceId) -> (u8, u8, u8) {
        self.spec.resources[id.index()].colour.unwrap_or((210, 150, 220))
    }

    /// Whether its deposits are drawn as trees, rather than as rocks.
    pub fn grows(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].grows == Some(true)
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

    /// Whether a route means anything to a unit with these `goals`. A fighter keeps to the neighbourhood of its own.
    pub(crate) fn heeds_route(&self, goals: &IdSet<GoalId>) -> bool {
        let is_waypoint = |target: &TargetId| {
            self.spec.targets[target.index()].find.as_ref().is_some_and(|find| find.word() == Ok("Waypoint"))
        };
        self.any_tagged(goals, Tag::Patrols)
            || self.any_tagged(goals, Tag::Fights)
            || goals.iter().any(|goal| self.needs.of_goals[goal.index()].iter().any(is_waypoint))
    }

    pub(crate) fn longest_range(&self) -> f32 {
        self.weapons.iter().map(|weapon| weapon.range).fold(0.0, f32::max)
    }

    pub(crate) fn order(&self, id: OrderId) -> &OrderTraits {
        self.registry.orders.at(id.index())
    }

    pub(crate) fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }
}
