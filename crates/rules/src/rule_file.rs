//! A rule file as it is written, and how a later one is laid over it.

use documented::DocumentedFields;
use ironwill_mind::{ActionSpec, FactSpec, GoalSpec, Layered, MeasureSpec, MemorySpec};
use ironwill_text::Call;
use serde::Deserialize;

use crate::effect::EffectSpec;
use crate::field::FieldSpec;
use crate::modifier::ModifierSpec;
use crate::post::PostSpec;
use crate::query::QuerySpec;
use crate::section::{Section, add_implied_targets, written_names};
use crate::spec::{
    BuildingKindSpec, CommanderSpec, KindSpec, PickupKindSpec, ResourceSpec, SignalSpec,
    TargetSpec, VarSpec, WeaponSpec,
};
use crate::task::TaskSpec;
use crate::upgrade::UpgradeSpec;
use crate::{AmountsSpec, MindKind, Tactic, TuningSpec};

/// One layer of rules: the standard ones, an included file, or a level's `rules`.
#[derive(Clone, Debug, Default, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields, default)]
pub struct RuleFile {
    /// The version of the file format, which is 1.
    #[serde(rename = "format")]
    _format: u32,
    /// The rule files that lie under this one, in order. A path starts from the folder of the file
    /// that names it.
    pub include: Vec<String>,
    /// Whether this file lies over the rules of the level or the team that includes it, and not
    /// under them. It is false unless given.
    pub last: bool,
    /// Single numbers to change by their paths, as in `{"kinds.attacker.cost.gold": 30}`, which
    /// leaves the rest of each list as it is. They lie directly over the rest of this layer.
    pub set: AmountsSpec<f64>,
    /// The numbers that belong to no one kind, goal or weapon.
    pub tuning: TuningSpec,
    /// The resources that deposits hold, units carry and teams stock.
    pub resources: Vec<ResourceSpec>,
    /// The weapons. Each can be a unit's gun, a tower's gun, what a unit strikes with, or what it
    /// throws.
    pub weapons: Vec<WeaponSpec>,
    /// The kinds of pickup, which lie on the ground until a unit takes them.
    pub pickups: Vec<PickupKindSpec>,
    /// The kinds of building.
    pub buildings: Vec<BuildingKindSpec>,
    /// The kinds of unit.
    pub kinds: Vec<KindSpec>,
    /// The things and places that a unit looks for, each with the sensor or the query that finds
    /// it.
    pub targets: Vec<TargetSpec>,
    /// The targets that a unit remembers.
    pub memories: Vec<MemorySpec>,
    /// The variables, which are numbers that outlast plans. The name of each is a measure.
    pub vars: Vec<VarSpec>,
    /// Named sets of weights and starting values, which a kind, a unit or a team can take.
    pub personalities: Vec<ironwill_mind::PersonalitySpec>,
    /// The signals that the effect `Signal` sends, and that a query of `Signals` finds.
    pub signals: Vec<SignalSpec>,
    /// The changes to the speed, sight, weapons and other attributes of units or buildings, each of
    /// which applies while its tests pass.
    pub modifiers: Vec<ModifierSpec>,
    /// The fields, each of which is a number on every cell of the map.
    pub fields: Vec<FieldSpec>,
    /// The queries that targets can use by name.
    pub queries: Vec<QuerySpec>,
    /// Formulas with names, which a unit reads like any other measure. Each can use those before
    /// it.
    pub measures: Vec<MeasureSpec>,
    /// The facts that a unit plans with.
    pub facts: Vec<FactSpec>,
    /// The goals that kinds of unit can have. Among equal scores, the earlier goal wins.
    pub goals: Vec<GoalSpec>,
    /// The actions that a unit's plans are made of.
    pub actions: Vec<ActionSpec<Call, EffectSpec>>,
    /// The queries that find places for the members of a squad to stand.
    pub posts: Vec<PostSpec>,
    /// The rules by which squads think.
    pub squads: Section<Tactic<String>>,
    /// The kinds of task that can be posted for a team's units and squads to take on.
    pub tasks: Vec<TaskSpec>,
    /// The upgrades that a team can buy.
    pub upgrades: Vec<UpgradeSpec>,
    /// The rules by which commanders think.
    pub command: Section<Call>,
    /// The commanders that a team can have, each with its choice of the goals in `command`.
    pub commanders: Vec<CommanderSpec>,
    /// The rules by which buildings think.
    pub structures: Section<Call>,
}

impl RuleFile {
    pub(crate) fn has_seats(&self) -> bool {
        let units = self.kinds.iter().map(|kind| kind.seats);
        let mut seats = units.chain(self.buildings.iter().map(|kind| kind.seats));
        seats.any(|seats| seats > Some(0))
    }

    pub fn without_includes(self) -> Self {
        Self {
            include: Vec::new(),
            ..self
        }
    }

    pub fn overlay(&mut self, later: Self) {
        self.tuning.overlay(later.tuning);
        Layered::layer(&mut self.resources, later.resources);
        Layered::layer(&mut self.weapons, later.weapons);
        Layered::layer(&mut self.pickups, later.pickups);
        Layered::layer(&mut self.buildings, later.buildings);
        Layered::layer(&mut self.kinds, later.kinds);
        Layered::layer(&mut self.targets, later.targets);
        Layered::layer(&mut self.vars, later.vars);
        Layered::layer(&mut self.signals, later.signals);
        Layered::layer(&mut self.modifiers, later.modifiers);
        Layered::layer(&mut self.fields, later.fields);
        Layered::layer(&mut self.queries, later.queries);
        Layered::layer(&mut self.measures, later.measures);
        Layered::layer(&mut self.facts, later.facts);
        Layered::layer(&mut self.goals, later.goals);
        Layered::layer(&mut self.actions, later.actions);
        Layered::layer(&mut self.posts, later.posts);
        self.squads.overlay(later.squads);
        Layered::layer(&mut self.tasks, later.tasks);
        Layered::layer(&mut self.upgrades, later.upgrades);
        self.command.overlay(later.command);
        self.structures.overlay(later.structures);
        Layered::layer(&mut self.memories, later.memories);
        Layered::layer(&mut self.personalities, later.personalities);
        Layered::layer(&mut self.commanders, later.commanders);
    }

    /// Fills in, from the `newer` standard rules, what those of an earlier release could not
    /// express.
    pub fn migrate(&mut self, newer: &Self) {
        let mut tuning = newer.tuning.clone();
        tuning.overlay(std::mem::take(&mut self.tuning));
        self.tuning = tuning;
        if self.queries.is_empty() {
            self.queries = newer.queries.clone();
        }
        for (own, newer) in [
            (&mut self.squads.targets, &newer.squads.targets),
            (&mut self.command.targets, &newer.command.targets),
            (&mut self.structures.targets, &newer.structures.targets),
        ] {
            if own.is_empty() {
                own.clone_from(newer);
            }
        }
        let is_lacking = |post: &&PostSpec| {
            post.name.starts_with("standard.") && self.posts.iter().all(|own| own.name != post.name)
        };
        let lacking = Vec::from_iter(newer.posts.iter().filter(is_lacking).cloned());
        self.posts.extend(lacking);
        if self.tasks.is_empty() {
            self.tasks = newer.tasks.clone();
        }
        for goal in self.goals.iter_mut().filter(|goal| goal.tags.is_none()) {
            goal.tags = newer
                .goals
                .iter()
                .find(|other| other.name == goal.name)
                .and_then(|other| other.tags.clone());
        }
    }

    /// The rules of one kind of mind. A squad's tactics are left out.
    pub fn section(&self, kind: MindKind) -> Section<Call> {
        match kind {
            MindKind::Unit => Section {
                queries: self.queries.clone(),
                targets: self.targets.clone(),
                memories: self.memories.clone(),
                measures: self.measures.clone(),
                facts: self.facts.clone(),
                goals: self.goals.clone(),
                actions: self.actions.clone(),
            },
            MindKind::Squad => self.squads.clone().map_verbs(|_| Call::default()),
            MindKind::Commander => self.command.clone(),
            MindKind::Building => self.structures.clone(),
        }
    }

    pub(super) fn add_implied_targets(&mut self) {
        add_implied_targets(&mut self.targets, &self.memories, &self.goals);
        add_implied_targets(
            &mut self.squads.targets,
            &self.squads.memories,
            &self.squads.goals,
        );
        for section in [&mut self.command, &mut self.structures] {
            add_implied_targets(&mut section.targets, &section.memories, &section.goals);
        }
    }

    /// Each list's path, with the names in it.
    pub fn lists(&self) -> Vec<(Vec<&'static str>, Vec<&str>)> {
        let top = [
            ("resources", entry_names(&self.resources)),
            ("weapons", entry_names(&self.weapons)),
            ("pickups", entry_names(&self.pickups)),
            ("buildings", entry_names(&self.buildings)),
            ("kinds", entry_names(&self.kinds)),
            ("targets", written_names(&self.targets)),
            ("memories", entry_names(&self.memories)),
            ("vars", entry_names(&self.vars)),
            ("personalities", entry_names(&self.personalities)),
            ("signals", entry_names(&self.signals)),
            ("modifiers", entry_names(&self.modifiers)),
            ("fields", entry_names(&self.fields)),
            ("queries", entry_names(&self.queries)),
            ("measures", entry_names(&self.measures)),
            ("facts", entry_names(&self.facts)),
            ("goals", entry_names(&self.goals)),
            ("actions", entry_names(&self.actions)),
            ("commanders", entry_names(&self.commanders)),
            ("posts", entry_names(&self.posts)),
            ("tasks", entry_names(&self.tasks)),
            ("upgrades", entry_names(&self.upgrades)),
        ];
        let sections = [
            ("squads", self.squads.lists()),
            ("command", self.command.lists()),
            ("structures", self.structures.lists()),
        ];
        let inner = sections
            .into_iter()
            .flat_map(|(section, lists)| lists.map(|(list, names)| (vec![section, list], names)));
        top.into_iter()
            .map(|(list, names)| (vec![list], names))
            .chain(inner)
            .collect()
    }
}

pub(super) fn entry_names(entries: &[impl Layered]) -> Vec<&str> {
    entries.iter().map(Layered::name).collect()
}
