//! The rules of a game: every layer merged, checked once, and keyed by ids.

// What is public only for the crates above this one needs no comment where its name says it all.
#![allow(missing_docs)]

mod amounts;
mod arguments;
mod commander_kind;
mod compile;
mod compile_mind;
mod dependencies;
mod effect;
mod event;
mod field;
mod ids;
mod infer;
mod kinds;
mod lifecycle;
mod measure;
mod mind_kind;
mod mind_rules;
mod modifier;
mod object_kinds;
mod order;
mod personality;
mod post;
mod query;
mod registry;

mod rule_file;
mod section;
mod sentences;
mod set_edit;
mod spec;
mod symbols;
mod tables;
mod tactic;
mod tags;
mod task;
mod team_rules;
mod time;
mod tuning;
mod upgrade;
mod variable;
mod verb;
mod weapon;

use std::sync::Arc;

pub use ironwill_mind::formula::{self, Formula};
use ironwill_mind::{GoalId, Id, IdSet, TargetId};

pub use self::amounts::{Amounts, AmountsSpec, amount_of, set_amount};
pub use self::arguments::{Arguments, not_negative};
pub use self::commander_kind::CommanderKind;
pub(crate) use self::dependencies::Dependencies;
pub use self::dependencies::{OptionalSystems, TargetNeeds};
pub use self::effect::{Effect, EffectSpec, HasTarget, WorldEffect, target_of};
pub use self::event::{Event, Handler};
pub use self::field::{Field, FieldScope, FieldSource};
pub use self::ids::*;
pub use self::kinds::{Kind, Seats, Shape};
pub use self::lifecycle::{Lifecycle, Routine};
pub use self::measure::{Measure, MeasureEntry, MeasureFamily, MeasureNames, Subject, name_list};
pub use self::mind_kind::{MindKind, Minds, PerMind};
pub use self::mind_rules::{Choice, Memory, MindRules};
pub use self::modifier::{Attributes, Modified, Modifier};
pub use self::object_kinds::{BuildingKind, PickupKind};
pub use self::order::{Engages, Order, OrderTraits};
pub use self::personality::{Personalities, Personality, PersonalitySpec};
pub use self::post::{Around, PostCells, PostQuery};
pub use self::query::{AnyKind, Feature, GeneratorTraits, Gives, Query, QuerySpec, Term};
pub(crate) use self::registry::CompiledCall;
pub use self::registry::{
    MeasureOf, MindRegistry, NamedEntries, PluginInstaller, Registrations, Registry, SavedType,
};
pub use self::rule_file::RuleFile;
pub use self::section::Section;
pub use self::sentences::sentences;
pub use self::set_edit::SetEdit;
pub use self::spec::{KindSpec, WeaponSpec};
pub use self::symbols::SymbolTable;
pub use self::tables::{KindRef, Tables};
pub use self::tactic::{Post, Role, Tactic, Until};
use self::tags::GoalTags;
pub use self::tags::Tag;
pub use self::task::{Fights, TaskKind, TaskMeasure};
pub use self::team_rules::{OTHER_TEAM_FACT, align};
pub use self::time::*;
pub use self::tuning::Tuning;
use self::tuning::TuningSpec;
pub use self::upgrade::Upgrade;
pub use self::variable::{SignalAudience, SignalKind, StatusLook, VarScope, Variable};
pub use self::verb::{Animation, CallTraits, Care, Equipment, TargetTypes};
pub use self::weapon::Weapon;

/// The allowed range of a duration in a rule.
pub const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=3600.0;

/// Everything that rule files say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rulebook {
    /// The names of kinds, resources and the other things that the rules define.
    pub names: Tables,
    /// What units can want and do.
    pub mind: MindRules,
    /// What squads can want and do.
    pub squads: MindRules,
    /// What commanders can want and do.
    pub command: MindRules,
    /// What buildings can want and do.
    pub structures: MindRules,
    /// The merged file that was compiled. It tells a written field from one that is left at its
    /// default.
    pub spec: Arc<RuleFile>,
    /// Numbers that apply to every unit.
    pub tuning: Tuning,
    pub goals: GoalTags,
    pub registry: Arc<Registry>,
    pub variables: Vec<Variable>,
    pub personalities: Personalities,
    pub modifiers: Vec<Modifier>,
    fields: Vec<Field>,
    signals: Vec<SignalKind>,
    tactics: Vec<Tactic<GoalId>>,
    commanders: Vec<CommanderKind>,
    pub posts: Vec<PostQuery>,
    tasks: Vec<TaskKind>,
    upgrades: Vec<Upgrade>,
    pub dependencies: Dependencies,
    kinds: Vec<Kind>,
    buildings: Vec<BuildingKind>,
    pickups: Vec<PickupKind>,
    weapons: Vec<Weapon>,
}

impl Rulebook {
    /// The rules of one kind of mind.
    #[inline]
    pub fn of(&self, kind: MindKind) -> &MindRules {
        match kind {
            MindKind::Unit => &self.mind,
            MindKind::Squad => &self.squads,
            MindKind::Commander => &self.command,
            MindKind::Building => &self.structures,
        }
    }

    /// The rules of every kind of mind.
    pub fn minds(&self) -> impl Iterator<Item = &MindRules> {
        MindKind::ALL.into_iter().map(|kind| self.of(kind))
    }

    /// What a squad does to carry out `action`.
    pub fn tactic(&self, action: ironwill_mind::ActionId) -> &Tactic<GoalId> {
        &self.tactics[action.index()]
    }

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

    /// The field with this id.
    pub fn field(&self, id: FieldId) -> &Field {
        &self.fields[id.index()]
    }

    /// The modifiers that may apply to a unit or a building of this kind.
    pub fn modifiers_for(&self, kind_ref: KindRef) -> impl Iterator<Item = &Modifier> {
        self.modifiers
            .iter()
            .filter(move |modifier| modifier.is_for(kind_ref))
    }

    /// How many units one of this kind can hold.
    pub fn seats(&self, kind_ref: KindRef) -> Seats {
        match kind_ref {
            KindRef::Unit(kind) => self.kind(kind).seats,
            KindRef::Building(kind) => self.building(kind).seats,
        }
    }

    /// The kind of signal with this id.
    pub fn signal(&self, id: SignalId) -> &SignalKind {
        &self.signals[id.index()]
    }

    /// Whether units can walk over the resource's deposits.
    pub fn is_flat(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].flat == Some(true)
    }

    /// Whether the resource is drawn as a pennant, wherever it is carried or held.
    pub fn is_pennant(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].pennant == Some(true)
    }

    /// Whether the resource's deposits are drawn as cut blocks rather than as ore.
    pub fn is_in_blocks(&self, id: ResourceId) -> bool {
        self.spec.resources[id.index()].blocks == Some(true)
    }

    /// How much each of the resource's deposits regrows per second.
    pub fn regrowth(&self, id: ResourceId) -> f32 {
        self.spec.resources[id.index()].regrows.unwrap_or(0.0)
    }

    /// The names that the formulas and effects of this kind of mind can use.
    pub fn symbols(&self, kind: MindKind) -> SymbolTable<'_> {
        let mind = self.of(kind);
        let vocabulary = mind.vocabulary();
        SymbolTable {
            kind,
            names: &self.names,
            unit_goals: self.mind.goals(),
            registry: &self.registry.minds[kind],
            measures: &mind.measures,
            facts: &[],
            sensors: &mind.sensors,
            vocabulary,
        }
    }

    /// The range of a weapon, in cells.
    pub fn range(&self, id: WeaponId) -> f32 {
        self.weapon(id).range
    }

    /// The RGB colour in which a resource is drawn.
    pub fn colour(&self, id: ResourceId) -> (u8, u8, u8) {
        self.spec.resources[id.index()]
            .colour
            .unwrap_or((210, 150, 220))
    }

    /// Whether the resource's deposits are drawn as trees rather than as rocks.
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

    /// Whether a route affects a unit with these `goals`. A fighter stays near its route.
    pub fn uses_route(&self, goals: &IdSet<GoalId>) -> bool {
        let is_waypoint = |target: &TargetId| {
            self.spec.targets[target.index()]
                .find
                .as_ref()
                .is_some_and(|find| find.word() == Ok("Waypoint"))
        };
        self.any_tagged(goals, Tag::Patrols)
            || self.any_tagged(goals, Tag::Fights)
            || goals.iter().any(|goal| {
                self.dependencies.targets[MindKind::Unit].of_goal[goal.index()]
                    .iter()
                    .any(is_waypoint)
            })
    }

    pub fn longest_range(&self) -> f32 {
        self.weapons
            .iter()
            .map(|weapon| weapon.range)
            .fold(0.0, f32::max)
    }

    pub fn order(&self, id: OrderId) -> &OrderTraits {
        self.registry.orders.at(id.index())
    }

    pub fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }
}
