//! Keeping a target up to date: when a query keeps its choice, and what it gives.

use super::{Gives, Querier, Query, Score, Scorer};

/// What a query has found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Found<'a, C> {
    /// The best candidate.
    pub best: &'a C,
    /// How many pass, for a query that counts them or takes their middle; otherwise 1.
    pub count: u32,
    /// The sum of their values.
    pub value: f32,
    /// Their middle, for a query that gives that.
    pub middle: Option<[f32; 3]>,
}

/// What has become of a target.
#[derive(Clone, Copy, Debug)]
pub enum Finding<'a, C> {
    /// It was not time to look, so the target stays as it is.
    Unchanged,
    /// The present choice still does.
    Kept(Found<'a, C>),
    /// The query has looked at all its candidates.
    Searched(Option<Found<'a, C>>),
}

impl<C> Scorer<C> {
    /// Updates a target. Until it `is_due`, a query keeps its choice, and looks for another only if
    /// it `has_choice` and that no longer does.
    pub fn find<'a, Q>(
        &'a mut self,
        query: &'a Query<Q::Term>,
        querier: &'a Q,
        is_due: bool,
        has_choice: bool,
    ) -> Finding<'a, C>
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        let only = |best| Found {
            best,
            count: 1,
            value: query.value_of(querier, best),
            middle: None,
        };
        match query.gives {
            Gives::Best
                if has_choice && (query.keep || !is_due) && self.keeps_current(query, querier) =>
            {
                Finding::Kept(only(&self.candidates[0]))
            }
            Gives::Best if is_due || has_choice => {
                Finding::Searched(self.best(query, querier).map(|(_, best)| only(best)))
            }
            Gives::Count | Gives::Middle if is_due => {
                Finding::Searched(self.aggregate(query, querier))
            }
            _ => Finding::Unchanged,
        }
    }

    /// Whether the present choice could be chosen again. Its factors go by their bounds, which
    /// saves a costly reading.
    fn keeps_current<Q>(&mut self, query: &Query<Q::Term>, querier: &Q) -> bool
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        self.candidates.clear();
        querier.generate_current(&mut self.candidates);
        self.candidates.truncate(1);
        self.estimate(query, querier);
        self.estimates().any(|(row, _)| {
            let current = &self.candidates[row];
            querier.rejection(current).is_none() && query.passes_costly_tests(querier, current)
        })
    }

    fn aggregate<Q>(&mut self, query: &Query<Q::Term>, querier: &Q) -> Option<Found<'_, C>>
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        self.candidates.clear();
        querier.generate(&mut self.candidates);
        self.settle_all(query, querier);
        let passed = || {
            self.estimates()
                .map(|(row, score)| (score, &self.candidates[row]))
        };
        let (_, best) = passed().min_by(|a, b| a.0.rank(b.0))?;
        let weight: f32 = passed().map(|(Score { score, .. }, _)| score).sum();
        let add = |sum: [f32; 3], (Score { score, .. }, candidate)| {
            let at = querier.position(candidate);
            std::array::from_fn(|axis| sum[axis] + at[axis] * (score / weight))
        };
        Some(Found {
            best,
            count: passed().count() as u32,
            value: passed()
                .map(|(_, candidate)| query.value_of(querier, candidate))
                .sum(),
            middle: (query.gives == Gives::Middle).then(|| passed().fold([0.0; 3], add)),
        })
    }
}
