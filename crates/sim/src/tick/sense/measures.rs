//! The measures that are worked out from a blackboard when they are read. `docs/rules.md` describes each.

use bevy_app::App;
use ironwill_mind::{GoalId, TargetId};

use crate::ids::{OrderId, ResourceId};
use crate::state::Slot;
use crate::state::{AddMeasure, Aim, FAR, Mindset};
use crate::time::TICK_SECONDS;

pub(super) fn plugin(app: &mut App) {
    app.add_measure("load_needed", |mind| mind.board.targets.load_needed.into())
        .add_measure("cornered", |mind| mind.board.targets.cornered.into())
        .add_measure("must_stay", |mind| mind.board.readings.must_stay.into())
        .add_measures("order.{}", |mind, id: OrderId| mind.board.order().is_some_and(|order| order.id == id).into())
        .add_measures("{}.known", of_target(0.0, |_, _| 1.0))
        .add_measures("{}.distance", of_target(FAR, distance))
        .add_measures("{}.felt_distance", of_target(FAR, |mind, aim| distance(mind, aim) / mind.team.wariness()))
        .add_measures("{}.clearance", of_target(FAR, clearance))
        .add_measures("{}.walk", of_target(FAR, walk))
        .add_measures("{}.reachable", of_target(0.0, is_reachable))
        .add_measures("{}.recency", recency)
        .add_measures("{}.age", of_target(FAR, |mind, aim| mind.board.readings.sensed.since(aim.seen)))
        .add_measures("{}.visible", of_target(0.0, |_, aim| aim.visible.into()))
        .add_measures("{}.in_range", of_target(0.0, |_, aim| aim.in_range.into()))
        .add_measures("{}.health", of_target(0.0, |_, aim| aim.health))
        .add_measures("{}.sheltered", of_target(0.0, |_, aim| aim.sheltered.into()))
        .add_measures("{}.still", of_target(0.0, |_, aim| aim.still))
        .add_measures("{}.wait", of_target(0.0, |_, aim| aim.wait))
        .add_measures("{}.need", of_target(0.0, |mind, aim| aim.resource.map_or(0.0, |id| mind.team.need(id))))
        .add_measures("carrying.{}", carrying)
        .add_measures("need.{}", |mind, resource: ResourceId| mind.team.need(resource))
        .add_measures("stock.{}", |mind, resource: ResourceId| mind.team.stock(resource) as f32)
        .add_measures("has.{}", |mind, goal: GoalId| mind.board.goals().contains(goal).into());
}

/// A measure of a target, which stands at `unknown` while there is none.
fn of_target(unknown: f32, read: impl Fn(&Mindset, &Aim) -> f32) -> impl Fn(&Mindset, TargetId) -> f32 {
    move |mind, target| mind.board.aim(target).map_or(unknown, |aim| read(mind, aim))
}

fn distance(mind: &Mindset, aim: &Aim) -> f32 {
    aim.place.distance(mind.board.readings.at)
}

fn recency(mind: &Mindset, target: TargetId) -> f32 {
    const FADES_SECONDS: f32 = 2.0;
    match mind.board.targets.slot(target) {
        Slot { aim: Some(_), .. } => 1.0,
        Slot { lost, .. } => (1.0 - f32::from(lost.max(1)) * TICK_SECONDS / FADES_SECONDS).max(0.0),
    }
}

fn clearance(mind: &Mindset, aim: &Aim) -> f32 {
    distance(mind, aim) / mind.board.wariness(mind.team) - aim.menace
}

fn walk(mind: &Mindset, aim: &Aim) -> f32 {
    mind.ground.walk(mind.map, mind.board.readings.at, aim.place).unwrap_or(FAR)
}

fn is_reachable(mind: &Mindset, aim: &Aim) -> f32 {
    mind.ground.can_reach(mind.ground.footing(mind.board.readings.at), mind.ground.beside(aim.place)).into()
}

fn carrying(mind: &Mindset, resource: ResourceId) -> f32 {
    mind.board.readings.load.filter(|(carried, _)| *carried == resource).map_or(0.0, |(_, amount)| amount as f32)
}
