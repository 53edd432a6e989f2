//! Rules A against rules B, until the answer is clear.

use std::collections::BTreeMap;
use std::sync::Arc;

use ironwill_sim::Limit;

use crate::estimate::looks;
use crate::{Batch, Error, Estimate, Habits, Lab, Pair, Trial};

/// How many games a comparison plays. An odd number is rounded down, since they come in pairs.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// Just so many.
    Exactly(u64),
    /// At most so many. It stops at a verdict, or when any difference is known to be under 1.5 points.
    UntilClear(u64),
}

/// What a trial has shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What was played.
    pub trial: Arc<Trial>,
    /// In order.
    pub pairs: Vec<Pair>,
    /// A's score.
    pub estimate: Estimate,
    /// Whether its watcher broke it off.
    pub was_stopped: bool,
    looks: usize,
}

impl Lab<'_> {
    /// Plays `trial`. If it is stopped, what has been played so far is the result.
    pub fn compare(&self, trial: Trial, length: Length) -> Result<Comparison, Error> {
        let (Length::Exactly(games) | Length::UntilClear(games)) = length;
        let games = games.min(trial.most_pairs().saturating_mul(2));
        let looks = if matches!(length, Length::Exactly(_)) { vec![games / 2] } else { looks(games / 2) };
        let mut comparison = Comparison { looks: looks.len(), ..Comparison::of(trial.into(), Vec::new()) };
        self.watcher.begin("comparing", games);
        for count in looks {
            let pairs = comparison.pairs.len() as u64..count;
            let batch = Batch { trial: comparison.trial.clone(), pairs, observes: self.observes };
            comparison.pairs.extend(self.play_until_stopped(&[batch])?.into_iter().flatten());
            comparison.was_stopped = (comparison.pairs.len() as u64) < count;
            // A stop is one more look.
            comparison.looks += usize::from(comparison.was_stopped);
            comparison.estimate = comparison.estimate_after(comparison.pairs.len());
            if comparison.was_stopped || comparison.estimate.is_settled() {
                break;
            }
        }
        Ok(comparison)
    }
}

impl Comparison {
    pub(crate) fn of(trial: Arc<Trial>, pairs: Vec<Pair>) -> Self {
        Self { estimate: Estimate::of(&scores(&pairs)), trial, pairs, was_stopped: false, looks: 1 }
    }

    /// The estimate as it stood after so many pairs.
    pub fn estimate_after(&self, pairs: usize) -> Estimate {
        Estimate::after_looks(&scores(&self.pairs[..pairs.min(self.pairs.len())]), self.looks)
    }

    /// The estimate at the table in this position alone.
    pub fn estimate_at(&self, table: usize) -> Estimate {
        Estimate::after_looks(&scores(self.pairs.iter().filter(|pair| pair.table == table)), self.looks)
    }

    /// How many games A has won, drawn and lost.
    pub fn tally(&self) -> [usize; 3] {
        [1.0, 0.5, 0.0]
            .map(|score| self.pairs.iter().flat_map(|pair| &pair.games).filter(|game| game.score == score).count())
    }

    /// The mean of `read` over the games with A on the first side, and over those with B there.
    pub fn means(&self, read: impl Fn(&crate::Played) -> f64) -> [f64; 2] {
        [0, 1].map(|game| {
            self.pairs.iter().map(|pair| read(&pair.games[game])).sum::<f64>() / self.pairs.len().max(1) as f64
        })
    }

    /// Those of A, over all the games.
    pub fn habits(&self) -> Habits {
        let mut habits = Habits::default();
        self.pairs.iter().for_each(|pair| habits.add(&pair.habits));
        habits
    }

    /// Those of B.
    pub fn habits_of_b(&self) -> Habits {
        let mut habits = Habits::default();
        self.pairs.iter().for_each(|pair| habits.add(&pair.habits_of_b));
        habits
    }

    /// The mean of the figure with A, and with B, over the games that have one.
    pub fn figures(&self) -> [Option<f64>; 2] {
        [0, 1].map(|game| {
            let values = Vec::from_iter(self.pairs.iter().filter_map(|pair| pair.games[game].figure));
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        })
    }

    /// Each hard limit that some game has reached, with how many have.
    pub fn limits_reached(&self) -> BTreeMap<Limit, usize> {
        let mut counts = BTreeMap::new();
        for &limit in self.pairs.iter().flat_map(|pair| &pair.games).flat_map(|game| &game.limits) {
            *counts.entry(limit).or_default() += 1;
        }
        counts
    }

    /// The pair, and the game in it, that went worst for A. `None` if A never lost.
    pub fn worst_loss(&self) -> Option<(&Pair, usize)> {
        let is_a_race = self.trial.figure.is_some();
        let merit =
            |&(pair, game): &(&Pair, usize)| pair.games[game].merit - if is_a_race { pair.games[1].merit } else { 0.0 };
        let lost = self.games().filter(|&(pair, game)| pair.games[game].score == 0.0 && !(is_a_race && game == 1));
        lost.min_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    /// The pair, and the game in it, in which nothing happened for longest.
    pub fn longest_stall(&self) -> Option<(&Pair, usize)> {
        self.games().min_by(|a, b| b.0.games[b.1].stall.seconds.total_cmp(&a.0.games[a.1].stall.seconds))
    }

    fn games(&self) -> impl Iterator<Item = (&Pair, usize)> {
        self.pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)])
    }
}

pub(crate) fn scores<'a>(pairs: impl IntoIterator<Item = &'a Pair>) -> Vec<f64> {
    pairs.into_iter().map(Pair::score).collect()
}
