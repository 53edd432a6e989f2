//! Commands: the only input to the simulation. The mouse, a level's orders and replays all go
//! through them.

use std::sync::Arc;

use bevy_ecs::prelude::Resource;
use bevy_math::Vec2;
use ironwill_level::Files;
use ironwill_map::Cell;
use ironwill_mind::{GoalId, Id, MeasureId, Names};
use ironwill_rules::{
    BuildingId, BuildingKindId, KindId, Order, ResourceId, TaskId, TaskKindId, TeamId, UnitId,
    UpgradeId,
};
use serde::{Deserialize, Serialize};

use super::{Drive, Thoughts};

/// Something that a player or a designer does to a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Command {
    /// Gives units an order. With `force`, it outranks staying alive.
    Order {
        units: Vec<UnitId>,
        order: Order,
        force: bool,
    },
    /// Gives units an order to take up when those that they have are done.
    Queue {
        units: Vec<UnitId>,
        order: Order,
        force: bool,
    },
    /// Gives units a patrol loop, or with one point a place to guard.
    Route {
        units: Vec<UnitId>,
        route: Vec<Cell>,
    },
    /// Gives units a goal, or takes it away.
    SetGoal {
        units: Vec<UnitId>,
        goal: GoalId,
        on: bool,
    },
    /// Sets how much of a resource a team wants.
    Want {
        team: TeamId,
        resource: ResourceId,
        amount: u32,
    },
    /// Sets a team's caution, from 0 to 1.
    Caution { team: TeamId, caution: f32 },
    /// Makes these units a team's control group of this number.
    Group {
        team: TeamId,
        number: usize,
        units: Vec<UnitId>,
    },
    /// Pays for a unit and puts it in a building's queue.
    Train { building: BuildingId, kind: KindId },
    /// Takes a unit out of a queue, and refunds its cost.
    CancelTraining {
        building: BuildingId,
        position: usize,
    },
    /// Sets where a building's new units go.
    Rally { building: BuildingId, at: Cell },
    /// Marks out a site for builders, with its top left cell at `at`.
    Place {
        team: TeamId,
        kind: BuildingKindId,
        at: Cell,
    },
    /// Demolishes a building or a site. Nothing is refunded.
    Demolish { building: BuildingId },
    /// Has the level's `solution` play for the first team from now on.
    Solve,
    /// Makes a unit out of nothing.
    Spawn {
        team: TeamId,
        kind: KindId,
        at: Cell,
    },
    /// Takes this share of its full health from a unit. A negative share heals.
    Hurt { unit: UnitId, share: f32 },
    /// Makes a unit believe that a measure has a value, or with `None` lets it sense that again.
    Believe {
        unit: UnitId,
        measure: MeasureId,
        value: Option<f32>,
    },
    /// Puts a goal at the top of a unit's ranking, or with `None` lets it rank them again.
    ForceGoal { unit: UnitId, goal: Option<GoalId> },
    /// Marks units as an outside agent's, or with `None` gives them back to their own minds.
    Entrust {
        units: Vec<UnitId>,
        agent: Option<String>,
    },
    /// Has a team's commander stand aside for an outside agent, or take over again.
    Delegate { team: TeamId, on: bool },
    /// Gives units a raw verb in place of their plans, or with `None` lets them think again.
    Drive {
        units: Vec<UnitId>,
        drive: Option<Drive>,
    },
    /// Adds `boost` to the score of a goal, with `at` as the target `post`, as a squad does. `None`
    /// takes that back.
    Suggest {
        units: Vec<UnitId>,
        goal: Option<GoalId>,
        boost: f32,
        at: Option<Vec2>,
    },
    /// Sets the ranking and plan that are shown for units, or with `None` shows their own again.
    Publish {
        units: Vec<UnitId>,
        thoughts: Option<Thoughts>,
    },
    /// Takes over the rules and goal sets of edited files.
    Edit(Arc<Files>),
    /// Posts a task, for the team's squads to bid for.
    PostTask {
        team: TeamId,
        kind: TaskKindId,
        at: Cell,
    },
    /// Ends a task. Its crew goes back to what it did before.
    CallOff { team: TeamId, task: TaskId },
    /// Pays for an upgrade.
    Upgrade { team: TeamId, upgrade: UpgradeId },
}

/// The commands for the next tick, those of the last tick, and the reasons why any of those were
/// rejected.
#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub commands: Vec<Command>,
    pub last_commands: Vec<Command>,
    /// Each reason with the index of its command in `last_commands`.
    pub rejections: Vec<(usize, String)>,
}

/// Rejects an id that is not in `names`, which only a program or a damaged file can send.
pub(crate) fn check_id<I: Id>(names: &Names<I>, id: I) -> Result<(), String> {
    names
        .name(id)
        .map(drop)
        .ok_or_else(|| "The command names something that this level does not have".to_owned())
}
