//! The command stage: the tick's commands are run or rejected, and then the spatial index is
//! rebuilt.

mod agents;
mod economy;
mod hot_reload;
mod orders;
mod script;
mod sites;
mod tasks;
mod unit_edits;
mod upgrades;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use ironwill_mind::Event;
use ironwill_rules::{Holder, MindKind, Tick, UnitId};

pub(crate) use self::economy::room;
pub use self::orders::{AddOrder, OrderRequest, OrderRule};
pub(crate) use self::sites::check_site;
pub(crate) use self::tasks::explain_bids;
use crate::state::{
    BuildingMinds, Command, Commanders, Dead, FailureSource, GameConfig, Group, HolderContext,
    Inbox, SharedState, UnitEntities, needs_trips, rebuild_spatial_index, report_failure_once,
    spawn_unit, update_trips, update_unit_summaries, with_mind_of,
};
use crate::tick::effects::attributes;
use crate::tick::group::record_events;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(orders::plugin)
        .run_in(Stage::Command, sites::cancel_blocked_sites)
        .run_in(Stage::Command, run_commands)
        .run_in(
            Stage::Command,
            when(upgrades::any_is_under_way, system(upgrades::apply_upgrades)),
        )
        .run_in(Stage::Command, tasks::update_tasks)
        .run_last_in(Stage::Command, system(rebuild_spatial_index))
        .run_last_in(Stage::Command, when(needs_trips, system(update_trips)))
        .run_last_if(
            Stage::Command,
            |needed| needed.unit_summaries,
            system(update_unit_summaries),
        )
        .run_last_if(
            Stage::Command,
            |needed| needed.modifiers,
            system(attributes::update),
        );
}

fn run_commands(world: &mut World) {
    let scripted = script::update(world);
    let mut commanded = Vec::new();
    for commander in &mut world.resource_mut::<Commanders>().0 {
        commanded.extend(
            commander
                .outbox
                .drain(..)
                .map(|command| (Holder::Team(commander.team), command)),
        );
    }
    for (&id, building) in &mut world.resource_mut::<BuildingMinds>().by_id {
        commanded.extend(
            building
                .outbox
                .drain(..)
                .map(|command| (id.into(), command)),
        );
    }
    for (team, command) in scripted {
        if let Err(reason) = run(world, command) {
            report_failure_once(world, Holder::Team(team), FailureSource::Order, &reason);
        }
    }
    for (holder, command) in commanded {
        if let Err(reason) = run(world, command) {
            report_failure_once(world, holder, FailureSource::Order, &reason);
            fail_commanding_step(world, holder, reason);
        }
    }
    let inbox = world.resource_mut::<Inbox>().into_inner();
    if inbox.commands.is_empty() && inbox.last_commands.is_empty() {
        return;
    }
    let commands = std::mem::take(&mut inbox.commands);
    let mut rejections = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        if let Err(reason) =
            check_allowed(world, command).and_then(|()| run(world, command.clone()))
        {
            rejections.push((index, reason));
        }
    }
    let mut inbox = world.resource_mut::<Inbox>();
    inbox.last_commands = commands;
    inbox.rejections = rejections;
}

/// Fails the step of a commander or a building whose command was rejected for this `reason`.
fn fail_commanding_step(world: &mut World, holder: Holder, reason: String) -> Option<()> {
    let level = GameConfig::level_of(world);
    let rules = level
        .rules_of(HolderContext::of(world, holder)?.team)
        .of(MindKind::of(holder));
    let now = world.resource::<Tick>().seconds();
    let step = with_mind_of(world, holder, |mind, _| {
        let step = mind.step();
        mind.fail_step(rules, now);
        step
    })??;
    let at = Group::of_scope(world, SharedState::of(world), holder)?.at;
    let event = Event::StepInvalid(step, reason);
    record_events(world, holder, at, vec![event])
}

fn check_allowed(world: &World, command: &Command) -> Result<(), String> {
    let leaves_units_alone = matches!(
        command,
        Command::Edit(_) | Command::Solve | Command::Group { .. }
    );
    let is_allowed = leaves_units_alone || world.resource::<GameConfig>().puzzle.is_none();
    is_allowed
        .then_some(())
        .ok_or_else(|| "In a puzzle you give no orders: change how they think".to_owned())
}

/// Runs one command. The error tells the player why the command was rejected.
pub(super) fn run(world: &mut World, command: Command) -> Result<(), String> {
    match command {
        Command::Order {
            units,
            order,
            force,
        } => orders::give_order(world, &units, order, force),
        Command::Queue {
            units,
            order,
            force,
        } => orders::queue_order(world, &units, order, force),
        Command::Caution { team, caution } => economy::set_caution(world, team, caution),
        Command::Group {
            team,
            number,
            units,
        } => economy::set_group(world, team, number, units),
        Command::Demolish { building } => sites::demolish(world, building),
        Command::Solve => script::solve(world),
        Command::Route { units, route } => orders::set_route(world, &units, &route),
        Command::SetGoal { units, goal, on } => unit_edits::set_goal(world, &units, goal, on),
        Command::Want {
            team,
            resource,
            amount,
        } => economy::set_want(world, team, resource, amount),
        Command::Train { building, kind } => economy::train(world, building, kind),
        Command::CancelTraining { building, position } => {
            economy::cancel_training(world, building, position)
        }
        Command::Rally { building, at } => economy::set_rally(world, building, at),
        Command::Place { team, kind, at } => sites::place(world, team, kind, at),
        Command::Spawn { team, kind, at } => spawn_unit(world, kind, team, at).map(drop),
        Command::Hurt { unit, share } => unit_edits::hurt(world, unit, share),
        Command::Believe {
            unit,
            measure,
            value,
        } => unit_edits::believe(world, unit, measure, value),
        Command::ForceGoal { unit, goal } => unit_edits::force_goal(world, unit, goal),
        Command::Entrust { units, agent } => agents::entrust(world, &units, agent),
        Command::Delegate { team, on } => agents::delegate(world, team, on),
        Command::Drive { units, drive } => agents::drive(world, &units, drive),
        Command::Suggest {
            units,
            goal,
            boost,
            at,
        } => agents::suggest(world, &units, goal, boost, at),
        Command::Publish { units, thoughts } => agents::publish(world, &units, thoughts),
        Command::PostTask { team, kind, at } => tasks::post(world, team, kind, at),
        Command::CallOff { team, task } => tasks::call_off(world, team, task),
        Command::Upgrade { team, upgrade } => upgrades::buy(world, team, upgrade),
        Command::Edit(files) => hot_reload::apply_edit(world, &files),
    }
}

fn living_entity(world: &World, id: UnitId) -> Result<Entity, String> {
    let entity = world
        .resource::<UnitEntities>()
        .entity(id)
        .filter(|&entity| !world.entity(entity).contains::<Dead>());
    entity.ok_or_else(|| "That unit is not there".to_owned())
}

/// Calls `change` for each of `units` that is alive.
fn for_each_living<D: QueryData>(
    world: &mut World,
    units: &[UnitId],
    mut change: impl FnMut(D::Item<'_, '_>),
) {
    let mut query = world.query::<D>();
    for &id in units {
        if let Some(parts) = living_entity(world, id)
            .ok()
            .and_then(|entity| query.get_mut(world, entity).ok())
        {
            change(parts);
        }
    }
}
