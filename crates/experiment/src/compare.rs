//! Plays two sets of rules on the same seeds, until the answer is clear.

use std::fmt;
use std::ops::Range;

use ironwill_mind::Mistake;

use crate::{Estimate, Length, Verdict, in_parallel};

type Play<'a, R> = dyn Fn(&R, u64) -> Result<f64, String> + Sync + 'a;

/// A game to experiment on. `R` is its rules: the text of a rule file, or any type of your own.
pub struct Experiment<'a, R: ?Sized = str> {
    play: Box<Play<'a, R>>,
    pub(crate) threads: usize,
    pub(crate) first_seed: u64,
}

/// How rules A did against rules B.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The scores of A and of B on each seed, in order.
    pub scores: Vec<[f64; 2]>,
    /// The share of seeds on which A scores more, where a tie counts as half.
    pub estimate: Estimate,
}

impl<'a, R: ?Sized + Sync> Experiment<'a, R> {
    /// `play` plays one game with some rules and a seed, and returns a score of which more is
    /// better. The same rules and seed must give the same score. It is called on every core at once.
    pub fn new<E: fmt::Display>(play: impl Fn(&R, u64) -> Result<f64, E> + Sync + 'a) -> Self {
        Self {
            play: Box::new(move |rules, seed| play(rules, seed).map_err(|error| error.to_string())),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            first_seed: 1,
        }
    }

    /// Plays so many games at once. That changes no result.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Plays the seeds from this one on, and not from 1.
    pub fn with_first_seed(self, first_seed: u64) -> Self {
        Self { first_seed, ..self }
    }

    /// Plays each seed once with `a` and once with `b`. It fails if a game does.
    pub fn compare(&self, a: &R, b: &R, length: Length) -> Result<Comparison, Mistake> {
        refuse_if_too_short(length)?;
        self.compare_from(self.first_seed, [a, b], length)
    }

    pub(crate) fn compare_from(
        &self,
        first_seed: u64,
        rules: [&R; 2],
        length: Length,
    ) -> Result<Comparison, Mistake> {
        let looks = length.looks(u64::MAX);
        let mut comparison = Comparison {
            scores: Vec::new(),
            estimate: Estimate::of(&[]),
        };
        for &count in &looks {
            let pairs = comparison.scores.len() as u64..count;
            comparison
                .scores
                .extend(self.play_pairs(first_seed, rules, pairs)?);
            comparison.estimate = Estimate::after_looks(&comparison.outcomes(), looks.len());
            if comparison.estimate.is_settled() {
                break;
            }
        }
        Ok(comparison)
    }

    fn play_pairs(
        &self,
        first_seed: u64,
        [a, b]: [&R; 2],
        pairs: Range<u64>,
    ) -> Result<Vec<[f64; 2]>, Mistake> {
        let play = |index: usize| {
            let seed = first_seed.wrapping_add(pairs.start + index as u64);
            Ok([self.score(a, "A", seed)?, self.score(b, "B", seed)?])
        };
        in_parallel(pairs.clone().count(), self.threads, play)
            .into_iter()
            .collect()
    }

    /// `name` is what a failure calls the rules.
    pub(crate) fn score(&self, rules: &R, name: &str, seed: u64) -> Result<f64, Mistake> {
        let failure =
            |why: String, fix| Mistake::new(format!("seed {seed} with {name}: {why}"), fix);
        match (self.play)(rules, seed) {
            Ok(score) if score.is_finite() => Ok(score),
            Ok(score) => Err(failure(
                format!("the score is {score}"),
                "return a finite number",
            )),
            Err(why) => Err(failure(why, "mend that, and run it again")),
        }
    }
}

pub(crate) fn refuse_if_too_short(length: Length) -> Result<(), Mistake> {
    match length.looks(u64::MAX)[..] {
        [0] => Err(Mistake::new("each seed takes two games", "play at least 2")),
        _ => Ok(()),
    }
}

impl Comparison {
    /// The mean score with A, and with B.
    pub fn means(&self) -> [f64; 2] {
        let count = self.scores.len().max(1) as f64;
        [0, 1].map(|side| self.scores.iter().map(|pair| pair[side]).sum::<f64>() / count)
    }

    fn outcomes(&self) -> Vec<f64> {
        let outcome = |&[a, b]: &[f64; 2]| Estimate::score_of_figures(a, b);
        self.scores.iter().map(outcome).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.estimate.verdict() {
            Verdict::A => "A is better.",
            Verdict::B => "B is better.",
            Verdict::Unclear => "It is unclear which is better.",
        };
        let [a, b] = self.means();
        write!(
            out,
            "{verdict} A wins {} of {} seeds, with a mean score of {a:.3} to {b:.3}.",
            self.estimate,
            self.scores.len()
        )
    }
}
