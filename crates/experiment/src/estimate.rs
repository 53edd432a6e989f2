//! From the scores of pairs of games to an interval and a verdict.
//!
//! Under equal rules a pair is as likely to favour one side as the other, whatever the map. So the
//! sum of the deviations from one half, over the root of the sum of their squares, is about
//! normally distributed. The confidence interval holds the scores that this test would not reject.

use serde::{Deserialize, Serialize};

/// Critical values for a sequential test with 1, 2, 3… looks, each at twice the games of the last.
/// A normal random walk crosses the value at some look one time in twenty (Pocock's boundary, found
/// by simulation).
const CRITICAL_VALUES: [f64; 14] = [
    1.96, 2.18, 2.31, 2.41, 2.49, 2.55, 2.6, 2.65, 2.69, 2.72, 2.76, 2.79, 2.82, 2.84,
];
/// The minimum number of pairs before the first look.
const MIN_PAIRS: u64 = 12;
/// Added to the sum of squares, so that a short run of equal results does not pass for certainty.
const VARIANCE_PRIOR: f64 = 0.25;
/// A test stops once the difference is known to be smaller than this.
const NEGLIGIBLE: f64 = 0.015;

/// How many games a comparison plays. An odd number is rounded down, since they come in pairs.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// Exactly this many games.
    Exactly(u64),
    /// At most this many games. Play stops at a verdict, or when any difference is known to be
    /// under 1.5 points.
    UntilClear(u64),
}

impl Length {
    /// The numbers of pairs after which the score is looked at, if there are seeds for no more than
    /// `max_pairs`.
    pub fn looks(self, max_pairs: u64) -> Vec<u64> {
        match self {
            Self::Exactly(games) => vec![max_pairs.min(games / 2)],
            Self::UntilClear(games) => looks(max_pairs.min(games / 2)),
        }
    }
}

/// Which set of rules is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Verdict {
    A,
    B,
    Unclear,
}

/// A's score: 1 if it always wins, and one half if the rules are equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// How many games the estimate is based on.
    pub games: u64,
    /// The mean score.
    pub score: f64,
    /// The 95% confidence interval of the score.
    pub interval: [f64; 2],
}

impl Estimate {
    /// Estimates from the scores of pairs, whose number was fixed beforehand.
    pub fn of(pairs: &[f64]) -> Self {
        Self::after_looks(pairs, 1)
    }

    /// Estimates from a sequential test. The interval is wider for each look, since each was a
    /// chance to stop.
    pub fn after_looks(pairs: &[f64], looks: usize) -> Self {
        let count = pairs.len() as f64;
        let score = if pairs.is_empty() {
            0.5
        } else {
            pairs.iter().sum::<f64>() / count
        };
        let squares: f64 = pairs
            .iter()
            .map(|pair| (pair - score) * (pair - score))
            .sum();
        let critical_value = CRITICAL_VALUES[looks.clamp(1, CRITICAL_VALUES.len()) - 1];
        let denominator = count * (count - critical_value * critical_value);
        let half_width = if denominator > 0.0 {
            critical_value * ((squares + VARIANCE_PRIOR) / denominator).sqrt()
        } else {
            1.0
        };
        Self {
            games: 2 * pairs.len() as u64,
            score,
            interval: [(score - half_width).max(0.0), (score + half_width).min(1.0)],
        }
    }

    /// The score of a pair in which A and B each play alone, and reach these figures.
    pub fn score_of_figures(a: f64, b: f64) -> f64 {
        (1.0 + f64::from(a.partial_cmp(&b).map_or(0, |order| order as i8))) / 2.0
    }

    /// The verdict, which is unclear while the interval contains one half.
    pub fn verdict(&self) -> Verdict {
        match self.interval {
            [low, _] if low > 0.5 => Verdict::A,
            [_, high] if high < 0.5 => Verdict::B,
            _ => Verdict::Unclear,
        }
    }

    /// Whether more games would tell nothing of use.
    pub fn is_settled(&self) -> bool {
        self.verdict() != Verdict::Unclear
            || self
                .interval
                .iter()
                .all(|end| (end - 0.5).abs() < NEGLIGIBLE)
    }
}

/// The score and its interval, as percentages.
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [score, low, high] =
            [self.score, self.interval[0], self.interval[1]].map(|share| 100.0 * share);
        write!(out, "{score:.1}% ({low:.1}% to {high:.1}%)")
    }
}

/// The numbers of pairs after which a test of at most `max_pairs` looks at its score.
fn looks(max_pairs: u64) -> Vec<u64> {
    let halves = std::iter::successors(Some(max_pairs), |pairs| {
        Some(pairs / 2).filter(|&half| half >= MIN_PAIRS)
    });
    let mut looks = Vec::from_iter(halves.take(CRITICAL_VALUES.len()));
    looks.reverse();
    looks
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    const TESTS: usize = 2000;

    /// Simulates many sequential tests, in which A wins from each side with one of `chances`.
    fn tests(chances: [f64; 2], max_pairs: u64) -> Vec<Estimate> {
        let mut rng = Pcg32::seed_from_u64(1);
        let looks = looks(max_pairs);
        (0..TESTS)
            .map(|_| sequential_test(chances, &looks, &mut rng))
            .collect()
    }

    fn sequential_test(chances: [f64; 2], looks: &[u64], rng: &mut Pcg32) -> Estimate {
        let mut pairs = Vec::new();
        for &count in looks {
            pairs.resize_with(count as usize, || {
                chances
                    .map(|chance| f64::from(rng.random_bool(chance)))
                    .iter()
                    .sum::<f64>()
                    / 2.0
            });
            if Estimate::after_looks(&pairs, looks.len()).is_settled() {
                break;
            }
        }
        Estimate::after_looks(&pairs, looks.len())
    }

    fn share(estimates: &[Estimate], holds: impl Fn(&Estimate) -> bool) -> f64 {
        estimates.iter().filter(|estimate| holds(estimate)).count() as f64 / TESTS as f64
    }

    #[test]
    fn equal_rules_get_a_verdict_about_one_time_in_twenty_however_lopsided_the_map() {
        for first in [0.5, 0.7, 0.9, 0.97] {
            for max_pairs in [100, 1024] {
                let wrong = share(&tests([first, 1.0 - first], max_pairs), |estimate| {
                    estimate.verdict() != Verdict::Unclear
                });
                println!("first side wins {first}, at most {max_pairs} pairs: {wrong}");
                assert!(
                    wrong < 0.06 && (wrong > 0.025 || first > 0.7),
                    "{first}, {max_pairs}: {wrong}"
                );
            }
        }
    }

    #[test]
    fn better_rules_are_found_early_and_the_interval_holds_their_score() {
        for (chances, max_games) in [([0.75, 0.45], 700.0), ([0.95, 0.65], 70.0)] {
            let estimates = tests(chances, 1024);
            let truth = (chances[0] + chances[1]) / 2.0;
            assert!(share(&estimates, |estimate| estimate.verdict() == Verdict::A) > 0.99);
            assert!(
                share(&estimates, |estimate| (estimate.interval[0]
                    ..=estimate.interval[1])
                    .contains(&truth))
                    > 0.94
            );
            assert!(
                estimates
                    .iter()
                    .map(|estimate| estimate.games as f64)
                    .sum::<f64>()
                    / (TESTS as f64)
                    < max_games
            );
        }
    }

    #[test]
    fn a_few_games_prove_nothing() {
        assert_eq!(
            [0, 3].map(|pairs| Estimate::of(&vec![1.0; pairs]).interval),
            [[0.0, 1.0]; 2]
        );
    }
}
