//! A game that remembers its past: keyframes and commands, from which any earlier tick is simulated again.

mod names;
mod replay;
mod stored;

use std::collections::VecDeque;

use ironwill_mind::Mind;

use self::names::Recorded;
pub use self::replay::{Divergence, Recorder, Replay};
pub use self::stored::{Link, Stored};
use crate::game::{Game, Snapshot};
use crate::ids::{SquadId, TeamId, UnitId};
use crate::level::Level;
use crate::state::{Command, Record, Unit, living_units};
use crate::time::Tick;

/// Ticks between two keyframes, until memory runs short.
const KEYFRAME_EVERY: u32 = 30;
/// About how much memory keyframes and records take at most, unless another limit is set.
const USUAL_LIMIT: usize = 256 << 20;
/// A generous guess at what one record holds on the heap.
const RECORD_BYTES: usize = size_of::<Record>() + 32;

/// How a team stood at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// When.
    pub tick: Tick,
    /// All that it had in stock.
    pub stock: u64,
    /// How many fighters it had.
    pub army: usize,
}

/// A game that can be wound back to any earlier tick, and played on from there in the same way or another.
pub struct History {
    game: Game,
    /// Earliest first. The first is never dropped.
    keyframes: Vec<Snapshot>,
    keyframe_bytes: usize,
    /// Earliest first, those that lie ahead after a rewind included.
    commands: Vec<Recorded>,
    records: VecDeque<Record>,
    /// The latest tick that has been reached.
    end: Tick,
    /// The game at its end, from when it was last wound back.
    latest: Option<Snapshot>,
    /// The latest tick whose records are kept. In a replay it starts at the beginning.
    chronicled: Tick,
    /// Keyframes from a file. The game is put back on these, in case this release plays differently.
    authority: Vec<Snapshot>,
    limit: usize,
}

impl History {
    /// Starts remembering `game` from where it is.
    pub fn new(game: Game) -> Self {
        let first = game.snapshot();
        let now = game.tick();
        Self {
            game,
            keyframe_bytes: first.bytes(),
            keyframes: vec![first],
            commands: Vec::new(),
            records: VecDeque::new(),
            end: now,
            latest: None,
            chronicled: now,
            authority: Vec::new(),
            limit: USUAL_LIMIT,
        }
    }

    /// Sets about how many bytes it may hold. Past that, keyframes are thinned and the oldest records dropped.
    pub fn with_limit(self, bytes: usize) -> Self {
        Self { limit: bytes, ..self }
    }

    /// The game at the tick to which it is wound.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The earliest tick that it can be wound to.
    pub fn start(&self) -> Tick {
        self.keyframes[0].tick()
    }

    /// The latest.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// The game at its end, wherever it is wound to.
    pub fn latest(&self) -> Snapshot {
        self.latest.as_ref().filter(|_| self.game.tick() < self.end).map_or_else(|| self.game.snapshot(), Clone::clone)
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.keyframe_bytes + self.records.len() * RECORD_BYTES
    }

    /// What has happened, earliest first, up to its end.
    pub fn records(&self) -> &VecDeque<Record> {
        &self.records
    }

    /// The level as it was in the course of `tick`, as far as the keyframes tell. Ids in records are those of its rules.
    pub fn level_at(&self, tick: Tick) -> &Level {
        let next = self.keyframes.get(self.keyframes.partition_point(|keyframe| keyframe.tick() <= tick));
        let edited_between = |next: &Snapshot| {
            let later = self.commands[self.commands.partition_point(|recorded| recorded.tick <= tick)..].iter();
            later.take_while(|recorded| recorded.tick < next.tick()).any(Recorded::is_edit)
        };
        match next {
            Some(next) if edited_between(next) => {
                self.keyframes.iter().rfind(|keyframe| keyframe.tick() <= tick).unwrap_or(next).level()
            }
            Some(next) => next.level(),
            None => self.game.level(),
        }
    }

    /// The mind of a unit at each keyframe from `from` up to now.
    pub fn minds_of(&self, unit: UnitId, from: Tick) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from).filter_map(move |keyframe| {
            let units = &keyframe.state.units;
            Some((keyframe, &units[units.binary_search_by_key(&unit, |parts| parts.unit.id).ok()?].mind.0))
        })
    }

    /// The mind of a squad at each keyframe from `from` up to now.
    pub fn minds_of_squad(&self, squad: SquadId, from: Tick) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from).filter_map(move |keyframe| Some((keyframe, &keyframe.state.squads.get(squad)?.mind)))
    }

    /// The mind of a team's commander at each keyframe from `from` up to now.
    pub fn minds_of_commander(&self, team: TeamId, from: Tick) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from).filter_map(move |keyframe| {
            Some((keyframe, &keyframe.state.commanders.0.iter().find(|commander| commander.team == team)?.mind))
        })
    }

    /// How a team stood at each earlier keyframe, and how it stands now.
    pub fn tallies(&self, team: TeamId) -> impl Iterator<Item = Tally> {
        let game = &self.game;
        let is_fighter = |unit: &Unit| !game.level().rules_of(team).kind(unit.kind).worker;
        let living = living_units(game.world()).filter(|(unit, ..)| unit.team == team && is_fighter(unit));
        let stock = game.teams()[team].stock.iter().map(|held| u64::from(held.1)).sum();
        let now = Tally { tick: game.tick(), stock, army: living.count() };
        let earlier = self.keyframes_since(Tick(0)).filter(move |keyframe| keyframe.tick() < now.tick);
        let earlier = earlier.map(move |keyframe| {
            let living = keyframe.state.units.iter().filter(|parts| parts.unit.team == team && parts.body.health > 0.0);
            Tally {
                tick: keyframe.tick(),
                stock: keyframe.state.teams[team].stock.iter().map(|held| u64::from(held.1)).sum(),
                army: living.filter(|parts| !keyframe.level.rules_of(team).kind(parts.unit.kind).worker).count(),
            }
        });
        earlier.chain([now])
    }

    fn keyframes_since(&self, from: Tick) -> impl Iterator<Item = &Snapshot> {
        let first = self.keyframes.partition_point(|keyframe| keyframe.tick() < from);
        self.keyframes[first..].iter().take_while(|keyframe| keyframe.tick() <= self.game.tick())
    }

    /// Hands in a command for the next tick. After a rewind, this gives up the future that there was.
    ///
    /// An edit keeps the later commands, apart from other edits, so that the same moment can be played under other rules.
    pub fn submit(&mut self, command: Command) {
        let now = self.game.tick();
        let first_ahead = if now < self.end { now } else { Tick(now.0 + 1) };
        let new = Recorded::new(now, command, &self.game.level().rules);
        self.commands.retain(|other| other.tick < first_ahead || new.is_edit() && !other.is_edit());
        self.commands.insert(self.commands.partition_point(|other| other.tick <= now), new);
        if now < self.end {
            self.records.truncate(self.records.partition_point(|record| record.tick < now));
            self.keyframes.retain(|keyframe| keyframe.tick() <= now);
            self.authority.retain(|keyframe| keyframe.tick() <= now);
            self.keyframe_bytes = self.keyframes.iter().map(Snapshot::bytes).sum();
            self.end = now;
            self.chronicled = self.chronicled.min(now);
        }
    }

    /// Plays one tick.
    pub fn step(&mut self) {
        self.step_and_watch(|_| {});
    }

    /// `watch` sees what the tick has led to, before any keyframe from a file puts that right.
    fn step_and_watch(&mut self, watch: impl FnOnce(&Game)) {
        let now = self.game.tick();
        let first_due = self.commands.partition_point(|recorded| recorded.tick < now);
        for recorded in self.commands[first_due..].iter().take_while(|recorded| recorded.tick == now) {
            recorded.submit_to(&mut self.game);
        }
        self.game.step();
        watch(&self.game);
        let now = self.game.tick();
        self.end = self.end.max(now);
        if now > self.chronicled {
            self.chronicled = now;
            self.records.extend(self.game.records().iter().filter(|record| record.what.is_landmark()).cloned());
        }
        if let Ok(at) = self.authority.binary_search_by_key(&now, Snapshot::tick) {
            self.game.correct(&self.authority[at]);
        }
        if now.0.is_multiple_of(KEYFRAME_EVERY) && self.keyframes.last().is_some_and(|last| last.tick() < now) {
            self.keyframe_bytes += self.keyframes.push_mut(self.game.snapshot()).bytes();
            self.keep_within_limit();
        }
    }

    /// Winds to `tick`, or as near as the history goes. The world and every mind are then as they were.
    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.clamp(self.start(), self.end);
        if tick < self.end && self.game.tick() == self.end {
            self.latest = Some(self.game.snapshot());
        }
        let keyframe = &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.tick() <= tick) - 1];
        if !(keyframe.tick()..=tick).contains(&self.game.tick()) {
            self.game.restore(keyframe);
        }
        while self.game.tick() < tick {
            self.step();
        }
    }

    fn keep_within_limit(&mut self) {
        let excess = self.records.len().saturating_sub(self.limit / 4 / RECORD_BYTES);
        self.records.drain(..excess);
        while self.bytes() > self.limit && self.keyframes.len() > 2 {
            // The one whose loss leaves the smallest gap for its age, so the recent past stays quick to reach.
            let loss = |index: usize| {
                let gap = self.keyframes[index + 1].tick().since(self.keyframes[index - 1].tick());
                gap / (self.end.since(self.keyframes[index].tick()) + 1.0)
            };
            let least = (1..self.keyframes.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1);
            self.keyframe_bytes -= self.keyframes.remove(least).bytes();
        }
    }
}
