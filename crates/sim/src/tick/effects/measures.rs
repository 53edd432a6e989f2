//! The measures of a building or a team. `docs/language.md` describes each.

use bevy_app::App;

use crate::ids::{BuildingKindId, KindId, ResourceId, TeamId, UpgradeId, VarId};
use crate::rules::KindRef;
use crate::state::{
    AddHolderScopeMeasure, Belongings, HolderScope, Recruits, amount_held, goods_of, living_units, total,
};
use crate::tick::count;
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_holder_scope_measure("time", |holder_scope| holder_scope.world.resource::<Tick>().seconds() as f32)
        .add_holder_scope_measure("security", |holder_scope| holder_scope.team().security)
        .add_holder_scope_measure("caution", |holder_scope| holder_scope.team().caution)
        .add_holder_scope_measure("health", |holder_scope| {
            holder_scope.building().map_or(1.0, |building| building.health)
        })
        .add_holder_scope_measure("owned", |holder_scope| {
            (Some(holder_scope.bearer.team) != holder_scope.level().nobody()).into()
        })
        .add_holder_scope_measure("load", |holder_scope| {
            total(goods_of(holder_scope.world, holder_scope.bearer.holder), None) as f32
        })
        .add_holder_scope_measure("allies", |holder_scope| {
            in_sight(holder_scope, |team| holder_scope.level().are_allies(team, holder_scope.bearer.team))
        })
        .add_holder_scope_measure("enemies", |holder_scope| {
            in_sight(holder_scope, |team| holder_scope.level().are_enemies(team, holder_scope.bearer.team))
        })
        .add_holder_scope_measures("own.{}", |holder_scope, kind: KindId| {
            // Those on their way count, or a rule that stops at so many would overshoot.
            let team = holder_scope.bearer.team;
            let waiting = holder_scope.world.resource::<Recruits>().waiting.iter();
            let on_their_way = waiting.filter(|recruit| (recruit.team, recruit.kind) == (team, kind)).count();
            (count(holder_scope.world, KindRef::Unit(kind), team) + on_their_way) as f32
        })
        .add_holder_scope_measures("own.{}", |holder_scope, kind: BuildingKindId| {
            count(holder_scope.world, KindRef::Building(kind), holder_scope.bearer.team) as f32
        })
        .add_holder_scope_measures("stock.{}", |holder_scope, resource: ResourceId| {
            holder_scope.team().stock(resource) as f32
        })
        .add_holder_scope_measures("upgrade.{}", |holder_scope, upgrade: UpgradeId| {
            holder_scope.team().has_upgrade(upgrade).into()
        })
        .add_holder_scope_measures("carrying.{}", |holder_scope, resource| {
            amount_held(holder_scope.world, holder_scope.bearer.holder, resource) as f32
        })
        .add_holder_scope_measures("{}", |holder_scope, var: VarId| {
            holder_scope.world.resource::<Belongings>().value(holder_scope.bearer, var, holder_scope.level()) as f32
        });
}

/// How many units of the teams that are `meant` a building sees. Triggers ask before the census is taken.
fn in_sight(holder_scope: &HolderScope, meant: impl Fn(TeamId) -> bool) -> f32 {
    let Some(building) = holder_scope.building() else { return 0.0 };
    let level = holder_scope.level();
    let eye = building.footprint.centre;
    let sight = level.rules_of(building.team).building(building.kind).sight;
    let near =
        living_units(holder_scope.world).filter(|(unit, body, _)| meant(unit.team) && body.at.distance(eye) <= sight);
    near.filter(|(_, body, _)| !body.hidden && level.map.has_line_of_sight(eye, body.at)).count() as f32
}
