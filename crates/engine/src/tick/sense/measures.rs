//! The measures that are computed from a blackboard when they are read. `docs/rules.md` describes
//! each.

use bevy_app::App;
use ironwill_mind::{ActionId, GoalId, TargetId};
use ironwill_rules::{Minds, OrderId, ResourceId, TICK_SECONDS, UpgradeId, VarId};

use crate::state::{AddMeasure, Aim, BeliefsView, FAR, QueryStats, Slot, Substitute, total_amount};

pub(super) fn plugin(app: &mut App) {
    of_every_mind(app);
    of_units(app);
}

fn of_every_mind(app: &mut App) {
    app.add_measures_for(Minds::ALL, "{}.known", of_target(0.0, |_, _| 1.0))
        .add_measures_for(Minds::ALL, "{}.distance", of_target(FAR, distance))
        .add_measures_for(Minds::ALL, "{}.walk", of_target(FAR, walk))
        .add_measures_for(Minds::ALL, "{}.reachable", of_target(0.0, is_reachable))
        .add_measures_for(
            Minds::ALL,
            "{}.age",
            of_target(FAR, |view, aim| view.now().since(aim.seen)),
        )
        .yields()
        .add_measures_for(Minds::ALL, "{}.health", of_target(0.0, |_, aim| aim.health))
        .yields()
        .add_measures_for(Minds::ALL, "{}.count", |view, target| {
            tally(view, target).map_or(view.aim(target).is_some().into(), |tally| {
                tally.count as f32
            })
        })
        .yields()
        .add_measures_for(Minds::ALL, "{}.value", |view, target| {
            tally(view, target).map_or(0.0, |tally| tally.value)
        })
        .yields()
        .add_measures_for(
            Minds::ALL,
            "{}.claimed",
            of_target(0.0, |view, aim| view.claimed(aim.thing)),
        )
        .yields()
        .add_measures_for(Minds::ALL, "{}", |view, var: VarId| {
            view.holder_states.value(view.holder(), var, view.level) as f32
        })
        .add_measures_for(Minds::ALL, "stock.{}", |view, resource: ResourceId| {
            view.team.stock(resource) as f32
        })
        .yields()
        .add_measures_for(Minds::ALL, "upgrade.{}", |view, upgrade: UpgradeId| {
            view.team.has_upgrade(upgrade).into()
        })
        .yields();
}

fn of_units(app: &mut App) {
    app.add_measure("load_needed", |view| view.board.targets.load_needed.into())
        .add_measure("cornered", |view| view.board.targets.cornered.into())
        .add_measure("must_stay", |view| view.board.readings.must_stay.into())
        .add_measures("order.{}", |view, id: OrderId| {
            view.board
                .order()
                .is_some_and(|order| order.id == id)
                .into()
        })
        .add_measures(
            "{}.felt_distance",
            of_target(FAR, |view, aim| {
                distance(view, aim) / view.board.base_wariness(view.team)
            }),
        )
        .add_measures("{}.clearance", of_target(FAR, clearance))
        .add_measures("{}.recency", recency)
        .add_measures("{}.visible", of_target(0.0, |_, aim| aim.visible.into()))
        .add_measures("{}.in_range", of_target(0.0, |_, aim| aim.in_range.into()))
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
        .add_measure("pack_room", pack_room)
        .add_measures("since.{}", since)
        .add_measures("carrying.{}", |view, resource| {
            carried(view, Some(resource)) as f32
        })
        .add_measures("need.{}", |view, resource: ResourceId| {
            view.team.need(resource)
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
    move |view, target| view.aim(target).map_or(unknown, |aim| read(view, aim))
}

fn distance(view: &BeliefsView, aim: &Aim) -> f32 {
    aim.place.distance(view.at())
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
        .path_length(&view.level.map, view.origin(), aim.place)
        .unwrap_or(FAR)
}

fn is_reachable(view: &BeliefsView, aim: &Aim) -> f32 {
    view.ground
        .can_reach(
            view.ground.nearest_standable(view.origin()),
            view.ground.standable_goal(aim.place),
        )
        .into()
}

fn tally(view: &BeliefsView, target: TargetId) -> Option<QueryStats> {
    match view
        .substitute
        .filter(|substitute| substitute.target == target)
    {
        Some(Substitute { value, .. }) => Some(QueryStats { count: 1, value }),
        None => view
            .aim(target)
            .and(view.board.rule_memory.query_stats(target)),
    }
}

fn since(view: &BeliefsView, action: ActionId) -> f32 {
    view.board
        .rule_memory
        .last_done(action)
        .map_or(FAR, |done| view.board.readings.sensed.since(done))
}

fn carried(view: &BeliefsView, resource: Option<ResourceId>) -> u32 {
    view.unit().map_or(0, |(unit, body)| {
        total_amount(view.holder_states.carried(unit.id, body.load), resource)
    })
}

fn pack_room(view: &BeliefsView) -> f32 {
    let capacity = view
        .unit()
        .and_then(|(unit, _)| view.rules.kind(unit.kind).carries);
    capacity.map_or(FAR, |capacity| {
        capacity.saturating_sub(carried(view, None)) as f32
    })
}
