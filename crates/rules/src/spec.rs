//! Rule files as they are written. `docs/rules.md` and `docs/language.md` describe every field.

use ironwill_mind::{ActionSpec, FactSpec, GoalSpec, Layered, MeasureSpec, MemorySpec, layered};
use ironwill_text::Call;
use serde::Deserialize;

use crate::effect::EffectSpec;
use crate::lifecycle::RoutineSpec;
use crate::post::PostSpec;
use crate::query::QuerySpec;
use crate::section::{Section, add_implied_targets, written_names};
use crate::set_edit::{SetEdit, SetLists};
use crate::task::TaskSpec;
use crate::upgrade::UpgradeSpec;
use crate::variable::{SignalAudience, VarScope};
use crate::{AmountsSpec, MindKind, Shape, Tactic, TuningSpec};

layered! {
    #[derive(PartialEq)]
    pub struct ResourceSpec {
        colour: (u8, u8, u8),
        grows: bool,
        flat: bool,
        regrows: f32,
        pennant: bool,
        blocks: bool,
    }
}

layered! {
    pub struct TargetSpec {
        /// The sensor or the query that finds it.
        find: Call,
        /// Set for the target behind a memory, or behind a goal's `for_each`.
        #[serde(skip)]
        is_implied: (),
    }
}

layered! {
    pub struct WeaponSpec {
        range: f32,
        damage: f32,
        cooldown: f32,
        accuracy: (f32, f32),
        clip: u16,
        spare_clips: u16,
        reload: f32,
        blast: f32,
        fuse: f32,
        smoke: f32,
        against: Vec<(String, f32)>,
    }
}

layered! {
    pub struct KindSpec {
        like: String,
        about: String,
        shape: Shape,
        colour: (u8, u8, u8),
        key: u8,
        health: f32,
        speed: f32,
        radius: f32,
        turn_rate: f32,
        sight: f32,
        cone: f32,
        hearing: f32,
        radio: f32,
        memory: f32,
        leash: f32,
        think_every: f32,
        threat: f32,
        worker: bool,
        capacity: u32,
        gather_seconds: f32,
        weapons: Vec<String>,
        melee: String,
        grenade: String,
        grenades: u8,
        smoke: String,
        smokes: u8,
        cost: AmountsSpec,
        train_seconds: f32,
        goals: Vec<String>,
        add_goals: Vec<String>,
        remove_goals: Vec<String>,
        actions: Vec<String>,
        add_actions: Vec<String>,
        remove_actions: Vec<String>,
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
        #[serde(skip)]
        earlier_actions: Vec<SetLists>,
        carries: u32,
        shows_sight: bool,
        personality: String, weights: AmountsSpec<f32>,
        vars: AmountsSpec<f32>,
        caution: f32,
        on_start: Vec<EffectSpec>,
        on_death: Vec<EffectSpec>,
        routines: Vec<RoutineSpec>,
        add_routines: Vec<RoutineSpec>,
    }
    adding add_routines to routines
    preparing with stash_lists
}

impl KindSpec {
    fn stash_lists(&mut self) {
        SetEdit::stash(
            &mut self.earlier_goals,
            [&mut self.goals, &mut self.add_goals, &mut self.remove_goals],
        );
        SetEdit::stash(
            &mut self.earlier_actions,
            [
                &mut self.actions,
                &mut self.add_actions,
                &mut self.remove_actions,
            ],
        );
    }

    pub fn goal_edits(&self) -> SetEdit<'_> {
        let lists = [&self.goals, &self.add_goals, &self.remove_goals];
        SetEdit {
            fields: SetEdit::GOALS,
            earlier: &self.earlier_goals,
            lists,
        }
    }

    pub fn action_edits(&self) -> SetEdit<'_> {
        let lists = [&self.actions, &self.add_actions, &self.remove_actions];
        SetEdit {
            fields: SetEdit::ACTIONS,
            earlier: &self.earlier_actions,
            lists,
        }
    }
}

layered! {
    pub struct BuildingKindSpec {
        like: String,
        think_every: f32,
        goals: Vec<String>,
        add_goals: Vec<String>,
        remove_goals: Vec<String>,
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
        about: String,
        size: u8,
        health: f32,
        sight: f32,
        stores: bool,
        trains: Vec<String>,
        needs: AmountsSpec,
        room: u32,
        weapon: String,
        threat: f32,
        barrier: bool,
        landmark: bool,
        chimney: bool,
        colour: (u8, u8, u8),
        on_start: Vec<EffectSpec>,
        on_death: Vec<EffectSpec>,
        routines: Vec<RoutineSpec>,
        add_routines: Vec<RoutineSpec>,
    }
    adding add_routines to routines
    preparing with stash_lists
}

layered! {
    pub struct PickupKindSpec {
        health: f32,
        clips: u16,
        grenades: u8,
        holds: AmountsSpec,
        does: Vec<EffectSpec>,
        colour: (u8, u8, u8),
    }
}

layered! {
    pub struct CommanderSpec {
        like: String,
        about: String,
        think_every: f32,
        goals: Vec<String>,
        add_goals: Vec<String>,
        remove_goals: Vec<String>,
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
    }
    preparing with stash_lists
}

macro_rules! with_goal_lists {
    ($($spec:ty),*) => {$(
        impl $spec {
            fn stash_lists(&mut self) {
                let lists = [&mut self.goals, &mut self.add_goals, &mut self.remove_goals];
                SetEdit::stash(&mut self.earlier_goals, lists);
            }

            pub fn goal_edits(&self) -> SetEdit<'_> {
                let lists = [&self.goals, &self.add_goals, &self.remove_goals];
                SetEdit { fields: SetEdit::GOALS, earlier: &self.earlier_goals, lists }
            }
        }
    )*};
}

with_goal_lists!(CommanderSpec, BuildingKindSpec);

ironwill_mind::variable_spec! {
    pub struct VarSpec {
        of: VarScope,
        kinds: Vec<String>,
        show: bool,
        colour: (u8, u8, u8),
    }
}

layered! {
    pub struct SignalSpec {
        range: f32,
        seconds: f32,
        to: SignalAudience,
        colour: (u8, u8, u8),
    }
}

/// One layer of rules: the standard ones, an included file, or a level's `rules`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RuleFile {
    /// Checked before the file is parsed.
    #[serde(rename = "format")]
    _format: u32,
    pub include: Vec<String>,
    /// Whether this file overrides the rules of the level that includes it.
    pub last: bool,
    /// Numbers by their paths, which are set after the rest of the file has been applied.
    pub set: AmountsSpec<f64>,
    pub tuning: TuningSpec,
    pub resources: Vec<ResourceSpec>,
    pub weapons: Vec<WeaponSpec>,
    pub pickups: Vec<PickupKindSpec>,
    pub buildings: Vec<BuildingKindSpec>,
    pub kinds: Vec<KindSpec>,
    pub targets: Vec<TargetSpec>,
    pub memories: Vec<MemorySpec>,
    pub vars: Vec<VarSpec>,
    pub personalities: Vec<ironwill_mind::PersonalitySpec>,
    pub signals: Vec<SignalSpec>,
    pub queries: Vec<QuerySpec>,
    pub measures: Vec<MeasureSpec>,
    pub facts: Vec<FactSpec>,
    pub goals: Vec<GoalSpec>,
    pub actions: Vec<ActionSpec<Call, EffectSpec>>,
    pub posts: Vec<PostSpec>,
    pub squads: Section<Tactic<String>>,
    pub tasks: Vec<TaskSpec>,
    pub upgrades: Vec<UpgradeSpec>,
    pub command: Section<Call>,
    pub commanders: Vec<CommanderSpec>,
    pub structures: Section<Call>,
}

impl RuleFile {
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
