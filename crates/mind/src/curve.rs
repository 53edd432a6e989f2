//! Curves turn a measure into a factor of a score.

use serde::{Deserialize, Serialize};

use crate::Mistake;

/// A function from a measure to a factor. A curve from `a` to `b` falls when `a` is the larger.
///
/// ```
/// use ironwill_mind::Curve;
///
/// let fear = Curve::Linear(10.0, 2.0);
/// assert_eq!([20.0, 6.0, 0.0].map(|distance| fear.at(distance)), [0.0, 0.5, 1.0]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
#[non_exhaustive]
pub enum Curve {
    /// `Linear(2, 10)` is a straight line from 0 at the first value to 1 at the second, and is
    /// level outside them. It falls if the first value is the larger.
    Linear(f32, f32),
    /// `Smooth(2, 10)` goes from 0 to 1 as `Linear` does, but eases in and out.
    Smooth(f32, f32),
    /// `Power(2, 10, 3)` is what `Linear` gives for the first two values, raised to the power of
    /// the third, which must be above 0.
    Power(f32, f32, f32),
    /// `Logistic(5, 2)` is an S-shaped curve that gives one half at the first value. The second is
    /// its steepness, and the curve falls if that is negative.
    Logistic(f32, f32),
    /// `Step(1)` gives 0 below the value, and 1 from the value on.
    Step(f32),
    /// `Points([(0, 0), (5, 1), (10, 0.2)])` joins two or more points with straight lines, and is
    /// level outside them. Each point is a measure and a factor, and the lowest measure comes
    /// first.
    Points(Vec<(f32, f32)>),
}

impl Curve {
    /// The factor for `measure`.
    #[inline(always)]
    pub fn at(&self, measure: f32) -> f32 {
        match *self {
            Self::Linear(from, to) => ramp(measure, from, to),
            Self::Smooth(from, to) => {
                let x = ramp(measure, from, to);
                x * x * (3.0 - 2.0 * x)
            }
            Self::Power(from, to, exponent) => libm::powf(ramp(measure, from, to), exponent),
            Self::Logistic(middle, steepness) => {
                1.0 / (1.0 + libm::expf(steepness * (middle - measure)))
            }
            Self::Step(edge) => f32::from(measure >= edge),
            Self::Points(ref points) => interpolate(points, measure),
        }
    }

    /// The lowest and highest measure between which the curve changes.
    pub fn span(&self) -> (f32, f32) {
        match *self {
            Self::Linear(a, b) | Self::Smooth(a, b) | Self::Power(a, b, _) => (a.min(b), a.max(b)),
            Self::Logistic(middle, steepness) => (
                middle - 5.0 / steepness.abs(),
                middle + 5.0 / steepness.abs(),
            ),
            Self::Step(edge) => (edge - 0.5, edge + 0.5),
            Self::Points(ref points) => (
                points.first().map_or(0.0, |p| p.0),
                points.last().map_or(1.0, |p| p.0),
            ),
        }
    }

    /// The least and the greatest factor that the curve gives for any measure from `least` up.
    pub fn range_from(&self, least: f32) -> (f32, f32) {
        self.range_between(least, f32::MAX)
    }

    /// The least and the greatest factor that the curve gives for any measure from `least` to
    /// `most`.
    pub fn range_between(&self, least: f32, most: f32) -> (f32, f32) {
        let points = if let Self::Points(points) = self {
            points.as_slice()
        } else {
            &[]
        };
        let further = points
            .iter()
            .filter(|point| point.0 > least && point.0 < most)
            .map(|point| point.1);
        let factors = [least, most]
            .map(|measure| self.at(measure))
            .into_iter()
            .chain(further);
        factors.fold((f32::MAX, 0.0), |(low, high), factor| {
            (low.min(factor), high.max(factor))
        })
    }

    /// Refuses a curve that has no sensible shape.
    pub fn check(&self) -> Result<(), Mistake> {
        let (cause, fix) = match *self {
            Self::Linear(a, b) | Self::Smooth(a, b) | Self::Power(a, b, _) if a == b => (
                "the curve starts and ends at the same value",
                "use two different values, or Step",
            ),
            Self::Power(_, _, exponent) if exponent <= 0.0 => {
                ("the exponent is not above 0", "try 2")
            }
            Self::Logistic(_, 0.0) => ("the steepness is 0", "try 1, or -1 for a curve that falls"),
            Self::Points(ref points) if points.len() < 2 => {
                ("the curve has fewer than two points", "add a point")
            }
            Self::Points(ref points) if points.windows(2).any(|pair| pair[0].0 >= pair[1].0) => (
                "the curve's points are out of order",
                "list them from the lowest measure to the highest",
            ),
            Self::Points(ref points) if points.iter().any(|point| point.1 < 0.0) => (
                "the curve goes below 0",
                "give each point a second value of 0 or more",
            ),
            _ => return Ok(()),
        };
        Err(Mistake::new(cause, fix))
    }
}

/// How far `measure` is on the way from one value to the other, from 0 to 1.
#[inline(always)]
fn ramp(measure: f32, from: f32, to: f32) -> f32 {
    // Adding 0 turns the negative zero at the foot of a falling curve into a plain one.
    ((measure - from) / (to - from)).clamp(0.0, 1.0) + 0.0
}

fn interpolate(points: &[(f32, f32)], measure: f32) -> f32 {
    match points.iter().position(|point| point.0 > measure) {
        None => points.last().map_or(0.0, |point| point.1),
        Some(0) => points[0].1,
        Some(next) => {
            let (left, right) = (points[next - 1], points[next]);
            left.1 + (right.1 - left.1) * ramp(measure, left.0, right.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Curve::*;

    #[test]
    fn each_curve_has_its_shape() {
        assert_eq!(
            [-1.0, 1.0, 9.0].map(|x| Linear(0.0, 4.0).at(x)),
            [0.0, 0.25, 1.0]
        );
        assert_eq!(Linear(4.0, 0.0).at(1.0), 0.75);
        assert_eq!([1.0, 2.0].map(|x| Smooth(0.0, 4.0).at(x)), [0.15625, 0.5]);
        assert_eq!(Power(0.0, 4.0, 2.0).at(2.0), 0.25);
        assert_eq!(Logistic(3.0, 2.0).at(3.0), 0.5);
        assert!(Logistic(3.0, -2.0).at(0.0) > 0.99);
        assert_eq!([1.9, 2.0].map(|x| Step(2.0).at(x)), [0.0, 1.0]);
        let tent = Points(vec![(0.0, 0.5), (2.0, 1.0), (4.0, 0.0)]);
        assert_eq!(
            [-1.0, 1.0, 3.0, 7.0].map(|x| tent.at(x)),
            [0.5, 0.75, 0.5, 0.0]
        );
    }

    #[test]
    fn curves_that_would_divide_by_zero_are_refused() {
        for curve in [
            Linear(1.0, 1.0),
            Logistic(0.0, 0.0),
            Points(vec![]),
            Points(vec![(1.0, 0.0), (1.0, 1.0)]),
        ] {
            assert!(curve.check().is_err(), "{curve:?}");
        }
    }
}
