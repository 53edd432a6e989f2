//! The measures that are worked out from a blackboard when they are read. `docs/rules.md` describes each.

use bevy_app::App;
use ironwill_mind::{ActionId, Beliefs, GoalId, Id, TargetId};

use crate::ids::{DerivedId, OrderId, ResourceId, UpgradeId, VarId};
use crate::state::{AddMeasure, Aim, BeliefsView, FAR};
use crate::state::{Bearer, QueryTally, Slot, total};
use crate::time::TICK_SECONDS;

pub(super) fn plugin(app: &mut App) {
    app.add_measure("load_needed", |mind| mind.board.targets.load_needed.into())
        .add_measure("cornered", |mind| mind.board.targets.cornered.into())
        .add_measure("must_stay", |mind| mind.board.readings.must_stay.into())
        .add_measures("order.{}", |mind, id: OrderId| mind.board.order().is_some_and(|order| order.id == id).into())
        .add_measures("{}.known", of_target(0.0, |_, _| 1.0))
        .add_measures("{}.distance", of_target(FAR, distance))
        .add_measures(
            "{}.felt_distance",
            of_target(FAR, |mind, aim| distance(mind, aim) / mind.board.calm_wariness(mind.team)),
        )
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
        .add_measures("{}.count", |mind, target| {
            tally(mind, target).map_or(mind.board.aim(target).is_some().into(), |tally| tally.count as f32)
        })
        .add_measures("{}.value", |mind, target| tally(mind, target).map_or(0.0, |tally| tally.value))
        .add_measure("pack_room", pack_room)
        .add_measures("since.{}", since)
        .add_measures("{}", |mind, var: VarId| mind.belongings.value(Bearer::unit(mind.unit), var, mind.level) as f32)
        .add_measures("{}", |mind, id: DerivedId| {
            mind.rules.extras.derived[id.index()].formula.value(&|id| mind.measure(id))
        })
        .add_measures("carrying.{}", carrying)
        .add_measures("need.{}", |mind, resource: ResourceId| mind.team.need(resource))
        .add_measures("stock.{}", |mind, resource: ResourceId| mind.team.stock(resource) as f32)
        .add_measures("upgrade.{}", |mind, upgrade: UpgradeId| mind.team.has_upgrade(upgrade).into())
        .add_measures("has.{}", |mind, goal: GoalId| mind.board.goals().contains(goal).into());
}

/// A measure of a target, which stands at `unknown` while there is none.
fn of_target(unknown: f32, read: impl Fn(&BeliefsView, &Aim) -> f32) -> impl Fn(&BeliefsView, TargetId) -> f32 {
    move |mind, target| mind.board.aim(target).map_or(unknown, |aim| read(mind, aim))
}

fn distance(mind: &BeliefsView, aim: &Aim) -> f32 {
    aim.place.distance(mind.board.readings.at)
}

fn recency(mind: &BeliefsView, target: TargetId) -> f32 {
    const FADES_SECONDS: f32 = 2.0;
    match mind.board.targets.slot(target) {
        Slot { aim: Some(_), .. } => 1.0,
        Slot { lost, .. } => (1.0 - f32::from(lost.max(1)) * TICK_SECONDS / FADES_SECONDS).max(0.0),
    }
}

fn clearance(mind: &BeliefsView, aim: &Aim) -> f32 {
    distance(mind, aim) / mind.board.wariness(mind.team) - aim.menace
}

fn walk(mind: &BeliefsView, aim: &Aim) -> f32 {
    mind.ground.walk(&mind.level.map, mind.board.readings.at, aim.place).unwrap_or(FAR)
}

fn is_reachable(mind: &BeliefsView, aim: &Aim) -> f32 {
    mind.ground.can_reach(mind.ground.footing(mind.board.readings.at), mind.ground.beside(aim.place)).into()
}

fn tally(mind: &BeliefsView, target: TargetId) -> Option<QueryTally> {
    mind.board.aim(target).and(mind.board.notes.tally(target))
}

fn since(mind: &BeliefsView, action: ActionId) -> f32 {
    mind.board.notes.last_did(action).map_or(FAR, |done| mind.board.readings.sensed.since(done))
}

fn carrying(mind: &BeliefsView, resource: ResourceId) -> f32 {
    total(mind.belongings.carried(mind.unit.id, mind.body.load), Some(resource)) as f32
}

fn pack_room(mind: &BeliefsView) -> f32 {
    let carried = || total(mind.belongings.carried(mind.unit.id, mind.body.load), None);
    mind.rules.kind(mind.unit.kind).carries.map_or(FAR, |most| most.saturating_sub(carried()) as f32)
}
