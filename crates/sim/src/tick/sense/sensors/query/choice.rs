//! Weighing candidates, with as few searches as will tell which is best.

use std::cell::OnceCell;
use std::cmp::Ordering;

use ironwill_mind::Beliefs;
use smallvec::SmallVec;

use super::Entrant;
use super::danger::Perils;
use crate::rules::{Candidates, Feature, Formula, Part, Query, Term};
use crate::state::{Aim, Contact};
use crate::tick::sense::Search;

/// One look at the candidates of one query.
pub(in crate::tick::sense::sensors) struct Judge<'s, 'a> {
    pub(super) search: &'s Search<'a>,
    pub(super) query: &'s Query,
    pub(super) perils: Perils,
    /// All that the unit knows of, once a measure has asked.
    pub(super) enemies: OnceCell<Vec<Contact>>,
}

/// The higher score is the better, and among equal scores the lower cost.
#[derive(Clone, Copy)]
pub(in crate::tick::sense::sensors) struct Merit {
    pub score: f32,
    pub cost: f32,
}

impl Merit {
    /// The better comes first.
    pub fn rank(self, other: Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.cost.total_cmp(&other.cost))
    }
}

impl<'s, 'a> Judge<'s, 'a> {
    #[inline]
    pub fn new(search: &'s Search<'a>, query: &'s Query) -> Self {
        Self { search, query, perils: Perils::default(), enemies: OnceCell::new() }
    }

    #[inline(always)]
    pub(super) fn work_out(&self, formula: &Formula<Term>, entrant: &Entrant) -> f32 {
        if let Formula::Measure(Term::It(feature)) = *formula {
            return self.read(feature, entrant);
        }
        formula.value(&|term| match term {
            Term::It(feature) => self.read(feature, entrant),
            Term::Own(measure) => self.search.senses.mindset(self.search.board).measure(measure),
        })
    }

    pub fn value(&self, entrant: &Entrant) -> f32 {
        self.query.value.as_ref().map_or(0.0, |value| self.work_out(value, entrant))
    }

    /// Among equals, the first.
    pub fn best(&self, entrants: impl IntoIterator<Item = Entrant>) -> Option<Entrant> {
        self.best_with_merit(entrants).map(|(_, best)| best)
    }

    pub fn best_with_merit(&self, entrants: impl IntoIterator<Item = Entrant>) -> Option<(Merit, Entrant)> {
        let hope = |entrant: &Entrant| self.passes(entrant, false).then(|| self.weigh(entrant, true))?;
        // The ways to foes are known. With nothing left to hope for, only the best so far need be kept.
        if self.query.of == Candidates::Foes || !self.query.waits() {
            let mut best: Option<(Merit, Entrant)> = None;
            for entrant in entrants {
                let beats_best = |merit: &Merit| best.as_ref().is_none_or(|(best, _)| merit.rank(*best).is_lt());
                if let Some(merit) = hope(&entrant).filter(beats_best)
                    && self.obstacle(&entrant).is_none()
                    && self.passes(&entrant, true)
                {
                    best = Some((merit, entrant));
                }
            }
            return best;
        }
        let hopefuls = entrants.into_iter().filter_map(|entrant| Some((hope(&entrant)?, entrant)));
        let mut entrants: Vec<(Merit, Entrant)> = hopefuls.collect();
        let mut order: SmallVec<[usize; 16]> = (0..entrants.len()).collect();
        order.sort_unstable_by(|&a, &b| entrants[a].0.rank(entrants[b].0).then(a.cmp(&b)));
        let mut best: Option<(Merit, usize)> = None;
        for index in order {
            let beats_best = |merit: &Merit| best.is_none_or(|(best, _)| merit.rank(best).is_lt());
            let (hope, entrant) = &entrants[index];
            if !beats_best(hope) {
                break;
            }
            if self.obstacle(entrant).is_none() && self.passes(entrant, true) {
                best = self.weigh(entrant, false).filter(beats_best).map(|merit| (merit, index)).or(best);
            }
        }
        best.map(|(merit, index)| (merit, entrants.swap_remove(index).1))
    }

    /// `None` if it fails a test or scores nothing.
    pub(super) fn merit(&self, entrant: &Entrant) -> Option<Merit> {
        (self.passes(entrant, false) && self.passes(entrant, true)).then(|| self.weigh(entrant, false))?
    }

    /// Whether it could be chosen, short of a search for how long the walk is.
    pub(super) fn would_do(&self, entrant: &Entrant) -> bool {
        self.obstacle(entrant).is_none()
            && self.passes(entrant, false)
            && self.passes(entrant, true)
            && self.weigh(entrant, true).is_some()
    }

    /// Why it is not chosen, whatever the rules say of it. An enemy or a signal matters wherever it is.
    pub(super) fn obstacle(&self, entrant: &Entrant) -> Option<&'static str> {
        match self.query.of {
            Candidates::Enemies | Candidates::Foes | Candidates::Signals => None,
            _ if self.search.board.shuns(entrant.aim.thing) => Some("a step has just failed at it"),
            _ => (!self.search.senses.can_reach(entrant.aim.place)).then_some("there is no way to it"),
        }
    }

    /// The tests that wait, or else the others.
    #[inline]
    fn passes(&self, entrant: &Entrant, those_that_wait: bool) -> bool {
        self.query.tests.iter().all(|test| test.waits != those_that_wait || self.work_out(&test.formula, entrant) > 0.0)
    }

    /// With `hoping`, a walk that has not been measured is taken to be straight.
    #[inline]
    fn weigh(&self, entrant: &Entrant, hoping: bool) -> Option<Merit> {
        let is_open = |waits: bool| hoping && waits && entrant.detour.get().is_none();
        let least = |formula: &Formula<Term>| match formula {
            Formula::Measure(Term::It(Feature::Walk)) => self.read(Feature::Distance, entrant),
            _ => 0.0,
        };
        let mut score = 1.0;
        for Part { formula, with: curve, waits, .. } in &self.query.factors {
            score *= if is_open(*waits) {
                curve.range_from(least(formula)).1
            } else {
                curve.at(self.work_out(formula, entrant))
            };
            if score <= 0.0 {
                return None;
            }
        }
        let cost = match &self.query.plain_costs {
            Some(costs) => costs.sum(
                #[inline(always)]
                |feature| self.read(feature, entrant),
            ),
            None => self.query.costs.iter().fold(0.0, |sum, Part { formula, with: weight, waits, .. }| {
                sum + weight * if is_open(*waits) { least(formula) } else { self.work_out(formula, entrant) }
            }),
        };
        Some(Merit { score: (score * (1.0 + self.commitment(entrant))).min(1e9), cost })
    }

    pub(super) fn commitment(&self, entrant: &Entrant) -> f32 {
        let is_kept = !self.query.factors.is_empty() && self.search.is_current(entrant.aim.thing);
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
    pub(super) fn aim_at(&self, entrant: &Entrant) -> Aim {
        let is = |feature| self.read(feature, entrant) > 0.0;
        Aim {
            visible: is(Feature::Visible),
            in_range: is(Feature::InRange),
            sheltered: is(Feature::Sheltered),
            ..entrant.aim
        }
    }
}
