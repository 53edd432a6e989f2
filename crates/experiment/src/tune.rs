//! Searches for better numbers in the text of some rules, and checks them on other seeds.

use std::fmt;

use ironwill_mind::Mistake;
use ironwill_mind::editing::{numbers, with_number};

use crate::compare::refuse_if_too_short;
use crate::{Comparison, Experiment, Length, ParameterRange, Search, in_parallel};

/// How many games each point of a generation plays. All its points get the same seeds.
const GAMES_PER_POINT: u64 = 8;

/// What a search has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// Each path with its tuned number.
    pub numbers: Vec<(String, f64)>,
    /// The rules with those numbers. Their comments and layout are kept.
    pub rules: String,
    /// The tuned rules as A against the given ones as B, on seeds that the search did not play.
    pub check: Comparison,
}

impl Experiment<'_, str> {
    /// Searches `ranges` of the numbers in `rules` for the best mean score, in about `games` games.
    /// It then compares the result with `rules`, for as long as `check` says.
    pub fn tune(
        &self,
        rules: &str,
        ranges: &[ParameterRange],
        games: u64,
        check: Length,
    ) -> Result<Tuned, Mistake> {
        refuse_if_too_short(check)?;
        let mut search = self.search(rules, ranges)?;
        let generations = (games / (GAMES_PER_POINT * search.population() as u64)).max(1);
        for generation in 0..generations {
            let points = search.ask();
            let first_seed = self.first_seed.wrapping_add(generation * GAMES_PER_POINT);
            let mean_of = |index: usize| {
                let rules = with_values(rules, ranges, &points[index])?;
                let score = |game| self.score(&rules, "tuned rules", first_seed.wrapping_add(game));
                Ok((0..GAMES_PER_POINT)
                    .map(score)
                    .sum::<Result<f64, Mistake>>()?
                    / GAMES_PER_POINT as f64)
            };
            let means: Vec<Result<f64, Mistake>> = in_parallel(points.len(), self.threads, mean_of);
            // A game may refuse some combinations of values, but a search needs others to go by.
            if let Some(Err(mistake)) = means.first().filter(|_| means.iter().all(Result::is_err)) {
                return Err(mistake.clone());
            }
            search.tell(&Vec::from_iter(
                means.into_iter().map(|mean| mean.unwrap_or(f64::MIN)),
            ));
        }
        let values = search.result();
        let tuned = with_values(rules, ranges, &values)?;
        let unplayed = self.first_seed.wrapping_add(generations * GAMES_PER_POINT);
        Ok(Tuned {
            check: self
                .compare_from(unplayed, [&tuned, rules], check)
                .map_err(|mut mistake| {
                    mistake.cause = format!(
                        "the search found {values:?}, but its check failed at {}",
                        mistake.cause
                    );
                    mistake
                })?,
            numbers: ranges
                .iter()
                .map(|range| range.path.clone())
                .zip(values)
                .collect(),
            rules: tuned,
        })
    }

    fn search(&self, rules: &str, ranges: &[ParameterRange]) -> Result<Search, Mistake> {
        if ranges.is_empty() {
            return Err(Mistake::new("there is no number to tune", "give a range"));
        }
        let written = numbers(rules);
        let (mut start, mut are_integers) = (Vec::new(), Vec::new());
        for (index, range) in ranges.iter().enumerate() {
            let is_same = |path: &String| path.to_lowercase() == range.path.to_lowercase();
            if ranges[..index].iter().any(|earlier| is_same(&earlier.path)) {
                return Err(Mistake::new(
                    format!("{} has two ranges", range.path),
                    "keep one",
                ));
            }
            are_integers.push(self.is_integer(rules, range)?);
            start.push(
                written
                    .iter()
                    .find(|(path, _)| is_same(path))
                    .map(|&(_, value)| value),
            );
        }
        Ok(Search::new(ranges, &start, &are_integers))
    }

    /// Whether the game takes only whole numbers here. Fails if it refuses an end of the range.
    fn is_integer(&self, rules: &str, range: &ParameterRange) -> Result<bool, Mistake> {
        let ParameterRange { path, low, high } = range;
        if !(low < high && (high - low).is_finite()) {
            let cause = format!("the range of {path} is {low} to {high}");
            return Err(Mistake::new(cause, "give two numbers, the lower first"));
        }
        let with = |value: f64| {
            let name = format!("{path} = {value}");
            self.score(&with_number(rules, path, value)?, &name, self.first_seed)
        };
        with(*low)?;
        with(*high)?;
        // Any other failure must not pass for that, or most of the range would go unsearched.
        let could_be_whole = low.fract() == 0.0 && high.fract() == 0.0 && high - low >= 2.0;
        match with(low + (high - low).min(1.0) / 2.0) {
            Err(mistake) if !could_be_whole => Err(mistake),
            played => Ok(played.is_err()),
        }
    }
}

fn with_values(rules: &str, ranges: &[ParameterRange], values: &[f64]) -> Result<String, Mistake> {
    let mut changes = ranges.iter().zip(values);
    changes.try_fold(rules.to_owned(), |text, (range, &value)| {
        with_number(&text, &range.path, value)
    })
}

impl fmt::Display for Tuned {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (path, value) in &self.numbers {
            writeln!(out, "{path} = {value}")?;
        }
        write!(
            out,
            "On new seeds, with the tuned rules as A: {}",
            self.check
        )
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Verdict;

    const RULES: &str =
        r#"(goals: [(name: "eat", /* kept */ weight: 0.1)], actions: [(name: "bite", cost: 9)])"#;

    /// It is best with a weight of 0.7 and a cost of 3, which must be whole.
    fn hill(rules: &str, seed: u64) -> Result<f64, &'static str> {
        let [(_, weight), (_, cost)] = numbers(rules)[..] else {
            return Err("unknown field");
        };
        if cost.fract() != 0.0 {
            return Err("expected a whole number");
        }
        Ok((seed % 7) as f64 - (weight - 0.7).abs() - 0.1 * (cost - 3.0).abs())
    }

    fn ranges() -> [ParameterRange; 2] {
        [
            ParameterRange::new("goals.eat.weight", 0.0, 1.0),
            ParameterRange::new("actions.bite.cost", 1.0, 10.0),
        ]
    }

    #[test]
    fn it_finds_the_top_on_any_number_of_threads() {
        let tune = |threads| {
            let experiment = Experiment::new(hill).with_threads(threads);
            experiment
                .tune(RULES, &ranges(), 3000, Length::UntilClear(200))
                .unwrap()
        };
        let tuned = tune(1);
        assert!(
            (tuned.numbers[0].1 - 0.7).abs() < 0.03 && tuned.numbers[1].1 == 3.0,
            "{tuned}"
        );
        assert_eq!(tuned.check.estimate.verdict(), Verdict::A);
        assert!(tuned.rules.contains("/* kept */"));
        assert_eq!(tuned, tune(3));
    }

    #[test]
    fn the_check_plays_seeds_that_the_search_did_not() {
        let seeds = Mutex::new(Vec::new());
        let play = |rules: &str, seed| {
            seeds.lock().unwrap().push(seed);
            hill(rules, seed)
        };
        Experiment::new(play)
            .with_threads(1)
            .tune(RULES, &ranges(), 300, Length::Exactly(20))
            .unwrap();
        let seeds = seeds.into_inner().unwrap();
        let (searched, checked) = seeds.split_at(seeds.len() - 20);
        assert!(searched.iter().max() < checked.iter().min());
    }

    #[test]
    fn a_request_that_cannot_work_says_why() {
        let tune = |path, low, high| {
            let range = [ParameterRange::new(path, low, high)];
            Experiment::new(hill)
                .tune(RULES, &range, 100, Length::Exactly(20))
                .unwrap_err()
                .to_string()
        };
        assert!(
            tune("goals.eet.weight", 0.0, 1.0).ends_with(r#"did you mean "goals.eat.weight"?"#)
        );
        assert!(tune("goals.eat.wieght", 0.0, 1.0).contains("unknown field"));
        assert!(tune("goals.eat.weight", 1.0, 0.0).contains("the lower first"));
        let broken = Experiment::new(|_: &(), _| Ok::<_, String>(f64::NAN));
        let failure = broken.compare(&(), &(), Length::Exactly(20)).unwrap_err();
        assert_eq!(failure.cause, "seed 1 with A: the score is NaN");
    }
}
