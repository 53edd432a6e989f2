//! The status of a unit's or a building's routines, and the limits that a game has reached.

use ironwill_rules::{Holder, Tick};
use serde::Serialize;

use crate::game::Game;
use crate::state::{FailureSource, Failures, Limit};
use crate::tick::try_routines;

/// One routine of a unit or a building.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoutineView<'a> {
    /// The routine's position in its kind's list, counted from 1.
    pub number: usize,
    /// Why the routine would not be tried if its turn came now.
    pub waits: Option<&'static str>,
    /// Why the routine would fail if it were tried.
    pub fails: Option<&'static str>,
    /// The reasons for the routine's failures so far.
    pub failed: Vec<&'a str>,
}

impl RoutineView<'_> {
    /// The routine's status as a sentence.
    pub fn sentence(&self) -> String {
        let now = match (self.waits, self.fails) {
            (Some(why), _) => format!("waits, since {why}"),
            (_, Some(why)) => format!("fails, since {why}"),
            _ => "would happen now".to_owned(),
        };
        let earlier = Vec::from_iter(
            self.failed
                .iter()
                .copied()
                .filter(|&why| Some(why) != self.fails),
        );
        let earlier = if earlier.is_empty() {
            String::new()
        } else {
            format!(
                " It has failed before, since {}.",
                earlier.join(", and since ")
            )
        };
        format!("Routine {} {now}.{earlier}", self.number)
    }
}

impl Game {
    /// Tries each routine of a living unit or a standing building, without changing anything.
    pub fn routines(&self, of: Holder) -> Vec<RoutineView<'_>> {
        let failures = self.world().resource::<Failures>();
        let view =
            |(index, outcome): (usize, Result<Option<&'static str>, &'static str>)| RoutineView {
                number: index + 1,
                waits: outcome.err(),
                fails: outcome.ok().flatten(),
                failed: failures
                    .of(of)
                    .filter(|(what, _)| *what == FailureSource::Routine(index))
                    .map(|(_, why)| why)
                    .collect(),
            };
        try_routines(self.world(), of)
            .into_iter()
            .enumerate()
            .map(view)
            .collect()
    }

    /// The hard limits that the game has reached, each with the first tick at which it did. From
    /// then on, play is not quite what the rules describe.
    pub fn limits_reached(&self) -> &[(Limit, Tick)] {
        &self.world().resource::<Failures>().limits
    }
}
