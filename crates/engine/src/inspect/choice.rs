//! Why a unit's query picks one candidate, and not another.

use ironwill_map::Cell;
use ironwill_mind::{Id, IdSet, TargetId};
use ironwill_rules::Thing;

use super::UnitView;
use crate::game::Game;
use crate::tick::{ExplainedCandidate, ExplainedTerm, QueryExplanation, SenseProbe};

/// How many of the measures in which two candidates differ are named.
const MAX_REASONS: usize = 2;

impl UnitView<'_> {
    /// The targets that the unit finds with a query, for any of its goals or routines.
    pub fn queries(&self) -> Vec<TargetId> {
        let rules = self.rules();
        let needs = &rules.dependencies;
        let goals = self
            .mind
            .repertoire()
            .goals
            .iter()
            .filter(|&goal| goal != rules.goals.obey);
        let direct = goals
            .flat_map(|goal| &needs.goal_targets[goal.index()])
            .chain(&needs.kind_targets[self.unit.kind.index()]);
        let all: IdSet<TargetId> = direct
            .flat_map(|target| needs.query_targets[target.index()].iter().chain([target]))
            .copied()
            .collect();
        all.iter()
            .filter(|&target| rules.is_query(target))
            .collect()
    }

    /// Runs the query for `target` again, and scores every candidate in full. `None` if no query
    /// finds that target.
    pub fn explain_query(&self, target: TargetId) -> Option<QueryExplanation> {
        SenseProbe::explain_query(self.game.world(), self.entity, target)
            .filter(|_| self.is_alive())
    }
}

impl Game {
    /// Describes a thing: a unit by its name, and anything else by its kind and cell.
    pub fn describe(&self, thing: Thing) -> String {
        let names = &self.level().rules.names;
        let placed = match thing {
            Thing::Unit(_) => return self.name_of(thing).to_owned(),
            Thing::Building(id) => self
                .buildings()
                .get(id)
                .map(|building| (&names.buildings[building.kind], building.at)),
            Thing::Deposit(id) => self
                .deposits()
                .get(id)
                .map(|deposit| (&names.resources[deposit.resource], deposit.at)),
            Thing::Pickup(id) => self
                .pickups()
                .get(id)
                .map(|pickup| (&names.pickups[pickup.kind], pickup.at)),
            Thing::Ground(cell) => return cell.to_string(),
        };
        placed
            .map(|(what, at): (&str, Cell)| format!("{what} {at}"))
            .unwrap_or_default()
    }
}

impl QueryExplanation {
    /// The unit's current target or, if it has none, the best candidate.
    pub fn preferred(&self) -> Option<&ExplainedCandidate> {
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
    pub fn why(&self, candidate: &ExplainedCandidate, game: &Game) -> String {
        let name = game.describe(candidate.thing);
        let preferred = self.preferred().filter(|_| self.picks_one);
        if let Some(why) = &candidate.ruled_out {
            let until = if candidate.is_chosen {
                " It stays the target until the unit looks again."
            } else {
                ""
            };
            return format!("{name} is ruled out: {why}.{until}");
        }
        let Some(preferred) = preferred else {
            return format!("{name} is counted.");
        };
        let chosen = game.describe(preferred.thing);
        let rival = self
            .candidates
            .iter()
            .find(|other| other.thing != preferred.thing && other.ruled_out.is_none());
        match (candidate.thing == preferred.thing, rival) {
            (true, None) => format!("{name} is the only one that will do."),
            (true, Some(rival)) if beats(rival, preferred) => {
                format!(
                    "{name} is kept for now, though {} is better, {}.",
                    game.describe(rival.thing),
                    margin(rival, preferred)
                )
            }
            (true, Some(rival)) => {
                format!(
                    "{name} beats {}, {}.",
                    game.describe(rival.thing),
                    margin(preferred, rival)
                )
            }
            (false, _) if beats(candidate, preferred) => {
                format!(
                    "{name} is better now, but the unit keeps to {chosen} until it looks again."
                )
            }
            (false, _) => format!(
                "{name} loses to {chosen}, {}.",
                margin(preferred, candidate)
            ),
        }
    }
}

fn beats(one: &ExplainedCandidate, other: &ExplainedCandidate) -> bool {
    other.ruled_out.is_some()
        || one.score > other.score
        || one.score == other.score && one.cost < other.cost
}

/// Describes how far the winner is ahead, and the measures that contribute most to its lead.
fn margin(winner: &ExplainedCandidate, loser: &ExplainedCandidate) -> String {
    let by_score = winner.score != loser.score;
    let (totals, terms) = if by_score {
        (
            format!("by a score of {:.2} to {:.2}", winner.score, loser.score),
            winner.factors.iter().zip(&loser.factors),
        )
    } else {
        (
            format!("by a cost of {:.2} to {:.2}", winner.cost, loser.cost),
            winner.costs.iter().zip(&loser.costs),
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
        _ if by_score && winner.is_chosen => format!("{totals}, for being the present choice"),
        _ => totals,
    }
}
