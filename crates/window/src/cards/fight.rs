//! The player's fights, as the game's records tell them.

use bevy::math::Vec2;
use ironwill_arena::MatchKind;
use ironwill_engine::{Game, History, Record, UnitEvent, UnitView};
use ironwill_rules::{TeamId, Thing, Tick, UnitId};

use super::account::TurningPoint;

/// Seconds without a hit that end a fight.
pub(super) const PAUSE_SECONDS: f32 = 8.0;
/// Deaths within this many seconds of the first count as one turning point.
const RUN_SECONDS: f32 = 15.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    /// The player's, with its allies.
    Ours,
    Theirs,
}

impl Side {
    pub fn of(game: &Game, team: TeamId) -> Self {
        if game.level().are_allies(team, TeamId::PLAYER) {
            Self::Ours
        } else {
            Self::Theirs
        }
    }

    /// What a sentence calls the side. In the arena the player can be either, so it goes by colour.
    pub fn units(self, game: &Game) -> &'static str {
        match (self, MatchKind::of(game.level())) {
            (Self::Ours, None) => "Your units",
            (Self::Theirs, None) => "The enemy's units",
            (Self::Ours, Some(_)) => "Blue's units",
            (Self::Theirs, Some(_)) => "Red's units",
        }
    }

    pub fn other(self) -> Self {
        if self == Self::Ours {
            Self::Theirs
        } else {
            Self::Ours
        }
    }
}

/// A run of hits that the player's side has given or taken.
pub(super) struct Fight<'a> {
    pub history: &'a History,
    /// Its hits and deaths, in order. There is at least one.
    records: Vec<&'a Record>,
}

pub(super) struct Hit<'a> {
    pub tick: Tick,
    pub victim: UnitView<'a>,
    pub at: Vec2,
    pub by: Thing,
    pub from: Option<Vec2>,
    /// Whether the victim's own side has dealt it.
    pub is_friendly: bool,
}

fn team_of(game: &Game, thing: Thing) -> Option<TeamId> {
    match thing {
        Thing::Building(id) => Some(game.buildings().get(id)?.team),
        _ => Some(game.unit(thing.unit()?)?.unit.team),
    }
}

impl<'a> Fight<'a> {
    /// Whether `record` is part of a fight of the player's. A unit that starves is in none.
    pub fn counts(game: &Game, record: &Record) -> bool {
        let (UnitEvent::Hit(by) | UnitEvent::Died(by)) = record.what else {
            return false;
        };
        let is_ours =
            |thing| team_of(game, thing).is_some_and(|team| Side::of(game, team) == Side::Ours);
        by.unit() != Some(record.unit)
            && team_of(game, by).is_some()
            && (is_ours(by) || is_ours(Thing::Unit(record.unit)))
    }

    pub fn latest_first(history: &'a History) -> impl Iterator<Item = Self> {
        let game = history.game();
        let all = history.records().iter().rev();
        let mut past = all
            .filter(|record| record.tick <= game.tick() && Self::counts(game, record))
            .peekable();
        std::iter::from_fn(move || {
            let mut records = vec![past.next()?];
            while let Some(earlier) = past.next_if(|record| {
                records[records.len() - 1].tick.since(record.tick) < PAUSE_SECONDS
            }) {
                records.push(earlier);
            }
            records.reverse();
            Some(Self { history, records })
        })
    }

    pub fn start(&self) -> Tick {
        self.records[0].tick
    }

    pub fn end(&self) -> Tick {
        self.records[self.records.len() - 1].tick
    }

    /// The records of what has happened to the units of `side`.
    fn suffered_by(&self, side: Side) -> impl Iterator<Item = (&'a Record, UnitView<'a>)> {
        let game = self.history.game();
        let with_unit = self
            .records
            .iter()
            .filter_map(|&record| Some((record, game.unit(record.unit)?)));
        with_unit.filter(move |(_, view)| Side::of(game, view.unit.team) == side)
    }

    pub fn deaths(&self, side: Side) -> impl Iterator<Item = &'a Record> {
        let records = self.suffered_by(side).map(|(record, _)| record);
        records.filter(|record| matches!(record.what, UnitEvent::Died(_)))
    }

    pub fn hits_on(&self, side: Side) -> Vec<Hit<'a>> {
        let game = self.history.game();
        let hit = |(record, victim): (&Record, _)| {
            let UnitEvent::Hit(by) = record.what else {
                return None;
            };
            let is_friendly = Side::of(game, team_of(game, by)?) == side;
            Some(Hit {
                tick: record.tick,
                victim,
                at: record.at,
                by,
                from: record.from,
                is_friendly,
            })
        };
        self.suffered_by(side).filter_map(hit).collect()
    }

    /// The goal that `unit` had at `tick`.
    pub fn goal_at(&self, unit: UnitId, tick: Tick) -> Option<&'a str> {
        let records = self.history.records();
        let mut earlier = records
            .range(..records.partition_point(|record| record.tick < tick))
            .rev();
        earlier.find_map(|record| match record.what {
            UnitEvent::Goal(goal) if record.unit == unit => self
                .history
                .level_at(record.tick)
                .rules
                .mind
                .goals()
                .name(goal),
            _ => None,
        })
    }

    pub fn turning_point(&self, loser: Side) -> Option<TurningPoint> {
        let deaths = Vec::from_iter(self.deaths(loser));
        let run_from = |first: usize| {
            deaths[first..]
                .partition_point(|later| later.tick.since(deaths[first].tick) < RUN_SECONDS)
        };
        let first = deaths[(0..deaths.len())
            .rev()
            .max_by_key(|&first| run_from(first))?];
        Some(TurningPoint {
            unit: first.unit,
            at: first.at,
            tick: first.tick,
        })
    }
}
