//! Playing batches of games: on this machine's cores, or wherever a delegate sends them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ironwill_sim::GameBuilder;
use serde::{Deserialize, Serialize};

use crate::{Error, Pair, Trial};

/// The most pairs that a delegate is given as one piece of work.
const PAIRS_A_PIECE: usize = 8;

/// Some pairs of a trial. It holds the text of every file, so it gives the same pairs on any machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub(crate) trial: Arc<Trial>,
    pub(crate) pairs: Range<u64>,
    pub(crate) observes: bool,
}

/// Is told how the work goes, and can stop it. It is called from several threads.
pub trait Watcher: Sync {
    /// A part of the work begins, of at most so many `games`.
    fn begin(&self, _what: &str, _games: u64) {}

    /// A pair has been played.
    fn played(&self, _pair: &Pair) {}

    /// It is asked at every tick.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Has batches played elsewhere, with [`Lab::play`], and returns the pairs of each.
pub type Delegate<'a> = dyn Fn(&[Batch]) -> Result<Vec<Vec<Pair>>, Error> + 'a;

/// Runs experiments. No answer depends on where its games are played, or on how many threads.
pub struct Lab<'a> {
    builder: &'a GameBuilder,
    pub(crate) threads: usize,
    pub(crate) watcher: &'a dyn Watcher,
    pub(crate) observes: bool,
    delegate: Option<&'a Delegate<'a>>,
}

impl<'a> Lab<'a> {
    /// One that plays with the plugins of `builder`.
    pub fn new(builder: &'a GameBuilder, threads: usize) -> Self {
        Self { builder, threads, watcher: &(), observes: false, delegate: None }
    }

    /// The same, with a watcher.
    pub fn watched_by(self, watcher: &'a dyn Watcher) -> Self {
        Self { watcher, ..self }
    }

    /// The same, but its comparisons also note habits and deaths.
    pub fn observing(self) -> Self {
        Self { observes: true, ..self }
    }

    /// The same, but it plays no game itself.
    pub fn delegating(self, delegate: &'a Delegate<'a>) -> Self {
        Self { delegate: Some(delegate), ..self }
    }

    /// The pairs of each batch, in order.
    pub fn play(&self, batches: &[Batch]) -> Result<Vec<Vec<Pair>>, Error> {
        let played = self.play_until_stopped(batches)?;
        let is_whole = |(batch, pairs): (&Batch, &Vec<Pair>)| batch.pairs.clone().count() == pairs.len();
        batches.iter().zip(&played).all(is_whole).then_some(played).ok_or(Error::Stopped)
    }

    /// After a stop, each has only the pairs up to the first that was not finished.
    pub(crate) fn play_until_stopped(&self, batches: &[Batch]) -> Result<Vec<Vec<Pair>>, Error> {
        if let Some(delegate) = self.delegate {
            return self.hand_out(batches, delegate);
        }
        let (builder, watcher) = (self.builder, self.watcher);
        let work =
            Vec::from_iter(batches.iter().flat_map(|batch| batch.pairs.clone().map(move |index| (batch, index))));
        let results = in_parallel(work.len(), self.threads, |position| {
            let (batch, index) = work[position];
            if watcher.wants_to_stop() {
                return Err(Error::Stopped);
            }
            batch
                .trial
                .play(index, batch.observes, builder, &|| watcher.wants_to_stop())
                .inspect(|pair| watcher.played(pair))
        });
        let mut results = results.into_iter();
        let of_batch = |batch: &Batch| {
            let own = Vec::from_iter(results.by_ref().take(batch.pairs.clone().count()));
            own.into_iter().take_while(|result| !matches!(result, Err(Error::Stopped))).collect()
        };
        batches.iter().map(of_batch).collect()
    }

    fn hand_out(&self, batches: &[Batch], delegate: &Delegate) -> Result<Vec<Vec<Pair>>, Error> {
        let mut played = vec![Vec::new(); batches.len()];
        let mut owners = Vec::new();
        let mut pieces = Vec::new();
        for (owner, batch) in batches.iter().enumerate().filter(|_| !self.watcher.wants_to_stop()) {
            for start in batch.pairs.clone().step_by(PAIRS_A_PIECE) {
                owners.push(owner);
                pieces.push(Batch { pairs: start..batch.pairs.end.min(start + PAIRS_A_PIECE as u64), ..batch.clone() });
            }
        }
        let answers = if pieces.is_empty() { Vec::new() } else { delegate(&pieces)? };
        let fits = |(piece, pairs): (&Batch, &Vec<Pair>)| {
            piece.pairs.clone().count() == pairs.len() && pairs.iter().all(|pair| pair.table < piece.trial.tables.len())
        };
        if answers.len() != pieces.len() || !pieces.iter().zip(&answers).all(fits) {
            return Err(Error::Request("the answers do not match the batches; answer each, in order".to_owned()));
        }
        for (owner, pairs) in owners.into_iter().zip(answers) {
            pairs.iter().for_each(|pair| self.watcher.played(pair));
            played[owner].extend(pairs);
        }
        Ok(played)
    }
}

/// The results of `work` for each number below `count`, in that order, worked out on so many threads.
pub fn in_parallel<T: Send>(count: usize, threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    // Not every platform can start a thread.
    if threads <= 1 {
        return (0..count).map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let positions =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&position| position < count);
        Vec::from_iter(positions.map(|position| (position, work(position))))
    };
    let mut results: Vec<(usize, T)> = std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(take_turns)));
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
