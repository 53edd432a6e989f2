//! Replays: a start, the commands given, hashes to check against, and keyframes for when they no
//! longer match.

use std::sync::Arc;

use ironwill_level::Level;
use ironwill_rules::{TICKS_PER_SECOND, Tick};

use super::History;
use super::names::RecordedCommand;
use crate::game::{Game, Snapshot};

const HASH_INTERVAL: u32 = TICKS_PER_SECOND;
const FIRST_KEYFRAME_GAP: u32 = 5 * TICKS_PER_SECOND;
/// The approximate memory limit for a replay's keyframes. Past it, every other keyframe is dropped.
const MAX_BYTES: usize = 64 << 20;

/// A recorded game.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Earliest first. The first is the start, and the last is the end.
    pub(super) keyframes: Vec<Snapshot>,
    pub(super) commands: Vec<RecordedCommand>,
    /// The values of [`Snapshot::gameplay_hash`]. A migrated file lacks some.
    pub(super) hashes: Vec<(Tick, Option<u64>)>,
}

/// Where a replay, played again, first comes out differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the replay begins to differ between {:.1} s and {:.1} s", agrees_until.seconds(), differs_at.seconds())]
#[non_exhaustive]
pub struct Divergence {
    /// The last tick whose hash matches.
    pub agrees_until: Tick,
    /// The first tick whose hash does not match.
    pub differs_at: Tick,
}

/// Makes a [`Replay`] of a game as it is played.
pub struct Recorder {
    replay: Replay,
    keyframe_gap: u32,
    /// The level whose ids the next commands use.
    level: Arc<Level>,
}

impl Recorder {
    /// Starts recording at the current tick of `game`.
    pub fn new(game: &Game) -> Self {
        let replay = Replay {
            keyframes: vec![game.snapshot()],
            commands: Vec::new(),
            hashes: Vec::new(),
        };
        Self {
            replay,
            keyframe_gap: FIRST_KEYFRAME_GAP,
            level: game.level().clone(),
        }
    }

    /// Call this after every tick.
    pub fn record(&mut self, game: &Game) {
        let now = game.tick();
        let replay = &mut self.replay;
        for command in game.last_commands() {
            replay.commands.push(RecordedCommand::new(
                Tick(now.0 - 1),
                command.clone(),
                &self.level.rules,
            ));
        }
        self.level = game.level().clone();
        if !now.0.is_multiple_of(HASH_INTERVAL) {
            return;
        }
        let snapshot = game.snapshot();
        replay.hashes.push((now, Some(snapshot.gameplay_hash())));
        if now.0.is_multiple_of(self.keyframe_gap) {
            if snapshot.bytes() * replay.keyframes.len() > MAX_BYTES {
                self.keyframe_gap = self.keyframe_gap.saturating_mul(2);
                let start = replay.keyframes[0].tick();
                replay.keyframes.retain(|keyframe| {
                    keyframe.tick() == start || keyframe.tick().0.is_multiple_of(self.keyframe_gap)
                });
            }
            replay.keyframes.push(snapshot);
        }
    }

    /// Ends the replay at the current tick of `game`.
    pub fn finish(mut self, game: &Game) -> Replay {
        let last = game.snapshot();
        self.replay.hashes.retain(|(tick, _)| *tick < last.tick());
        self.replay
            .hashes
            .push((last.tick(), Some(last.gameplay_hash())));
        self.replay
            .keyframes
            .retain(|keyframe| keyframe.tick() < last.tick());
        self.replay.keyframes.push(last);
        self.replay
    }
}

impl Replay {
    /// The replay's last tick.
    pub fn end(&self) -> Tick {
        self.keyframes.last().map_or(Tick(0), Snapshot::tick)
    }

    /// The replay's level, as it was at the start.
    pub fn level(&self) -> &Arc<Level> {
        self.keyframes[0].level()
    }

    /// Simulates the replay from its start and its commands alone. `watch` sees the game after
    /// every tick.
    pub fn play(&self, mut watch: impl FnMut(&Game)) -> (Game, Option<Divergence>) {
        let mut game = Game::from_snapshot(&self.keyframes[0]);
        let mut commands = self.commands.iter().peekable();
        let mut check = HashCheck::new(&self.hashes, &game);
        while game.tick() < self.end() {
            while let Some(recorded) = commands.next_if(|recorded| recorded.tick <= game.tick()) {
                recorded.submit_to(&mut game);
            }
            game.step();
            watch(&game);
            check.update(&game);
        }
        (game, check.divergence)
    }

    /// Opens the replay for watching, rewound to its start, and reports where the simulation
    /// diverges from it. The keyframes correct any divergence.
    pub fn into_history(self) -> (History, Option<Divergence>) {
        let mut history = History::new(Game::from_snapshot(&self.keyframes[0]));
        let mut check = HashCheck::new(&self.hashes, &history.game);
        let end = self.end();
        history.commands = self.commands;
        history.file_keyframes = self.keyframes;
        history.end = end;
        while history.game.tick() < end {
            history.step_and_watch(|game| check.update(game));
        }
        history.seek(history.start());
        (history, check.divergence)
    }
}

/// Compares a game, as it is played, with the hashes that were recorded.
struct HashCheck<'a> {
    hashes: &'a [(Tick, Option<u64>)],
    agrees_until: Tick,
    divergence: Option<Divergence>,
}

impl<'a> HashCheck<'a> {
    fn new(hashes: &'a [(Tick, Option<u64>)], game: &Game) -> Self {
        let mut check = Self {
            hashes,
            agrees_until: game.tick(),
            divergence: None,
        };
        check.update(game);
        check
    }

    fn update(&mut self, game: &Game) {
        let Ok(at) = self
            .hashes
            .binary_search_by_key(&game.tick(), |entry| entry.0)
        else {
            return;
        };
        let Some(hash) = self.hashes[at].1 else {
            return;
        };
        if self.divergence.is_none() && game.snapshot().gameplay_hash() != hash {
            self.divergence = Some(Divergence {
                agrees_until: self.agrees_until,
                differs_at: game.tick(),
            });
        }
        self.agrees_until = game.tick();
    }
}

impl History {
    /// Makes a replay of the whole game so far, by simulating it again.
    pub fn replay(&self) -> Replay {
        let commands = self.commands.clone();
        let file_keyframes = self.file_keyframes.clone();
        let mut again = Self {
            commands,
            file_keyframes,
            limit: 0,
            ..Self::new(Game::from_snapshot(&self.keyframes[0]))
        };
        let mut recorder = Recorder::new(&again.game);
        while again.game.tick() < self.end {
            again.step();
            recorder.record(&again.game);
        }
        recorder.finish(&again.game)
    }
}
