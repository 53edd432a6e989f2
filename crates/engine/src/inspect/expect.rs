//! Checks a level's `expect` list against a game, tick by tick.

use std::collections::BTreeMap;

use ironwill_level::{Assertion, CompiledExpectation, GroupSelector, Outcome};
use ironwill_mind::ActionId;
use ironwill_rules::{Holder, MindKind, TeamId, Thing, Tick};

use super::UnitView;
use crate::game::Game;
use crate::state::{Body, Command, GameEvent, GameEvents, Squad, UnitEvent, mind_of, total_amount};
use crate::tick::{bearers, holds};

/// How many seconds a test runs if no expectation names a time.
const DEFAULT_SECONDS: f64 = 600.0;
/// The maximum number of units whose minds are shown for one failure.
const MAX_SHOWN: usize = 4;

/// The result of one expectation.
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
    expected: &'a CompiledExpectation,
    end: Tick,
    switches: BTreeMap<Holder, u32>,
    /// Each one's running total, such as distance walked, when the watch began.
    baselines: BTreeMap<Holder, f32>,
    /// Whether a group that it is about has thought. If none does, nothing has been tested.
    has_thought: bool,
}

impl Game {
    /// Plays on until every expectation of the level has held or failed.
    pub fn check_expectations(&mut self) -> Vec<ExpectationResult> {
        let level = self.level().clone();
        let unsolved = level.expect.iter().filter(|expected| {
            !matches!(expected.assertion, Assertion::Solved | Assertion::LazyLoses)
        });
        let last = unsolved
            .filter_map(|expected| expected.to)
            .max()
            .unwrap_or(Tick::at(DEFAULT_SECONDS));
        let mut watchers = Vec::from_iter(
            level
                .expect
                .iter()
                .map(|expected| ExpectationWatcher::new(expected, last)),
        );
        let in_other_games = |watcher: &ExpectationWatcher| match watcher.expected.assertion {
            Assertion::Solved => Some(self.try_solution(watcher.end)),
            Assertion::LazyLoses => Some(self.try_lazy_ways(watcher.end)),
            _ => None,
        };
        let mut results: Vec<Option<Result<(), String>>> =
            watchers.iter().map(in_other_games).collect();
        while results.iter().any(Option::is_none) {
            self.step();
            for (watcher, result) in watchers
                .iter_mut()
                .zip(&mut results)
                .filter(|(_, result)| result.is_none())
            {
                *result = watcher.judge(self);
            }
        }
        let verdict = |(expected, result): (&CompiledExpectation, Option<Result<(), String>>)| {
            ExpectationResult {
                expectation: expected.description.clone(),
                failure: result.and_then(Result::err),
            }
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
            outcome => Err(failure(
                &game,
                &format!("the level was {outcome}"),
                std::iter::empty(),
            )),
        }
    }

    fn try_lazy_ways(&self, end: Tick) -> Result<(), String> {
        self.level()
            .lazy_ways()
            .next()
            .ok_or("the level has no lazy way")?;
        for way in self.level().lazy_ways() {
            let level = self
                .level()
                .with_lazy_way(way)
                .map_err(|errors| errors.to_string())?;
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

impl<'a> ExpectationWatcher<'a> {
    /// `last_end` is the latest time that the level's expectations name.
    fn new(expected: &'a CompiledExpectation, last_end: Tick) -> Self {
        // An expectation that starts after all others have ended is still watched for the default
        // time.
        let default_end = if expected.from < last_end {
            last_end
        } else {
            expected.from.after(DEFAULT_SECONDS as f32)
        };
        Self {
            expected,
            end: expected.to.unwrap_or(default_end),
            switches: BTreeMap::new(),
            baselines: BTreeMap::new(),
            has_thought: false,
        }
    }

    /// Whether the level is decided or the expectation's time is up.
    fn is_over(&self, game: &Game) -> bool {
        game.outcome() != Outcome::Undecided || game.tick() >= self.end
    }

    /// Passes as soon as `holds` is true, and fails if the watch ends first.
    fn must(&self, game: &Game, holds: bool) -> Option<Result<(), String>> {
        if holds {
            Some(Ok(()))
        } else if game.outcome() != Outcome::Undecided {
            Some(Err(failure(
                game,
                &format!("the level was {}", game.outcome()),
                subjects(game, self.expected),
            )))
        } else {
            self.is_over(game).then(|| {
                Err(failure(
                    game,
                    "it had not happened",
                    subjects(game, self.expected),
                ))
            })
        }
    }

    /// Fails as soon as there is a `culprit`, and passes if the watch ends first.
    fn must_not(&self, game: &Game, culprit: Option<Holder>) -> Option<Result<(), String>> {
        match culprit {
            Some(holder) => Some(Err(failure(
                game,
                &format!("{} did", game.name_of_holder(holder)),
                [holder],
            ))),
            None if game.outcome() != Outcome::Undecided && game.tick() < self.expected.from => {
                Some(Err(failure(
                    game,
                    &format!(
                        "the level was {}, before this was looked at",
                        game.outcome()
                    ),
                    subjects(game, self.expected),
                )))
            }
            None if !self.is_over(game) => None,
            None => Some(match &self.expected.groups {
                Some(groups) if !self.has_thought => {
                    let noun = groups.mind_kind().noun();
                    Err(failure(
                        game,
                        &format!("no such {noun} had been thinking"),
                        [],
                    ))
                }
                _ => Ok(()),
            }),
        }
    }

    /// Fails as soon as the `total` of one of its subjects has grown by more than `max` since the watch
    /// began.
    fn must_not_exceed(
        &mut self,
        game: &Game,
        total: fn(&Game, Holder) -> Option<f32>,
        max: f32,
    ) -> Option<Result<(), String>> {
        let is_watching = game.tick() >= self.expected.from;
        let culprit = subjects(game, self.expected)
            .into_iter()
            .filter(|_| is_watching)
            .find(|&holder| {
                total(game, holder).is_some_and(|total| {
                    total - *self.baselines.entry(holder).or_insert(total) > max
                })
            });
        let result = self.must_not(game, culprit)?;
        Some(result.map_err(|failure| failure.replacen(" did", " went over that", 1)))
    }

    /// Fails as soon as a unit has switched its goal more than `max` times.
    fn must_not_switch(&mut self, game: &Game, max: u32) -> Option<Result<(), String>> {
        let expected = self.expected;
        let culprit = find_subject(game, expected, |holder, what| {
            // A mind's first goal is not a switch.
            matches!(what, UnitEvent::Goal(_))
                && *self
                    .switches
                    .entry(holder)
                    .and_modify(|count| *count += 1)
                    .or_insert(0)
                    > max
        });
        let result = self.must_not(game, culprit)?;
        Some(result.map_err(|failure| failure.replacen(" did", " switched once more", 1)))
    }

    /// Checks the expectation after a tick. Returns `None` while it is too early to say.
    fn judge(&mut self, game: &Game) -> Option<Result<(), String>> {
        let expected = self.expected;
        let CompiledExpectation {
            assertion, from, ..
        } = expected;
        let decided = game.outcome() != Outcome::Undecided;
        let subjects = || subjects(game, expected);
        let is_thinking = |holder| {
            mind_of(game.world(), holder).is_some_and(|(mind, _)| !mind.ranking().is_empty())
        };
        self.has_thought = self.has_thought
            || expected.groups.is_some() && subjects().into_iter().any(is_thinking);
        let happened = |what: &dyn Fn(&UnitEvent) -> bool| {
            find_subject(game, expected, |_, event| what(event))
        };
        match *assertion {
            Assertion::Ends(outcome) => self.must(
                game,
                decided && outcome.is_none_or(|outcome| outcome == game.outcome()),
            ),
            Assertion::Holds(ref condition) => self.must(
                game,
                game.tick() >= *from && holds(game.world(), condition, TeamId::PLAYER),
            ),
            Assertion::Always(ref condition)
                if game.tick() >= *from && !holds(game.world(), condition, TeamId::PLAYER) =>
            {
                Some(Err(failure(game, "it did not hold", subjects())))
            }
            Assertion::Always(_) => self.must_not(game, None),
            Assertion::Plans(min_steps, using) => {
                let is_match = |steps: &[ActionId]| {
                    steps.len() >= min_steps && using.is_none_or(|action| steps.contains(&action))
                };
                self.must(
                    game,
                    happened(&|what| matches!(what, UnitEvent::Plan(_, steps) if is_match(steps)))
                        .is_some(),
                )
            }
            Assertion::Solved | Assertion::LazyLoses => None,
            Assertion::TakesUp(goal) => self.must(
                game,
                happened(&|what| *what == UnitEvent::Goal(goal)).is_some(),
            ),
            Assertion::Does(action) => self.must(
                game,
                happened(&|what| *what == UnitEvent::Action(action)).is_some(),
            ),
            Assertion::Suggested(goal) => {
                let unit = happened(
                    &|what| matches!(what, UnitEvent::Suggested(other, _) if *other == goal),
                );
                self.must(game, unit.is_some())
            }
            Assertion::Dies => self.must(
                game,
                !subjects().is_empty()
                    && subjects()
                        .into_iter()
                        .all(|holder| living(game, holder).is_none()),
            ),
            Assertion::Never(goal) => {
                self.must_not(game, happened(&|what| *what == UnitEvent::Goal(goal)))
            }
            Assertion::Survives => {
                self.must_not(game, happened(&|what| matches!(what, UnitEvent::Died(_))))
            }
            Assertion::Switches(max) => self.must_not_switch(game, max),
            Assertion::Walks(max) => self.must_not_exceed(
                game,
                |game, holder| Some(living(game, holder)?.body.walked),
                max,
            ),
            Assertion::Searches(max) => self.must_not_exceed(
                game,
                |game, holder| Some(mind_of(game.world(), holder)?.0.searches() as f32),
                max as f32,
            ),
            Assertion::At { .. } if !self.is_over(game) => None,
            Assertion::At {
                goal,
                near,
                health,
                carrying,
            } => {
                let is_misplaced = |view: UnitView| {
                    near.is_some_and(|(cell, within)| view.body.at.distance(cell.centre()) > within)
                        || health.is_some_and(|least| view.body.health * 100.0 < least - 0.01)
                        || carrying
                            .is_some_and(|amount| total_amount(view.carried(), None) != amount)
                };
                let is_wrong = |&holder: &Holder| {
                    goal.is_some()
                        && mind_of(game.world(), holder).and_then(|(mind, _)| mind.goal()) != goal
                        || expected.groups.is_none()
                            && living(game, holder).is_none_or(is_misplaced)
                };
                let noun = expected
                    .groups
                    .as_ref()
                    .map_or("unit", |groups| groups.mind_kind().noun());
                Some(
                    match Vec::from_iter(subjects().into_iter().filter(is_wrong)) {
                        _ if subjects().is_empty() => {
                            Err(failure(game, &format!("no such {noun} was there"), []))
                        }
                        wrong if wrong.is_empty() => Ok(()),
                        wrong => Err(failure(game, "it was not so", wrong)),
                    },
                )
            }
        }
    }
}

fn living(game: &Game, holder: Holder) -> Option<UnitView<'_>> {
    unit_of(game, holder).filter(UnitView::is_alive)
}

fn unit_of(game: &Game, holder: Holder) -> Option<UnitView<'_>> {
    let Holder::Thing(Thing::Unit(id)) = holder else {
        return None;
    };
    game.unit(id)
}

/// The units, squads, commanders or buildings that `expected` is about.
fn subjects(game: &Game, expected: &CompiledExpectation) -> Vec<Holder> {
    let squads = |is_meant: &dyn Fn(&Squad) -> bool| {
        game.squads()
            .iter()
            .filter(|squad| is_meant(squad))
            .map(|squad| Holder::Squad(squad.id))
            .collect()
    };
    match &expected.groups {
        None => game
            .units()
            .filter(|view| view.unit.is_among(&expected.who))
            .map(|view| view.unit.id.into())
            .collect(),
        Some(GroupSelector::Squad(name)) => {
            squads(&|squad| squad.name.to_lowercase() == name.to_lowercase())
        }
        Some(GroupSelector::SquadsOf(team)) => squads(&|squad| squad.team == *team),
        Some(GroupSelector::Commander(team)) => Vec::from_iter(
            game.level()
                .commander_of(*team)
                .map(|_| Holder::Team(*team)),
        ),
        Some(GroupSelector::Buildings(buildings)) => bearers(game.world(), buildings)
            .into_iter()
            .map(|own| own.holder)
            .collect(),
    }
}

/// The events of the last tick, each with the unit or the group whose it is.
fn events(game: &Game) -> impl Iterator<Item = (Holder, &UnitEvent)> {
    let of_units = game.records().iter().filter_map(|record| {
        Some(match &record.what {
            UnitEvent::InSquad(name, what) => (
                Holder::Squad(game.squads().iter().find(|squad| squad.name == *name)?.id),
                &**what,
            ),
            UnitEvent::InCommand(what) => {
                (Holder::Team(game.unit(record.unit)?.unit.team), &**what)
            }
            what => (record.unit.into(), what),
        })
    });
    of_units.chain(
        game.world()
            .resource::<GameEvents>()
            .0
            .iter()
            .filter_map(|event| match event {
                GameEvent::Thought(holder, _, UnitEvent::InCommand(what)) => {
                    Some((*holder, &**what))
                }
                GameEvent::Thought(holder, _, what) => Some((*holder, what)),
                _ => None,
            }),
    )
}

/// The first that `expected` is about, and that has an event in the last tick which passes `test`.
fn find_subject(
    game: &Game,
    expected: &CompiledExpectation,
    mut test: impl FnMut(Holder, &UnitEvent) -> bool,
) -> Option<Holder> {
    let is_subject = |holder| match expected.groups {
        None => unit_of(game, holder).is_some_and(|view| view.unit.is_among(&expected.who)),
        Some(_) => {
            MindKind::of(holder) != MindKind::Unit && subjects(game, expected).contains(&holder)
        }
    };
    let mut events =
        events(game).filter(|&(holder, _)| game.tick() > expected.from && is_subject(holder));
    events
        .find(|&(holder, what)| test(holder, what))
        .map(|(holder, _)| holder)
}

/// The message for a failed expectation. With no `subjects`, the first team's units are shown.
fn failure(game: &Game, what: &str, subjects: impl IntoIterator<Item = Holder>) -> String {
    let mut shown = Vec::from_iter(subjects.into_iter().take(MAX_SHOWN));
    if shown.is_empty() {
        let own = game
            .units()
            .filter(|view| view.is_alive() && view.unit.team == TeamId::PLAYER);
        shown.extend(own.take(MAX_SHOWN).map(|view| Holder::from(view.unit.id)));
    }
    let mut text = format!("at {:.1} s {what}", game.tick().seconds());
    for holder in shown {
        let state = match unit_of(game, holder) {
            Some(view) => {
                let Body { at, health, .. } = view.body;
                format!(
                    " at ({:.1}, {:.1}), health {:.0}%\n{}",
                    at.x,
                    at.y,
                    health * 100.0,
                    view.summary()
                )
            }
            None => format!(
                ", a {}\n{}",
                MindKind::of(holder).noun(),
                game.mind(holder)
                    .map(|view| view.summary())
                    .unwrap_or_default()
            ),
        };
        text += &format!(
            "\n{}{}",
            game.name_of_holder(holder),
            state.replace('\n', "\n  ")
        );
    }
    text
}
