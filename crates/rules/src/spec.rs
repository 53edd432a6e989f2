//! Rule files as they are written. `docs/rules.md` and `docs/language.md` describe every field.

use ironwill_mind::{Condition, Curve, Effect, FactSpec, GoalSpec, Layered, Test, layered};
use ironwill_text::Call;
use serde::Deserialize;

use crate::effect::EffectSpec;
use crate::formula::Quantity;
use crate::lifecycle::RoutineSpec;
use crate::post::PostSpec;
use crate::query::{Generator, Gives};
use crate::section::Section;
use crate::set_edit::{SetEdit, SetLists};
use crate::task::TaskSpec;
use crate::upgrade::UpgradeSpec;
use crate::variable::{SignalAudience, VarScope};
use crate::{AmountsSpec, Shape, Tactic, TuningSpec};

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
        find: Call,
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
        weights: AmountsSpec<f32>,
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

impl CommanderSpec {
    fn stash_lists(&mut self) {
        SetEdit::stash(
            &mut self.earlier_goals,
            [&mut self.goals, &mut self.add_goals, &mut self.remove_goals],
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
}

layered! {
    pub struct VarSpec {
        about: String,
        of: VarScope,
        kinds: Vec<String>,
        start: f32,
        min: f32,
        max: f32,
        rate: Quantity,
        rates: Vec<(String, Curve, f32)>,
        show: bool,
        colour: (u8, u8, u8),
    }
}

layered! {
    pub struct MeasureSpec {
        is: Quantity,
        curve: Curve,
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

layered! {
    /// A query that is written inline in a target has no name.
    #[serde(default)]
    pub struct QuerySpec {
        gives: Gives,
        of: Generator,
        kinds: Vec<String>,
        resource: String,
        within: f32,
        around: String,
        tests: Vec<Test>,
        add_tests: Vec<Test>,
        factors: Vec<(String, Curve)>,
        add_factors: Vec<(String, Curve)>,
        costs: Vec<(String, f32)>,
        add_costs: Vec<(String, f32)>,
        value: Quantity,
        commitment: f32,
        every: f32,
        keep: bool,
        lead: f32,
    }
    adding add_tests to tests
    adding add_factors to factors
    adding add_costs to costs
}

layered! {
    /// An action as the mind knows it, together with its effects on the world.
    pub struct ActionEntry<V> {
        like: String,
        cost: u32,
        extra_costs: Vec<(String, Curve, f32)>,
        cost_per_distance: f32,
        needs: Vec<Condition>,
        effects: Vec<Effect>,
        checks: Vec<Test>,
        verb: V,
        target: String,
        says: String,
        runs_to_end: bool,
        does: Vec<EffectSpec>,
        reach: f32,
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
    pub vars: Vec<VarSpec>,
    pub signals: Vec<SignalSpec>,
    pub queries: Vec<QuerySpec>,
    pub measures: Vec<MeasureSpec>,
    pub facts: Vec<FactSpec>,
    pub goals: Vec<GoalSpec>,
    pub actions: Vec<ActionEntry<Call>>,
    pub posts: Vec<PostSpec>,
    pub squads: Section<Tactic<String>>,
    pub tasks: Vec<TaskSpec>,
    pub upgrades: Vec<UpgradeSpec>,
    pub command: Section<Call>,
    pub commanders: Vec<CommanderSpec>,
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

    pub fn of_units(&self) -> Section<Call> {
        let Self {
            measures,
            facts,
            goals,
            actions,
            ..
        } = self;
        Section {
            measures: measures.clone(),
            facts: facts.clone(),
            goals: goals.clone(),
            actions: actions.clone(),
        }
    }

    /// Each list's path, with the names in it.
    pub fn lists(&self) -> [(&'static [&'static str], Vec<&str>); 25] {
        [
            (&["resources"], entry_names(&self.resources)),
            (&["weapons"], entry_names(&self.weapons)),
            (&["pickups"], entry_names(&self.pickups)),
            (&["buildings"], entry_names(&self.buildings)),
            (&["kinds"], entry_names(&self.kinds)),
            (&["targets"], entry_names(&self.targets)),
            (&["vars"], entry_names(&self.vars)),
            (&["signals"], entry_names(&self.signals)),
            (&["queries"], entry_names(&self.queries)),
            (&["measures"], entry_names(&self.measures)),
            (&["squads", "measures"], entry_names(&self.squads.measures)),
            (
                &["command", "measures"],
                entry_names(&self.command.measures),
            ),
            (&["facts"], entry_names(&self.facts)),
            (&["goals"], entry_names(&self.goals)),
            (&["actions"], entry_names(&self.actions)),
            (&["squads", "facts"], entry_names(&self.squads.facts)),
            (&["squads", "goals"], entry_names(&self.squads.goals)),
            (&["squads", "actions"], entry_names(&self.squads.actions)),
            (&["command", "facts"], entry_names(&self.command.facts)),
            (&["command", "goals"], entry_names(&self.command.goals)),
            (&["command", "actions"], entry_names(&self.command.actions)),
            (&["commanders"], entry_names(&self.commanders)),
            (&["posts"], entry_names(&self.posts)),
            (&["tasks"], entry_names(&self.tasks)),
            (&["upgrades"], entry_names(&self.upgrades)),
        ]
    }
}

pub(super) fn entry_names(entries: &[impl Layered]) -> Vec<&str> {
    entries.iter().map(Layered::name).collect()
}
