//! Playing batches of games: on this machine's cores, or wherever a delegate sends them.

use std::ops::Range;
use std::sync::Arc;

use ironwill_engine::GameBuilder;
use ironwill_experiment::{in_parallel, in_parallel_with};
use serde::{Deserialize, Serialize};

use crate::{Error, Pair, Trial};

/// The maximum number of pairs that a delegate gets in one batch.
const PAIRS_PER_CHUNK: usize = 8;

/// Some pairs of a trial. It holds the text of every file, so it gives the same pairs on any
/// machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub(crate) trial: Arc<Trial>,
    pub(crate) pairs: Range<u64>,
    pub(crate) observes: bool,
}

/// Receives progress reports, and can stop the work. Its methods are called from several threads.
pub trait Watcher: Sync {
    /// Called when a phase of the work begins, with the most games that the phase can take.
    fn begin(&self, _what: &str, _games: u64) {}

    /// Called when a pair has been played.
    fn played(&self, _pair: &Pair) {}

    /// Polled at every tick. Returning true stops the work.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Plays batches elsewhere, with [`Lab::play`], and returns the pairs of each.
pub type Delegate<'a> = dyn Fn(&[Batch]) -> Result<Vec<Vec<Pair>>, Error> + 'a;

/// Runs experiments. No result depends on where the games are played, or on how many threads.
pub struct Lab<'a> {
    builder: &'a GameBuilder,
    pub(crate) threads: usize,
    pub(crate) watcher: &'a dyn Watcher,
    pub(crate) observes: bool,
    delegate: Option<&'a Delegate<'a>>,
}

impl<'a> Lab<'a> {
    /// A lab that plays with the plugins of `builder`.
    pub fn new(builder: &'a GameBuilder, threads: usize) -> Self {
        Self {
            builder,
            threads,
            watcher: &(),
            observes: false,
            delegate: None,
        }
    }

    /// Sets the watcher.
    pub fn watched_by(self, watcher: &'a dyn Watcher) -> Self {
        Self { watcher, ..self }
    }

    /// Makes comparisons also record habits and deaths.
    pub fn observing(self) -> Self {
        Self {
            observes: true,
            ..self
        }
    }

    /// Sends all games to `delegate`, and plays none locally.
    pub fn delegating(self, delegate: &'a Delegate<'a>) -> Self {
        Self {
            delegate: Some(delegate),
            ..self
        }
    }

    /// Plays the batches, and returns the pairs of each, in order.
    pub fn play(&self, batches: &[Batch]) -> Result<Vec<Vec<Pair>>, Error> {
        let played = self.play_until_stopped(batches)?;
        let is_complete =
            |(batch, pairs): (&Batch, &Vec<Pair>)| batch.pairs.clone().count() == pairs.len();
        batches
            .iter()
            .zip(&played)
            .all(is_complete)
            .then_some(played)
            .ok_or(Error::Stopped)
    }

    /// Plays `games` games of each of `count` trials. They are made and played a few at a time, so
    /// that their levels need not all be in memory, and `finished` gets each few with their numbers.
    pub fn play_trials(
        &self,
        count: usize,
        games: u64,
        trial: impl Fn(usize) -> Result<Trial, Error> + Sync,
        mut finished: impl FnMut(Vec<(usize, Vec<Pair>)>),
    ) -> Result<(), Error> {
        self.watcher.begin("playing", games * count as u64);
        // A cluster needs many batches at once to be kept busy.
        let at_once = if self.delegate.is_some() {
            128
        } else {
            4 * self.threads.max(1)
        };
        for first in (0..count).step_by(at_once) {
            let batch = |index| {
                Ok(Batch {
                    trial: trial(first + index)?.into(),
                    pairs: 0..games / 2,
                    observes: false,
                })
            };
            let batches = in_parallel(at_once.min(count - first), self.threads, batch);
            let batches = batches.into_iter().collect::<Result<Vec<_>, Error>>()?;
            let played = (first..).zip(self.play_until_stopped(&batches)?);
            let whole = Vec::from_iter(played.filter(|(_, pairs)| pairs.len() as u64 == games / 2));
            let is_stopped = whole.len() < batches.len();
            finished(whole);
            if is_stopped {
                return Err(Error::Stopped);
            }
        }
        Ok(())
    }

    /// After a stop, each batch has only the pairs before its first unfinished one.
    pub(crate) fn play_until_stopped(&self, batches: &[Batch]) -> Result<Vec<Vec<Pair>>, Error> {
        if let Some(delegate) = self.delegate {
            return self.play_delegated(batches, delegate);
        }
        let (builder, watcher) = (self.builder, self.watcher);
        let work = Vec::from_iter(
            batches
                .iter()
                .flat_map(|batch| batch.pairs.clone().map(move |index| (batch, index))),
        );
        let results = in_parallel_with(work.len(), self.threads, |spare, position| {
            let (batch, index) = work[position];
            if watcher.wants_to_stop() {
                return Err(Error::Stopped);
            }
            batch
                .trial
                .play(index, batch.observes, builder, spare, &|| {
                    watcher.wants_to_stop()
                })
                .inspect(|pair| watcher.played(pair))
        });
        let mut results = results.into_iter();
        let of_batch = |batch: &Batch| {
            let own = Vec::from_iter(results.by_ref().take(batch.pairs.clone().count()));
            own.into_iter()
                .take_while(|result| !matches!(result, Err(Error::Stopped)))
                .collect()
        };
        batches.iter().map(of_batch).collect()
    }

    fn play_delegated(
        &self,
        batches: &[Batch],
        delegate: &Delegate,
    ) -> Result<Vec<Vec<Pair>>, Error> {
        let mut played = vec![Vec::new(); batches.len()];
        let mut owners = Vec::new();
        let mut chunks = Vec::new();
        for (owner, batch) in batches
            .iter()
            .enumerate()
            .filter(|_| !self.watcher.wants_to_stop())
        {
            for start in batch.pairs.clone().step_by(PAIRS_PER_CHUNK) {
                owners.push(owner);
                chunks.push(Batch {
                    pairs: start..batch.pairs.end.min(start + PAIRS_PER_CHUNK as u64),
                    ..batch.clone()
                });
            }
        }
        let answers = if chunks.is_empty() {
            Vec::new()
        } else {
            delegate(&chunks)?
        };
        let fits = |(chunk, pairs): (&Batch, &Vec<Pair>)| {
            chunk.pairs.clone().count() == pairs.len()
                && pairs
                    .iter()
                    .all(|pair| pair.matchup < chunk.trial.matchups.len())
        };
        if answers.len() != chunks.len() || !chunks.iter().zip(&answers).all(fits) {
            return Err(Error::Request(
                "the answers do not match the batches; answer each, in order".to_owned(),
            ));
        }
        for (owner, pairs) in owners.into_iter().zip(answers) {
            pairs.iter().for_each(|pair| self.watcher.played(pair));
            played[owner].extend(pairs);
        }
        Ok(played)
    }
}
