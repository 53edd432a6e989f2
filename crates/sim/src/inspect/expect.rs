//! Checks a level's `expect` list against a game, tick by tick.

use std::collections::BTreeMap;

use ironwill_mind::ActionId;

use super::UnitView;
use crate::game::Game;
use crate::ids::{TeamId, UnitId};
use crate::level::{Assertion, Expected, Outcome};
use crate::state::{Command, Record, UnitEvent, total};
use crate::tick::holds;
use crate::time::Tick;

/// Seconds for which a test runs if no expectation names a time.
const USUAL_LENGTH: f64 = 600.0;
/// The most units whose minds are shown for one failure.
const MOST_SHOWN: usize = 4;

/// How one expectation came out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExpectationResult {
    /// The expectation as a sentence.
    pub expectation: String,
    /// If it failed: what happened instead, and the minds concerned at that moment.
    pub failure: Option<String>,
}

/// Watches for one expectation.
struct ExpectationWatcher<'a> {
    expected: &'a Expected,
    end: Tick,
    switches: BTreeMap<UnitId, u32>,
    /// What a running total of each unit stood at when the watch began.
    baselines: BTreeMap<UnitId, f32>,
}

impl Game {
    /// Plays on until every expectation of the level has held or failed.
    pub fn examine(&mut self) -> Vec<ExpectationResult> {
        let level = self.level().clone();
        let unsolved =
            level.expect.iter().filter(|expected| !matches!(expected.claim, Assertion::Solved | Assertion::LazyLoses));
        let last = unsolved.filter_map(|expected| expected.to).max().unwrap_or(Tick::at(USUAL_LENGTH));
        let mut open: Vec<_> = level
            .expect
            .iter()
            .map(|expected| ExpectationWatcher {
                expected,
                // One that starts after all others have ended is still watched for the usual time.
                end: expected.to.unwrap_or(if expected.from < last {
                    last
                } else {
                    expected.from.after(USUAL_LENGTH as f32)
                }),
                switches: BTreeMap::new(),
                baselines: BTreeMap::new(),
            })
            .collect();
        let in_other_games = |examiner: &ExpectationWatcher| match examiner.expected.claim {
            Assertion::Solved => Some(self.try_solution(examiner.end)),
            Assertion::LazyLoses => Some(self.try_lazy_ways(examiner.end)),
            _ => None,
        };
        let mut results: Vec<Option<Result<(), String>>> = open.iter().map(in_other_games).collect();
        while results.iter().any(Option::is_none) {
            self.step();
            for (examiner, result) in open.iter_mut().zip(&mut results).filter(|(_, result)| result.is_none()) {
                *result = examiner.judge(self);
            }
        }
        let verdict = |(expected, result): (&Expected, Option<Result<(), String>>)| ExpectationResult {
            expectation: expected.words.clone(),
            failure: result.and_then(Result::err),
        };
        level.expect.iter().zip(results).map(verdict).collect()
    }

    fn try_solution(&self, end: Tick) -> Result<(), String> {
        let mut game = Self::from_snapshot(&self.snapshot());
        game.submit(Command::Solve);
        game.run_until(end);
        match game.outcome() {
            Outcome::Won if self.level().has_solution() => Ok(()),
            Outcome::Won => Err("the level has no solution".to_owned()),
            outcome => Err(failure(&game, &format!("the level was {outcome}"), std::iter::empty())),
        }
    }

    fn try_lazy_ways(&self, end: Tick) -> Result<(), String> {
        self.level().lazy_ways().next().ok_or("the level has no lazy way")?;
        for way in self.level().lazy_ways() {
            let level = self.level().with_lazy_way(way).map_err(|errors| errors.to_string())?;
            let mut game = Self::new(level.into(), self.seed());
            game.submit(Command::Solve);
            game.run_until(end);
            if game.outcome() != Outcome::Lost {
                return Err(failure(
                    &game,
                    &format!("{way:?} had left the level {}", game.outcome()),
                    std::iter::empty(),
                ));
            }
        }
        Ok(())
    }
}

impl ExpectationWatcher<'_> {
    /// `None` while it is too early to say.
    fn judge(&mut self, game: &Game) -> Option<Result<(), String>> {
        let Expected { who, claim, from, .. } = self.expected;
        let decided = game.outcome() != Outcome::Undecided;
        let due = game.tick() >= self.end;
        let subjects = || game.units().filter(|view| view.unit.is_among(who));
        let records = game.records().iter().filter(|record| {
            record.tick >= *from && game.unit(record.unit).is_some_and(|view| view.unit.is_among(who))
        });
        let culprit = |test: &mut dyn FnMut(&Record) -> bool| {
            records.clone().find(|record| test(record)).and_then(|record| game.unit(record.unit))
        };
        let happened = |what: &dyn Fn(&UnitEvent) -> bool| culprit(&mut |record| what(&record.what));
        let must = |holds: bool| match (holds, decided || due) {
            (true, _) => Some(Ok(())),
            (false, true) if decided => {
                Some(Err(failure(game, &format!("the level was {}", game.outcome()), subjects())))
            }
            (false, true) => Some(Err(failure(game, "it had not happened", subjects()))),
            (false, false) => None,
        };
        let must_not = |culprit: Option<UnitView>| match culprit {
            Some(view) => Some(Err(failure(game, &format!("{} did", view.unit.name), [view].into_iter()))),
            None if decided && game.tick() < *from => Some(Err(failure(
                game,
                &format!("the level was {}, before this was looked at", game.outcome()),
                subjects(),
            ))),
            None => (decided || due).then_some(Ok(())),
        };
        let mut exceeds = |total: fn(&UnitView) -> f32, most: f32| {
            let mut watched = subjects().filter(|view| view.is_alive() && game.tick() >= *from);
            let culprit =
                watched.find(|view| total(view) - *self.baselines.entry(view.unit.id).or_insert(total(view)) > most);
            must_not(culprit).map(|result| result.map_err(|failure| failure.replacen(" did", " went over that", 1)))
        };
        match *claim {
            Assertion::Ends(outcome) => must(decided && outcome.is_none_or(|outcome| outcome == game.outcome())),
            Assertion::Holds(ref condition) => {
                must(game.tick() >= *from && holds(game.world(), condition, TeamId::PLAYER))
            }
            Assertion::Always(ref condition)
                if game.tick() >= *from && !holds(game.world(), condition, TeamId::PLAYER) =>
            {
                Some(Err(failure(game, "it did not hold", subjects())))
            }
            Assertion::Always(_) => must_not(None),
            Assertion::Plans(least, using) => {
                let will_do =
                    |steps: &[ActionId]| steps.len() >= least && using.is_none_or(|action| steps.contains(&action));
                must(happened(&|what| matches!(what, UnitEvent::Plan(_, steps) if will_do(steps))).is_some())
            }
            Assertion::Solved | Assertion::LazyLoses => None,
            Assertion::TakesUp(goal) => must(happened(&|what| *what == UnitEvent::Goal(goal)).is_some()),
            Assertion::Does(action) => must(happened(&|what| *what == UnitEvent::Action(action)).is_some()),
            Assertion::Suggested(goal) => {
                must(happened(&|what| matches!(what, UnitEvent::Suggested(other, _) if *other == goal)).is_some())
            }
            Assertion::Dies => must(subjects().next().is_some() && subjects().all(|view| !view.is_alive())),
            Assertion::Never(goal) => must_not(happened(&|what| *what == UnitEvent::Goal(goal))),
            Assertion::Survives => must_not(happened(&|what| matches!(what, UnitEvent::Died(_)))),
            Assertion::Switches(most) => must_not(culprit(&mut |record| {
                // A unit's first goal is no switch.
                matches!(record.what, UnitEvent::Goal(_))
                    && *self.switches.entry(record.unit).and_modify(|count| *count += 1).or_insert(0) > most
            }))
            .map(|result| result.map_err(|failure| failure.replacen(" did", " switched once more", 1))),
            Assertion::Walks(most) => exceeds(|view| view.body.walked, most),
            Assertion::Searches(most) => exceeds(|view| view.mind.searches() as f32, most as f32),
            Assertion::At { .. } if !due && !decided => None,
            Assertion::At { goal, near, health, carrying } => {
                let amiss = |view: &UnitView| {
                    !view.is_alive()
                        || goal.is_some_and(|goal| view.mind.goal() != Some(goal))
                        || near.is_some_and(|(cell, within)| view.body.at.distance(cell.centre()) > within)
                        || health.is_some_and(|least| view.body.health * 100.0 < least - 0.01)
                        || carrying.is_some_and(|amount| total(view.carried(), None) != amount)
                };
                Some(match (subjects().next(), subjects().find(amiss)) {
                    (None, _) => Err(failure(game, "no such unit was there", subjects())),
                    (_, Some(_)) => Err(failure(game, "it was not so", subjects().filter(amiss))),
                    (_, None) => Ok(()),
                })
            }
        }
    }
}

/// With no `subjects`, the first team's units are shown.
fn failure<'a>(game: &'a Game, what: &str, subjects: impl Iterator<Item = UnitView<'a>>) -> String {
    let mut shown: Vec<UnitView> = subjects.take(MOST_SHOWN).collect();
    if shown.is_empty() {
        shown.extend(game.units().filter(|view| view.is_alive() && view.unit.team == TeamId::PLAYER).take(MOST_SHOWN));
    }
    let mut text = format!("at {:.1} s {what}", game.tick().seconds());
    for view in shown {
        let at = view.body.at;
        let health = view.body.health * 100.0;
        text += &format!(
            "\n{} at ({:.1}, {:.1}), health {health:.0}%\n  {}",
            view.unit.name,
            at.x,
            at.y,
            view.summary().replace('\n', "\n  ")
        );
    }
    text
}
