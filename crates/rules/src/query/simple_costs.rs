//! A fast path for costs that are single measures of an enemy, or products of two. Every fighter
//! scores every enemy at every thought, so these are summed without evaluating their formulas.

use super::{Feature, QueryClause, Term};
use crate::formula::{Formula, Operation};

/// Each cost is two indices into [`Self::MEASURES`] and a weight. The index past the end stands for
/// the constant 1.
#[derive(Clone, Debug)]
pub struct SimpleCosts(Vec<([u8; 2], f32)>);

impl SimpleCosts {
    pub const MEASURES: [Feature; 11] = {
        use Feature::*;
        [
            Distance, Detour, Current, Health, Unit, Armed, Suggested, Barrier, Visible, InRange,
            Sheltered,
        ]
    };

    pub(super) fn of(costs: &[QueryClause<f32>]) -> Option<Self> {
        let position = |formula: &Formula<Term>| {
            let is_it = |&feature: &Feature| *formula == Formula::Measure(Term::It(feature));
            Some(Self::MEASURES.iter().position(is_it)? as u8)
        };
        let simplify = |cost: &QueryClause<f32>| match &cost.formula {
            Formula::Apply(Operation::Multiply, sides) => {
                Some(([position(&sides[0])?, position(&sides[1])?], cost.parameter))
            }
            single => Some((
                [position(single)?, Self::MEASURES.len() as u8],
                cost.parameter,
            )),
        };
        costs.iter().map(simplify).collect::<Option<_>>().map(Self)
    }

    #[inline(always)]
    pub fn sum(&self, read: impl Fn(Feature) -> f32) -> f32 {
        let mut values = [1.0; 16];
        // Unrolled, so that each read is inlined.
        let [a, b, c, d, e, f, g, h, i, j, k] = Self::MEASURES;
        let measured = [
            read(a),
            read(b),
            read(c),
            read(d),
            read(e),
            read(f),
            read(g),
            read(h),
            read(i),
            read(j),
            read(k),
        ];
        values[..measured.len()].copy_from_slice(&measured);
        let value = |position: u8| values[usize::from(position) % values.len()];
        self.0.iter().fold(0.0, |sum, &([first, second], weight)| {
            sum + weight * (value(first) * value(second))
        })
    }
}
