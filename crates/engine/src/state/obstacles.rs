//! Where units can walk, as buildings and deposits come and go.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_map::{Cell, Ground, SpatialHash};
use ironwill_rules::Thing;

use super::true_grounds::blocking_deposits;
use super::{Body, Buildings, Dead, Deposits, GameConfig, Pickups, StaticIndex, update_nav_grids};
use crate::state::{Teams, TrueGrounds, Unit};

/// The side of a bucket of the static index, in cells.
const BUCKET_SIZE: f32 = 8.0;

/// Whether something that blocks the way has come or gone in this tick.
#[derive(Resource, Default)]
pub(crate) struct GroundChanged(pub bool);

/// Builds the [`Ground`] and the [`StaticIndex`] from scratch.
pub(crate) fn rebuild_ground(world: &mut World) {
    let map = &world.resource::<GameConfig>().map;
    let buildings = world.resource::<Buildings>().iter();
    let standing = buildings
        .filter(|(_, building)| building.stands())
        .map(|(_, building)| building.footprint);
    let ground = Ground::new(
        map,
        standing.chain(blocking_deposits(world)),
        world.resource::<GameConfig>().tie_break(),
    );

    world.insert_resource(ground);
    world.insert_resource(TrueGrounds::build(world));
    rebuild_static_index(world);
}

pub(crate) fn rebuild_static_index(world: &mut World) {
    let map = &world.resource::<GameConfig>().map;
    let buildings = world
        .resource::<Buildings>()
        .iter()
        .map(|(id, building)| (building.footprint.centre, Thing::Building(id)));
    let deposits = world
        .resource::<Deposits>()
        .iter()
        .map(|(id, deposit)| (deposit.at.centre(), Thing::Deposit(id)));
    let teams = world.resource::<Teams>();
    let is_believed = |id| {
        teams
            .iter()
            .any(|(_, team)| team.knowledge.pickup(id).is_some())
    };
    let pickups = world
        .resource::<Pickups>()
        .iter()
        .filter(|&(id, pickup)| !pickup.taken || is_believed(id));
    let mut index = StaticIndex {
        all: SpatialHash::new(map.size(), BUCKET_SIZE),
        pickups: BTreeMap::new(),
    };
    for (id, pickup) in pickups.clone() {
        let of_kind = index
            .pickups
            .entry(pickup.kind)
            .or_insert_with(|| SpatialHash::new(map.size(), 4.0 * BUCKET_SIZE));
        of_kind.add(pickup.at.centre(), id);
    }
    index.pickups.values_mut().for_each(SpatialHash::rebuild);
    let pickups = pickups.map(|(id, pickup)| (pickup.at.centre(), Thing::Pickup(id)));
    index.all.fill(buildings.chain(deposits).chain(pickups));
    world.insert_resource(index);
}

/// Rebuilds the ground and the navigation grids. Units that stand on a cell that is now blocked
/// step off.
pub(crate) fn update_ground(world: &mut World) {
    rebuild_ground(world);
    update_nav_grids(world);
    let mut units = world.query_filtered::<(Entity, &Unit, &Body), Without<Dead>>();
    let (config, grounds, common) = (
        world.resource::<GameConfig>(),
        world.resource::<TrueGrounds>(),
        world.resource(),
    );
    let moves = Vec::from_iter(units.iter(world).filter_map(|(entity, unit, body)| {
        let ground = grounds.of(
            unit.team,
            config.rules_of(unit.team).kind(unit.kind).swims,
            common,
        );
        let is_blocked = !ground.is_open(Cell::of(body.at)) && body.inside.is_none();
        is_blocked.then(|| (entity, ground.push_out(body.at, 0.0)))
    }));
    for (entity, open) in moves {
        if let Some(mut body) = world.get_mut::<Body>(entity) {
            body.teleport(open);
        }
    }
}

pub(crate) fn update_ground_if_changed(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<GroundChanged>().0) {
        update_ground(world);
    }
}
