//! Levels: read from RON, checked once, and then never changed.

mod archived;
mod builtin;
mod cast;
mod compile;
mod condition;
mod expectation;
mod files;
mod fixtures;
mod layering;
mod lazy;
mod lint;
mod load;
mod outcome;
mod overrides;
mod puzzle;
mod repertoires;
mod restart;
mod scenery;
mod script;
mod spec;
mod stack;
mod teams;
mod terrain;
mod tweak;
mod warnings;
mod whom;
mod words;

use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::{ActionId, Id, IdSet, Key, Names, Repertoire};

pub(crate) use self::cast::MOST_UNITS;
pub(crate) use self::condition::{Comparison, Condition, Who};
pub(crate) use self::expectation::{Assertion, Expected};
pub use self::files::{Files, Override};
pub use self::fixtures::{Building, Deposit, Pickup};
pub(crate) use self::load::Loader;
pub use self::outcome::Outcome;
pub use self::puzzle::Puzzle;
pub(crate) use self::restart::are_same_names;
pub(crate) use self::script::{Audience, CONTROL_GROUPS, Instruction, TimedOrder, Trigger};
pub use self::spec::{Landscape, LevelScore};
pub use self::tweak::{LevelChanges, Owner, Tweak, Whose};
pub use self::warnings::Warning;
pub(crate) use self::whom::Whom;
use crate::ids::{BuildingId, CommanderKindId, KindId, TeamId, UnitId, VarId};
use crate::map::{Cell, Facing, Map};
use crate::rules::{Amounts, Personality, Rulebook, Upkeep};
use crate::time::Tick;

/// A level that is ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its title.
    pub name: String,
    /// What the player is told at the start.
    pub about: String,
    /// The seed that it is played with, unless another is given.
    pub seed: u64,
    /// Its terrain.
    pub map: Map,
    /// The standard rules, with the level's own laid over them. A team may play by others: see [`Level::rules_of`].
    pub rules: Rulebook,
    /// The teams' names.
    pub team_names: Names<TeamId>,
    /// The units that arrive later, earliest first.
    pub waves: Vec<Wave>,
    /// Whether the player sees only what the first team senses.
    pub fog: bool,
    /// What a win is scored by.
    pub score: Option<LevelScore>,
    /// What makes it a puzzle, if it is one.
    pub puzzle: Option<Puzzle>,
    /// How its ground is drawn.
    pub landscape: Landscape,
    /// Whether the camera starts by following the action.
    pub follow: bool,
    /// The text that it was made from.
    pub files: Files,
    pub(crate) teams: Vec<TeamSetup>,
    pub(crate) buildings: Vec<Building>,
    pub(crate) deposits: Vec<Deposit>,
    pub(crate) pickups: Vec<Pickup>,
    /// By id.
    pub(crate) units: Vec<UnitSetup>,
    /// The first units, which are there from the start.
    pub(crate) starters: usize,
    /// Earliest first.
    pub(crate) orders: Vec<TimedOrder>,
    /// Those of its solution come last.
    pub(crate) triggers: Vec<Trigger>,
    /// The first team wins when all of `win` hold, and loses when any of `lose` does.
    pub(crate) win: Vec<Condition>,
    pub(crate) lose: Vec<Condition>,
    pub(crate) expect: Vec<Expected>,
    lazy_ways: Vec<String>,
    /// By team, for those that have rules of their own. All have the ids of `rules`.
    team_rules: Vec<Option<Arc<Rulebook>>>,
    /// For each building, what it holds and where its variables start.
    pub(crate) contents: Vec<(Amounts, Vec<(VarId, f32)>)>,
    /// The team that stands for no team, if the level has use for it.
    nobody: Option<TeamId>,
    pub(crate) upkeep: Upkeep,
    /// That of any weapon in any team's rules.
    pub(crate) longest_range: f32,
    /// The actions of which units remember when they last did them.
    pub(crate) timed: IdSet<ActionId>,
    /// The variables that its conditions and triggers read.
    vars_read: IdSet<VarId>,
    /// Whether a trigger reads the measures of some unit, for which the unit may have to look around.
    pub(crate) triggers_read_units: bool,
    /// Of those that it names, in lower case.
    building_names: Vec<(String, BuildingId)>,
}

/// A level's rules, and by team those that differ.
struct Books {
    common: Rulebook,
    of_teams: Vec<Option<Arc<Rulebook>>>,
}

impl Books {
    fn of(&self, team: Option<TeamId>) -> &Rulebook {
        team.and_then(|team| self.of_teams[team.index()].as_deref()).unwrap_or(&self.common)
    }

    fn all(&self) -> impl Iterator<Item = &Rulebook> {
        [&self.common].into_iter().chain(self.of_teams.iter().flatten().map(Arc::as_ref))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TeamSetup {
    pub stock: Amounts,
    pub wants: Amounts,
    pub squads: bool,
    pub caution: f32,
    pub commander: Option<CommanderKindId>,
    pub personality: Personality,
    /// A number that it shares with its allies.
    pub side: usize,
    /// Its own way to win, for itself and its allies.
    pub win: Vec<Condition>,
}

/// A list of units in a level's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Troop {
    Start,
    Wave(usize),
    Trigger(usize),
}

impl Troop {
    /// The way to one of its entries.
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
pub(crate) struct UnitSetup {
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
    /// Where it is written: its list, and its place in that.
    pub entry: (Troop, usize),
}

/// Units that arrive together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wave {
    /// When.
    pub at: Tick,
    pub(crate) units: Range<usize>,
}

impl Level {
    /// Whether two teams fight each other.
    pub fn are_enemies(&self, one: TeamId, other: TeamId) -> bool {
        !self.are_allies(one, other) && self.nobody.is_none_or(|nobody| nobody != one && nobody != other)
    }

    /// Whether two teams share what they sense. A team is its own ally.
    pub fn are_allies(&self, one: TeamId, other: TeamId) -> bool {
        self.teams[one.index()].side == self.teams[other.index()].side
    }

    /// The team of what belongs to no team, if the level can have such things. It has no ally and no enemy.
    pub fn nobody(&self) -> Option<TeamId> {
        self.nobody
    }

    /// The rules that `team` plays by. An id means the same in every team's.
    #[inline]
    pub fn rules_of(&self, team: TeamId) -> &Rulebook {
        self.team_rules.get(team.index()).and_then(Option::as_deref).unwrap_or(&self.rules)
    }

    /// Whether `team` has rules of its own.
    pub fn has_own_rules(&self, team: TeamId) -> bool {
        self.team_rules.get(team.index()).is_some_and(Option::is_some)
    }

    /// The level's rules, then those of teams.
    pub(crate) fn books(&self) -> impl Iterator<Item = &Rulebook> {
        [&self.rules].into_iter().chain(self.team_rules.iter().flatten().map(Arc::as_ref))
    }

    /// Those that bear on a unit: its own, its kind's and its team's.
    pub(crate) fn personalities(&self, id: UnitId, kind: KindId, team: TeamId) -> impl Iterator<Item = &Personality> {
        let own = self.units.get(id.index()).and_then(|unit| unit.personality.as_deref());
        own.into_iter().chain([&self.rules_of(team).kind(kind).personality, &self.teams[team.index()].personality])
    }

    /// The kind of commander that plays `team`, if one does.
    pub fn commander_of(&self, team: TeamId) -> Option<CommanderKindId> {
        self.teams[team.index()].commander
    }

    /// Whether it says how it can be won. [`Command::Solve`](crate::Command::Solve) plays that.
    pub fn has_solution(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.solves)
    }

    /// Where each unit of `wave` arrives, with its team.
    pub fn arrivals(&self, wave: &Wave) -> impl Iterator<Item = (TeamId, Cell)> {
        self.units[wave.units.clone()].iter().map(|unit| (unit.team, unit.at))
    }

    /// The building that it gives this name, whatever the letter case.
    pub fn building_named(&self, name: &str) -> Option<BuildingId> {
        self.building_names.iter().find(|(own, _)| *own == name.to_lowercase()).map(|(_, id)| *id)
    }

    /// How many expectations it has.
    pub fn expectations(&self) -> usize {
        self.expect.len()
    }
}
