//! The measures of a building or a team.

use bevy_app::App;
use ironwill_mind::Description;
use ironwill_rules::{KindId, KindRef, Minds, Subject, TeamId};

use crate::state::{
    AddMeasure, Body, Group, SpawnQueue, Unit, UnitEntities, amount_held, goods_of, total_amount,
};
use crate::tick::count_owned;

pub(super) fn plugin(app: &mut App) {
    add(app, "health", |group| {
        group.building().map_or(1.0, |building| building.health)
    })
    .about(Description::share(
        "The share of its full health that the building has, which is always 1 for a \
         team.",
    ));
    add(app, "owned", |group| {
        (Some(group.team_id()) != group.level().nobody()).into()
    })
    .about(Description::flag(
        "Whether the building belongs to a team, rather than to nobody.",
    ));
    add(app, "load", |group| {
        total_amount(goods_of(group.ecs(), group.holder()), None) as f32
    })
    .about(Description::new(
        "How much the building holds of all resources together, which for a store or a \
         team is the team's stock.",
        "pieces",
        0.0..=100.0,
    ));
    add(app, "allies", |group| {
        in_sight(group, |team| {
            group.level().are_allies(team, group.team_id())
        })
    })
    .about(Description::new(
        "How many friendly units the building sees.",
        "units",
        0.0..=10.0,
    ));
    add(app, "enemies", |group| {
        in_sight(group, |team| {
            group.level().are_enemies(team, group.team_id())
        })
    })
    .about(Description::new(
        "How many enemy units the building sees.",
        "units",
        0.0..=10.0,
    ));
    add(app, "queue", |group| {
        group.building().map_or(0, |building| building.queue.len()) as f32
    })
    .about(Description::new(
        "How many units are in the building's training queue.",
        "units",
        0.0..=5.0,
    ))
    .yields();
    add_each(app, "own.{}", own_units).about(Description::new(
        "How many units of that kind the team has, with those that effects have made and \
         that are still to arrive.",
        "units",
        0.0..=20.0,
    ));
    add_each(app, "own.{}", |group, kind| {
        count_owned(group.ecs(), KindRef::Building(kind), group.team_id()) as f32
    })
    .about(Description::new(
        "How many finished buildings of that kind the team has.",
        "buildings",
        0.0..=6.0,
    ));
    add_each(app, "carrying.{}", |group, resource| {
        amount_held(group.ecs(), group.holder(), resource) as f32
    })
    .about(Description::new(
        "How much of that resource the building holds, which for a store or a team is the \
         team's stock.",
        "pieces",
        0.0..=100.0,
    ));
    add_each(app, "afford.{}", |group, kind| {
        group.team.can_afford(&group.rules().kind(kind).cost).into()
    })
    .about(Description::flag(
        "Whether the team has the stock to pay for a unit of that kind.",
    ))
    .yields();
}

fn add<'a>(app: &'a mut App, name: &'static str, read: fn(&Group) -> f32) -> &'a mut App {
    app.add_measure_for(Minds::BUILDINGS, name, move |view| {
        view.group().map_or(0.0, read)
    })
}

fn add_each<'a, S: Subject>(
    app: &'a mut App,
    name: &'static str,
    read: fn(&Group, S) -> f32,
) -> &'a mut App {
    app.add_measures_for(Minds::BUILDINGS, name, move |view, subject| {
        view.group().map_or(0.0, |group| read(group, subject))
    })
}

/// Units that are waiting to spawn count too, or a rule that stops at some number would overshoot.
fn own_units(group: &Group, kind: KindId) -> f32 {
    let team = group.team_id();
    let waiting = group.ecs().resource::<SpawnQueue>().waiting.iter();
    let on_their_way = waiting
        .filter(|recruit| (recruit.team, recruit.kind) == (team, kind))
        .count();
    (count_owned(group.ecs(), KindRef::Unit(kind), team) + on_their_way) as f32
}

/// How many units of the included teams a building sees.
fn in_sight(group: &Group, is_included: impl Fn(TeamId) -> bool) -> f32 {
    let Some(building) = group.building() else {
        return 0.0;
    };
    let level = group.level();
    let eye = building.footprint.centre;
    let sight = level.sight_of(building);
    let (world, roster) = (group.ecs(), group.ecs().resource::<UnitEntities>());
    // Units may have taken a step, or come into the game, since they were indexed.
    let index = group.world.spatial_index;
    let indexed = index.units_near(eye, sight + 1.0).map(|(id, _)| id);
    let near = indexed
        .chain(roster.arrivals()[index.arrivals..].iter().copied())
        .filter_map(|id| {
            world
                .entity(roster.entity(id)?)
                .get_components::<(&Unit, &Body)>()
                .ok()
        })
        .filter(|(unit, body)| {
            let shows = building.attributes.detects(&body.attributes)
                || level.are_allies(unit.team, building.team);
            is_included(unit.team)
                && shows
                && body.inside.is_none()
                && body.health > 0.0
                && body.at.distance(eye) <= sight
        });
    near.filter(|(_, body)| !body.hidden && level.map.has_line_of_sight(eye, body.at))
        .count() as f32
}
