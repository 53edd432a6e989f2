//! Comparisons: rules A play against rules B until the answer is clear.

use std::collections::BTreeMap;
use std::sync::Arc;

use ironwill_engine::Limit;

use crate::{Batch, Error, Estimate, Habits, Lab, Length, Pair, Trial};

/// The result of playing a trial.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ComparisonResult {
    /// The trial that was played.
    pub trial: Arc<Trial>,
    /// The pairs of games, in order.
    pub pairs: Vec<Pair>,
    /// A's score.
    pub estimate: Estimate,
    /// Whether the watcher stopped the comparison early.
    pub was_stopped: bool,
    /// How many times the score could be tested for an early stop. Each look widens the interval.
    looks: usize,
}

impl Lab<'_> {
    /// Plays `trial`. If the watcher stops it, the result covers the pairs played so far.
    pub fn compare(&self, trial: Trial, length: Length) -> Result<ComparisonResult, Error> {
        let looks = length.looks(trial.max_pairs());
        let mut comparison = ComparisonResult {
            looks: looks.len(),
            ..ComparisonResult::of(trial.into(), Vec::new())
        };
        self.watcher
            .begin("comparing", 2 * looks.last().unwrap_or(&0));
        for count in looks {
            let pairs = comparison.pairs.len() as u64..count;
            let batch = Batch {
                trial: comparison.trial.clone(),
                pairs,
                observes: self.observes,
            };
            comparison
                .pairs
                .extend(self.play_until_stopped(&[batch])?.into_iter().flatten());
            comparison.was_stopped = (comparison.pairs.len() as u64) < count;
            // A stop counts as one more look.
            comparison.looks += usize::from(comparison.was_stopped);
            comparison.estimate = comparison.estimate_after(comparison.pairs.len());
            if comparison.was_stopped || comparison.estimate.is_settled() {
                break;
            }
        }
        Ok(comparison)
    }
}

impl ComparisonResult {
    pub(crate) fn of(trial: Arc<Trial>, pairs: Vec<Pair>) -> Self {
        Self {
            estimate: Estimate::of(&scores(&pairs)),
            trial,
            pairs,
            was_stopped: false,
            looks: 1,
        }
    }

    /// The estimate from the first `pairs` pairs.
    pub fn estimate_after(&self, pairs: usize) -> Estimate {
        Estimate::after_looks(
            &scores(&self.pairs[..pairs.min(self.pairs.len())]),
            self.looks,
        )
    }

    /// The estimate from the matchup with this index alone.
    pub fn estimate_at(&self, matchup: usize) -> Estimate {
        Estimate::after_looks(
            &scores(self.pairs.iter().filter(|pair| pair.matchup == matchup)),
            self.looks,
        )
    }

    /// How many games A has won, drawn and lost.
    pub fn wins_draws_losses(&self) -> [usize; 3] {
        [1.0, 0.5, 0.0].map(|score| {
            self.pairs
                .iter()
                .flat_map(|pair| &pair.games)
                .filter(|game| game.score == score)
                .count()
        })
    }

    /// The mean of `read` over the games with A on the first side, and over those with B there.
    pub fn means(&self, read: impl Fn(&crate::GameResult) -> f64) -> [f64; 2] {
        [0, 1].map(|game| {
            self.pairs
                .iter()
                .map(|pair| read(&pair.games[game]))
                .sum::<f64>()
                / self.pairs.len().max(1) as f64
        })
    }

    /// A's habits, summed over all the games.
    pub fn habits(&self) -> Habits {
        let mut habits = Habits::default();
        self.pairs.iter().for_each(|pair| habits.add(&pair.habits));
        habits
    }

    /// B's habits, summed over all the games.
    pub fn habits_of_b(&self) -> Habits {
        let mut habits = Habits::default();
        self.pairs
            .iter()
            .for_each(|pair| habits.add(&pair.habits_of_b));
        habits
    }

    /// The mean of the figure with A, and with B, over the games that have one.
    pub fn figures(&self) -> [Option<f64>; 2] {
        [0, 1].map(|game| {
            let values =
                Vec::from_iter(self.pairs.iter().filter_map(|pair| pair.games[game].figure));
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        })
    }

    /// Each hard limit that some game reached, with the number of games that reached it.
    pub fn limits_reached(&self) -> BTreeMap<Limit, usize> {
        let mut counts = BTreeMap::new();
        for &limit in self
            .pairs
            .iter()
            .flat_map(|pair| &pair.games)
            .flat_map(|game| &game.limits)
        {
            *counts.entry(limit).or_default() += 1;
        }
        counts
    }

    /// The pair, and the game in it, that went worst for A. `None` if A never lost.
    pub fn worst_loss(&self) -> Option<(&Pair, usize)> {
        let is_a_race = self.trial.figure.is_some();
        let fitness = |&(pair, game): &(&Pair, usize)| {
            pair.games[game].fitness
                - if is_a_race {
                    pair.games[1].fitness
                } else {
                    0.0
                }
        };
        let lost = self
            .games()
            .filter(|&(pair, game)| pair.games[game].score == 0.0 && !(is_a_race && game == 1));
        lost.min_by(|a, b| fitness(a).total_cmp(&fitness(b)))
    }

    /// The pair, and the game in it, in which nothing happened for longest.
    pub fn longest_stall(&self) -> Option<(&Pair, usize)> {
        self.games().min_by(|a, b| {
            b.0.games[b.1]
                .stall
                .seconds
                .total_cmp(&a.0.games[a.1].stall.seconds)
        })
    }

    fn games(&self) -> impl Iterator<Item = (&Pair, usize)> {
        self.pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)])
    }
}

pub(crate) fn scores<'a>(pairs: impl IntoIterator<Item = &'a Pair>) -> Vec<f64> {
    pairs.into_iter().map(Pair::score).collect()
}
