//! Commands that edit a unit directly: its goal set, its health and its beliefs.

use bevy_ecs::prelude::*;
use ironwill_mind::{GoalId, Id, MeasureId, Repertoire};
use ironwill_rules::{Thing, Tick, UnitId};

use super::{for_each_living, living_entity};
use crate::state::{
    Blackboard, Body, Brain, GameConfig, Teams, Unit, UnitEvent, UnitEvents, apply_damage,
    check_id, kill,
};

/// Switching a goal off also switches off its subgoals. Switching it on restores the subgoals that
/// the unit's kind has.
pub(super) fn set_goal(
    world: &mut World,
    units: &[UnitId],
    goal: GoalId,
    on: bool,
) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    check_id(level.rules.mind.goals(), goal)?;
    world.resource_scope(|world, teams: Mut<Teams>| {
        for_each_living::<(&Unit, &mut Blackboard, &mut Brain)>(
            world,
            units,
            |(unit, mut board, mut mind)| {
                let rules = level.rules_of(unit.team);
                let mut goals = board.goals().clone();
                let candidates = if on {
                    teams[unit.team].repertoire(unit.kind, rules).goals
                } else {
                    goals.clone()
                };
                let parts = candidates
                    .iter()
                    .filter(|&part| rules.mind.goal(part).part_of == Some(goal));
                for part in parts.chain([goal]) {
                    goals.set(part, on);
                }
                let repertoire = Repertoire {
                    goals,
                    actions: mind.0.repertoire().actions.clone(),
                };
                board.set_repertoire(&mut mind.0, repertoire, unit.ai, rules);
            },
        );
    });
    Ok(())
}

pub(super) fn hurt(world: &mut World, id: UnitId, share: f32) -> Result<(), String> {
    let entity = living_entity(world, id)?;
    let now = *world.resource::<Tick>();
    let mut query = world.query::<(&mut Body, &mut Blackboard, &mut UnitEvents)>();
    let Ok((mut body, mut board, mut unit_events)) = query.get_mut(world, entity) else {
        return Ok(());
    };
    if share > 0.0 {
        apply_damage(&mut body, &mut board, share, None, now);
        unit_events.0.push(UnitEvent::Hit(Thing::Unit(id)));
    } else if share < 0.0 {
        body.heal(-share);
        board.interrupts.wake();
    }
    if body.health == 0.0 {
        unit_events.0.push(UnitEvent::Died(Thing::Unit(id)));
        kill(&mut world.entity_mut(entity), None);
    }
    Ok(())
}

pub(super) fn believe(
    world: &mut World,
    id: UnitId,
    measure: MeasureId,
    value: Option<f32>,
) -> Result<(), String> {
    // A formula that stands in place of a measure has an id only in one team's rules.
    if measure.index()
        >= world
            .resource::<GameConfig>()
            .rules
            .mind
            .vocabulary()
            .named_count()
    {
        return Err("The command names something that this level does not have".to_owned());
    }
    if let Some(mut board) = world.get_mut::<Blackboard>(living_entity(world, id)?) {
        board
            .overrides
            .set_measure(measure, value.filter(|value| value.is_finite()));
        board.interrupts.flag_new_target();
        board.interrupts.wake();
    }
    Ok(())
}

pub(super) fn force_goal(
    world: &mut World,
    id: UnitId,
    goal: Option<GoalId>,
) -> Result<(), String> {
    let entity = living_entity(world, id)?;
    if goal.is_some_and(|goal| {
        world
            .get::<Brain>(entity)
            .is_none_or(|mind| !mind.0.repertoire().goals.contains(goal))
    }) {
        return Err("The unit does not have that goal".to_owned());
    }
    if let Some(mut board) = world.get_mut::<Blackboard>(entity) {
        board.overrides.force_goal(goal);
        board.interrupts.reconsider(goal);
        board.interrupts.wake();
    }
    Ok(())
}
