//! How the routines of a unit or a building are faring, and the limits that a game has reached.

use serde::Serialize;

use crate::game::Game;
use crate::ids::Holder;
use crate::state::{Attempted, Failures, Limit};
use crate::tick::try_routines;
use crate::time::Tick;

/// One routine of a unit or a building.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoutineView<'a> {
    /// Its place in its kind's list, counted from 1.
    pub number: usize,
    /// Why it would not be tried if its turn came now.
    pub waits: Option<&'static str>,
    /// Why it would fail if it were.
    pub fails: Option<&'static str>,
    /// Why it has failed so far.
    pub failed: Vec<&'a str>,
}

impl RoutineView<'_> {
    /// All of that as a sentence.
    pub fn sentence(&self) -> String {
        let now = match (self.waits, self.fails) {
            (Some(why), _) => format!("waits, since {why}"),
            (_, Some(why)) => format!("fails, since {why}"),
            _ => "would happen now".to_owned(),
        };
        let earlier = Vec::from_iter(self.failed.iter().copied().filter(|&why| Some(why) != self.fails));
        let earlier = if earlier.is_empty() {
            String::new()
        } else {
            format!(" It has failed before, since {}.", earlier.join(", and since "))
        };
        format!("Routine {} {now}.{earlier}", self.number)
    }
}

impl Game {
    /// Tries each routine of a living unit or a standing building, without changing anything.
    pub fn routines(&self, of: Holder) -> Vec<RoutineView<'_>> {
        let failures = self.world().resource::<Failures>();
        let view = |(index, outcome): (usize, Result<Option<&'static str>, &'static str>)| RoutineView {
            number: index + 1,
            waits: outcome.err(),
            fails: outcome.ok().flatten(),
            failed: failures
                .of(of)
                .filter(|(what, _)| *what == Attempted::Routine(index))
                .map(|(_, why)| why)
                .collect(),
        };
        try_routines(self.world(), of).into_iter().enumerate().map(view).collect()
    }

    /// The hard limits that it has reached, each with when it first did. From then on it is not quite the game that
    /// its rules describe.
    pub fn limits_reached(&self) -> &[(Limit, Tick)] {
        &self.world().resource::<Failures>().limits
    }
}
