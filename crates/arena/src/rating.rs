//! Bradley–Terry ratings on the Elo scale, where 400 points are odds of ten to one.
//!
//! The fit has a wide normal prior, so that an entry that wins or loses every game still has a
//! finite rating. The intervals come from the curvature of the likelihood at the fit.

const MEAN: f64 = 1500.0;
const POINTS_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// One over the prior's variance, in logits. Its deviation is about 700 points.
const PRIOR_PRECISION: f64 = 1.0 / 16.0;
const Z_95: f64 = 1.96;
const MAX_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

pub(crate) struct Ratings {
    strengths: Vec<f64>,
    covariance: Matrix,
}

impl Ratings {
    /// `points[a][b]` is what `a` has scored against `b`, with a half for each draw.
    pub fn fit(points: &Matrix) -> Self {
        let count = points.len();
        let mut fit = Self {
            strengths: vec![0.0; count],
            covariance: Vec::new(),
        };
        for _ in 0..MAX_STEPS {
            let mut gradient =
                Vec::from_iter(fit.strengths.iter().map(|own| -own * PRIOR_PRECISION));
            let mut information = vec![vec![0.0; count]; count];
            for a in 0..count {
                information[a][a] = PRIOR_PRECISION;
                for b in (0..count).filter(|&b| b != a) {
                    let games = points[a][b] + points[b][a];
                    let chance = 1.0 / (1.0 + libm::exp(fit.strengths[b] - fit.strengths[a]));
                    gradient[a] += points[a][b] - games * chance;
                    information[a][b] = -games * chance * (1.0 - chance);
                    information[a][a] -= information[a][b];
                }
            }
            fit.covariance = inverse(information);
            let steps = Vec::from_iter(fit.covariance.iter().map(|row| dot(row, &gradient)));
            // Newton's method can overshoot while it is far from the fit.
            let largest = steps
                .iter()
                .fold(0.0, |most: f64, step| most.max(step.abs()));
            for (strength, step) in fit.strengths.iter_mut().zip(steps) {
                *strength += step / largest.max(1.0);
            }
            if largest < 1e-9 {
                break;
            }
        }
        fit
    }

    pub fn rating(&self, entry: usize) -> f64 {
        MEAN + self.strengths[entry] * POINTS_PER_LOGIT
    }

    /// The 95% interval of the entry's rating, with the mean of all held at 1500.
    pub fn interval(&self, entry: usize) -> [f64; 2] {
        let count = self.strengths.len();
        let half = self.half_width(|other| f64::from(other == entry) - 1.0 / count as f64);
        [self.rating(entry) - half, self.rating(entry) + half]
    }

    /// Whether the 95% interval of the difference between two ratings leaves out 0.
    pub fn differ(&self, a: usize, b: usize) -> bool {
        let half = self.half_width(|other| f64::from(other == a) - f64::from(other == b));
        (self.rating(a) - self.rating(b)).abs() > half
    }

    /// Of the interval of the sum of the ratings with these weights.
    fn half_width(&self, weight: impl Fn(usize) -> f64) -> f64 {
        let weights = Vec::from_iter((0..self.strengths.len()).map(weight));
        let rows = self
            .covariance
            .iter()
            .zip(&weights)
            .filter(|(_, own)| **own != 0.0);
        let variance: f64 = rows.map(|(row, own)| own * dot(row, &weights)).sum();
        Z_95 * variance.max(0.0).sqrt() * POINTS_PER_LOGIT
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// By Gauss–Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        pivot_row.iter_mut().for_each(|value| *value /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(value, above)| *value -= factor * above);
        }
        matrix[index] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn odds_of_ten_to_one_are_400_points() {
        let ratings = Ratings::fit(&vec![vec![0.0, 10_000.0], vec![1000.0, 0.0]]);
        assert_eq!(
            [0, 1].map(|entry| ratings.rating(entry).round()),
            [1700.0, 1300.0]
        );
    }

    #[test]
    fn winning_every_game_gives_a_finite_rating_that_is_clear_only_after_enough_games() {
        let sweep = |games| Ratings::fit(&vec![vec![0.0, games], vec![0.0, 0.0]]);
        assert!((1500.0..2300.0).contains(&sweep(20.0).rating(0)));
        assert!(sweep(20.0).differ(0, 1) && !sweep(2.0).differ(0, 1));
    }

    #[test]
    fn the_intervals_hold_the_true_ratings_nineteen_times_in_twenty() {
        let truth = [1250.0, 1400.0, 1500.0, 1550.0, 1800.0];
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let mut held = 0;
        for _ in 0..400 {
            let mut points = vec![vec![0.0; 5]; 5];
            for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let chance = 1.0 / (1.0 + libm::exp((truth[b] - truth[a]) / POINTS_PER_LOGIT));
                points[a][b] = (0..24).filter(|_| rng.random_bool(chance)).count() as f64;
                points[b][a] = 24.0 - points[a][b];
            }
            let ratings = Ratings::fit(&points);
            let holds = |&entry: &usize| {
                let [low, high] = ratings.interval(entry);
                (low..high).contains(&truth[entry])
            };
            held += (0..5).filter(holds).count();
        }
        assert!((1860..1940).contains(&held), "{held} of 2000");
    }
}
