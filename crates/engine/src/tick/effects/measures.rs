//! The measures of a building or a team. `docs/language.md` describes each.

use bevy_app::App;
use ironwill_rules::{BuildingKindId, KindId, KindRef, ResourceId, TeamId, Tick, UpgradeId, VarId};

use crate::state::{
    AddHolderScopeMeasure, HolderScope, HolderStates, SpawnQueue, amount_held, goods_of,
    living_units, total_amount,
};
use crate::tick::count_owned;

pub(super) fn plugin(app: &mut App) {
    app.add_holder_scope_measure("time", |scope| {
        scope.world.resource::<Tick>().seconds() as f32
    })
    .add_holder_scope_measure("security", |scope| scope.team().security)
    .add_holder_scope_measure("caution", |scope| scope.team().caution)
    .add_holder_scope_measure("health", |scope| {
        scope.building().map_or(1.0, |building| building.health)
    })
    .add_holder_scope_measure("owned", |scope| {
        (Some(scope.holder_context.team) != scope.level().nobody()).into()
    })
    .add_holder_scope_measure("load", |scope| {
        total_amount(goods_of(scope.world, scope.holder_context.holder), None) as f32
    })
    .add_holder_scope_measure("allies", |scope| {
        in_sight(scope, |team| {
            scope.level().are_allies(team, scope.holder_context.team)
        })
    })
    .add_holder_scope_measure("enemies", |scope| {
        in_sight(scope, |team| {
            scope.level().are_enemies(team, scope.holder_context.team)
        })
    })
    .add_holder_scope_measures("own.{}", own_units)
    .add_holder_scope_measures("own.{}", |scope, kind: BuildingKindId| {
        count_owned(
            scope.world,
            KindRef::Building(kind),
            scope.holder_context.team,
        ) as f32
    })
    .add_holder_scope_measures("stock.{}", |scope, resource: ResourceId| {
        scope.team().stock(resource) as f32
    })
    .add_holder_scope_measures("upgrade.{}", |scope, upgrade: UpgradeId| {
        scope.team().has_upgrade(upgrade).into()
    })
    .add_holder_scope_measures("carrying.{}", |scope, resource| {
        amount_held(scope.world, scope.holder_context.holder, resource) as f32
    })
    .add_holder_scope_measures("{}", |scope, var: VarId| {
        scope
            .world
            .resource::<HolderStates>()
            .value(scope.holder_context, var, scope.level()) as f32
    });
}

/// Units that are waiting to spawn count too, or a rule that stops at some number would overshoot.
fn own_units(scope: &HolderScope, kind: KindId) -> f32 {
    let team = scope.holder_context.team;
    let waiting = scope.world.resource::<SpawnQueue>().waiting.iter();
    let on_their_way = waiting
        .filter(|recruit| (recruit.team, recruit.kind) == (team, kind))
        .count();
    (count_owned(scope.world, KindRef::Unit(kind), team) + on_their_way) as f32
}

/// How many units of the included teams a building sees. Triggers read this before the spatial
/// index is built.
fn in_sight(scope: &HolderScope, is_included: impl Fn(TeamId) -> bool) -> f32 {
    let Some(building) = scope.building() else {
        return 0.0;
    };
    let level = scope.level();
    let eye = building.footprint.centre;
    let sight = level.rules_of(building.team).building(building.kind).sight;
    let near = living_units(scope.world)
        .filter(|(unit, body, _)| is_included(unit.team) && body.at.distance(eye) <= sight);
    near.filter(|(_, body, _)| !body.hidden && level.map.has_line_of_sight(eye, body.at))
        .count() as f32
}
