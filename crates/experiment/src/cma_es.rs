//! CMA-ES with a diagonal covariance (Ros and Hansen, 2008). The method uses only the ranks of its
//! points, so noise and plateaus do little harm. The crate `cmaes` cannot return a generation's
//! points at once, which a cluster needs.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The initial step size. Each coordinate ranges from 0 to 1.
const INITIAL_STEP: f64 = 0.25;
/// A longer step would only sample the whole range at random.
const MAX_STEP: f64 = 0.5;

pub(crate) struct CmaEs {
    rng: Pcg32,
    axes: Vec<Axis>,
    step: f64,
    /// The recombination weights of the better half of a generation, best first.
    weights: Vec<f64>,
    /// The effective number of parents that those weights amount to.
    parents: f64,
    /// The samples from the normal distribution that made the current generation.
    draws: Vec<Vec<f64>>,
}

struct Axis {
    mean: f64,
    variance: f64,
    /// The evolution paths: where the mean has been heading. One adapts the variance, and the other
    /// the step size.
    variance_path: f64,
    step_path: f64,
}

impl CmaEs {
    pub fn new(start: &[f64]) -> Self {
        let half = Self::population(start.len()) / 2;
        let raw =
            Vec::from_iter((1..=half).map(|rank| libm::log((half as f64 + 0.5) / rank as f64)));
        let weights = Vec::from_iter(raw.iter().map(|weight| weight / raw.iter().sum::<f64>()));
        Self {
            rng: Pcg32::seed_from_u64(0),
            axes: start
                .iter()
                .map(|&mean| Axis {
                    mean,
                    variance: 1.0,
                    variance_path: 0.0,
                    step_path: 0.0,
                })
                .collect(),
            step: INITIAL_STEP,
            parents: 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>(),
            weights,
            draws: Vec::new(),
        }
    }

    /// The population size. It is larger than usual, to average out the noise.
    pub fn population(dimensions: usize) -> usize {
        (2 * dimensions + 4).max(12)
    }

    pub fn mean(&self) -> Vec<f64> {
        self.axes.iter().map(|axis| reflected(axis.mean)).collect()
    }

    /// The points of the next generation.
    pub fn ask(&mut self) -> Vec<Vec<f64>> {
        let rng = &mut self.rng;
        // The Box-Muller transform. A stored journal resumes only with these very draws, so
        // `rand_distr` will not do.
        let mut normal = || {
            (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt()
                * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
        };
        self.draws = (0..Self::population(self.axes.len()))
            .map(|_| self.axes.iter().map(|_| normal()).collect())
            .collect();
        let place = |(axis, draw): (&Axis, &f64)| {
            reflected(axis.mean + self.step * axis.variance.sqrt() * draw)
        };
        self.draws
            .iter()
            .map(|draws| self.axes.iter().zip(draws).map(place).collect())
            .collect()
    }

    /// Updates the distribution from the fitness of each point that `ask` returned.
    pub fn tell(&mut self, fitnesses: &[f64]) {
        let mut order = Vec::from_iter(0..fitnesses.len());
        order.sort_by(|&a, &b| fitnesses[b].total_cmp(&fitnesses[a]));
        let dimensions = self.axes.len() as f64;
        let parents = self.parents;
        let step_path_rate = (parents + 2.0) / (dimensions + parents + 5.0);
        let variance_path_rate = 4.0 / (dimensions + 4.0);
        let diagonal_speedup = (dimensions + 2.0) / 3.0;
        let rank_one_rate =
            diagonal_speedup * 2.0 / ((dimensions + 1.3) * (dimensions + 1.3) + parents);
        let rank_mu_rate = diagonal_speedup * 2.0 * (parents - 2.0 + 1.0 / parents)
            / ((dimensions + 2.0) * (dimensions + 2.0) + parents);
        let rank_mu_rate = rank_mu_rate.min(1.0 - rank_one_rate);
        let blend = |old: f64, new: f64, rate: f64| {
            (1.0 - rate) * old + (rate * (2.0 - rate) * parents).sqrt() * new
        };
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let best = || {
                self.weights
                    .iter()
                    .zip(&order)
                    .map(|(weight, &point)| (weight, self.draws[point][index]))
            };
            let mean_shift: f64 = best().map(|(weight, draw)| weight * draw).sum();
            let spread: f64 = best().map(|(weight, draw)| weight * draw * draw).sum();
            axis.mean += self.step * axis.variance.sqrt() * mean_shift;
            axis.step_path = blend(axis.step_path, mean_shift, step_path_rate);
            axis.variance_path = blend(
                axis.variance_path,
                axis.variance.sqrt() * mean_shift,
                variance_path_rate,
            );
            axis.variance = axis.variance
                * (1.0 - rank_one_rate - rank_mu_rate + rank_mu_rate * spread)
                + rank_one_rate * axis.variance_path * axis.variance_path;
        }
        let step_path = self
            .axes
            .iter()
            .map(|axis| axis.step_path * axis.step_path)
            .sum::<f64>()
            .sqrt();
        let expected_length = dimensions.sqrt()
            * (1.0 - 1.0 / (4.0 * dimensions) + 1.0 / (21.0 * dimensions * dimensions));
        let damping = 1.0
            + step_path_rate
            + 2.0 * (((parents - 1.0) / (dimensions + 1.0)).sqrt() - 1.0).max(0.0);
        self.step *= libm::exp(step_path_rate / damping * (step_path / expected_length - 1.0));
        for axis in &mut self.axes {
            axis.variance = axis
                .variance
                .min((MAX_STEP / self.step) * (MAX_STEP / self.step));
        }
    }
}

/// Reflects a coordinate back into the range from 0 to 1, so that points do not pile up at the
/// ends.
fn reflected(coordinate: f64) -> f64 {
    1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_a_hill_through_noise() {
        let top = [0.2, 0.9, 0.5, 0.7, 0.05, 0.4];
        let mut rng = Pcg32::seed_from_u64(1);
        let mut search = CmaEs::new(&[0.9, 0.1, 0.1, 0.1, 0.9, 1.0]);
        for _ in 0..60 {
            let height = |point: &Vec<f64>| {
                -point
                    .iter()
                    .zip(top)
                    .map(|(at, top)| (at - top).abs())
                    .sum::<f64>()
            };
            let fitnesses = Vec::from_iter(
                search
                    .ask()
                    .iter()
                    .map(|point| height(point) + rng.random_range(-0.1..0.1)),
            );
            search.tell(&fitnesses);
        }
        assert!(
            search
                .mean()
                .iter()
                .zip(top)
                .all(|(at, top)| (at - top).abs() < 0.05),
            "{:?}",
            search.mean()
        );
    }
}
