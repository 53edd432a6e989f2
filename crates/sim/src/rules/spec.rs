//! Rule files as they are written. `docs/rules.md` describes every field.

use ironwill_mind::{ActionSpec, FactSpec, GoalSpec, Layered, RulesSpec, layered};
use serde::Deserialize;

use super::{AmountsSpec, Shape, Tactic, TuningSpec};
use crate::text::Call;

layered! {
    pub(crate) struct ResourceSpec {
        colour: (u8, u8, u8),
        grows: bool,
    }
}

layered! {
    pub(crate) struct TargetSpec {
        find: Call,
    }
}

layered! {
    pub(crate) struct WeaponSpec {
        range: f32,
        damage: f32,
        cooldown: f32,
        accuracy: (f32, f32),
        clip: u16,
        spare_clips: u16,
        reload: f32,
        blast: f32,
        fuse: f32,
        against: Vec<(String, f32)>,
    }
}

layered! {
    pub(crate) struct KindSpec {
        like: String,
        about: String,
        shape: Shape,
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
        cost: AmountsSpec,
        train_seconds: f32,
        goals: Vec<String>,
        add_goals: Vec<String>,
        remove_goals: Vec<String>,
        actions: Vec<String>,
        add_actions: Vec<String>,
        remove_actions: Vec<String>,
    }
}

layered! {
    pub(crate) struct BuildingKindSpec {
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
    }
}

layered! {
    pub(crate) struct PickupKindSpec {
        health: f32,
        clips: u16,
        grenades: u8,
    }
}

layered! {
    pub(crate) struct CommanderSpec {
        about: String,
        think_every: f32,
        goals: Vec<String>,
    }
}

/// One layer of rules: the standard ones, an included file, or a level's `rules`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct RuleFile {
    /// Checked before the file is parsed.
    #[serde(rename = "format")]
    _format: u32,
    pub include: Vec<String>,
    pub tuning: TuningSpec,
    pub resources: Vec<ResourceSpec>,
    pub weapons: Vec<WeaponSpec>,
    pub pickups: Vec<PickupKindSpec>,
    pub buildings: Vec<BuildingKindSpec>,
    pub kinds: Vec<KindSpec>,
    pub targets: Vec<TargetSpec>,
    pub facts: Vec<FactSpec>,
    pub goals: Vec<GoalSpec>,
    pub actions: Vec<ActionSpec<Call>>,
    pub squads: RulesSpec<Tactic<String>>,
    pub command: RulesSpec<Call>,
    pub commanders: Vec<CommanderSpec>,
}

impl RuleFile {
    pub fn overlay(&mut self, later: Self) {
        self.tuning.overlay(later.tuning);
        Layered::layer(&mut self.resources, later.resources);
        Layered::layer(&mut self.weapons, later.weapons);
        Layered::layer(&mut self.pickups, later.pickups);
        Layered::layer(&mut self.buildings, later.buildings);
        Layered::layer(&mut self.kinds, later.kinds);
        Layered::layer(&mut self.targets, later.targets);
        Layered::layer(&mut self.facts, later.facts);
        Layered::layer(&mut self.goals, later.goals);
        Layered::layer(&mut self.actions, later.actions);
        self.squads.overlay(later.squads);
        self.command.overlay(later.command);
        Layered::layer(&mut self.commanders, later.commanders);
    }

    /// Gives standard rules from an earlier release what they could not say yet, as `newer` ones say it.
    pub fn catch_up(&mut self, newer: &Self) {
        let mut tuning = newer.tuning.clone();
        tuning.overlay(std::mem::take(&mut self.tuning));
        self.tuning = tuning;
        for goal in self.goals.iter_mut().filter(|goal| goal.tags.is_none()) {
            goal.tags = newer.goals.iter().find(|other| other.name == goal.name).and_then(|other| other.tags.clone());
        }
    }

    pub fn of_units(&self) -> RulesSpec<Call> {
        let mut spec = RulesSpec::default();
        spec.facts = self.facts.clone();
        spec.goals = self.goals.clone();
        spec.actions = self.actions.clone();
        spec
    }

    /// Each list's path, with the names in it.
    pub fn lists(&self) -> [(&'static [&'static str], Vec<&str>); 16] {
        fn names(entries: &[impl Layered]) -> Vec<&str> {
            entries.iter().map(Layered::name).collect()
        }
        [
            (&["resources"], names(&self.resources)),
            (&["weapons"], names(&self.weapons)),
            (&["pickups"], names(&self.pickups)),
            (&["buildings"], names(&self.buildings)),
            (&["kinds"], names(&self.kinds)),
            (&["targets"], names(&self.targets)),
            (&["facts"], names(&self.facts)),
            (&["goals"], names(&self.goals)),
            (&["actions"], names(&self.actions)),
            (&["squads", "facts"], names(&self.squads.facts)),
            (&["squads", "goals"], names(&self.squads.goals)),
            (&["squads", "actions"], names(&self.squads.actions)),
            (&["command", "facts"], names(&self.command.facts)),
            (&["command", "goals"], names(&self.command.goals)),
            (&["command", "actions"], names(&self.command.actions)),
            (&["commanders"], names(&self.commanders)),
        ]
    }
}
