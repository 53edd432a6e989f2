//! CMA-ES with a diagonal covariance (Ros and Hansen, 2008). It goes only by the ranks of its points, so noise and
//! plateaus do it little harm. The crate `cmaes` cannot hand out a generation's points at once, which a cluster needs.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Of a coordinate's range, which is from 0 to 1.
const FIRST_STEP: f64 = 0.25;
/// A longer step would only sample the whole range at random.
const LONGEST_STEP: f64 = 0.5;

pub(crate) struct CmaEs {
    dice: Pcg32,
    axes: Vec<Axis>,
    step: f64,
    /// Of the better half of a generation, best first.
    weights: Vec<f64>,
    /// How many points those are worth.
    parents: f64,
    /// The draws from the normal distribution that made the present generation.
    draws: Vec<Vec<f64>>,
}

struct Axis {
    mean: f64,
    variance: f64,
    /// Where the mean has been heading, for the variance and for the step.
    drift: f64,
    stride: f64,
}

impl CmaEs {
    pub fn new(start: &[f64]) -> Self {
        let half = Self::population(start.len()) / 2;
        let raw = Vec::from_iter((1..=half).map(|rank| libm::log((half as f64 + 0.5) / rank as f64)));
        let weights = Vec::from_iter(raw.iter().map(|weight| weight / raw.iter().sum::<f64>()));
        Self {
            dice: Pcg32::seed_from_u64(0),
            axes: start.iter().map(|&mean| Axis { mean, variance: 1.0, drift: 0.0, stride: 0.0 }).collect(),
            step: FIRST_STEP,
            parents: 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>(),
            weights,
            draws: Vec::new(),
        }
    }

    /// Larger than is usual, to outvote the noise.
    pub fn population(dimensions: usize) -> usize {
        (2 * dimensions + 4).max(12)
    }

    pub fn mean(&self) -> Vec<f64> {
        self.axes.iter().map(|axis| folded(axis.mean)).collect()
    }

    /// The points of the next generation.
    pub fn ask(&mut self) -> Vec<Vec<f64>> {
        let dice = &mut self.dice;
        let mut normal = || {
            (-2.0 * libm::log(1.0 - dice.random::<f64>())).sqrt()
                * libm::cos(std::f64::consts::TAU * dice.random::<f64>())
        };
        self.draws =
            (0..Self::population(self.axes.len())).map(|_| self.axes.iter().map(|_| normal()).collect()).collect();
        let place = |(axis, draw): (&Axis, &f64)| folded(axis.mean + self.step * axis.variance.sqrt() * draw);
        self.draws.iter().map(|draws| self.axes.iter().zip(draws).map(place).collect()).collect()
    }

    /// Takes in how good each of them is.
    pub fn tell(&mut self, merits: &[f64]) {
        let mut order = Vec::from_iter(0..merits.len());
        order.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
        let size = self.axes.len() as f64;
        let parents = self.parents;
        let stride_rate = (parents + 2.0) / (size + parents + 5.0);
        let drift_rate = 4.0 / (size + 4.0);
        let quickening = (size + 2.0) / 3.0;
        let from_drift = quickening * 2.0 / ((size + 1.3) * (size + 1.3) + parents);
        let from_parents = quickening * 2.0 * (parents - 2.0 + 1.0 / parents) / ((size + 2.0) * (size + 2.0) + parents);
        let from_parents = from_parents.min(1.0 - from_drift);
        let blend = |old: f64, new: f64, rate: f64| (1.0 - rate) * old + (rate * (2.0 - rate) * parents).sqrt() * new;
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let best = || self.weights.iter().zip(&order).map(|(weight, &point)| (weight, self.draws[point][index]));
            let pull: f64 = best().map(|(weight, draw)| weight * draw).sum();
            let spread: f64 = best().map(|(weight, draw)| weight * draw * draw).sum();
            axis.mean += self.step * axis.variance.sqrt() * pull;
            axis.stride = blend(axis.stride, pull, stride_rate);
            axis.drift = blend(axis.drift, axis.variance.sqrt() * pull, drift_rate);
            axis.variance = axis.variance * (1.0 - from_drift - from_parents + from_parents * spread)
                + from_drift * axis.drift * axis.drift;
        }
        let stride = self.axes.iter().map(|axis| axis.stride * axis.stride).sum::<f64>().sqrt();
        let by_chance = size.sqrt() * (1.0 - 1.0 / (4.0 * size) + 1.0 / (21.0 * size * size));
        let damping = 1.0 + stride_rate + 2.0 * (((parents - 1.0) / (size + 1.0)).sqrt() - 1.0).max(0.0);
        self.step *= libm::exp(stride_rate / damping * (stride / by_chance - 1.0));
        for axis in &mut self.axes {
            axis.variance = axis.variance.min((LONGEST_STEP / self.step) * (LONGEST_STEP / self.step));
        }
    }
}

/// Mirrors what lies outside 0 to 1 back in, so that the ends are no wall to pile up against.
fn folded(coordinate: f64) -> f64 {
    1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_a_hill_through_noise() {
        let top = [0.2, 0.9, 0.5, 0.7, 0.05, 0.4];
        let mut dice = Pcg32::seed_from_u64(1);
        let mut search = CmaEs::new(&[0.9, 0.1, 0.1, 0.1, 0.9, 1.0]);
        for _ in 0..60 {
            let height = |point: &Vec<f64>| -point.iter().zip(top).map(|(at, top)| (at - top).abs()).sum::<f64>();
            let merits = Vec::from_iter(search.ask().iter().map(|point| height(point) + dice.random_range(-0.1..0.1)));
            search.tell(&merits);
        }
        assert!(search.mean().iter().zip(top).all(|(at, top)| (at - top).abs() < 0.05), "{:?}", search.mean());
    }
}
