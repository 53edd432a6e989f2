//! Weighing candidates, with as few searches as will tell which is best.

use std::cell::OnceCell;
use std::cmp::Ordering;

use ironwill_mind::Beliefs;
use smallvec::SmallVec;

use super::Candidate;
use super::danger::Threats;
use crate::rules::{Feature, Formula, Generator, Part, Query, Term};
use crate::state::{Aim, Contact};
use crate::tick::sense::Search;

/// One look at the candidates of one query.
pub(in crate::tick::sense::sensors) struct Scorer<'s, 'a> {
    pub(super) search: &'s Search<'a>,
    pub(super) query: &'s Query,
    pub(super) threats: Threats,
    /// All that the unit knows of, once a measure has asked.
    pub(super) enemies: OnceCell<Vec<Contact>>,
}

/// The higher score is the better, and among equal scores the lower cost.
#[derive(Clone, Copy)]
pub(in crate::tick::sense::sensors) struct Score {
    pub score: f32,
    pub cost: f32,
}

impl Score {
    /// The better comes first.
    pub fn rank(self, other: Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.cost.total_cmp(&other.cost))
    }
}

impl<'s, 'a> Scorer<'s, 'a> {
    #[inline]
    pub fn new(search: &'s Search<'a>, query: &'s Query) -> Self {
        Self { search, query, threats: Threats::default(), enemies: OnceCell::new() }
    }

    #[inline(always)]
    pub(super) fn work_out(&self, formula: &Formula<Term>, candidate: &Candidate) -> f32 {
        if let Formula::Measure(Term::It(feature)) = *formula {
            return self.read(feature, candidate);
        }
        formula.value(&|term| match term {
            Term::It(feature) => self.read(feature, candidate),
            Term::Own(measure) => self.search.senses.beliefs_view(self.search.board).measure(measure),
        })
    }

    pub fn value(&self, candidate: &Candidate) -> f32 {
        self.query.value.as_ref().map_or(0.0, |value| self.work_out(value, candidate))
    }

    /// Among equals, the first.
    pub fn best(&self, candidates: impl IntoIterator<Item = Candidate>) -> Option<Candidate> {
        self.best_with_merit(candidates).map(|(_, best)| best)
    }

    pub fn best_with_merit(&self, candidates: impl IntoIterator<Item = Candidate>) -> Option<(Score, Candidate)> {
        let hope = |candidate: &Candidate| self.passes(candidate, false).then(|| self.weigh(candidate, true))?;
        // The ways to foes are known. With nothing left to hope for, only the best so far need be kept.
        if self.query.of == Generator::Foes || !self.query.waits() {
            let mut best: Option<(Score, Candidate)> = None;
            for candidate in candidates {
                let beats_best = |score: &Score| best.as_ref().is_none_or(|(best, _)| score.rank(*best).is_lt());
                if let Some(score) = hope(&candidate).filter(beats_best)
                    && self.obstacle(&candidate).is_none()
                    && self.passes(&candidate, true)
                {
                    best = Some((score, candidate));
                }
            }
            return best;
        }
        let hopefuls = candidates.into_iter().filter_map(|candidate| Some((hope(&candidate)?, candidate)));
        let mut candidates: Vec<(Score, Candidate)> = hopefuls.collect();
        let mut order: SmallVec<[usize; 16]> = (0..candidates.len()).collect();
        order.sort_unstable_by(|&a, &b| candidates[a].0.rank(candidates[b].0).then(a.cmp(&b)));
        let mut best: Option<(Score, usize)> = None;
        for index in order {
            let beats_best = |score: &Score| best.is_none_or(|(best, _)| score.rank(best).is_lt());
            let (hope, candidate) = &candidates[index];
            if !beats_best(hope) {
                break;
            }
            if self.obstacle(candidate).is_none() && self.passes(candidate, true) {
                best = self.weigh(candidate, false).filter(beats_best).map(|score| (score, index)).or(best);
            }
        }
        best.map(|(score, index)| (score, candidates.swap_remove(index).1))
    }

    /// `None` if it fails a test or scores nothing.
    pub(super) fn score(&self, candidate: &Candidate) -> Option<Score> {
        (self.passes(candidate, false) && self.passes(candidate, true)).then(|| self.weigh(candidate, false))?
    }

    /// Whether it could be chosen, short of a search for how long the walk is.
    pub(super) fn would_do(&self, candidate: &Candidate) -> bool {
        self.obstacle(candidate).is_none()
            && self.passes(candidate, false)
            && self.passes(candidate, true)
            && self.weigh(candidate, true).is_some()
    }

    /// Why it is not chosen, whatever the rules say of it. An enemy or a signal matters wherever it is.
    pub(super) fn obstacle(&self, candidate: &Candidate) -> Option<&'static str> {
        match self.query.of {
            Generator::Enemies | Generator::Foes | Generator::Signals => None,
            _ if self.search.board.shuns(candidate.aim.thing) => Some("a step has just failed at it"),
            _ => (!self.search.senses.can_reach(candidate.aim.place)).then_some("there is no way to it"),
        }
    }

    /// The tests that wait, or else the others.
    #[inline]
    fn passes(&self, candidate: &Candidate, those_that_wait: bool) -> bool {
        self.query
            .tests
            .iter()
            .all(|test| test.waits != those_that_wait || self.work_out(&test.formula, candidate) > 0.0)
    }

    /// With `hoping`, a walk that has not been measured is taken to be straight.
    #[inline]
    fn weigh(&self, candidate: &Candidate, hoping: bool) -> Option<Score> {
        let is_open = |waits: bool| hoping && waits && candidate.detour.get().is_none();
        let least = |formula: &Formula<Term>| match formula {
            Formula::Measure(Term::It(Feature::Walk)) => self.read(Feature::Distance, candidate),
            _ => 0.0,
        };
        let mut score = 1.0;
        for Part { formula, with: curve, waits, .. } in &self.query.factors {
            score *= if is_open(*waits) {
                curve.range_from(least(formula)).1
            } else {
                curve.at(self.work_out(formula, candidate))
            };
            if score <= 0.0 {
                return None;
            }
        }
        let cost = match &self.query.plain_costs {
            Some(costs) => costs.sum(
                #[inline(always)]
                |feature| self.read(feature, candidate),
            ),
            None => self.query.costs.iter().fold(0.0, |sum, Part { formula, with: weight, waits, .. }| {
                sum + weight * if is_open(*waits) { least(formula) } else { self.work_out(formula, candidate) }
            }),
        };
        Some(Score { score: (score * (1.0 + self.commitment(candidate))).min(1e9), cost })
    }

    pub(super) fn commitment(&self, candidate: &Candidate) -> f32 {
        let is_kept = !self.query.factors.is_empty() && self.search.is_current(candidate.aim.thing);
        if is_kept { self.query.commitment } else { 0.0 }
    }

    /// The least that any deposit further off than `distance` can cost, if the costs are plain enough to tell.
    pub fn least_cost_beyond(&self, distance: f32) -> Option<f32> {
        let team = self.search.senses.team;
        let as_needed = |read: &dyn Fn(Term) -> Option<f32>, part: &Part<f32>| {
            part.formula
                .measures()
                .into_iter()
                .all(|term| read(term).is_some())
                .then(|| part.formula.value(&|term| read(term).unwrap_or(0.0)))
        };
        let for_resource = |wanted: f32, need: f32| {
            let known = |term| match term {
                Term::It(Feature::Wanted) => Some(wanted),
                Term::It(Feature::Need) => Some(need),
                _ => None,
            };
            let least = |part: &Part<f32>| match part.formula {
                Formula::Measure(Term::It(Feature::Distance | Feature::Walk)) if part.with >= 0.0 => {
                    Some(part.with * (distance - 1.0))
                }
                Formula::Measure(Term::It(Feature::Detour | Feature::Queue | Feature::Wait)) if part.with >= 0.0 => {
                    Some(0.0)
                }
                Formula::Measure(Term::It(Feature::Current)) => Some(part.with.min(0.0)),
                _ => Some(part.with * as_needed(&known, part)?),
            };
            self.query.costs.iter().map(least).sum::<Option<f32>>()
        };
        let mut wants = team.wants.iter().map(|&(resource, _)| for_resource(1.0, team.need(resource)));
        wants
            .try_fold(for_resource(0.0, 0.0)?, |least, cost| Some(least.min(cost?)))
            .filter(|_| self.query.factors.is_empty())
    }

    /// As the unit's target.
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
