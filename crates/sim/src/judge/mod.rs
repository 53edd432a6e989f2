//! Judge: is the level won or lost, and what happened in this tick?

mod conditions;
mod objectives;
mod record;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::conditions::holds;
pub use self::objectives::{Message, Objective};
pub(crate) use self::record::{Chronicle, Journal, collect_records};
pub use self::record::{Happening, Record};
use crate::level::Condition;
use crate::state::Setting;
use crate::{TeamId, Tick};

/// How a game stands for the first team.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It goes on.
    #[default]
    Undecided,
    /// All of the level's `win` held at once, or all of an ally's.
    Won,
    /// One of its `lose` held, or all of an enemy's `win`.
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
    let all_hold =
        |list: &[Condition], team| !list.is_empty() && list.iter().all(|condition| holds(world, condition, team));
    let side_has_won = |enemies: bool| {
        let mut teams = level.team_names.iter().zip(&level.teams);
        teams.any(|((team, _), setup)| level.are_enemies(team, TeamId::PLAYER) == enemies && all_hold(&setup.win, team))
    };
    if all_hold(&level.win, TeamId::PLAYER) || side_has_won(false) {
        *world.resource_mut::<Outcome>() = Outcome::Won;
    } else if level.lose.iter().any(|condition| holds(world, condition, TeamId::PLAYER)) || side_has_won(true) {
        *world.resource_mut::<Outcome>() = Outcome::Lost;
    }
}
