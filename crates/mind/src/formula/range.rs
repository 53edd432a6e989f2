//! Interval arithmetic on formulas, for finding tests that can never pass.

use super::{Formula, LARGEST, Operation};

/// A minimum and a maximum.
pub type Range = (f32, f32);

/// The range of a measure of which nothing is known.
pub const ANY: Range = (-LARGEST, LARGEST);

impl<M: Copy> Formula<M> {
    /// Bounds on the formula's value, given the range `of` each measure. The bounds need not be
    /// tight.
    pub fn range(&self, of: &impl Fn(M) -> Range) -> Range {
        let (low, high) = match self {
            Self::Number(number) => (*number, *number),
            Self::Measure(measure) => of(*measure),
            Self::Abs(inner) => {
                let (low, high) = inner.range(of);
                (low.max(-high).max(0.0), high.max(-low))
            }
            Self::Floor(inner) => {
                let (low, high) = inner.range(of);
                (low.floor(), high.floor())
            }
            Self::Curve(curve, inner) => {
                let (low, high) = inner.range(of);
                curve.range_between(low, high)
            }
            Self::Sum(terms) => terms
                .iter()
                .map(|term| term.range(of))
                .fold((0.0, 0.0), |sum, term| (sum.0 + term.0, sum.1 + term.1)),
            Self::Apply(operation, sides) => {
                operation.range(sides[0].range(of), sides[1].range(of))
            }
        };
        (low.clamp(-LARGEST, LARGEST), high.clamp(-LARGEST, LARGEST))
    }
}

impl Operation {
    fn range(self, left: Range, right: Range) -> Range {
        let overlap = left.0 <= right.1 && right.0 <= left.1;
        let are_points = left.0 == left.1 && right.0 == right.1;
        match self {
            Self::Divide if right.0 <= 0.0 && right.1 >= 0.0 => ANY,
            Self::Equals | Self::Differs if overlap && !are_points => (0.0, 1.0),
            // Every other result is extreme at a corner.
            _ => [
                (left.0, right.0),
                (left.0, right.1),
                (left.1, right.0),
                (left.1, right.1),
            ]
            .map(|(left, right)| self.apply(left, || right))
            .into_iter()
            .fold((f32::MAX, f32::MIN), |(low, high), value| {
                (low.min(value), high.max(value))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mistake;

    #[test]
    fn every_value_of_a_formula_lies_in_its_range() {
        let find = |name: &str| {
            ["a", "b"]
                .iter()
                .position(|own| *own == name)
                .ok_or(Mistake::new("unknown", ""))
        };
        let ranges = [(-2.0, 3.0), (0.5, 4.0)];
        for (text, expected) in [
            ("a * b - 1", (-9.0, 11.0)),
            ("abs(a) / b", (0.0, 6.0)),
            ("b / a", ANY),
            ("(a == b) + (a != 5) + (a >= 4 or not b > 0)", (1.0, 2.0)),
            ("min(a, b) > 3", (0.0, 0.0)),
            ("floor(max(a, b)) + (a < 4)", (1.0, 5.0)),
        ] {
            let formula = Formula::compile(text, &find).unwrap();
            let (low, high) = formula.range(&|measure| ranges[measure]);
            assert_eq!((low, high), expected, "{text}");
            for step in 0..121 {
                let values = [
                    -2.0 + 0.5 * (step / 11) as f32,
                    0.5 + 0.35 * (step % 11) as f32,
                ];
                assert!(
                    (low..=high).contains(&formula.value(&|measure| values[measure])),
                    "{text} at {values:?}"
                );
            }
        }
    }
}
