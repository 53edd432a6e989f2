//! From the scores of pairs of games to an interval and a verdict.
//!
//! Under equal rules a pair is as likely to lean one way as the other, whatever the map. So the sum of the leanings,
//! over the root of the sum of their squares, is about normal; the interval is the scores that this would not reject.

use serde::{Deserialize, Serialize};

/// For 1, 2, 3… looks, each at twice the games of the last: the bound that a normal walk crosses at some look one time
/// in twenty (Pocock's boundary, found by simulation).
const BOUNDS: [f64; 14] = [1.96, 2.18, 2.31, 2.41, 2.49, 2.55, 2.6, 2.65, 2.69, 2.72, 2.76, 2.79, 2.82, 2.84];
/// Pairs before the first look.
const FEWEST_PAIRS: u64 = 12;
/// Added to the squares, so that a short run of equal results does not pass for certainty.
const DOUBT: f64 = 0.25;
/// A difference that is known to be smaller than this is not pursued.
const NEGLIGIBLE: f64 = 0.015;

/// Which rules are the better.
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
    /// How many games it rests on.
    pub games: u64,
    /// The mean.
    pub score: f64,
    /// Where the true score lies, 19 times in 20.
    pub interval: [f64; 2],
}

impl Estimate {
    /// Of these scores of pairs, whose number was settled beforehand.
    pub fn of(pairs: &[f64]) -> Self {
        Self::after_looks(pairs, 1)
    }

    /// The interval is wider for each chance that there was to stop.
    pub(crate) fn after_looks(pairs: &[f64], looks: usize) -> Self {
        let count = pairs.len() as f64;
        let score = if pairs.is_empty() { 0.5 } else { pairs.iter().sum::<f64>() / count };
        let squares: f64 = pairs.iter().map(|pair| (pair - score) * (pair - score)).sum();
        let bound = BOUNDS[looks.clamp(1, BOUNDS.len()) - 1];
        let room = count * (count - bound * bound);
        let reach = if room > 0.0 { bound * ((squares + DOUBT) / room).sqrt() } else { 1.0 };
        Self { games: 2 * pairs.len() as u64, score, interval: [(score - reach).max(0.0), (score + reach).min(1.0)] }
    }

    /// Unclear while the interval takes in one half.
    pub fn verdict(&self) -> Verdict {
        match self.interval {
            [low, _] if low > 0.5 => Verdict::A,
            [_, high] if high < 0.5 => Verdict::B,
            _ => Verdict::Unclear,
        }
    }

    /// Whether more games would tell nothing of use.
    pub(crate) fn is_settled(&self) -> bool {
        self.verdict() != Verdict::Unclear || self.interval.iter().all(|end| (end - 0.5).abs() < NEGLIGIBLE)
    }
}

/// After how many pairs a test of at most `most` looks at its score.
pub(crate) fn looks(most: u64) -> Vec<u64> {
    let halves = std::iter::successors(Some(most), |pairs| Some(pairs / 2).filter(|&half| half >= FEWEST_PAIRS));
    let mut looks = Vec::from_iter(halves.take(BOUNDS.len()));
    looks.reverse();
    looks
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    const TESTS: usize = 2000;

    /// A wins from the first side with one chance, and from the second with the other.
    fn tests(chances: [f64; 2], most: u64) -> Vec<Estimate> {
        let mut dice = Pcg32::seed_from_u64(1);
        let looks = looks(most);
        let test = |_| {
            let mut pairs = Vec::new();
            let estimates = looks.iter().map(|&count| {
                pairs.resize_with(count as usize, || {
                    chances.map(|chance| f64::from(dice.random_bool(chance))).iter().sum::<f64>() / 2.0
                });
                Estimate::after_looks(&pairs, looks.len())
            });
            let mut estimates = estimates.peekable();
            std::iter::from_fn(|| estimates.next().map(|estimate| (estimate, estimates.peek().is_none())))
                .find_map(|(estimate, is_last)| (is_last || estimate.is_settled()).then_some(estimate))
                .unwrap()
        };
        (0..TESTS).map(test).collect()
    }

    fn share(estimates: &[Estimate], holds: impl Fn(&Estimate) -> bool) -> f64 {
        estimates.iter().filter(|estimate| holds(estimate)).count() as f64 / TESTS as f64
    }

    #[test]
    fn equal_rules_get_a_verdict_about_one_time_in_twenty_however_lopsided_the_map() {
        for first in [0.5, 0.7, 0.9, 0.97] {
            for most in [100, 1024] {
                let wrong =
                    share(&tests([first, 1.0 - first], most), |estimate| estimate.verdict() != Verdict::Unclear);
                println!("first side wins {first}, at most {most} pairs: {wrong}");
                assert!(wrong < 0.06 && (wrong > 0.025 || first > 0.7), "{first}, {most}: {wrong}");
            }
        }
    }

    #[test]
    fn better_rules_are_found_early_and_the_interval_holds_their_score() {
        for (chances, most_games) in [([0.75, 0.45], 700.0), ([0.95, 0.65], 70.0)] {
            let estimates = tests(chances, 1024);
            let truth = (chances[0] + chances[1]) / 2.0;
            assert!(share(&estimates, |estimate| estimate.verdict() == Verdict::A) > 0.99);
            assert!(
                share(&estimates, |estimate| (estimate.interval[0]..=estimate.interval[1]).contains(&truth)) > 0.94
            );
            assert!(estimates.iter().map(|estimate| estimate.games as f64).sum::<f64>() / (TESTS as f64) < most_games);
        }
    }

    #[test]
    fn a_few_games_prove_nothing() {
        assert_eq!([0, 3].map(|pairs| Estimate::of(&vec![1.0; pairs]).interval), [[0.0, 1.0]; 2]);
    }
}
