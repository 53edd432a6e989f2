//! Expectations: what a level says must happen. `ironwill test` checks them.

use documented::DocumentedFields;
use ironwill_map::Cell;
use ironwill_mind::{ActionId, GoalId, Mistake, in_range};
use ironwill_rules::{MindKind, Tick};
use serde::Deserialize;

use crate::compile::{LevelScope, to_tick};
use crate::selector::GroupSelector;
use crate::spec::ConditionSpec;
use crate::{Condition, Outcome, UnitSelector};

#[derive(Clone, Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(crate) enum Expectation {
    /// `Won(by: 90)` expects the level to be won within that many seconds.
    Won { by: f32 },
    /// `Lost(by: 90)` expects the level to be lost within that many seconds.
    Lost { by: f32 },
    /// `Decided(by: 90)` expects the level to be either won or lost within that many seconds.
    Decided { by: f32 },
    /// `Solved(by: 90)` expects a separate game, played by the level's `solution`, to be won within
    /// that many seconds.
    Solved { by: f32 },
    /// `LazyLoses(by: 90)` expects separate games, one for each of the level's `lazy` ways, all to
    /// be lost within that many seconds.
    LazyLoses { by: f32 },
    /// `Holds(condition: Built("house"), after: 10, by: 60)` expects the condition to hold at some
    /// time between `after` and `by`. `after` can be left out.
    Holds {
        condition: ConditionSpec,
        after: Option<f32>,
        by: f32,
    },
    /// `Always(condition: Have("base", 1), after: 10, until: 60)` expects the condition to hold all
    /// the time between `after` and `until`. Either time can be left out.
    Always {
        condition: ConditionSpec,
        after: Option<f32>,
        until: Option<f32>,
    },
    /// `Plans(who: "ada", steps: 3, using: "rush", after: 10, by: 60)` expects one of those named
    /// to make a plan of at least so many `steps` that includes the action in `using`, between
    /// `after` and `by`. Only `who` and `by` are required.
    Plans {
        who: String,
        steps: Option<usize>,
        using: Option<String>,
        after: Option<f32>,
        by: f32,
    },
    /// `TakesUp(who: "ada", goal: "attack", after: 10, by: 15)` expects one of those named to take
    /// up the goal between `after` and `by`. `after` can be left out.
    TakesUp {
        who: String,
        goal: String,
        after: Option<f32>,
        by: f32,
    },
    /// `Does(who: "ada", action: "rush", after: 10, by: 15)` expects one of those named to start
    /// the action between `after` and `by`. `after` can be left out.
    Does {
        who: String,
        action: String,
        after: Option<f32>,
        by: f32,
    },
    /// `Suggested(who: "ada", goal: "suppress", after: 10, by: 15)` expects a squad to suggest the
    /// goal to one of the named units between `after` and `by`. `after` can be left out.
    Suggested {
        who: String,
        goal: String,
        after: Option<f32>,
        by: f32,
    },
    /// `Dies(who: "scout", by: 85)` expects all of the named units to be dead by that time.
    Dies { who: String, by: f32 },
    /// `Never(who: "ada", goal: "flee", until: 60)` expects none of those named to take up the goal
    /// before `until`, or without it, in the whole test.
    Never {
        who: String,
        goal: String,
        until: Option<f32>,
    },
    /// `Survives(who: "miner", until: 60)` expects none of the named units to die before `until`,
    /// or without it, in the whole test.
    Survives { who: String, until: Option<f32> },
    /// `Switches(who: "ada", at_most: 4, until: 60)` expects none of those named to change goal
    /// more than `at_most` times before `until`, or without it, in the whole test.
    Switches {
        who: String,
        at_most: u32,
        until: Option<f32>,
    },
    /// `Walks(who: "ada", at_most: 30, after: 10, until: 60)` expects none of the named units to
    /// walk more than `at_most` cells between `after` and `until`. Either time can be left out.
    Walks {
        who: String,
        at_most: f32,
        after: Option<f32>,
        until: Option<f32>,
    },
    /// `Searches(who: "ada", at_most: 5, after: 10, until: 60)` expects none of those named to
    /// begin more than `at_most` searches for a plan between `after` and `until`. Either time can
    /// be left out.
    Searches {
        who: String,
        at_most: u32,
        after: Option<f32>,
        until: Option<f32>,
    },
    /// `At(who: "ada", time: 8, near: (28, 1))` expects all of those named to be alive at that
    /// `time`, and to pass each test that is given. With `goal` they must pursue that goal. With
    /// `near` they must be `within` so many cells of that cell, which is 1 unless given. With
    /// `health` they must have at least that percentage of their health, and with `carrying` they
    /// must carry that amount.
    At {
        who: String,
        time: f32,
        goal: Option<String>,
        near: Option<Cell>,
        within: Option<f32>,
        health: Option<f32>,
        carrying: Option<u32>,
    },
}

#[derive(Clone, Debug)]
pub enum Assertion {
    /// `None` accepts either outcome.
    Ends(Option<Outcome>),
    /// A separate game, played by the solution, is won.
    Solved,
    /// Separate games, one for each lazy way, are all lost.
    LazyLoses,
    Holds(Condition),
    Always(Condition),
    /// A plan of at least this many steps is made, and includes the action if one is given.
    Plans(usize, Option<ActionId>),
    TakesUp(GoalId),
    Does(ActionId),
    Suggested(GoalId),
    Dies,
    Never(GoalId),
    Survives,
    Switches(u32),
    Walks(f32),
    Searches(u32),
    At {
        goal: Option<GoalId>,
        near: Option<(Cell, f32)>,
        health: Option<f32>,
        carrying: Option<u32>,
    },
}

#[derive(Clone, Debug)]
pub struct CompiledExpectation {
    /// The expectation as a sentence.
    pub description: String,
    pub who: UnitSelector,
    /// The squads, the commander or the buildings that it is about, in place of units.
    pub groups: Option<GroupSelector>,
    pub assertion: Assertion,
    pub from: Tick,
    /// `None` lasts for as long as the test runs.
    pub to: Option<Tick>,
}

impl Expectation {
    /// It is about units if it can be. Otherwise it is about the first group that `who` could mean
    /// and that has its goal or action.
    pub(super) fn compile(&self, scope: &LevelScope) -> Result<CompiledExpectation, Mistake> {
        let of_units = self.compile_for(scope, None);
        let (Err(_), Some(who)) = (&of_units, self.thinker()) else {
            return of_units;
        };
        // Without this, a mistyped group would be reported as an unknown goal of units.
        if scope.groups(who).is_empty() {
            scope.who(who)?;
        }
        let of_groups = scope
            .groups(who)
            .into_iter()
            .map(|group| self.compile_for(scope, Some(group)));
        let results = Vec::from_iter(of_groups);
        let fallback = results.first().filter(|_| scope.who(who).is_err());
        results
            .iter()
            .find(|result| result.is_ok())
            .or(fallback)
            .cloned()
            .unwrap_or(of_units)
    }

    /// Whom it is about, if it is about no more than a mind.
    fn thinker(&self) -> Option<&str> {
        match self {
            Self::Plans { who, .. }
            | Self::TakesUp { who, .. }
            | Self::Does { who, .. }
            | Self::Never { who, .. }
            | Self::Switches { who, .. }
            | Self::Searches { who, .. }
            | Self::At {
                who,
                near: None,
                health: None,
                carrying: None,
                ..
            } => Some(who),
            _ => None,
        }
    }

    fn compile_for(
        &self,
        scope: &LevelScope,
        groups: Option<GroupSelector>,
    ) -> Result<CompiledExpectation, Mistake> {
        let placement = scope.placement;
        let mind = placement.rules.of(groups
            .as_ref()
            .map_or(MindKind::Unit, GroupSelector::mind_kind));
        let (goals, actions) = (mind.goals(), mind.actions());
        let (who, words, assertion, from, to) = match self.clone() {
            Self::Won { by } => (
                None,
                "the level is won".into(),
                Assertion::Ends(Some(Outcome::Won)),
                None,
                Some(by),
            ),
            Self::Lost { by } => (
                None,
                "the level is lost".into(),
                Assertion::Ends(Some(Outcome::Lost)),
                None,
                Some(by),
            ),
            Self::Decided { by } => (
                None,
                "the level is won or lost".into(),
                Assertion::Ends(None),
                None,
                Some(by),
            ),
            Self::Solved { by } => (
                None,
                "the solution wins".into(),
                Assertion::Solved,
                None,
                Some(by),
            ),
            Self::LazyLoses { by } => (
                None,
                "every lazy way loses".into(),
                Assertion::LazyLoses,
                None,
                Some(by),
            ),
            Self::Holds {
                condition,
                after,
                by,
            } => (
                None,
                format!("{condition:?} holds"),
                Assertion::Holds(scope.condition(&condition)?),
                after,
                Some(by),
            ),
            Self::Always {
                condition,
                after,
                until,
            } => (
                None,
                format!("{condition:?} always holds"),
                Assertion::Always(scope.condition(&condition)?),
                after,
                until,
            ),
            Self::Plans {
                who,
                steps,
                using,
                after,
                by,
            } => {
                let length = steps
                    .map(|steps| format!(" of {steps} steps or more"))
                    .unwrap_or_default();
                let with = using
                    .as_ref()
                    .map(|action| format!(" with {action}"))
                    .unwrap_or_default();
                let assertion = Assertion::Plans(
                    steps.unwrap_or(0),
                    using.map(|action| actions.find(&action)).transpose()?,
                );
                (
                    Some(who),
                    format!("makes a plan{length}{with}"),
                    assertion,
                    after,
                    Some(by),
                )
            }
            Self::TakesUp {
                who,
                goal,
                after,
                by,
            } => (
                Some(who),
                format!("takes up {goal}"),
                Assertion::TakesUp(goals.find(&goal)?),
                after,
                Some(by),
            ),
            Self::Does {
                who,
                action,
                after,
                by,
            } => (
                Some(who),
                format!("starts {action}"),
                Assertion::Does(actions.find(&action)?),
                after,
                Some(by),
            ),
            Self::Suggested {
                who,
                goal,
                after,
                by,
            } => (
                Some(who),
                format!("has {goal} suggested"),
                Assertion::Suggested(goals.find(&goal)?),
                after,
                Some(by),
            ),
            Self::Dies { who, by } => (Some(who), "dies".into(), Assertion::Dies, None, Some(by)),
            Self::Never { who, goal, until } => (
                Some(who),
                format!("never takes up {goal}"),
                Assertion::Never(goals.find(&goal)?),
                None,
                until,
            ),
            Self::Survives { who, until } => (
                Some(who),
                "does not die".into(),
                Assertion::Survives,
                None,
                until,
            ),
            Self::Switches {
                who,
                at_most,
                until,
            } => (
                Some(who),
                format!("switches goal at most {at_most} times"),
                Assertion::Switches(at_most),
                None,
                until,
            ),
            Self::Walks {
                who,
                at_most,
                after,
                until,
            } => (
                Some(who),
                format!("walks at most {at_most} cells"),
                Assertion::Walks(at_most),
                after,
                until,
            ),
            Self::Searches {
                who,
                at_most,
                after,
                until,
            } => (
                Some(who),
                format!("searches at most {at_most} times"),
                Assertion::Searches(at_most),
                after,
                until,
            ),
            Self::At {
                who,
                time,
                goal,
                near,
                within,
                health,
                carrying,
            } => {
                let within = super::condition::distance(within.unwrap_or(1.0))?;
                health
                    .map(|health| in_range(health, 0.0..=100.0))
                    .transpose()?;
                let near = near
                    .map(|cell| placement.on_map(cell))
                    .transpose()?
                    .map(|cell| (cell, within));
                let parts = [
                    Some("is alive".to_owned()),
                    goal.as_ref().map(|goal| format!("pursues {goal}")),
                    near.map(|(cell, within)| format!("is within {within} of {cell}")),
                    health.map(|health| format!("has {health}% health or more")),
                    carrying.map(|amount| format!("carries {amount}")),
                ];
                let words = parts
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" and ");
                let goal = goal.map(|goal| goals.find(&goal)).transpose()?;
                (
                    Some(who),
                    words,
                    Assertion::At {
                        goal,
                        near,
                        health,
                        carrying,
                    },
                    Some(time),
                    Some(time),
                )
            }
        };
        let when = match (&assertion, from, to) {
            (_, Some(from), None) => format!(" from {from} s on"),
            (_, None, None) => String::new(),
            (Assertion::At { .. }, _, Some(to)) => format!(" at {to} s"),
            (
                Assertion::Always(_)
                | Assertion::Never(_)
                | Assertion::Survives
                | Assertion::Switches(_)
                | Assertion::Walks(_)
                | Assertion::Searches(_),
                None,
                Some(to),
            ) => format!(" in the first {to} s"),
            (_, Some(from), Some(to)) => format!(" between {from} and {to} s"),
            (_, None, Some(to)) => format!(" by {to} s"),
        };
        let from = to_tick(from.unwrap_or(0.0))?;
        let to = to.map(to_tick).transpose()?;
        if to.is_some_and(|to| to < from) {
            return Err(Mistake::new("after is later than by", "swap them"));
        }
        let units = who
            .as_ref()
            .filter(|_| groups.is_none())
            .map(|name| scope.who(name));
        Ok(CompiledExpectation {
            description: who.map_or(String::new(), |name| name + " ") + &words + &when,
            who: units.transpose()?.unwrap_or_default(),
            groups,
            assertion,
            from,
            to,
        })
    }
}
