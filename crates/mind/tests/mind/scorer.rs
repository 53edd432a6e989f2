//! The scorer, with its columns and bounds, against a reference that scores each candidate in full.

use ironwill_mind::formula::range::Range;
use ironwill_mind::query::{Column, Querier, Query, Scorer, WrittenQuery};
use ironwill_mind::{Checker, Curve, Id, MeasureId, Names, Test};
use proptest::collection::vec;
use proptest::prelude::*;

/// Each formula with its meaning. All values are small and whole, so no rounding can differ.
const FORMULAS: [(&str, fn([f32; 3]) -> f32); 8] = [
    ("a", |[a, _, _]| a),
    ("c", |[_, _, c]| c),
    ("a * b - c", |[a, b, c]| a * b - c),
    ("abs(b) - 1", |[_, b, _]| b.abs() - 1.0),
    ("min(a, b) + max(b, c)", |[a, b, c]| a.min(b) + b.max(c)),
    ("floor(c / 2)", |[_, _, c]| (c / 2.0).floor()),
    ("a >= b or b == c", |[a, b, c]| f32::from(a >= b || b == c)),
    ("not a > 0 and c != 1", |[a, _, c]| {
        f32::from(a <= 0.0 && c != 1.0)
    }),
];
const COMMITMENT: f32 = 0.5;

#[derive(Debug)]
struct Market {
    stalls: Vec<[f32; 3]>,
    current: usize,
    closed: usize,
    /// How far a bound is from the true value.
    slack: f32,
}

impl Querier for Market {
    type Candidate = usize;
    type Term = MeasureId;

    fn generate(&self, stalls: &mut Vec<usize>) {
        stalls.extend(0..self.stalls.len());
    }

    fn read(&self, term: MeasureId, column: Column<usize>) {
        column.fill(|&stall| self.stalls[stall][term.index()]);
    }

    fn bounds(&self, term: MeasureId, stall: &usize) -> Range {
        let value = self.stalls[*stall][term.index()];
        (value - self.slack, value + self.slack)
    }

    fn is_current(&self, stall: &usize) -> bool {
        *stall == self.current
    }

    fn rejection(&self, stall: &usize) -> Option<&'static str> {
        (*stall == self.closed).then_some("it is closed")
    }
}

/// A query, with each formula as its position in [`FORMULAS`].
#[derive(Debug)]
struct Wishes {
    tests: Vec<usize>,
    factors: Vec<(usize, Curve)>,
    costs: Vec<(usize, f32)>,
    is_costly: [bool; 3],
}

fn written<P: Clone>(clauses: &[(usize, P)]) -> Vec<(String, P)> {
    let clauses = clauses.iter().cloned();
    clauses
        .map(|(formula, parameter)| (FORMULAS[formula].0.to_owned(), parameter))
        .collect()
}

impl Wishes {
    fn compile(&self) -> Query<MeasureId> {
        let names = Names::<MeasureId>::of("measure", ["a", "b", "c"]);
        let tests = self
            .tests
            .iter()
            .map(|&formula| Test::above(FORMULAS[formula].0, 0.0));
        let tests = Vec::from_iter(tests);
        let (factors, costs) = (written(&self.factors), written(&self.costs));
        let query = WrittenQuery {
            tests: [tests.as_slice(), &[]],
            factors: [factors.as_slice(), &[]],
            costs: [costs.as_slice(), &[]],
            commitment: Some(COMMITMENT),
            ..WrittenQuery::default()
        };
        let mut checker = Checker::default();
        let is_costly = |term: MeasureId| self.is_costly[term.index()];
        let query = Query::compile(query, &names, is_costly, &mut checker);
        checker.finish(Some(query)).unwrap()
    }

    /// Each stall that will do, with its score and its cost, best first.
    fn reference(&self, market: &Market) -> Vec<(usize, f32, f32)> {
        let mut ranked = Vec::new();
        for (stall, &values) in market.stalls.iter().enumerate() {
            let value = |formula: usize| FORMULAS[formula].1(values);
            let factors = self
                .factors
                .iter()
                .map(|(formula, curve)| curve.at(value(*formula)));
            let mut score: f32 = factors.product();
            if stall == market.current && !self.factors.is_empty() {
                score *= 1.0 + COMMITMENT;
            }
            let costs = self.costs.iter();
            let cost = costs.fold(0.0_f32, |sum, &(formula, weight)| {
                sum + weight * value(formula)
            });
            let passes = self.tests.iter().all(|&formula| value(formula) > 0.0);
            if passes && score > 0.0 && stall != market.closed {
                ranked.push((stall, score, cost));
            }
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.2.total_cmp(&b.2)));
        ranked
    }
}

fn whole(range: std::ops::Range<i8>) -> impl Strategy<Value = f32> {
    range.prop_map(f32::from)
}

fn market() -> impl Strategy<Value = Market> {
    let stalls = vec(prop::array::uniform3(whole(-3..4)), 0..12);
    (stalls, 0..12usize, 0..12usize, whole(0..4)).prop_map(|(stalls, current, closed, slack)| {
        Market {
            stalls,
            current,
            closed,
            slack,
        }
    })
}

fn wishes() -> impl Strategy<Value = Wishes> {
    let formula = || 0..FORMULAS.len();
    let curves = vec![
        Curve::Linear(-4.0, 4.0),
        Curve::Linear(2.0, -2.0),
        Curve::Step(0.0),
    ];
    (
        vec(formula(), 0..3),
        vec((formula(), prop::sample::select(curves)), 0..3),
        vec((formula(), whole(-2..3)), 0..3),
        any::<[bool; 3]>(),
    )
        .prop_map(|(tests, factors, costs, is_costly)| Wishes {
            tests,
            factors,
            costs,
            is_costly,
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_ranks_and_explains_as_the_reference_does(runs in vec((market(), wishes()), 1..4)) {
        let mut scorer = Scorer::default();
        for (market, wishes) in runs {
            let (query, expected) = (wishes.compile(), wishes.reference(&market));
            let ranking = scorer.rank(&query, &market);
            let ranked = ranking.map(|(score, &stall)| (stall, score.score, score.cost));
            prop_assert_eq!(&Vec::from_iter(ranked), &expected);

            let explain = |stall| query.explain_candidate(&market, &stall, stall, String::new());
            let explanation = query.explanation((0..market.stalls.len()).map(explain).collect());
            let left = explanation.candidates.iter().filter(|stall| stall.ruled_out.is_none());
            let explained = left.map(|stall| (stall.thing, stall.score, stall.cost));
            prop_assert_eq!(&Vec::from_iter(explained), &expected);
        }
    }
}
