//! The scorer. It runs the cheap clauses over all candidates, a column at a time. That gives each
//! an upper bound, and the costly clauses are read only for those whose bound could still win.

use std::cmp::Ordering;

use super::program::Table;
use super::queue::{Entry, Queue};
use super::{Querier, Query, evaluate};
use crate::formula::LARGEST;
use crate::formula::range::Range;
use crate::ranking::in_order;

/// What a query makes of one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The product of its factors, with any commitment. The highest wins.
    pub score: f32,
    /// The sum of its costs. Among equal scores, the least wins.
    pub cost: f32,
}

impl Score {
    /// Orders the better first.
    #[inline]
    pub fn rank(self, other: Self) -> Ordering {
        self.key().cmp(&other.key())
    }

    /// An integer that is lower for the better.
    #[inline]
    pub(super) fn key(self) -> u64 {
        u64::from(!in_order(self.score)) << 32 | u64::from(in_order(self.cost))
    }
}

/// The memory in which queries over candidates of type `C` run. One serves any number of queries,
/// and once it is warm it allocates nothing.
#[derive(Clone, Debug)]
pub struct Scorer<C> {
    pub(super) candidates: Vec<C>,
    table: Table,
    scores: Vec<f32>,
    costs: Vec<f32>,
    queue: Queue,
}

impl<C> Default for Scorer<C> {
    fn default() -> Self {
        Self {
            candidates: Vec::new(),
            table: Table::default(),
            scores: Vec::new(),
            costs: Vec::new(),
            queue: Queue::default(),
        }
    }
}

impl<C> Scorer<C> {
    /// The best candidate.
    pub fn best<'a, Q>(
        &'a mut self,
        query: &'a Query<Q::Term>,
        querier: &'a Q,
    ) -> Option<(Score, &'a C)>
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        self.rank(query, querier).next()
    }

    /// The candidates that will do, best first.
    pub fn rank<'a, Q>(&'a mut self, query: &'a Query<Q::Term>, querier: &'a Q) -> Ranking<'a, Q>
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        self.candidates.clear();
        querier.generate(&mut self.candidates);
        self.estimate(query, querier);
        let Self {
            candidates,
            table,
            scores,
            costs,
            queue,
        } = self;
        queue.fill(table.rows.iter().map(|&row| Entry {
            score: Score {
                score: scores[row as usize],
                cost: costs[row as usize],
            },
            row,
            extra_cost: 0.0,
            is_exact: false,
        }));
        Ranking {
            query,
            querier,
            candidates,
            queue,
        }
    }

    /// Rules out the candidates that fail a cheap test or cannot score, and gives each of the others
    /// the best score and cost that it can have.
    pub(super) fn estimate<Q>(&mut self, query: &Query<Q::Term>, querier: &Q)
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        let Self {
            candidates,
            table,
            scores,
            costs,
            ..
        } = self;
        let terms = &query.cheap_terms;
        table.reset(terms.len(), candidates.len());
        if candidates.is_empty() {
            return;
        }
        for program in query.tests.iter().filter_map(|test| test.program.as_ref()) {
            let (rows, values) = table.run(program, terms, querier, candidates);
            rows.retain(|&row| values[row as usize] > 0.0);
        }
        scores.clear();
        scores.resize(candidates.len(), 1.0);
        costs.clear();
        costs.resize(candidates.len(), 0.0);
        let range_for = |row: u32, term| query.range_of(term, querier, &candidates[row as usize]);
        for factor in &query.factors {
            let curve = &factor.parameter;
            if let Some(program) = &factor.program {
                let (rows, values) = table.run(program, terms, querier, candidates);
                rows.iter()
                    .for_each(|&row| scores[row as usize] *= curve.at(values[row as usize]));
            } else {
                for &row in &table.rows {
                    let (low, high) = factor.formula.range(&|term| range_for(row, term));
                    scores[row as usize] *= curve.range_between(low, high).1;
                }
            }
            table.rows.retain(|&row| scores[row as usize] > 0.0);
        }
        for &row in table.rows.iter().filter(|_| !query.factors.is_empty()) {
            scores[row as usize] =
                query.committed(scores[row as usize], querier, &candidates[row as usize]);
        }
        for cost in &query.costs {
            if let Some(program) = &cost.program {
                let (_, values) = table.run(program, terms, querier, candidates);
                costs
                    .iter_mut()
                    .zip(values)
                    .for_each(|(sum, value)| *sum += cost.parameter * value);
            } else {
                for &row in &table.rows {
                    costs[row as usize] += cost.least(&|term| range_for(row, term));
                }
            }
        }
    }

    /// As [`Scorer::estimate`], with every candidate's exact score.
    pub(super) fn settle_all<Q>(&mut self, query: &Query<Q::Term>, querier: &Q)
    where
        Q: Querier<Candidate = C, Term: PartialEq>,
    {
        self.estimate(query, querier);
        let Self {
            candidates,
            table,
            scores,
            costs,
            ..
        } = self;
        table.rows.retain(|&row| {
            let row = row as usize;
            let bound = Score {
                score: scores[row],
                cost: costs[row],
            };
            let settled = query.settle(bound, querier, &candidates[row]);
            settled
                .inspect(|exact| (scores[row], costs[row]) = (exact.score, exact.cost))
                .is_some()
        });
    }

    /// The positions of the candidates that the estimate has left, each with its bound.
    pub(super) fn estimates(&self) -> impl Iterator<Item = (usize, Score)> {
        let rows = self.table.rows.iter().map(|&row| row as usize);
        rows.map(|row| {
            (
                row,
                Score {
                    score: self.scores[row],
                    cost: self.costs[row],
                },
            )
        })
    }
}

impl<M: Copy + PartialEq> Query<M> {
    fn range_of<Q: Querier<Term = M>>(
        &self,
        term: M,
        querier: &Q,
        candidate: &Q::Candidate,
    ) -> Range {
        if self.costly_terms.contains(&term) {
            return querier.bounds(term, candidate);
        }
        let value = querier.read_one(term, candidate);
        (value, value)
    }

    /// The exact score of a candidate whose estimate is `bound`. `None` if it fails a costly test,
    /// or scores nothing.
    pub(super) fn settle<Q: Querier<Term = M>>(
        &self,
        bound: Score,
        querier: &Q,
        candidate: &Q::Candidate,
    ) -> Option<Score> {
        if !self.passes_costly_tests(querier, candidate) {
            return None;
        }
        if !self.is_estimated {
            return Some(bound);
        }
        let mut score = 1.0;
        for factor in &self.factors {
            score *= factor
                .parameter
                .at(evaluate(&factor.formula, querier, candidate));
            if score <= 0.0 {
                return None;
            }
        }
        let cost = self.costs.iter().fold(0.0, |sum, cost| {
            sum + cost.parameter * evaluate(&cost.formula, querier, candidate)
        });
        Some(Score {
            score: self.committed(score, querier, candidate),
            cost,
        })
    }
}

impl<M: Copy> Query<M> {
    pub(super) fn passes_costly_tests<Q: Querier<Term = M>>(
        &self,
        querier: &Q,
        candidate: &Q::Candidate,
    ) -> bool {
        self.tests
            .iter()
            .all(|test| test.program.is_some() || evaluate(&test.formula, querier, candidate) > 0.0)
    }

    /// `score`, raised if `candidate` is the present choice.
    pub(super) fn committed<Q: Querier<Term = M>>(
        &self,
        score: f32,
        querier: &Q,
        candidate: &Q::Candidate,
    ) -> f32 {
        let is_kept = !self.factors.is_empty() && querier.is_current(candidate);
        (score * if is_kept { 1.0 + self.commitment } else { 1.0 }).min(LARGEST)
    }
}

/// The candidates of one run of a query, best first. Each is settled only when it is asked for.
pub struct Ranking<'a, Q: Querier> {
    query: &'a Query<Q::Term>,
    querier: &'a Q,
    candidates: &'a [Q::Candidate],
    queue: &'a mut Queue,
}

impl<Q: Querier> Ranking<'_, Q> {
    /// Adds to the cost of each candidate that is left, as to keep several choices apart.
    pub fn raise_costs(&mut self, by: impl Fn(&Q::Candidate) -> f32) {
        self.queue.update(|entry| {
            let extra = by(&self.candidates[entry.row as usize]);
            entry.score.cost += extra;
            entry.extra_cost += extra;
        });
    }
}

impl<Q: Querier<Term: PartialEq>> Ranking<'_, Q> {
    /// The position of the best candidate that is left.
    pub(super) fn next_row(&mut self) -> Option<(usize, Score)> {
        loop {
            let mut top = self.queue.pop()?;
            let row = top.row as usize;
            let candidate = &self.candidates[row];
            let settled = match top.is_exact {
                true => Some(top.score),
                false if self.querier.rejection(candidate).is_some() => None,
                false => self.query.settle(top.score, self.querier, candidate),
            };
            match settled {
                Some(score) if top.is_exact || !self.query.is_estimated => {
                    return Some((row, score));
                }
                Some(score) => {
                    top.score = Score {
                        cost: score.cost + top.extra_cost,
                        ..score
                    };
                    top.is_exact = true;
                    self.queue.push(top);
                }
                None => {}
            }
        }
    }
}

impl<'a, Q: Querier<Term: PartialEq>> Iterator for Ranking<'a, Q> {
    type Item = (Score, &'a Q::Candidate);

    fn next(&mut self) -> Option<Self::Item> {
        let (row, score) = self.next_row()?;
        Some((score, &self.candidates[row]))
    }
}
