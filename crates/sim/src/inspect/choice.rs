//! Why a unit's query picks one candidate, and not another.

use ironwill_mind::{Id, IdSet, TargetId};

use super::UnitView;
use crate::game::Game;
use crate::ids::Thing;
use crate::map::Cell;
use crate::tick::{ExplainedCandidate, ExplainedTerm, Lens, QueryExplanation};

/// How many of the measures in which two candidates differ are named.
const MOST_REASONS: usize = 2;

impl UnitView<'_> {
    /// The targets that it looks for with a query, for any of its goals or for its routines.
    pub fn queries(&self) -> Vec<TargetId> {
        let rules = self.rules();
        let needs = &rules.needs;
        let goals = self.mind.repertoire().goals.iter().filter(|&goal| goal != rules.goals.obey);
        let direct =
            goals.flat_map(|goal| &needs.of_goals[goal.index()]).chain(&needs.of_kinds[self.unit.kind.index()]);
        let all: IdSet<TargetId> =
            direct.flat_map(|target| needs.of_targets[target.index()].iter().chain([target])).copied().collect();
        all.iter().filter(|&target| rules.is_query(target)).collect()
    }

    /// Runs the query for `target` again, and weighs every candidate in full. `None` if no query finds it.
    pub fn appraise(&self, target: TargetId) -> Option<QueryExplanation> {
        Lens::appraise(self.game.world(), self.entity, target).filter(|_| self.is_alive())
    }
}

impl Game {
    /// Words for any thing: a unit's name, or what it is and where.
    pub fn describe(&self, thing: Thing) -> String {
        let names = &self.level().rules.names;
        let placed = match thing {
            Thing::Unit(_) => return self.name_of(thing).to_owned(),
            Thing::Building(id) => {
                self.buildings().get(id).map(|building| (&names.buildings[building.kind], building.at))
            }
            Thing::Deposit(id) => {
                self.deposits().get(id).map(|deposit| (&names.resources[deposit.resource], deposit.at))
            }
            Thing::Pickup(id) => self.pickups().get(id).map(|pickup| (&names.pickups[pickup.kind], pickup.at)),
            Thing::Ground(cell) => return cell.to_string(),
        };
        placed.map(|(what, at): (&str, Cell)| format!("{what} {at}")).unwrap_or_default()
    }
}

impl QueryExplanation {
    /// The unit's target, or if it has none just now, the best candidate.
    pub fn favourite(&self) -> Option<&ExplainedCandidate> {
        let best = self.candidates.first().filter(|best| best.ruled_out.is_none());
        self.candidates.iter().find(|candidate| candidate.is_chosen).or(best)
    }

    /// Why `candidate` is the favourite or is not, in a plain sentence.
    pub fn why(&self, candidate: &ExplainedCandidate, game: &Game) -> String {
        let name = game.describe(candidate.thing);
        let favourite = self.favourite().filter(|_| self.picks_one);
        if let Some(why) = &candidate.ruled_out {
            let until = if candidate.is_chosen { " It stays the target until the unit looks again." } else { "" };
            return format!("{name} is ruled out: {why}.{until}");
        }
        let Some(favourite) = favourite else { return format!("{name} is counted.") };
        let chosen = game.describe(favourite.thing);
        let rival = self.candidates.iter().find(|other| other.thing != favourite.thing && other.ruled_out.is_none());
        match (candidate.thing == favourite.thing, rival) {
            (true, None) => format!("{name} is the only one that will do."),
            (true, Some(rival)) if beats(rival, favourite) => {
                format!(
                    "{name} is kept for now, though {} is better, {}.",
                    game.describe(rival.thing),
                    margin(rival, favourite)
                )
            }
            (true, Some(rival)) => {
                format!("{name} beats {}, {}.", game.describe(rival.thing), margin(favourite, rival))
            }
            (false, _) if beats(candidate, favourite) => {
                format!("{name} is better now, but the unit keeps to {chosen} until it looks again.")
            }
            (false, _) => format!("{name} loses to {chosen}, {}.", margin(favourite, candidate)),
        }
    }
}

fn beats(one: &ExplainedCandidate, other: &ExplainedCandidate) -> bool {
    other.ruled_out.is_some() || one.score > other.score || one.score == other.score && one.cost < other.cost
}

/// By how much the winner is ahead, and in which measures most.
fn margin(winner: &ExplainedCandidate, loser: &ExplainedCandidate) -> String {
    let by_score = winner.score != loser.score;
    let (totals, remarks) = if by_score {
        (format!("by a score of {:.2} to {:.2}", winner.score, loser.score), winner.factors.iter().zip(&loser.factors))
    } else {
        (format!("by a cost of {:.2} to {:.2}", winner.cost, loser.cost), winner.costs.iter().zip(&loser.costs))
    };
    let lead = |(won, lost): &(&ExplainedTerm, &ExplainedTerm)| {
        if by_score { won.gives / lost.gives.max(1e-6) - 1.0 } else { lost.gives - won.gives }
    };
    let mut reasons = Vec::from_iter(remarks.filter(|pair| lead(pair) > 0.005));
    reasons.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
    let words = |(won, lost): &(&ExplainedTerm, &ExplainedTerm)| {
        format!("{} is {:.2} against {:.2}", won.measure, won.value, lost.value)
    };
    match Vec::from_iter(reasons.iter().take(MOST_REASONS).map(words)).join(", and ") {
        reasons if !reasons.is_empty() => format!("{totals}: {reasons}"),
        _ if by_score && winner.is_chosen => format!("{totals}, for being the present choice"),
        _ => totals,
    }
}
