//! A search for better numbers within ranges. Whoever runs it plays the points.

use serde::{Deserialize, Serialize};

use crate::cma_es::CmaEs;

/// The result is the average of the search's means over this last fraction of the generations,
/// which smooths out noise.
const AVERAGED_FRACTION: f64 = 0.25;

/// A number to tune, and the range to search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParameterRange {
    /// The number's path.
    pub path: String,
    /// The minimum.
    pub low: f64,
    /// The maximum.
    pub high: f64,
}

impl ParameterRange {
    /// `low` must be below `high`.
    pub fn new(path: &str, low: f64, high: f64) -> Self {
        Self {
            path: path.to_owned(),
            low,
            high,
        }
    }

    /// The value at `fraction` of the way from `low` to `high`, rounded to about a hundredth of the
    /// range.
    fn at(&self, fraction: f64, is_integer: bool) -> f64 {
        let digits = if is_integer {
            0.0
        } else {
            (2.0 - libm::log10(self.high - self.low).floor()).max(0.0)
        };
        let scale = libm::pow(10.0, digits);
        (((self.low + fraction * (self.high - self.low)) * scale).round() / scale)
            .clamp(self.low, self.high)
    }
}

/// A search by CMA-ES: [ask](Search::ask) it for points, play them, and [tell](Search::tell) it how
/// they did. The same answers always lead to the same points.
pub struct Search {
    method: CmaEs,
    /// Each with whether its number must be whole.
    ranges: Vec<(ParameterRange, bool)>,
    /// Where the search stood after each generation.
    means: Vec<Vec<f64>>,
}

impl Search {
    /// For each of `ranges`, `start` has the value to start from, or `None` for the middle.
    pub fn new(ranges: &[ParameterRange], start: &[Option<f64>], are_integers: &[bool]) -> Self {
        let fraction = |(range, value): (&ParameterRange, &Option<f64>)| {
            value.map_or(0.5, |value| {
                ((value - range.low) / (range.high - range.low)).clamp(0.0, 1.0)
            })
        };
        Self {
            method: CmaEs::new(&Vec::from_iter(ranges.iter().zip(start).map(fraction))),
            ranges: ranges
                .iter()
                .cloned()
                .zip(are_integers.iter().copied())
                .collect(),
            means: Vec::new(),
        }
    }

    /// How many points a generation has.
    pub fn population(&self) -> usize {
        CmaEs::population(self.ranges.len())
    }

    /// The points of the next generation, each with a value for every range.
    pub fn ask(&mut self) -> Vec<Vec<f64>> {
        let points = self.method.ask();
        points.iter().map(|point| self.values(point)).collect()
    }

    /// Takes how well each of those points did, where more is better.
    pub fn tell(&mut self, fitnesses: &[f64]) {
        self.method.tell(fitnesses);
        self.means.push(self.method.mean());
    }

    /// The values that it has settled on.
    pub fn result(&self) -> Vec<f64> {
        let last = &self.means[(self.means.len() as f64 * (1.0 - AVERAGED_FRACTION)) as usize..];
        if last.is_empty() {
            return self.values(&self.method.mean());
        }
        let mean =
            |axis| last.iter().map(|point: &Vec<f64>| point[axis]).sum::<f64>() / last.len() as f64;
        self.values(&Vec::from_iter((0..self.ranges.len()).map(mean)))
    }

    fn values(&self, point: &[f64]) -> Vec<f64> {
        let value = |((range, is_integer), &fraction): (&(ParameterRange, bool), _)| {
            range.at(fraction, *is_integer)
        };
        self.ranges.iter().zip(point).map(value).collect()
    }
}
