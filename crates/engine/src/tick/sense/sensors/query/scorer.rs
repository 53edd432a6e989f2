//! Tests and scores candidates, with as few path searches as it takes to find the best.

use std::cell::OnceCell;
use std::cmp::Ordering;

use ironwill_mind::Beliefs;
use ironwill_rules::{Feature, Formula, Generator, Query, QueryClause, Term};
use smallvec::SmallVec;

use super::Candidate;
use super::danger::DangerCache;
use crate::state::{Aim, Contact};
use crate::tick::sense::Search;

/// Generates and scores the candidates of one run of a query.
pub(in crate::tick::sense::sensors) struct Scorer<'s, 'a> {
    pub(super) search: &'s Search<'a>,
    pub(super) query: &'s Query,
    pub(super) danger: DangerCache,
    /// Every enemy that the unit knows of, cached when a measure first needs them.
    pub(super) enemies: OnceCell<Vec<Contact>>,
}

/// The higher score wins, and among equal scores the lower cost.
#[derive(Clone, Copy)]
pub(in crate::tick::sense::sensors) struct Score {
    pub score: f32,
    pub cost: f32,
}

/// How to treat a deferred factor or cost while the candidate's path length is unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    /// Assume the best case, in which the path is straight.
    UpperBound,
    /// Search for the path.
    Exact,
}

impl Score {
    /// Orders the better score first.
    pub fn rank(self, other: Self) -> Ordering {
        other
            .score
            .total_cmp(&self.score)
            .then(self.cost.total_cmp(&other.cost))
    }
}

impl<'s, 'a> Scorer<'s, 'a> {
    #[inline]
    pub fn new(search: &'s Search<'a>, query: &'s Query) -> Self {
        Self {
            search,
            query,
            danger: DangerCache::default(),
            enemies: OnceCell::new(),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&self, formula: &Formula<Term>, candidate: &Candidate) -> f32 {
        if let Formula::Measure(Term::It(feature)) = *formula {
            return self.read(feature, candidate);
        }
        formula.value(&|term| match term {
            Term::It(feature) => self.read(feature, candidate),
            Term::Own(measure) => self
                .search
                .senses
                .beliefs_view(self.search.board)
                .measure(measure),
        })
    }

    pub fn value(&self, candidate: &Candidate) -> f32 {
        self.query
            .value
            .as_ref()
            .map_or(0.0, |value| self.evaluate(value, candidate))
    }

    /// The best candidate. Among equals, the first.
    pub fn best(&self, candidates: impl IntoIterator<Item = Candidate>) -> Option<Candidate> {
        self.best_with_score(candidates).map(|(_, best)| best)
    }

    pub fn best_with_score(
        &self,
        candidates: impl IntoIterator<Item = Candidate>,
    ) -> Option<(Score, Candidate)> {
        // Path lengths to foes are already known, so their upper bounds are exact, as are those
        // with nothing deferred.
        if self.query.of == Generator::Foes || !self.query.has_deferred_clauses() {
            self.best_in_one_pass(candidates)
        } else {
            self.best_by_upper_bounds(candidates)
        }
    }

    /// For candidates whose upper bound is their score, so that only the best so far need be kept.
    #[inline]
    fn best_in_one_pass(
        &self,
        candidates: impl IntoIterator<Item = Candidate>,
    ) -> Option<(Score, Candidate)> {
        let mut best: Option<(Score, Candidate)> = None;
        for candidate in candidates {
            let beats_best = |score: &Score| {
                best.as_ref()
                    .is_none_or(|(best, _)| score.rank(*best).is_lt())
            };
            if let Some(score) = self.upper_bound(&candidate).filter(beats_best)
                && self.rejection(&candidate).is_none()
                && self.passes_deferred_tests(&candidate)
            {
                best = Some((score, candidate));
            }
        }
        best
    }

    /// Path lengths are costly, so they are found only for candidates whose upper bound could still
    /// win.
    fn best_by_upper_bounds(
        &self,
        candidates: impl IntoIterator<Item = Candidate>,
    ) -> Option<(Score, Candidate)> {
        let bounded = candidates
            .into_iter()
            .filter_map(|candidate| Some((self.upper_bound(&candidate)?, candidate)));
        let mut candidates: Vec<(Score, Candidate)> = bounded.collect();
        let mut order: SmallVec<[usize; 16]> = (0..candidates.len()).collect();
        order.sort_unstable_by(|&a, &b| candidates[a].0.rank(candidates[b].0).then(a.cmp(&b)));
        let mut best: Option<(Score, usize)> = None;
        for index in order {
            let beats_best = |score: &Score| best.is_none_or(|(best, _)| score.rank(best).is_lt());
            let (bound, candidate) = &candidates[index];
            if !beats_best(bound) {
                break;
            }
            if self.rejection(candidate).is_none() && self.passes_deferred_tests(candidate) {
                best = self
                    .score(candidate, Precision::Exact)
                    .filter(beats_best)
                    .map(|score| (score, index))
                    .or(best);
            }
        }
        best.map(|(score, index)| (score, candidates.swap_remove(index).1))
    }

    /// The best that `candidate` could score. `None` if it fails a cheap test or cannot score above
    /// 0.
    #[inline]
    fn upper_bound(&self, candidate: &Candidate) -> Option<Score> {
        self.passes_cheap_tests(candidate)
            .then(|| self.score(candidate, Precision::UpperBound))?
    }

    /// The exact score. `None` if `candidate` fails a test or scores 0.
    pub(super) fn test_and_score(&self, candidate: &Candidate) -> Option<Score> {
        self.passes_all_tests(candidate)
            .then(|| self.score(candidate, Precision::Exact))?
    }

    /// Whether `candidate` could be chosen. Its factors are checked by their upper bound, which
    /// saves a path search.
    pub(super) fn is_eligible(&self, candidate: &Candidate) -> bool {
        self.rejection(candidate).is_none()
            && self.passes_all_tests(candidate)
            && self.score(candidate, Precision::UpperBound).is_some()
    }

    /// Why `candidate` cannot be chosen, whatever the rules say of it. An enemy or a signal matters
    /// wherever it is.
    pub(super) fn rejection(&self, candidate: &Candidate) -> Option<&'static str> {
        match self.query.of {
            Generator::Enemies | Generator::Foes | Generator::Signals => None,
            _ if self.search.board.is_blacklisted(candidate.aim.thing) => {
                Some("a step has just failed at it")
            }
            _ => (!self.search.senses.can_reach(candidate.aim.place))
                .then_some("there is no way to it"),
        }
    }

    fn passes_all_tests(&self, candidate: &Candidate) -> bool {
        self.passes_cheap_tests(candidate) && self.passes_deferred_tests(candidate)
    }

    #[inline]
    fn passes_cheap_tests(&self, candidate: &Candidate) -> bool {
        self.query
            .tests
            .iter()
            .all(|test| test.is_deferred || self.evaluate(&test.formula, candidate) > 0.0)
    }

    /// Runs the costly tests, which are put off until the candidate could win.
    #[inline]
    fn passes_deferred_tests(&self, candidate: &Candidate) -> bool {
        self.query
            .tests
            .iter()
            .all(|test| !test.is_deferred || self.evaluate(&test.formula, candidate) > 0.0)
    }

    /// The product of the factors and the sum of the costs. `None` if the product is 0.
    #[inline]
    fn score(&self, candidate: &Candidate, precision: Precision) -> Option<Score> {
        let is_estimated = |is_deferred: bool| {
            precision == Precision::UpperBound && is_deferred && candidate.detour.get().is_none()
        };
        let lower_bound = |formula: &Formula<Term>| match formula {
            Formula::Measure(Term::It(Feature::Walk)) => self.read(Feature::Distance, candidate),
            _ => 0.0,
        };
        let mut score = 1.0;
        for QueryClause {
            formula,
            parameter: curve,
            is_deferred: waits,
            ..
        } in &self.query.factors
        {
            score *= if is_estimated(*waits) {
                curve.range_from(lower_bound(formula)).1
            } else {
                curve.at(self.evaluate(formula, candidate))
            };
            if score <= 0.0 {
                return None;
            }
        }
        let cost = match &self.query.simple_costs {
            Some(costs) => costs.sum(
                #[inline(always)]
                |feature| self.read(feature, candidate),
            ),
            None => self.query.costs.iter().fold(
                0.0,
                |sum,
                 QueryClause {
                     formula,
                     parameter: weight,
                     is_deferred: waits,
                     ..
                 }| {
                    sum + weight
                        * if is_estimated(*waits) {
                            lower_bound(formula)
                        } else {
                            self.evaluate(formula, candidate)
                        }
                },
            ),
        };
        Some(Score {
            score: (score * (1.0 + self.commitment(candidate))).min(1e9),
            cost,
        })
    }

    pub(super) fn commitment(&self, candidate: &Candidate) -> f32 {
        let is_kept = !self.query.factors.is_empty() && self.search.is_current(candidate.aim.thing);
        if is_kept { self.query.commitment } else { 0.0 }
    }

    /// A lower bound on the cost of any deposit further off than `distance`. `None` if the query is
    /// too complex to bound.
    pub fn min_cost_beyond(&self, distance: f32) -> Option<f32> {
        let team = self.search.senses.team;
        let mut wants = team
            .wants
            .iter()
            .map(|&(resource, _)| self.min_deposit_cost(distance, 1.0, team.need(resource)));
        wants
            .try_fold(
                self.min_deposit_cost(distance, 0.0, 0.0)?,
                |lower_bound, cost| Some(lower_bound.min(cost?)),
            )
            .filter(|_| self.query.factors.is_empty())
    }

    /// The same bound for the deposits of one resource, whose measures `wanted` and `need` are
    /// given.
    fn min_deposit_cost(&self, distance: f32, wanted: f32, need: f32) -> Option<f32> {
        self.query
            .costs
            .iter()
            .map(|cost| cost_lower_bound(cost, distance, wanted, need))
            .sum()
    }

    /// The candidate as the unit's target.
    pub(super) fn aim_at(&self, candidate: &Candidate) -> Aim {
        let is = |feature| self.read(feature, candidate) > 0.0;
        Aim {
            visible: is(Feature::Visible),
            in_range: is(Feature::InRange),
            sheltered: is(Feature::Sheltered),
            ..candidate.aim
        }
    }
}

/// A lower bound on one cost of a deposit that is further off than `distance`. `None` if there is
/// no telling.
fn cost_lower_bound(cost: &QueryClause<f32>, distance: f32, wanted: f32, need: f32) -> Option<f32> {
    let known = |term: Term| match term {
        Term::It(Feature::Wanted) => Some(wanted),
        Term::It(Feature::Need) => Some(need),
        _ => None,
    };
    match cost.formula {
        Formula::Measure(Term::It(Feature::Distance | Feature::Walk)) if cost.parameter >= 0.0 => {
            Some(cost.parameter * (distance - 1.0))
        }
        Formula::Measure(Term::It(Feature::Detour | Feature::Queue | Feature::Wait))
            if cost.parameter >= 0.0 =>
        {
            Some(0.0)
        }
        Formula::Measure(Term::It(Feature::Current)) => Some(cost.parameter.min(0.0)),
        _ => {
            let is_known = cost
                .formula
                .measures()
                .into_iter()
                .all(|term| known(term).is_some());
            is_known
                .then(|| cost.parameter * cost.formula.value(&|term| known(term).unwrap_or(0.0)))
        }
    }
}
