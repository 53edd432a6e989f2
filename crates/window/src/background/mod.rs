//! Games that are played in the background: on a thread, or in a browser by a web worker.

#[cfg(not(target_arch = "wasm32"))]
mod thread;
#[cfg(target_arch = "wasm32")]
mod worker;

use ironwill_engine::{GameBuilder, PuzzleResult};
use ironwill_lab::{Lab, Length, Pair, Trial, Verdict, Watcher, words};
use ironwill_level::Files;
use serde::{Deserialize, Serialize};

#[cfg(not(target_arch = "wasm32"))]
pub use self::thread::JobHandle;
#[cfg(target_arch = "wasm32")]
pub use self::worker::{JobHandle, run_as_worker};

const MAX_GAMES: u64 = 800;

#[derive(Serialize, Deserialize)]
pub enum BackgroundJob {
    /// Plays a puzzle from its start, to test the player's rules.
    Puzzle(Files),
    Compare(Trial),
    /// Plays the games of a verdict in the arena.
    Verdict(Trial),
}

#[derive(Serialize, Deserialize)]
pub enum JobProgress {
    Tried(PuzzleResult),
    /// The score of one more pair of games.
    Played(f64),
    /// `is_better` is `None` if there is no clear difference.
    Compared {
        is_better: Option<bool>,
        words: String,
    },
    Judged(ironwill_arena::Verdict),
    Failed(String),
}

/// Receives a job's progress, and can cancel the job.
trait ProgressSink: Sync {
    fn send(&self, progress: JobProgress);

    fn is_cancelled(&self) -> bool;
}

struct SinkWatcher<'a>(&'a dyn ProgressSink);

impl Watcher for SinkWatcher<'_> {
    fn played(&self, pair: &Pair) {
        self.0.send(JobProgress::Played(pair.score()));
    }

    fn wants_to_stop(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl BackgroundJob {
    fn run(self, builder: &GameBuilder, threads: usize, sink: &dyn ProgressSink) {
        let watcher = SinkWatcher(sink);
        let lab = Lab::new(builder, threads).watched_by(&watcher);
        let result = match self {
            Self::Puzzle(files) => try_puzzle(builder, &files),
            Self::Compare(trial) => compare(lab, trial),
            Self::Verdict(trial) => ironwill_arena::Verdict::of(&lab, trial)
                .map(JobProgress::Judged)
                .map_err(|error| error.to_string()),
        };
        sink.send(result.unwrap_or_else(JobProgress::Failed));
    }
}

fn try_puzzle(builder: &GameBuilder, files: &Files) -> Result<JobProgress, String> {
    let level = builder
        .load_files(files)
        .map_err(|errors| errors.to_string())?;
    Ok(JobProgress::Tried(
        PuzzleResult::of(&level.into()).ok_or("the level is no puzzle")?,
    ))
}

fn compare(lab: Lab, trial: Trial) -> Result<JobProgress, String> {
    let how = match trial.figure() {
        Some(_) => "by which wins sooner or loses later, with no orders of yours",
        None => "against the saved rules, from both sides",
    };
    let estimate = lab
        .compare(trial, Length::UntilClear(MAX_GAMES))
        .map_err(|error| error.to_string())?
        .estimate;
    let is_better = match estimate.verdict() {
        Verdict::A => Some(true),
        Verdict::B => Some(false),
        Verdict::Unclear => None,
    };
    let words = format!(
        "It scores {} in {} games, {how}.",
        words::estimate(&estimate),
        estimate.games
    );
    Ok(JobProgress::Compared { is_better, words })
}
