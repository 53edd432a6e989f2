//! Explains a query for the debugger: every candidate, with its tests, factors and costs.

use bevy_math::Vec2;
use ironwill_mind::{Id, TargetId};
use ironwill_rules::{Generator, Gives, QueryClause, Thing};

use super::{Candidate, Scorer};
use crate::state::{Blackboard, Slot};
use crate::tick::sense::Senses;
use crate::tick::sense::sensors::{Search, find_once};

/// How a query scores its candidates at present.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryExplanation {
    /// Best first, then those that are ruled out.
    pub candidates: Vec<ExplainedCandidate>,
    /// Whether the query picks one candidate. Otherwise it counts them, or takes their middle.
    pub picks_one: bool,
    /// Whether the query has factors. Without any, every score is 1 and costs decide.
    pub has_factors: bool,
    /// The query's costs as the rules write them, each with its weight.
    pub costs: Vec<(String, f32)>,
}

/// One candidate of a query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedCandidate {
    /// The thing or place.
    pub thing: Thing,
    /// Where the unit believes it to be.
    pub at: Vec2,
    /// Whether it is the unit's target.
    pub is_chosen: bool,
    /// Why it cannot be chosen, if it cannot.
    pub ruled_out: Option<String>,
    /// The product of its factors, with any commitment. The highest wins.
    pub score: f32,
    /// The sum of its costs. Among equal scores the lowest wins.
    pub cost: f32,
    /// What each factor gives.
    pub factors: Vec<ExplainedTerm>,
    /// What each cost comes to.
    pub costs: Vec<ExplainedTerm>,
}

/// The result of one factor or cost for a candidate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedTerm {
    /// The measure or formula, as the rules write it.
    pub measure: String,
    /// The value of the measure or formula.
    pub value: f32,
    /// That value through the curve, or times the weight.
    pub gives: f32,
}

/// Scores every candidate of the query for `target`. `None` if no query finds `target`.
pub(in crate::tick::sense) fn explain_query(
    senses: &Senses,
    board: &Blackboard,
    target: TargetId,
) -> Option<QueryExplanation> {
    let query = senses.rules.queries.get(target.index())?.as_ref()?;
    let mut board = board.clone();
    // While no goal needs a target, the targets that its query reads are not sensed either.
    let mut found = board
        .targets
        .slots
        .iter()
        .map(|slot| slot.target)
        .chain([target])
        .collect();
    for &other in &senses.rules.dependencies.query_targets[target.index()] {
        find_once(senses, &mut board, other, 0, &mut found);
    }
    let Slot {
        aim: current,
        next_search,
        ..
    } = board.targets.slot(target);
    let search = Search {
        senses,
        current,
        board: &mut board,
        at: senses.body.at,
        target,
        next_search,
    };
    let scorer = Scorer::new(&search, query);
    let mut candidates = scorer.candidates();
    if let Some(current) = current.filter(|_| query.of.is_ground() && query.gives != Gives::Middle)
    {
        candidates.extend(
            candidates
                .iter()
                .all(|other| other.aim.thing != current.thing)
                .then(|| Candidate::new(current)),
        );
    }
    // Among equals, the nearest is listed first.
    candidates.sort_by(|a, b| {
        a.aim
            .place
            .distance(search.at)
            .total_cmp(&b.aim.place.distance(search.at))
    });
    let mut explained: Vec<ExplainedCandidate> = candidates
        .iter()
        .map(|candidate| scorer.explain_candidate(candidate))
        .collect();
    if query.of == Generator::Foes {
        let is_left_out = |thing: Thing| {
            candidates
                .iter()
                .all(|candidate| candidate.aim.thing != thing)
        };
        let others = search
            .board
            .contacts()
            .iter()
            .filter(|contact| is_left_out(contact.thing));
        explained.extend(others.map(|contact| ExplainedCandidate {
            ruled_out: Some("its order, its leash or its squad keeps it from that one".to_owned()),
            ..scorer.explain_candidate(&scorer.enemy(contact))
        }));
    }
    explained.sort_by(|a, b| {
        (a.ruled_out.is_some().cmp(&b.ruled_out.is_some()))
            .then(b.score.total_cmp(&a.score))
            .then(a.cost.total_cmp(&b.cost))
    });
    Some(QueryExplanation {
        candidates: explained,
        picks_one: query.gives == Gives::Best,
        has_factors: !query.factors.is_empty(),
        costs: query
            .costs
            .iter()
            .map(|cost| (cost.text.clone(), cost.parameter))
            .collect(),
    })
}

impl Scorer<'_, '_> {
    fn explain_candidate(&self, candidate: &Candidate) -> ExplainedCandidate {
        let query = self.query;
        let failed = query
            .tests
            .iter()
            .find(|test| self.evaluate(&test.formula, candidate) <= 0.0);
        let factors: Vec<ExplainedTerm> = query
            .factors
            .iter()
            .map(|part| self.explain_term(part, candidate, |value| part.parameter.at(value)))
            .collect();
        let costs: Vec<ExplainedTerm> = query
            .costs
            .iter()
            .map(|part| self.explain_term(part, candidate, |value| part.parameter * value + 0.0))
            .collect();
        let zero = factors.iter().find(|factor| factor.gives <= 0.0);
        let rejection = self
            .rejection(candidate)
            .filter(|_| query.gives == Gives::Best);
        ExplainedCandidate {
            thing: candidate.aim.thing,
            at: candidate.aim.place.centre,
            is_chosen: query.gives != Gives::Middle && self.search.is_current(candidate.aim.thing),
            ruled_out: failed
                .map(|test| format!("it fails {}", test.text))
                .or(rejection.map(str::to_owned))
                .or(zero.map(|zero| {
                    format!(
                        "it scores nothing, since {} is {:.2}",
                        zero.measure, zero.value
                    )
                })),
            score: factors.iter().map(|factor| factor.gives).product::<f32>()
                * (1.0 + self.commitment(candidate)),
            cost: costs.iter().map(|cost| cost.gives).sum(),
            factors,
            costs,
        }
    }

    fn explain_term<T>(
        &self,
        part: &QueryClause<T>,
        candidate: &Candidate,
        gives: impl Fn(f32) -> f32,
    ) -> ExplainedTerm {
        let value = self.evaluate(&part.formula, candidate);
        ExplainedTerm {
            measure: part.text.clone(),
            value,
            gives: gives(value),
        }
    }
}
