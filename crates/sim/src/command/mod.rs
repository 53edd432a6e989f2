//! Command: the one door into the simulation. The mouse, a level's orders and a replay all come through it.

mod agents;
mod arrivals;
mod economy;
mod order;
mod ordering;
mod posts;
mod script;
mod sites;
mod tamper;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use serde::{Deserialize, Serialize};

pub(crate) use self::arrivals::{bring_in, recruit};
pub(crate) use self::economy::room;
pub use self::order::Order;
pub(crate) use self::ordering::give_order;
pub(crate) use self::script::Script;
pub(crate) use self::sites::check_site;
use crate::commander::Commanders;
use crate::state::{Dead, Roster};
use crate::{
    BuildingId, BuildingKindId, Cell, Drive, Files, GoalId, KindId, MeasureId, ResourceId, TeamId, Thoughts, UnitId,
    Vec2,
};

/// Something that a player or a designer does to a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Command {
    /// Gives units an order. With `force`, it outranks staying alive.
    Order { units: Vec<UnitId>, order: Order, force: bool },
    /// Gives units an order to take up when those that they have are done.
    Queue { units: Vec<UnitId>, order: Order, force: bool },
    /// Gives units a patrol loop, or with one point a place to guard.
    Route { units: Vec<UnitId>, route: Vec<Cell> },
    /// Gives units a goal, or takes it away.
    SetGoal { units: Vec<UnitId>, goal: GoalId, on: bool },
    /// Sets how much of a resource a team wants.
    Want { team: TeamId, resource: ResourceId, amount: u32 },
    /// Sets a team's caution, from 0 to 1.
    Caution { team: TeamId, caution: f32 },
    /// Makes these units a team's control group of this number.
    Group { team: TeamId, number: usize, units: Vec<UnitId> },
    /// Pays for a unit and puts it in a building's queue.
    Train { building: BuildingId, kind: KindId },
    /// Takes a unit out of a queue, and pays it back.
    CancelTraining { building: BuildingId, position: usize },
    /// Sets where a building's new units go.
    Rally { building: BuildingId, at: Cell },
    /// Marks out a site for builders, with its top left cell at `at`.
    Place { team: TeamId, kind: BuildingKindId, at: Cell },
    /// Pulls a building or a site down. Nothing is paid back.
    Demolish { building: BuildingId },
    /// Has the level's `solution` play for the first team from now on.
    Solve,
    /// Makes a unit out of nothing.
    Spawn { team: TeamId, kind: KindId, at: Cell },
    /// Takes this share of its full health from a unit. A negative share heals.
    Hurt { unit: UnitId, share: f32 },
    /// Makes a unit believe that a measure has a value, or with `None` lets it sense that again.
    Believe { unit: UnitId, measure: MeasureId, value: Option<f32> },
    /// Puts a goal at the top of a unit's ranking, or with `None` lets it rank them again.
    ForceGoal { unit: UnitId, goal: Option<GoalId> },
    /// Marks units as an outside agent's, or with `None` gives them back to their own minds.
    Entrust { units: Vec<UnitId>, agent: Option<String> },
    /// Has a team's commander stand aside for an outside agent, or take over again.
    Delegate { team: TeamId, on: bool },
    /// Gives units a raw verb in place of their plans, or with `None` lets them think again.
    Drive { units: Vec<UnitId>, drive: Option<Drive> },
    /// Adds `boost` to the score of a goal, with `at` as the target `post`, as a squad does. `None` takes that back.
    Suggest { units: Vec<UnitId>, goal: Option<GoalId>, boost: f32, at: Option<Vec2> },
    /// Sets the ranking and plan that are shown for units, or with `None` shows their own again.
    Publish { units: Vec<UnitId>, thoughts: Option<Thoughts> },
    /// Takes over the rules and goal sets of edited files.
    Edit(Arc<Files>),
}

/// The commands for the next tick, those of the last, and why any of those were turned down.
#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub commands: Vec<Command>,
    pub last_commands: Vec<Command>,
    /// Each with its position in `last_commands`.
    pub rejections: Vec<(usize, String)>,
}

type Verdict = Result<(), String>;

pub(crate) fn run_commands(world: &mut World) {
    let mut commands = script::play(world);
    for commander in &mut world.resource_mut::<Commanders>().0 {
        commands.append(&mut commander.outbox);
    }
    let scripted = commands.len();
    let inbox = world.resource_mut::<Inbox>().into_inner();
    inbox.last_commands.clone_from(&inbox.commands);
    commands.append(&mut inbox.commands);
    let verdicts: Vec<Verdict> = commands.into_iter().map(|command| run(world, command)).collect();
    let refused =
        verdicts.into_iter().skip(scripted).enumerate().filter_map(|(index, verdict)| Some((index, verdict.err()?)));
    world.resource_mut::<Inbox>().rejections = refused.collect();
}

fn run(world: &mut World, command: Command) -> Verdict {
    match command {
        Command::Order { units, order, force } => give_order(world, &units, order, force),
        Command::Queue { units, order, force } => ordering::queue_order(world, &units, order, force),
        Command::Caution { team, caution } => economy::set_caution(world, team, caution),
        Command::Group { team, number, units } => economy::set_group(world, team, number, units),
        Command::Demolish { building } => sites::demolish(world, building),
        Command::Solve => script::solve(world),
        Command::Route { units, route } => ordering::set_route(world, &units, &route),
        Command::SetGoal { units, goal, on } => tamper::set_goal(world, &units, goal, on),
        Command::Want { team, resource, amount } => economy::set_want(world, team, resource, amount),
        Command::Train { building, kind } => economy::train(world, building, kind),
        Command::CancelTraining { building, position } => economy::cancel_training(world, building, position),
        Command::Rally { building, at } => economy::set_rally(world, building, at),
        Command::Place { team, kind, at } => sites::place(world, team, kind, at),
        Command::Spawn { team, kind, at } => recruit(world, kind, team, at).map(drop),
        Command::Hurt { unit, share } => tamper::hurt(world, unit, share),
        Command::Believe { unit, measure, value } => tamper::believe(world, unit, measure, value),
        Command::ForceGoal { unit, goal } => tamper::force_goal(world, unit, goal),
        Command::Entrust { units, agent } => agents::entrust(world, &units, agent),
        Command::Delegate { team, on } => agents::delegate(world, team, on),
        Command::Drive { units, drive } => agents::drive(world, &units, drive),
        Command::Suggest { units, goal, boost, at } => agents::suggest(world, &units, goal, boost, at),
        Command::Publish { units, thoughts } => agents::publish(world, &units, thoughts),
        Command::Edit(files) => crate::edit::take_over(world, &files),
    }
}

fn living(world: &World, id: UnitId) -> Result<Entity, String> {
    let entity = world.resource::<Roster>().entity(id).filter(|&entity| !world.entity(entity).contains::<Dead>());
    entity.ok_or_else(|| "That unit is not there".to_owned())
}

/// Calls `change` for each of `units` that is alive.
fn for_living<D: QueryData>(world: &mut World, units: &[UnitId], mut change: impl FnMut(D::Item<'_, '_>)) {
    let mut query = world.query::<D>();
    for &id in units {
        if let Some(parts) = living(world, id).ok().and_then(|entity| query.get_mut(world, entity).ok()) {
            change(parts);
        }
    }
}

/// Turns down an id that is not in `names`, which only a program or a damaged file can send.
fn known<I: ironwill_mind::Id>(names: &ironwill_mind::Names<I>, id: I) -> Verdict {
    if names.name(id).is_some() {
        Ok(())
    } else {
        Err("The command names something that this level does not have".to_owned())
    }
}
