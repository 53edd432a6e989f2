//! Judge: is the level won or lost, and what happened in this tick?

mod objectives;
mod record;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::objectives::holds;
pub(crate) use self::record::{Chronicle, Journal, collect_records};
pub use self::record::{Happening, Record};
use crate::Tick;
use crate::state::Setting;

/// How a game stands for the first team.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It goes on.
    #[default]
    Undecided,
    /// All of the level's `win` held at once.
    Won,
    /// One of its `lose` held.
    Lost,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["undecided", "won", "lost"][*self as usize])
    }
}

/// Moves the clock on, and judges the world as it then is. A win in the same tick as a loss is a win.
pub(crate) fn end_tick(world: &mut World) {
    world.resource_mut::<Tick>().0 += 1;
    if *world.resource::<Outcome>() != Outcome::Undecided {
        return;
    }
    let level = world.resource::<Setting>();
    if !level.win.is_empty() && level.win.iter().all(|objective| holds(world, objective)) {
        *world.resource_mut::<Outcome>() = Outcome::Won;
    } else if level.lose.iter().any(|objective| holds(world, objective)) {
        *world.resource_mut::<Outcome>() = Outcome::Lost;
    }
}
