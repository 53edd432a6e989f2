//! A game that remembers its past: keyframes and commands, from which any earlier tick is simulated
//! again.

mod names;
mod replay;
mod stored;

use std::collections::VecDeque;

use ironwill_level::Level;
use ironwill_mind::Mind;
use ironwill_rules::{SquadId, TeamId, Tick, UnitId};

use self::names::RecordedCommand;
pub use self::replay::{Divergence, Recorder, Replay};
pub use self::stored::{Link, Stored};
use crate::game::{Game, Snapshot};
use crate::state::{Command, Record, Team, Unit, living_units};

/// Ticks between two keyframes, until memory runs short.
const KEYFRAME_INTERVAL: u32 = 30;
/// The default limit on the bytes that keyframes and records take.
const DEFAULT_LIMIT: usize = 256 << 20;
/// A generous guess at what one record holds on the heap.
const RECORD_BYTES: usize = size_of::<Record>() + 32;

/// A team's statistics at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeamStats {
    /// The tick at which they were taken.
    pub tick: Tick,
    /// The team's total stock of all resources.
    pub stock: u64,
    /// How many fighters the team had.
    pub army: usize,
}

impl TeamStats {
    /// `living` holds the living units of all teams.
    fn new<'a>(
        tick: Tick,
        level: &Level,
        id: TeamId,
        team: &Team,
        living: impl Iterator<Item = &'a Unit>,
    ) -> Self {
        let is_fighter = |unit: &Unit| !level.rules_of(id).kind(unit.kind).worker;
        Self {
            tick,
            stock: team.stock.iter().map(|held| u64::from(held.1)).sum(),
            army: living
                .filter(|unit| unit.team == id && is_fighter(unit))
                .count(),
        }
    }
}

/// A game that can be rewound to any earlier tick, and played on from there in the same way or
/// another.
pub struct History {
    game: Game,
    /// Earliest first. The first is never dropped.
    keyframes: Vec<Snapshot>,
    keyframe_bytes: usize,
    /// Earliest first, those that lie ahead after a rewind included.
    commands: Vec<RecordedCommand>,
    records: VecDeque<Record>,
    /// The latest tick that has been reached.
    end: Tick,
    /// A snapshot of the latest tick, taken when the game was last rewound from there.
    latest: Option<Snapshot>,
    /// The latest tick whose records have been collected. In a replay, this starts at the first
    /// tick.
    recorded_until: Tick,
    /// Keyframes from a file. The game is reset to each as it gets there, in case this release
    /// plays differently.
    file_keyframes: Vec<Snapshot>,
    limit: usize,
}

impl History {
    /// Starts recording `game` from its current tick.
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
            recorded_until: now,
            file_keyframes: Vec::new(),
            limit: DEFAULT_LIMIT,
        }
    }

    /// Sets the approximate memory limit. Past the limit, keyframes are thinned and the oldest
    /// records dropped.
    pub fn with_limit(self, bytes: usize) -> Self {
        Self {
            limit: bytes,
            ..self
        }
    }

    /// The game at the current position in the history.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The earliest tick that the game can be rewound to.
    pub fn start(&self) -> Tick {
        self.keyframes[0].tick()
    }

    /// The latest tick that has been reached.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// A snapshot of the latest tick, even if the game is rewound.
    pub fn latest(&self) -> Snapshot {
        self.latest
            .as_ref()
            .filter(|_| self.game.tick() < self.end)
            .map_or_else(|| self.game.snapshot(), Clone::clone)
    }

    /// The approximate memory use.
    pub fn bytes(&self) -> usize {
        self.keyframe_bytes + self.records.len() * RECORD_BYTES
    }

    /// The recorded events, earliest first, up to the latest tick.
    pub fn records(&self) -> &VecDeque<Record> {
        &self.records
    }

    /// The level as it was during `tick`, as far as the keyframes tell. The ids in that tick's
    /// records refer to its rules.
    pub fn level_at(&self, tick: Tick) -> &Level {
        let next = self.keyframes.get(
            self.keyframes
                .partition_point(|keyframe| keyframe.tick() <= tick),
        );
        let edited_between = |next: &Snapshot| {
            let later = self.commands[self
                .commands
                .partition_point(|recorded| recorded.tick <= tick)..]
                .iter();
            later
                .take_while(|recorded| recorded.tick < next.tick())
                .any(RecordedCommand::is_edit)
        };
        match next {
            Some(next) if edited_between(next) => self
                .keyframes
                .iter()
                .rfind(|keyframe| keyframe.tick() <= tick)
                .unwrap_or(next)
                .level(),
            Some(next) => next.level(),
            None => self.game.level(),
        }
    }

    /// The mind of a unit at each keyframe from `from` up to now.
    pub fn minds_of(&self, unit: UnitId, from: Tick) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from).filter_map(move |keyframe| {
            let units = &keyframe.state.units;
            Some((
                keyframe,
                &units[units
                    .binary_search_by_key(&unit, |parts| parts.unit.id)
                    .ok()?]
                .mind
                .0,
            ))
        })
    }

    /// The mind of a squad at each keyframe from `from` up to now.
    pub fn minds_of_squad(
        &self,
        squad: SquadId,
        from: Tick,
    ) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from)
            .filter_map(move |keyframe| Some((keyframe, &keyframe.state.squads.get(squad)?.mind)))
    }

    /// The mind of a team's commander at each keyframe from `from` up to now.
    pub fn minds_of_commander(
        &self,
        team: TeamId,
        from: Tick,
    ) -> impl Iterator<Item = (&Snapshot, &Mind)> {
        self.keyframes_since(from).filter_map(move |keyframe| {
            Some((
                keyframe,
                &keyframe
                    .state
                    .commanders
                    .0
                    .iter()
                    .find(|commander| commander.team == team)?
                    .mind,
            ))
        })
    }

    /// A team's statistics at each earlier keyframe, and at the current tick.
    pub fn team_stats(&self, team: TeamId) -> impl Iterator<Item = TeamStats> {
        let game = &self.game;
        let living = living_units(game.world()).map(|(unit, ..)| unit);
        let now = TeamStats::new(game.tick(), game.level(), team, &game.teams()[team], living);
        let earlier = self
            .keyframes_since(Tick(0))
            .filter(move |keyframe| keyframe.tick() < now.tick);
        let earlier = earlier.map(move |Snapshot { level, state, .. }| {
            let living = state
                .units
                .iter()
                .filter(|parts| parts.body.health > 0.0)
                .map(|parts| &parts.unit);
            TeamStats::new(state.tick, level, team, &state.teams[team], living)
        });
        earlier.chain([now])
    }

    fn keyframes_since(&self, from: Tick) -> impl Iterator<Item = &Snapshot> {
        let first = self
            .keyframes
            .partition_point(|keyframe| keyframe.tick() < from);
        self.keyframes[first..]
            .iter()
            .take_while(|keyframe| keyframe.tick() <= self.game.tick())
    }

    /// Queues a command for the next tick. After a rewind, this discards the recorded future.
    ///
    /// An edit keeps the later commands, apart from other edits, so that the same moment can be
    /// played under other rules.
    pub fn submit(&mut self, command: Command) {
        let now = self.game.tick();
        let first_ahead = if now < self.end { now } else { Tick(now.0 + 1) };
        let new = RecordedCommand::new(now, command, &self.game.level().rules);
        self.commands
            .retain(|other| other.tick < first_ahead || new.is_edit() && !other.is_edit());
        self.commands.insert(
            self.commands.partition_point(|other| other.tick <= now),
            new,
        );
        if now < self.end {
            self.records
                .truncate(self.records.partition_point(|record| record.tick < now));
            self.keyframes.retain(|keyframe| keyframe.tick() <= now);
            self.file_keyframes
                .retain(|keyframe| keyframe.tick() <= now);
            self.keyframe_bytes = self.keyframes.iter().map(Snapshot::bytes).sum();
            self.end = now;
            self.recorded_until = self.recorded_until.min(now);
        }
    }

    /// Plays one tick.
    pub fn step(&mut self) {
        self.step_and_watch(|_| {});
    }

    /// `watch` sees the result of the tick before any keyframe from a file corrects it.
    fn step_and_watch(&mut self, watch: impl FnOnce(&Game)) {
        let now = self.game.tick();
        let first_due = self
            .commands
            .partition_point(|recorded| recorded.tick < now);
        for recorded in self.commands[first_due..]
            .iter()
            .take_while(|recorded| recorded.tick == now)
        {
            recorded.submit_to(&mut self.game);
        }
        self.game.step();
        watch(&self.game);
        let now = self.game.tick();
        self.end = self.end.max(now);
        if now > self.recorded_until {
            self.recorded_until = now;
            self.records.extend(
                self.game
                    .records()
                    .iter()
                    .filter(|record| record.what.is_notable())
                    .cloned(),
            );
        }
        if let Ok(at) = self
            .file_keyframes
            .binary_search_by_key(&now, Snapshot::tick)
        {
            self.game.correct(&self.file_keyframes[at]);
        }
        if now.0.is_multiple_of(KEYFRAME_INTERVAL)
            && self.keyframes.last().is_some_and(|last| last.tick() < now)
        {
            self.keyframe_bytes += self.keyframes.push_mut(self.game.snapshot()).bytes();
            self.keep_within_limit();
        }
    }

    /// Moves to `tick`, or as near as the history goes. The world and every mind are then as they
    /// were at that tick.
    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.clamp(self.start(), self.end);
        if tick < self.end && self.game.tick() == self.end {
            self.latest = Some(self.game.snapshot());
        }
        let keyframe = &self.keyframes[self
            .keyframes
            .partition_point(|keyframe| keyframe.tick() <= tick)
            - 1];
        if !(keyframe.tick()..=tick).contains(&self.game.tick()) {
            self.game.restore(keyframe);
        }
        while self.game.tick() < tick {
            self.step();
        }
    }

    fn keep_within_limit(&mut self) {
        let excess = self
            .records
            .len()
            .saturating_sub(self.limit / 4 / RECORD_BYTES);
        self.records.drain(..excess);
        while self.bytes() > self.limit && self.keyframes.len() > 2 {
            // Drop the keyframe whose loss leaves the smallest gap for its age, so that the recent
            // past stays quick to reach.
            let loss = |index: usize| {
                let gap = self.keyframes[index + 1]
                    .tick()
                    .since(self.keyframes[index - 1].tick());
                gap / (self.end.since(self.keyframes[index].tick()) + 1.0)
            };
            let least = (1..self.keyframes.len() - 1)
                .min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
                .unwrap_or(1);
            self.keyframe_bytes -= self.keyframes.remove(least).bytes();
        }
    }
}
