//! Commands that reach into one unit: its goal set, its health and its beliefs.

use bevy_ecs::prelude::*;
use ironwill_mind::Repertoire;

use super::{Verdict, for_living, known, living};
use crate::judge::Journal;
use crate::resolve::{bury, wound};
use crate::state::{Brain, Setting};
use crate::{Blackboard, Body, GoalId, Happening, MeasureId, Thing, Tick, Unit, UnitId};

/// Taking a goal away takes those that are part of it too. Giving it back gives those that the unit's kind has.
pub(super) fn set_goal(world: &mut World, units: &[UnitId], goal: GoalId, on: bool) -> Verdict {
    let level = world.resource::<Setting>().level.clone();
    let rules = &level.rules;
    known(rules.mind.goals(), goal)?;
    for_living::<(&Unit, &mut Blackboard, &mut Brain)>(world, units, |(unit, mut board, mut mind)| {
        let mut goals = board.goals.clone();
        let candidates = if on { &rules.kind(unit.kind).repertoire.goals } else { &board.goals };
        candidates
            .iter()
            .filter(|&part| rules.mind.goal(part).part_of == Some(goal))
            .chain([goal])
            .for_each(|part| goals.set(part, on));
        let repertoire = Repertoire { goals, actions: mind.0.repertoire().actions.clone() };
        board.learn(&mut mind.0, repertoire, unit.ai, rules);
    });
    Ok(())
}

pub(super) fn hurt(world: &mut World, id: UnitId, share: f32) -> Verdict {
    let (entity, now) = (living(world, id)?, *world.resource::<Tick>());
    let mut query = world.query::<(&mut Body, &mut Blackboard, &mut Journal)>();
    let Ok((mut body, mut board, mut journal)) = query.get_mut(world, entity) else { return Ok(()) };
    if share > 0.0 {
        wound(&mut body, &mut board, share, now);
        journal.0.push(Happening::Hit(Thing::Unit(id)));
    } else if share < 0.0 {
        (body.health, board.woken) = ((body.health - share).min(1.0), true);
    }
    if body.health == 0.0 {
        journal.0.push(Happening::Died(Thing::Unit(id)));
        bury(&mut world.entity_mut(entity));
    }
    Ok(())
}

pub(super) fn believe(world: &mut World, id: UnitId, measure: MeasureId, value: Option<f32>) -> Verdict {
    known(&world.resource::<Setting>().rules.mind.vocabulary().measures, measure)?;
    if let Some(mut board) = world.get_mut::<Blackboard>(living(world, id)?) {
        board.overrides.retain(|(other, _)| *other != measure);
        board.overrides.extend(value.filter(|value| value.is_finite()).map(|value| (measure, value)));
        (board.woken, board.news) = (true, true);
    }
    Ok(())
}

pub(super) fn force_goal(world: &mut World, id: UnitId, goal: Option<GoalId>) -> Verdict {
    let entity = living(world, id)?;
    if goal.is_some_and(|goal| world.get::<Brain>(entity).is_none_or(|mind| !mind.0.repertoire().goals.contains(goal)))
    {
        return Err("The unit does not have that goal".to_owned());
    }
    if let Some(mut board) = world.get_mut::<Blackboard>(entity) {
        (board.forced_goal, board.changed_goal, board.woken) = (goal, goal, true);
    }
    Ok(())
}
