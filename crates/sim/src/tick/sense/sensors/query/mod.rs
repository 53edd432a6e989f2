//! Queries: candidates that the unit knows of, put through the tests, factors and costs that its rules give.

mod appraisal;
mod candidates;
mod choice;
mod danger;
mod features;

use bevy_math::Vec2;

pub(in crate::tick::sense) use self::appraisal::appraise;
pub use self::appraisal::{ExplainedCandidate, ExplainedTerm, QueryExplanation};
pub(super) use self::candidates::Candidate;
pub(super) use self::choice::Scorer;
use super::Search;
use crate::map::Cell;
use crate::rules::{Generator, Gives, Query};
use crate::state::{Aim, QueryTally};

impl Search<'_> {
    pub(super) fn run(&mut self, query: &Query) -> Option<Aim> {
        let aim = match query.of {
            Generator::Foes => self.enemy(query),
            Generator::Workings => self.deposit(query),
            Generator::Refuges => self.refuge(query),
            Generator::Shelters => self.cover(query),
            _ => return self.run_plain(query),
        }?;
        if self.senses.rules.needs.valued.contains(self.target) {
            let scorer = Scorer::new(self, query);
            let chosen = scorer.candidates().into_iter().find(|candidate| candidate.aim.thing == aim.thing);
            let value = scorer.value(&chosen.unwrap_or_else(|| Candidate::new(aim)));
            drop(scorer);
            self.note(query, QueryTally { count: 1, value });
        }
        Some(aim)
    }

    /// For candidates that have no rule of their own for when to look again.
    fn run_plain(&mut self, query: &Query) -> Option<Aim> {
        let is_due = self.senses.now >= self.next_search;
        let scorer = Scorer::new(self, query);
        let kept = (query.keep || !is_due).then(|| scorer.still_current()).flatten();
        let (aim, tally) = match (query.gives, kept) {
            (Gives::Best, Some(kept)) => scorer.as_the_best(&kept),
            (Gives::Best, None) if is_due || self.current.is_some() => {
                let found = scorer.best(scorer.candidates()).map(|best| scorer.as_the_best(&best));
                return self.conclude(query, found);
            }
            (Gives::Count | Gives::Middle, _) if is_due => {
                let found = scorer.all_together();
                return self.conclude(query, found);
            }
            _ => return self.current,
        };
        self.note(query, tally);
        Some(aim)
    }

    fn conclude(&mut self, query: &Query, found: Option<(Aim, QueryTally)>) -> Option<Aim> {
        self.next_search = if query.every > 0.0 { self.senses.now.after(query.every) } else { Default::default() };
        let (aim, tally) = found?;
        self.note(query, tally);
        Some(aim)
    }

    fn note(&mut self, query: &Query, tally: QueryTally) {
        if query.value.is_some() || query.gives != Gives::Best {
            self.board.notes.note_tally(self.target, tally);
        }
    }
}

impl Scorer<'_, '_> {
    fn as_the_best(&self, best: &Candidate) -> (Aim, QueryTally) {
        (self.aim_at(best), QueryTally { count: 1, value: self.value(best) })
    }

    /// The best, or the middle, with how many there are and the sum of their values.
    fn all_together(&self) -> Option<(Aim, QueryTally)> {
        let passed = Vec::from_iter(
            self.candidates().into_iter().filter_map(|candidate| Some((self.score(&candidate)?, candidate))),
        );
        let (_, best) = passed.iter().min_by(|a, b| a.0.rank(b.0))?;
        let tally = QueryTally {
            count: passed.len() as u32,
            value: passed.iter().map(|(_, candidate)| self.value(candidate)).sum(),
        };
        if self.query.gives == Gives::Count {
            return Some((self.aim_at(best), tally));
        }
        let senses = self.search.senses;
        let place = |candidate: &Candidate| candidate.aim.place.centre + candidate.velocity * self.query.lead;
        let weight: f32 = passed.iter().map(|(score, _)| score.score).sum();
        let middle: Vec2 = passed.iter().map(|(score, candidate)| place(candidate) * (score.score / weight)).sum();
        let cell = senses.world.map().clamp(Cell::of(middle));
        let is_open = cell == Cell::of(middle) && senses.ground.is_open(cell);
        let ground = if is_open { middle } else { senses.ground.nearest(cell, |_| true).unwrap_or(cell).centre() };
        Some((Aim::ground(ground, senses.now), tally))
    }
}
