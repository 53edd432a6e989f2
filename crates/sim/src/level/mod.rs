//! Levels: read from RON, checked once, and then never changed.

mod builtin;
mod cast;
mod compile;
pub(crate) mod expectation;
mod files;
mod load;
mod scenery;
mod spec;
mod terrain;
mod warnings;

use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::{Names, Repertoire};

pub(crate) use self::cast::MOST_UNITS;
use self::expectation::Expected;
pub use self::files::Files;
pub use self::load::check_rules;
pub use self::spec::Score;
use crate::{
    Amounts, Building, BuildingKindId, Cell, Deposit, Facing, KindId, Map, Order, Pickup, ResourceId, Rulebook, TeamId,
    Thing, Tick, UnitId,
};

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
    /// The standard rules, with the level's own laid over them.
    pub rules: Rulebook,
    /// The teams' names.
    pub team_names: Names<TeamId>,
    /// The units that arrive later, earliest first.
    pub waves: Vec<Wave>,
    /// The first team wins when all of these hold.
    pub win: Vec<Objective>,
    /// It loses when any of these does.
    pub lose: Vec<Objective>,
    /// What a win is scored by.
    pub score: Option<Score>,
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
    pub(crate) expect: Vec<Expected>,
}

#[derive(Clone, Debug)]
pub(crate) struct TeamSetup {
    pub stock: Amounts,
    pub wants: Amounts,
    pub squads: bool,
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
    /// Where it is written: its wave, if any, and its place in that list of units.
    pub entry: (Option<usize>, usize),
}

/// Units that arrive together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wave {
    /// When.
    pub at: Tick,
    pub(crate) units: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct TimedOrder {
    pub at: Tick,
    pub units: Vec<UnitId>,
    /// An attack on a group goes to the first of it that is alive.
    pub order: Order<Vec<Thing>>,
    pub force: bool,
}

/// Something that wins or loses a level, as seen by the first team.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Objective {
    /// It has this much in stock.
    Stock(ResourceId, u32),
    /// The game has lasted this long.
    Survive(Tick),
    /// It has a finished building of this kind. If it began with a site of that kind, one built since counts.
    Built(BuildingKindId),
    /// Nothing is left of this team, and none of its waves is to come.
    Eliminate(TeamId),
    /// It has had buildings of this kind, and has none left.
    LostBuildings(BuildingKindId),
    /// It has had units of this kind, and has none left.
    LostUnits(KindId),
    /// The game has lasted this long.
    TimeUp(Tick),
}

impl Level {
    /// Where each unit of `wave` arrives, with its team.
    pub fn arrivals(&self, wave: &Wave) -> impl Iterator<Item = (TeamId, Cell)> {
        self.units[wave.units.clone()].iter().map(|unit| (unit.team, unit.at))
    }

    /// How many expectations it has.
    pub fn expectations(&self) -> usize {
        self.expect.len()
    }
}
