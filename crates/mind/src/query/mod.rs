//! Queries, as in Unreal's Environment Query System: a generator lists candidates, tests filter
//! them, and factors and costs rank them.
//!
//! The highest product of factors wins, and among equals the least sum of costs. A game says what
//! its candidates are by implementing [`Querier`]; a [`Blackboard`](crate::Blackboard) does so for
//! the candidates that it is offered.
//!
//! ```
//! use ironwill_mind::query::{Column, Querier, Query, Scorer, WrittenQuery};
//! use ironwill_mind::{Checker, Names, MeasureId, Id, Test};
//!
//! struct Shopper;
//!
//! impl Querier for Shopper {
//!     /// A stall's price and its distance.
//!     type Candidate = [f32; 2];
//!     type Term = MeasureId;
//!
//!     fn generate(&self, stalls: &mut Vec<[f32; 2]>) {
//!         stalls.extend([[9.0, 1.0], [4.0, 6.0], [3.0, 40.0]]);
//!     }
//!
//!     fn read(&self, term: MeasureId, column: Column<[f32; 2]>) {
//!         column.fill(|stall| stall[term.index()]);
//!     }
//! }
//!
//! let names = Names::of("measure", ["it.price", "it.distance"]);
//! let written = WrittenQuery {
//!     tests: [&[Test::below("it.price", 8.0)], &[]],
//!     costs: [&[("it.price * 2 + it.distance".to_owned(), 1.0)], &[]],
//!     ..Default::default()
//! };
//! let query = Query::compile(written, &names, |_| false, &mut Checker::default());
//! assert_eq!(Scorer::default().best(&query, &Shopper).map(|(_, stall)| *stall), Some([4.0, 6.0]));
//! ```

mod explain;
mod finding;
mod program;
mod queue;
mod scorer;
mod spec;

pub use self::explain::{ExplainedCandidate, ExplainedTerm, QueryExplanation};
pub use self::finding::{Finding, Found};
use self::program::Program;
pub use self::scorer::{Ranking, Score, Scorer};
pub use self::spec::{Gives, WrittenQuery, default_costs};
use crate::formula::range::{ANY, Range};
use crate::formula::{Formula, Lookup};
use crate::{Checker, Curve, Mistake, at_most, in_range};

/// The most entries in each of a query's lists.
const MAX_CLAUSES: usize = 64;
const MAX_NUMBER: f32 = 1e6;

/// Whoever asks a query: it lists the candidates, and reads their measures.
pub trait Querier {
    /// A thing or a place that could be chosen.
    type Candidate;
    /// What a name in the query's formulas stands for.
    type Term: Copy;

    /// Adds all the candidates. Among equals, the first wins.
    fn generate(&self, candidates: &mut Vec<Self::Candidate>);

    /// Reads one measure of many candidates.
    fn read(&self, term: Self::Term, column: Column<Self::Candidate>);

    /// The least and the most that a costly `term` can be for `candidate`, without the work of
    /// reading it. The closer they are, the fewer candidates it is read for.
    fn bounds(&self, _term: Self::Term, _candidate: &Self::Candidate) -> Range {
        ANY
    }

    /// Whether `candidate` is the present choice.
    fn is_current(&self, _candidate: &Self::Candidate) -> bool {
        false
    }

    /// Adds the present choice, if it is still a candidate.
    fn generate_current(&self, candidates: &mut Vec<Self::Candidate>) {
        self.generate(candidates);
        candidates.retain(|candidate| self.is_current(candidate));
    }

    /// Why `candidate` cannot be the best, whatever the query says of it. This is asked only of one
    /// that could win.
    fn rejection(&self, _candidate: &Self::Candidate) -> Option<&'static str> {
        None
    }

    /// Where `candidate` is.
    fn position(&self, _candidate: &Self::Candidate) -> [f32; 3] {
        [0.0; 3]
    }

    /// One measure of one candidate.
    fn read_one(&self, term: Self::Term, candidate: &Self::Candidate) -> f32 {
        let mut value = [0.0];
        self.read(
            term,
            Column {
                candidates: std::slice::from_ref(candidate),
                rows: &[0],
                values: &mut value,
            },
        );
        value[0]
    }
}

/// The values of one measure, for the candidates that are still in the running.
pub struct Column<'a, C> {
    candidates: &'a [C],
    rows: &'a [u32],
    values: &'a mut [f32],
}

impl<C> Column<'_, C> {
    /// Gives each candidate the value that `read` finds for it.
    #[inline(always)]
    pub fn fill(self, mut read: impl FnMut(&C) -> f32) {
        for &row in self.rows {
            self.values[row as usize] = read(&self.candidates[row as usize]);
        }
    }

    /// Gives every candidate the same value.
    #[inline]
    pub fn fill_with(self, value: f32) {
        self.values.fill(value);
    }
}

/// A test, a factor or a cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clause<M, P> {
    /// What is measured.
    pub formula: Formula<M>,
    /// A factor's curve, or a cost's weight.
    pub parameter: P,
    /// The clause as the rules write it.
    pub text: String,
    /// `None` if it reads a costly term, and so waits until a candidate could win.
    program: Option<Program>,
}

/// A compiled query. `M` is what a name in its formulas stands for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query<M> {
    /// What it makes of its candidates.
    pub gives: Gives,
    /// The share by which the score of the present choice rises, if there are factors.
    pub commitment: f32,
    /// Whether it stays with its choice for as long as that would do.
    pub keep: bool,
    /// The formula that is summed over what it gives.
    pub value: Option<Formula<M>>,
    tests: Vec<Clause<M, ()>>,
    factors: Vec<Clause<M, Curve>>,
    costs: Vec<Clause<M, f32>>,
    /// The terms that have a column, in the order of the columns.
    cheap_terms: Vec<M>,
    costly_terms: Vec<M>,
    /// Whether a factor or a cost waits, so that the first pass gives only a bound.
    is_estimated: bool,
}

impl<M: Copy + PartialEq> Query<M> {
    /// The `commitment` of a query that gives none.
    pub const DEFAULT_COMMITMENT: f32 = 0.15;

    /// Compiles a query. A term that `is_costly` is read only for candidates that could still win.
    pub fn compile(
        written: WrittenQuery,
        find: &dyn Lookup<M>,
        is_costly: impl Fn(M) -> bool,
        checker: &mut Checker,
    ) -> Self {
        let commitment = written.commitment.unwrap_or(Self::DEFAULT_COMMITMENT);
        let mut query = Self {
            gives: written.gives.unwrap_or_default(),
            commitment: checker.bounded("commitment", commitment, 0.0..=MAX_NUMBER),
            keep: written.keep.unwrap_or(false),
            value: written
                .value
                .and_then(|value| checker.keep("value", value.compile(find))),
            tests: Vec::new(),
            factors: Vec::new(),
            costs: Vec::new(),
            cheap_terms: Vec::new(),
            costly_terms: Vec::new(),
            is_estimated: false,
        };
        let [tests, factors, costs] = written.fields.unwrap_or(WrittenQuery::FIELDS);
        compile_lists(tests, written.tests, checker, |test| {
            let clause = query.clause(
                Formula::of_test(test, find)?,
                (),
                format!("{test:?}"),
                &is_costly,
            );
            query.tests.push(clause);
            Ok(())
        });
        compile_lists(factors, written.factors, checker, |(text, curve)| {
            curve.check()?;
            query.add_factor(
                Formula::compile(text, find)?,
                curve.clone(),
                text,
                &is_costly,
            );
            Ok(())
        });
        compile_lists(costs, written.costs, checker, |(text, weight)| {
            let weight = in_range(*weight, f32::MIN..=f32::MAX)?;
            let clause = query.clause(
                Formula::compile(text, find)?,
                weight,
                text.clone(),
                &is_costly,
            );
            query.is_estimated |= clause.program.is_none();
            query.costs.push(clause);
            Ok(())
        });
        query
    }

    /// Multiplies each candidate's score by `formula`, through `curve`.
    pub fn add_factor(
        &mut self,
        formula: Formula<M>,
        curve: Curve,
        text: &str,
        is_costly: impl Fn(M) -> bool,
    ) {
        let clause = self.clause(formula, curve, text.to_owned(), &is_costly);
        self.is_estimated |= clause.program.is_none();
        self.factors.push(clause);
    }

    fn clause<P>(
        &mut self,
        formula: Formula<M>,
        parameter: P,
        text: String,
        is_costly: &impl Fn(M) -> bool,
    ) -> Clause<M, P> {
        let mut costly = formula.measures();
        costly.retain(|&term| is_costly(term));
        let program = costly
            .is_empty()
            .then(|| Program::of(&formula, &mut self.cheap_terms));
        self.costly_terms.extend(costly);
        Clause {
            formula,
            parameter,
            text,
            program,
        }
    }
}

impl<M: Copy> Query<M> {
    /// What a candidate must pass.
    pub fn tests(&self) -> &[Clause<M, ()>] {
        &self.tests
    }

    /// What is multiplied into a candidate's score.
    pub fn factors(&self) -> &[Clause<M, Curve>] {
        &self.factors
    }

    /// What is summed into a candidate's cost.
    pub fn costs(&self) -> &[Clause<M, f32>] {
        &self.costs
    }

    /// All that the query reads, with repeats.
    pub fn terms(&self) -> impl Iterator<Item = M> {
        let tests = self.tests.iter().map(|clause| &clause.formula);
        let factors = self.factors.iter().map(|clause| &clause.formula);
        let costs = self.costs.iter().map(|clause| &clause.formula);
        tests
            .chain(factors)
            .chain(costs)
            .chain(&self.value)
            .flat_map(Formula::measures)
    }

    /// The least cost of any candidate whose terms lie in these ranges. With it, a generator can
    /// look nearby first, and tell whether anything further off could win.
    pub fn least_cost(&self, range_of: &impl Fn(M) -> Range) -> f32 {
        self.costs
            .iter()
            .fold(0.0, |sum, cost| sum + cost.least(range_of))
    }

    /// The `value` of `candidate`, or 0 if the query has none.
    pub fn value_of<Q: Querier<Term = M>>(&self, querier: &Q, candidate: &Q::Candidate) -> f32 {
        self.value
            .as_ref()
            .map_or(0.0, |value| evaluate(value, querier, candidate))
    }
}

impl<M: Copy> Clause<M, f32> {
    fn least(&self, range_of: &impl Fn(M) -> Range) -> f32 {
        let (low, high) = match self.formula {
            Formula::Measure(term) => range_of(term),
            ref formula => formula.range(range_of),
        };
        self.parameter * if self.parameter < 0.0 { high } else { low }
    }
}

fn evaluate<Q: Querier>(formula: &Formula<Q::Term>, querier: &Q, candidate: &Q::Candidate) -> f32 {
    formula.value(&|term| querier.read_one(term, candidate))
}

/// Compiles a list, and then the list that is added to it.
fn compile_lists<S>(
    fields: [&'static str; 2],
    lists: [&[S]; 2],
    checker: &mut Checker,
    mut compile: impl FnMut(&S) -> Result<(), Mistake>,
) {
    for (field, list) in fields.into_iter().zip(lists) {
        checker.each_ok(field, list, &mut compile);
    }
    checker.keep(
        fields[0],
        at_most(MAX_CLAUSES, lists[0].len() + lists[1].len(), fields[0]),
    );
}
