//! Queries: candidates that the unit knows of, put through the tests, factors and costs that its rules give.

mod appraisal;
mod candidates;
mod choice;
mod danger;
mod features;

use bevy_math::Vec2;

pub(in crate::tick::sense) use self::appraisal::appraise;
pub use self::appraisal::{Appraisal, Candidate, Remark};
pub(super) use self::candidates::Entrant;
pub(super) use self::choice::Judge;
use super::Search;
use crate::map::Cell;
use crate::rules::{Candidates, Gives, Query};
use crate::state::{Aim, QueryTally};

impl Search<'_> {
    pub(super) fn run(&mut self, query: &Query) -> Option<Aim> {
        let aim = match query.of {
            Candidates::Foes => self.enemy(query),
            Candidates::Workings => self.deposit(query),
            Candidates::Refuges => self.refuge(query),
            Candidates::Shelters => self.cover(query),
            _ => return self.run_plain(query),
        }?;
        if self.senses.rules.needs.valued.contains(self.target) {
            let judge = Judge::new(self, query);
            let chosen = judge.entrants().into_iter().find(|entrant| entrant.aim.thing == aim.thing);
            let value = judge.value(&chosen.unwrap_or_else(|| Entrant::new(aim)));
            drop(judge);
            self.note(query, QueryTally { count: 1, value });
        }
        Some(aim)
    }

    /// For candidates that have no rule of their own for when to look again.
    fn run_plain(&mut self, query: &Query) -> Option<Aim> {
        let is_due = self.senses.now >= self.next_search;
        let judge = Judge::new(self, query);
        let kept = (query.keep || !is_due).then(|| judge.still_current()).flatten();
        let (aim, tally) = match (query.gives, kept) {
            (Gives::Best, Some(kept)) => judge.as_the_best(&kept),
            (Gives::Best, None) if is_due || self.current.is_some() => {
                let found = judge.best(judge.entrants()).map(|best| judge.as_the_best(&best));
                return self.conclude(query, found);
            }
            (Gives::Count | Gives::Middle, _) if is_due => {
                let found = judge.all_together();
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

impl Judge<'_, '_> {
    fn as_the_best(&self, best: &Entrant) -> (Aim, QueryTally) {
        (self.aim_at(best), QueryTally { count: 1, value: self.value(best) })
    }

    /// The best, or the middle, with how many there are and the sum of their values.
    fn all_together(&self) -> Option<(Aim, QueryTally)> {
        let passed =
            Vec::from_iter(self.entrants().into_iter().filter_map(|entrant| Some((self.merit(&entrant)?, entrant))));
        let (_, best) = passed.iter().min_by(|a, b| a.0.rank(b.0))?;
        let tally = QueryTally {
            count: passed.len() as u32,
            value: passed.iter().map(|(_, entrant)| self.value(entrant)).sum(),
        };
        if self.query.gives == Gives::Count {
            return Some((self.aim_at(best), tally));
        }
        let senses = self.search.senses;
        let place = |entrant: &Entrant| entrant.aim.place.centre + entrant.velocity * self.query.lead;
        let weight: f32 = passed.iter().map(|(merit, _)| merit.score).sum();
        let middle: Vec2 = passed.iter().map(|(merit, entrant)| place(entrant) * (merit.score / weight)).sum();
        let cell = senses.world.map().clamp(Cell::of(middle));
        let is_open = cell == Cell::of(middle) && senses.ground.is_open(cell);
        let ground = if is_open { middle } else { senses.ground.nearest(cell, |_| true).unwrap_or(cell).centre() };
        Some((Aim::ground(ground, senses.now), tally))
    }
}
