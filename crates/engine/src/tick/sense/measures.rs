//! The measures that are computed from a blackboard when they are read. `docs/rules.md` describes
//! each.

use bevy_app::App;
use ironwill_mind::{ActionId, Beliefs, GoalId, Id, TargetId};
use ironwill_rules::{DerivedId, OrderId, ResourceId, TICK_SECONDS, UpgradeId, VarId};

use crate::state::{
    AddMeasure, Aim, BeliefsView, FAR, HolderContext, QueryStats, Slot, total_amount,
};

pub(super) fn plugin(app: &mut App) {
    app.add_measure("load_needed", |view| view.board.targets.load_needed.into())
        .add_measure("cornered", |view| view.board.targets.cornered.into())
        .add_measure("must_stay", |view| view.board.readings.must_stay.into())
        .add_measures("order.{}", |view, id: OrderId| {
            view.board
                .order()
                .is_some_and(|order| order.id == id)
                .into()
        })
        .add_measures("{}.known", of_target(0.0, |_, _| 1.0))
        .add_measures("{}.distance", of_target(FAR, distance))
        .add_measures(
            "{}.felt_distance",
            of_target(FAR, |view, aim| {
                distance(view, aim) / view.board.base_wariness(view.team)
            }),
        )
        .add_measures("{}.clearance", of_target(FAR, clearance))
        .add_measures("{}.walk", of_target(FAR, walk))
        .add_measures("{}.reachable", of_target(0.0, is_reachable))
        .add_measures("{}.recency", recency)
        .add_measures(
            "{}.age",
            of_target(FAR, |view, aim| view.board.readings.sensed.since(aim.seen)),
        )
        .add_measures("{}.visible", of_target(0.0, |_, aim| aim.visible.into()))
        .add_measures("{}.in_range", of_target(0.0, |_, aim| aim.in_range.into()))
        .add_measures("{}.health", of_target(0.0, |_, aim| aim.health))
        .add_measures(
            "{}.sheltered",
            of_target(0.0, |_, aim| aim.sheltered.into()),
        )
        .add_measures("{}.still", of_target(0.0, |_, aim| aim.still))
        .add_measures("{}.wait", of_target(0.0, |_, aim| aim.wait))
        .add_measures(
            "{}.need",
            of_target(0.0, |view, aim| {
                aim.resource.map_or(0.0, |id| view.team.need(id))
            }),
        )
        .add_measures("{}.count", |view, target| {
            tally(view, target).map_or(view.board.aim(target).is_some().into(), |tally| {
                tally.count as f32
            })
        })
        .add_measures("{}.value", |view, target| {
            tally(view, target).map_or(0.0, |tally| tally.value)
        })
        .add_measure("pack_room", pack_room)
        .add_measures("since.{}", since)
        .add_measures("{}", |view, var: VarId| {
            view.holder_states
                .value(HolderContext::unit(view.unit), var, view.level) as f32
        })
        .add_measures("{}", |view, id: DerivedId| {
            view.rules.extras.derived[id.index()]
                .formula
                .value(&|id| view.measure(id))
        })
        .add_measures("carrying.{}", carrying)
        .add_measures("need.{}", |view, resource: ResourceId| {
            view.team.need(resource)
        })
        .add_measures("stock.{}", |view, resource: ResourceId| {
            view.team.stock(resource) as f32
        })
        .add_measures("upgrade.{}", |view, upgrade: UpgradeId| {
            view.team.has_upgrade(upgrade).into()
        })
        .add_measures("has.{}", |view, goal: GoalId| {
            view.board.goals().contains(goal).into()
        });
}

/// A measure of a target. Its value is `unknown` while there is no target.
fn of_target(
    unknown: f32,
    read: impl Fn(&BeliefsView, &Aim) -> f32,
) -> impl Fn(&BeliefsView, TargetId) -> f32 {
    move |view, target| {
        view.board
            .aim(target)
            .map_or(unknown, |aim| read(view, aim))
    }
}

fn distance(view: &BeliefsView, aim: &Aim) -> f32 {
    aim.place.distance(view.board.readings.at)
}

fn recency(view: &BeliefsView, target: TargetId) -> f32 {
    const FADE_SECONDS: f32 = 2.0;
    match view.board.targets.slot(target) {
        Slot { aim: Some(_), .. } => 1.0,
        Slot { lost, .. } => (1.0 - f32::from(lost.max(1)) * TICK_SECONDS / FADE_SECONDS).max(0.0),
    }
}

fn clearance(view: &BeliefsView, aim: &Aim) -> f32 {
    distance(view, aim) / view.board.wariness(view.team) - aim.danger_radius
}

fn walk(view: &BeliefsView, aim: &Aim) -> f32 {
    view.ground
        .path_length(&view.level.map, view.board.readings.at, aim.place)
        .unwrap_or(FAR)
}

fn is_reachable(view: &BeliefsView, aim: &Aim) -> f32 {
    view.ground
        .can_reach(
            view.ground.nearest_standable(view.board.readings.at),
            view.ground.standable_goal(aim.place),
        )
        .into()
}

fn tally(view: &BeliefsView, target: TargetId) -> Option<QueryStats> {
    view.board
        .aim(target)
        .and(view.board.rule_memory.query_stats(target))
}

fn since(view: &BeliefsView, action: ActionId) -> f32 {
    view.board
        .rule_memory
        .last_done(action)
        .map_or(FAR, |done| view.board.readings.sensed.since(done))
}

fn carrying(view: &BeliefsView, resource: ResourceId) -> f32 {
    total_amount(
        view.holder_states.carried(view.unit.id, view.body.load),
        Some(resource),
    ) as f32
}

fn pack_room(view: &BeliefsView) -> f32 {
    let carried = || {
        total_amount(
            view.holder_states.carried(view.unit.id, view.body.load),
            None,
        )
    };
    view.rules
        .kind(view.unit.kind)
        .carries
        .map_or(FAR, |capacity| capacity.saturating_sub(carried()) as f32)
}
