//! Levels: read from RON, checked once, and immutable from then on.

// What is public only for the crates above this one needs no comment where its name says it all.
#![allow(missing_docs)]

mod archived;
mod builtin;
mod compile;
mod condition;
mod expectation;
mod files;
mod layering;
mod lazy;
mod lint;
mod load;
mod merged_text;
mod names;
mod objects;
mod outcome;
mod overrides;
mod placement;
mod portable_mind;
mod puzzle;
mod repertoires;
mod restart;
mod revision;
mod rule_edits;
mod script;
mod selector;
mod sentences;
mod spec;
mod stack;
mod teams;
mod terrain;
mod tweak;
mod unit_table;
mod warnings;

use std::ops::Range;
use std::sync::Arc;

use ironwill_map::{Cell, Facing, Map};
use ironwill_mind::{ActionId, Id, IdSet, Key, Names, Repertoire};
use ironwill_rules::{
    Amounts, BuildingId, CommanderKindId, KindId, OptionalSystems, Personality, Rulebook, TeamId,
    Tick, UnitId, VarId,
};

pub use self::condition::{Comparison, Condition, UnitSelector};
pub use self::expectation::{Assertion, CompiledExpectation};
pub use self::files::{Files, Override};
pub use self::load::Loader;
pub use self::merged_text::{MergedRules, RuleValue};
pub use self::objects::{Building, Deposit, Pickup};
pub use self::outcome::Outcome;
pub use self::puzzle::Puzzle;
pub use self::restart::are_same_names;
pub use self::revision::{Piece, Revision};
pub use self::script::{Audience, CONTROL_GROUPS, Instruction, TimedOrder, Trigger};
pub use self::selector::{GroupSelector, HolderSelector};
pub use self::spec::{Controls, Landscape, LevelScore};
pub use self::tweak::{LevelChanges, Owner, Tweak};
pub use self::unit_table::MAX_UNITS;
pub use self::warnings::Warning;

/// A level that is ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its title.
    pub name: String,
    /// What the player is told at the start.
    pub about: String,
    /// The default random seed.
    pub seed: u64,
    /// Its terrain.
    pub map: Map,
    /// The standard rules with the level's own layered on top. A team may have different ones: see
    /// [`Level::rules_of`].
    pub rules: Arc<Rulebook>,
    /// The teams' names.
    pub team_names: Names<TeamId>,
    /// The units that arrive later, earliest first.
    pub waves: Vec<Wave>,
    /// Whether the player sees only what the first team senses.
    pub fog: bool,
    /// What a win is scored by.
    pub score: Option<LevelScore>,
    /// The puzzle settings, if the level is a puzzle.
    pub puzzle: Option<Puzzle>,
    /// How its ground is drawn.
    pub landscape: Landscape,
    /// Whether the camera starts by following the action.
    pub follow: bool,
    /// The controls that are hidden until a trigger shows them.
    pub hides: Vec<Controls>,
    /// The source files that the level was compiled from.
    pub files: Files,
    pub teams: Vec<TeamSetup>,
    pub buildings: Vec<Building>,
    pub deposits: Vec<Deposit>,
    pub pickups: Vec<Pickup>,
    /// Indexed by unit id.
    pub units: Vec<UnitSetup>,
    /// How many units are there from the start. They have the lowest ids.
    pub starting_units: usize,
    /// Earliest first.
    pub orders: Vec<TimedOrder>,
    /// The solution's triggers come last.
    pub triggers: Vec<Trigger>,
    /// The first team wins when all of `win` hold, and loses when any of `lose` does.
    pub win: Vec<Condition>,
    pub lose: Vec<Condition>,
    pub expect: Vec<CompiledExpectation>,
    lazy_ways: Vec<String>,
    /// The rules of each team that has its own, indexed by team. All share the ids of `rules`.
    team_rules: Vec<Option<Arc<Rulebook>>>,
    /// All that the level's own file says of its rules, by which an edit that leaves them alone is
    /// known.
    rules_text: Vec<String>,
    /// For each building, the goods that it holds and the initial values of its variables.
    pub contents: Vec<(Amounts, Vec<(VarId, f32)>)>,
    /// The neutral team, if the level needs one.
    nobody: Option<TeamId>,
    pub optional_systems: OptionalSystems,
    /// The longest range of any weapon in any team's rules.
    pub longest_range: f32,
    /// The actions for which units record the time of last use.
    pub timed_actions: IdSet<ActionId>,
    /// The variables that the level's conditions and triggers read.
    vars_read: IdSet<VarId>,
    /// Whether a trigger can read a measure, and so needs the spatial index.
    pub triggers_read_measures: bool,
    /// The named buildings, with their names in lower case.
    building_names: Vec<(String, BuildingId)>,
}

/// A level's shared rules, and those of each team that has its own.
struct Rulebooks {
    common: Arc<Rulebook>,
    of_teams: Vec<Option<Arc<Rulebook>>>,
}

impl Rulebooks {
    fn of(&self, team: Option<TeamId>) -> &Rulebook {
        team.and_then(|team| self.of_teams[team.index()].as_deref())
            .unwrap_or(&self.common)
    }

    fn all(&self) -> impl Iterator<Item = &Rulebook> {
        [&*self.common]
            .into_iter()
            .chain(self.of_teams.iter().flatten().map(Arc::as_ref))
    }
}

#[derive(Clone, Debug)]
pub struct TeamSetup {
    pub stock: Amounts,
    pub wants: Amounts,
    pub squads: bool,
    pub caution: f32,
    pub commander: Option<CommanderKindId>,
    pub personality: Personality,
    /// A number that the team shares with its allies.
    pub side: usize,
    /// The team's own win conditions, which also win for its allies.
    pub win: Vec<Condition>,
}

/// Identifies one of the lists of units in a level's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitList {
    Start,
    Wave(usize),
    Trigger(usize),
}

impl UnitList {
    /// The path of keys to one of the list's entries.
    pub fn keys(self, entry: usize) -> Vec<Key> {
        let outer = match self {
            Self::Start => vec![],
            Self::Wave(index) => vec![Key::Field("waves"), Key::Index(index)],
            Self::Trigger(index) => vec![Key::Field("triggers"), Key::Index(index)],
        };
        [outer, vec![Key::Field("units"), Key::Index(entry)]].concat()
    }
}

#[derive(Clone, Debug)]
pub struct UnitSetup {
    pub name: Arc<str>,
    pub kind: KindId,
    pub team: TeamId,
    pub at: Cell,
    pub health: f32,
    pub facing: Option<Facing>,
    pub route: Arc<[Cell]>,
    pub squad: Option<Arc<str>>,
    pub ai: bool,
    pub repertoire: Repertoire,
    pub personality: Option<Arc<Personality>>,
    /// Where the unit is written: its list, and its index in that list.
    pub entry: (UnitList, usize),
}

/// Units that arrive together.
#[derive(Clone, Debug)]
pub struct Wave {
    /// When they arrive.
    pub at: Tick,
    pub units: Range<usize>,
}

impl Level {
    /// Whether two teams fight each other.
    pub fn are_enemies(&self, one: TeamId, other: TeamId) -> bool {
        !self.are_allies(one, other)
            && self
                .nobody
                .is_none_or(|nobody| nobody != one && nobody != other)
    }

    /// Whether two teams share what they sense. A team is its own ally.
    pub fn are_allies(&self, one: TeamId, other: TeamId) -> bool {
        self.teams[one.index()].side == self.teams[other.index()].side
    }

    /// The neutral team, which owns whatever belongs to no team, if the level needs one. It has no
    /// allies or enemies.
    pub fn nobody(&self) -> Option<TeamId> {
        self.nobody
    }

    /// The rules that `team` plays by. An id means the same in every team's rules.
    #[inline]
    pub fn rules_of(&self, team: TeamId) -> &Rulebook {
        self.team_rules
            .get(team.index())
            .and_then(Option::as_deref)
            .unwrap_or(&self.rules)
    }

    /// How many cells far `building` sees now.
    pub fn sight_of(&self, building: &Building) -> f32 {
        let kind = self.rules_of(building.team).building(building.kind);
        building.attributes.sight_of(kind.sight)
    }

    /// The rules of `team`, or the shared rules for `None`.
    fn rules_or_shared(&self, team: Option<TeamId>) -> &Rulebook {
        team.map_or(&*self.rules, |team| self.rules_of(team))
    }

    /// Whether `team` has rules of its own.
    pub fn has_own_rules(&self, team: TeamId) -> bool {
        self.team_rules
            .get(team.index())
            .is_some_and(Option::is_some)
    }

    /// The level's shared rules, then those of each team that has its own.
    pub fn rulebooks(&self) -> impl Iterator<Item = &Rulebook> {
        [&*self.rules]
            .into_iter()
            .chain(self.team_rules.iter().flatten().map(Arc::as_ref))
    }

    /// The personalities that apply to a unit: its own, its kind's and its team's.
    pub fn personalities(
        &self,
        id: UnitId,
        kind: KindId,
        team: TeamId,
    ) -> impl Iterator<Item = &Personality> {
        let own = self
            .units
            .get(id.index())
            .and_then(|unit| unit.personality.as_deref());
        own.into_iter().chain([
            &self.rules_of(team).kind(kind).personality,
            &self.teams[team.index()].personality,
        ])
    }

    /// The kind of commander that plays `team`, if one does.
    pub fn commander_of(&self, team: TeamId) -> Option<CommanderKindId> {
        self.teams[team.index()].commander
    }

    /// Whether the level has a solution, which `Command::Solve` plays.
    pub fn has_solution(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.is_solution)
    }

    /// Where each unit of `wave` arrives, with its team.
    pub fn arrivals(&self, wave: &Wave) -> impl Iterator<Item = (TeamId, Cell)> {
        self.units[wave.units.clone()]
            .iter()
            .map(|unit| (unit.team, unit.at))
    }

    /// The building with this name, ignoring letter case.
    pub fn building_named(&self, name: &str) -> Option<BuildingId> {
        self.building_names
            .iter()
            .find(|(own, _)| *own == name.to_lowercase())
            .map(|(_, id)| *id)
    }

    /// The number of expectations in the level.
    pub fn expectations(&self) -> usize {
        self.expect.len()
    }
}
