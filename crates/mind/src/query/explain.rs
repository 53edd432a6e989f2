//! Why a query picks one candidate, and not another.

use super::{Clause, Gives, Querier, Query, evaluate};

/// How many of the measures in which two candidates differ are named.
const MAX_REASONS: usize = 2;

/// How a query scores its candidates at present. `K` is the game's id for one of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryExplanation<K> {
    /// Best first, then those that are ruled out.
    pub candidates: Vec<ExplainedCandidate<K>>,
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
pub struct ExplainedCandidate<K> {
    /// Which thing or place it is.
    pub thing: K,
    /// What sentences call it.
    pub name: String,
    /// Where it is believed to be.
    pub at: [f32; 3],
    /// Whether it is the present choice.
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
    /// What its score is multiplied by for being the present choice, and otherwise 1.
    pub commitment: f32,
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

impl<M: Copy> Query<M> {
    /// Scores `candidate` in full. `thing` and `name` say which it is.
    pub fn explain_candidate<Q: Querier<Term = M>, K>(
        &self,
        querier: &Q,
        candidate: &Q::Candidate,
        thing: K,
        name: String,
    ) -> ExplainedCandidate<K> {
        let failed = self
            .tests
            .iter()
            .find(|test| evaluate(&test.formula, querier, candidate) <= 0.0);
        let factors = explain_terms(&self.factors, querier, candidate, |curve, value| {
            curve.at(value)
        });
        let costs = explain_terms(&self.costs, querier, candidate, |weight, value| {
            weight * value + 0.0
        });
        let rejection = || {
            querier
                .rejection(candidate)
                .filter(|_| self.gives == Gives::Best)
                .map(str::to_owned)
        };
        let zero = || {
            let zero = factors.iter().find(|factor| factor.gives <= 0.0)?;
            Some(format!(
                "it scores nothing, since {} is {:.2}",
                zero.measure, zero.value
            ))
        };
        ExplainedCandidate {
            at: querier.position(candidate),
            is_chosen: self.gives != Gives::Middle && querier.is_current(candidate),
            ruled_out: failed
                .map(|test| format!("it fails {}", test.text))
                .or_else(rejection)
                .or_else(zero),
            score: self.committed(
                factors.iter().map(|factor| factor.gives).product(),
                querier,
                candidate,
            ),
            cost: costs.iter().map(|cost| cost.gives).sum(),
            commitment: self.committed(1.0, querier, candidate),
            thing,
            name,
            factors,
            costs,
        }
    }

    /// Puts explained `candidates` in order. Equals keep the order that they have.
    pub fn explanation<K>(
        &self,
        mut candidates: Vec<ExplainedCandidate<K>>,
    ) -> QueryExplanation<K> {
        candidates.sort_by(|a, b| {
            (a.ruled_out.is_some().cmp(&b.ruled_out.is_some()))
                .then(b.score.total_cmp(&a.score))
                .then(a.cost.total_cmp(&b.cost))
        });
        QueryExplanation {
            candidates,
            picks_one: self.gives == Gives::Best,
            has_factors: !self.factors.is_empty(),
            costs: self
                .costs
                .iter()
                .map(|cost| (cost.text.clone(), cost.parameter))
                .collect(),
        }
    }
}

fn explain_terms<Q: Querier, P>(
    clauses: &[Clause<Q::Term, P>],
    querier: &Q,
    candidate: &Q::Candidate,
    gives: impl Fn(&P, f32) -> f32,
) -> Vec<ExplainedTerm> {
    let explain = |clause: &Clause<Q::Term, P>| {
        let value = evaluate(&clause.formula, querier, candidate);
        ExplainedTerm {
            measure: clause.text.clone(),
            value,
            gives: gives(&clause.parameter, value),
        }
    };
    clauses.iter().map(explain).collect()
}

impl<K: PartialEq> QueryExplanation<K> {
    /// The present choice or, if there is none, the best candidate.
    pub fn preferred(&self) -> Option<&ExplainedCandidate<K>> {
        let best = self
            .candidates
            .first()
            .filter(|best| best.ruled_out.is_none());
        self.candidates
            .iter()
            .find(|candidate| candidate.is_chosen)
            .or(best)
    }

    /// Explains in one sentence why `candidate` is or is not the preferred one.
    pub fn why(&self, candidate: &ExplainedCandidate<K>) -> String {
        let name = &candidate.name;
        if let Some(why) = &candidate.ruled_out {
            let until = if candidate.is_chosen {
                " It stays the target for now."
            } else {
                ""
            };
            return format!("{name} is ruled out: {why}.{until}");
        }
        let Some(preferred) = self.preferred().filter(|_| self.picks_one) else {
            return format!("{name} is counted.");
        };
        let chosen = &preferred.name;
        let rival = self
            .candidates
            .iter()
            .find(|other| other.thing != preferred.thing && other.ruled_out.is_none());
        match (candidate.thing == preferred.thing, rival) {
            (true, None) => format!("{name} is the only one that will do."),
            (true, Some(rival)) if rival.is_chosen && !preferred.beats(rival) => {
                format!("{name} is chosen.")
            }
            (true, Some(rival)) if rival.beats(preferred) => {
                format!(
                    "{name} is kept for now, though {} is better, {}.",
                    rival.name,
                    rival.margin(preferred)
                )
            }
            (true, Some(rival)) => {
                format!("{name} beats {}, {}.", rival.name, preferred.margin(rival))
            }
            (false, _) if candidate.is_chosen => format!("{name} is chosen too."),
            (false, _) if candidate.beats(preferred) => {
                format!("{name} is better, but {chosen} is kept for now.")
            }
            (false, _) => format!("{name} loses to {chosen}, {}.", preferred.margin(candidate)),
        }
    }
}

impl<K> ExplainedCandidate<K> {
    /// Adds a cost that the game applies besides those of the query.
    pub fn add_cost(&mut self, measure: &str, value: f32, weight: f32) {
        let (measure, gives) = (measure.to_owned(), value * weight);
        self.costs.push(ExplainedTerm {
            measure,
            value,
            gives,
        });
        self.cost += gives;
    }
    fn beats(&self, other: &Self) -> bool {
        other.ruled_out.is_some()
            || self.score > other.score
            || self.score == other.score && self.cost < other.cost
    }

    /// Says how far this candidate is ahead of `loser`, and which measures give most of that lead.
    fn margin(&self, loser: &Self) -> String {
        let by_score = self.score != loser.score;
        let (totals, terms) = if by_score {
            (
                format!("by a score of {:.2} to {:.2}", self.score, loser.score),
                self.factors.iter().zip(&loser.factors),
            )
        } else {
            (
                format!("by a cost of {:.2} to {:.2}", self.cost, loser.cost),
                self.costs.iter().zip(&loser.costs),
            )
        };
        let lead = |(won, lost): &(&ExplainedTerm, &ExplainedTerm)| {
            if by_score {
                won.gives / lost.gives.max(1e-6) - 1.0
            } else {
                lost.gives - won.gives
            }
        };
        let mut reasons = Vec::from_iter(terms.filter(|pair| lead(pair) > 0.005));
        reasons.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
        let words = |(won, lost): &(&ExplainedTerm, &ExplainedTerm)| {
            format!(
                "{} is {:.2} against {:.2}",
                won.measure, won.value, lost.value
            )
        };
        match Vec::from_iter(reasons.iter().take(MAX_REASONS).map(words)).join(", and ") {
            reasons if !reasons.is_empty() => format!("{totals}: {reasons}"),
            _ if by_score && self.is_chosen => format!("{totals}, for being the present choice"),
            _ => totals,
        }
    }
}
