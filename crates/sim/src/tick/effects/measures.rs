//! The measures of a building or a team. `docs/language.md` describes each.

use bevy_app::App;

use crate::ids::{BuildingKindId, KindId, ResourceId, TeamId, UpgradeId, VarId};
use crate::rules::Sort;
use crate::state::{AddEstateMeasure, Belongings, Estate, Recruits, amount_held, goods_of, living_units, total};
use crate::tick::count;
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_estate_measure("time", |estate| estate.world.resource::<Tick>().seconds() as f32)
        .add_estate_measure("security", |estate| estate.team().security)
        .add_estate_measure("caution", |estate| estate.team().caution)
        .add_estate_measure("health", |estate| estate.building().map_or(1.0, |building| building.health))
        .add_estate_measure("owned", |estate| (Some(estate.bearer.team) != estate.level().nobody()).into())
        .add_estate_measure("load", |estate| total(goods_of(estate.world, estate.bearer.holder), None) as f32)
        .add_estate_measure("allies", |estate| {
            in_sight(estate, |team| estate.level().are_allies(team, estate.bearer.team))
        })
        .add_estate_measure("enemies", |estate| {
            in_sight(estate, |team| estate.level().are_enemies(team, estate.bearer.team))
        })
        .add_estate_measures("own.{}", |estate, kind: KindId| {
            // Those on their way count, or a rule that stops at so many would overshoot.
            let team = estate.bearer.team;
            let waiting = estate.world.resource::<Recruits>().waiting.iter();
            let on_their_way = waiting.filter(|recruit| (recruit.team, recruit.kind) == (team, kind)).count();
            (count(estate.world, Sort::Unit(kind), team) + on_their_way) as f32
        })
        .add_estate_measures("own.{}", |estate, kind: BuildingKindId| {
            count(estate.world, Sort::Building(kind), estate.bearer.team) as f32
        })
        .add_estate_measures("stock.{}", |estate, resource: ResourceId| estate.team().stock(resource) as f32)
        .add_estate_measures("upgrade.{}", |estate, upgrade: UpgradeId| estate.team().has_upgrade(upgrade).into())
        .add_estate_measures("carrying.{}", |estate, resource| {
            amount_held(estate.world, estate.bearer.holder, resource) as f32
        })
        .add_estate_measures("{}", |estate, var: VarId| {
            estate.world.resource::<Belongings>().value(estate.bearer, var, estate.level()) as f32
        });
}

/// How many units of the teams that are `meant` a building sees. Triggers ask before the census is taken.
fn in_sight(estate: &Estate, meant: impl Fn(TeamId) -> bool) -> f32 {
    let Some(building) = estate.building() else { return 0.0 };
    let level = estate.level();
    let eye = building.footprint.centre;
    let sight = level.rules_of(building.team).building(building.kind).sight;
    let near = living_units(estate.world).filter(|(unit, body, _)| meant(unit.team) && body.at.distance(eye) <= sight);
    near.filter(|(_, body, _)| !body.hidden && level.map.has_line_of_sight(eye, body.at)).count() as f32
}
