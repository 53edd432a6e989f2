//! The query engine, much like Unreal's EQS. A generator lists the candidates that the unit knows
//! of, tests filter them, factors and costs score them, and the best becomes the target.

mod danger;
mod explain;
mod features;
mod generators;
mod scorer;

use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_rules::{Generator, Gives, Query};

pub(in crate::tick::sense) use self::explain::explain_query;
pub use self::explain::{ExplainedCandidate, ExplainedTerm, QueryExplanation};
pub(super) use self::generators::Candidate;
pub(super) use self::scorer::Scorer;
use super::Search;
use crate::state::{Aim, QueryStats};

impl Search<'_> {
    pub(super) fn run(&mut self, query: &Query) -> Option<Aim> {
        let aim = match query.of {
            Generator::Foes => self.enemy(query),
            Generator::Workings => self.deposit(query),
            Generator::Refuges => self.refuge(query),
            Generator::Shelters => self.cover(query),
            _ => return self.run_generic(query),
        }?;
        if self
            .senses
            .rules
            .dependencies
            .valued_targets
            .contains(self.target)
        {
            let scorer = Scorer::new(self, query);
            let chosen = scorer
                .candidates()
                .into_iter()
                .find(|candidate| candidate.aim.thing == aim.thing);
            let value = scorer.value(&chosen.unwrap_or_else(|| Candidate::new(aim)));
            drop(scorer);
            self.store_tally(query, QueryStats { count: 1, value });
        }
        Some(aim)
    }

    /// Runs a query whose generator has no rule of its own for when to search again.
    fn run_generic(&mut self, query: &Query) -> Option<Aim> {
        let is_due = self.senses.now >= self.next_search;
        let scorer = Scorer::new(self, query);
        let kept = (query.keep || !is_due)
            .then(|| scorer.current_candidate())
            .flatten();
        let (aim, tally) = match (query.gives, kept) {
            (Gives::Best, Some(kept)) => scorer.result_for(&kept),
            (Gives::Best, None) if is_due || self.current.is_some() => {
                let found = scorer
                    .best(scorer.candidates())
                    .map(|best| scorer.result_for(&best));
                return self.finish_search(query, found);
            }
            (Gives::Count | Gives::Middle, _) if is_due => {
                let found = scorer.aggregate();
                return self.finish_search(query, found);
            }
            _ => return self.current,
        };
        self.store_tally(query, tally);
        Some(aim)
    }

    /// Starts the query's cooldown, and stores what it has found.
    fn finish_search(&mut self, query: &Query, found: Option<(Aim, QueryStats)>) -> Option<Aim> {
        self.next_search = if query.every > 0.0 {
            self.senses.now.after(query.every)
        } else {
            Default::default()
        };
        let (aim, tally) = found?;
        self.store_tally(query, tally);
        Some(aim)
    }

    fn store_tally(&mut self, query: &Query, tally: QueryStats) {
        if query.value.is_some() || query.gives != Gives::Best {
            self.board.rule_memory.set_query_stats(self.target, tally);
        }
    }
}

impl Scorer<'_, '_> {
    fn result_for(&self, best: &Candidate) -> (Aim, QueryStats) {
        (
            self.aim_at(best),
            QueryStats {
                count: 1,
                value: self.value(best),
            },
        )
    }

    /// The best candidate or the weighted centre of all, with their count and the sum of their
    /// values.
    fn aggregate(&self) -> Option<(Aim, QueryStats)> {
        let passed = Vec::from_iter(
            self.candidates()
                .into_iter()
                .filter_map(|candidate| Some((self.test_and_score(&candidate)?, candidate))),
        );
        let (_, best) = passed.iter().min_by(|a, b| a.0.rank(b.0))?;
        let tally = QueryStats {
            count: passed.len() as u32,
            value: passed
                .iter()
                .map(|(_, candidate)| self.value(candidate))
                .sum(),
        };
        if self.query.gives == Gives::Count {
            return Some((self.aim_at(best), tally));
        }
        let senses = self.search.senses;
        let place = |candidate: &Candidate| {
            candidate.aim.place.centre + candidate.velocity * self.query.lead
        };
        let weight: f32 = passed.iter().map(|(score, _)| score.score).sum();
        let middle: Vec2 = passed
            .iter()
            .map(|(score, candidate)| place(candidate) * (score.score / weight))
            .sum();
        let cell = senses.world.map().clamp(Cell::of(middle));
        let is_open = cell == Cell::of(middle) && senses.ground.is_open(cell);
        let ground = if is_open {
            middle
        } else {
            senses
                .ground
                .nearest(cell, |_| true)
                .unwrap_or(cell)
                .centre()
        };
        Some((Aim::ground(ground, senses.now), tally))
    }
}
