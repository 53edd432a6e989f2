//! Commands by which an outside agent takes units over, drives them and hands them back.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_mind::GoalId;
use ironwill_rules::{TeamId, Thing, UnitId};

use super::for_each_living;
use crate::state::{
    Activity, Blackboard, Body, Brain, Buildings, Deposits, Drive, GameConfig, Pickups, Suggestion,
    Teams, Thoughts, check_id,
};

pub(super) fn entrust(
    world: &mut World,
    units: &[UnitId],
    agent: Option<String>,
) -> Result<(), String> {
    for_each_living::<&mut Blackboard>(world, units, |mut board| {
        board.detach_agent();
        if let Some(agent) = &agent {
            board.guidance.attach_agent(agent.clone());
        }
    });
    Ok(())
}

pub(super) fn delegate(world: &mut World, team: TeamId, on: bool) -> Result<(), String> {
    check_id(&world.resource::<GameConfig>().team_names, team)?;
    world.resource_mut::<Teams>()[team].delegated = on;
    Ok(())
}

pub(super) fn drive(
    world: &mut World,
    units: &[UnitId],
    drive: Option<Drive>,
) -> Result<(), String> {
    let map = &world.resource::<GameConfig>().map;
    let is_valid = match drive {
        Some(Drive::Turn(direction) | Drive::Head { direction, .. }) => {
            direction.try_normalize().is_some()
        }
        Some(Drive::Go { to, .. }) => to.is_finite() && map.contains(Cell::of(to)),
        Some(Drive::Shoot(Thing::Ground(cell))) => map.contains(cell),
        Some(Drive::Shoot(Thing::Building(id))) => world.resource::<Buildings>().get(id).is_some(),
        Some(Drive::Gather(id)) => world.resource::<Deposits>().get(id).is_some(),
        Some(Drive::Take(id)) => world.resource::<Pickups>().get(id).is_some(),
        _ => true,
    };
    if !is_valid {
        return Err("The verb has no direction, or its target is not on the map".to_owned());
    }
    for_each_living::<(&mut Blackboard, &mut Brain, &mut Activity)>(
        world,
        units,
        |(mut board, mut mind, mut activity)| {
            // Repeating the same drive must not restart the work.
            if board.guidance.drive() == drive {
                return;
            }
            board.guidance.set_drive(drive);
            board.clear_orders();
            board.interrupts.take_step_end();
            mind.0.replan();
            activity.restart();
        },
    );
    Ok(())
}

pub(super) fn suggest(
    world: &mut World,
    units: &[UnitId],
    goal: Option<GoalId>,
    boost: f32,
    at: Option<Vec2>,
) -> Result<(), String> {
    let level = world.resource::<GameConfig>();
    goal.map_or(Ok(()), |goal| check_id(level.rules.mind.goals(), goal))?;
    if !(0.0..=100.0).contains(&boost)
        || at.is_some_and(|at| !at.is_finite() || !level.map.contains(Cell::of(at)))
    {
        return Err("The boost is not from 0 to 100, or the place is not on the map".to_owned());
    }
    for_each_living::<(&Body, &mut Blackboard)>(world, units, |(body, mut board)| {
        let suggestion = goal.map(|goal| Suggestion {
            goal,
            boost,
            place: at.unwrap_or(body.at),
            subject: None,
        });
        board.guidance.set_agent_suggestion(suggestion);
        board.interrupts.flag_new_target();
        board.interrupts.wake();
    });
    Ok(())
}

pub(super) fn publish(
    world: &mut World,
    units: &[UnitId],
    thoughts: Option<Thoughts>,
) -> Result<(), String> {
    if thoughts
        .iter()
        .flat_map(|thoughts| &thoughts.ranking)
        .any(|(_, score)| !score.is_finite())
    {
        return Err("A score is not a number".to_owned());
    }
    for_each_living::<&mut Blackboard>(world, units, |mut board| {
        board.guidance.publish(thoughts.clone())
    });
    Ok(())
}
