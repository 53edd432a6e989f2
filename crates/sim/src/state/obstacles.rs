//! Where units can walk, as buildings and deposits come and go.

use bevy_ecs::prelude::*;

use super::{Activity, Body, Buildings, Dead, Deposits, Fixtures, Pickups, Setting};
use crate::ids::Thing;
use crate::map::{Buckets, Cell, Ground, legs};

/// Cells by which a path must exceed the straight line to be looked at again when ground is cleared.
const DETOUR: f32 = 4.0;

/// Whether something that blocks the way has come or gone in this tick.
#[derive(Resource, Default)]
pub(crate) struct GroundChanged(pub bool);

/// Works out the [`Ground`] and the [`Fixtures`] afresh.
pub(crate) fn chart_ground(world: &mut World) {
    let map = &world.resource::<Setting>().map;
    let buildings = world.resource::<Buildings>().iter();
    let deposits = world.resource::<Deposits>().iter();
    let standing = buildings.clone().filter(|(_, building)| building.stands()).map(|(_, building)| building.footprint);
    let full = deposits.clone().filter(|(_, deposit)| deposit.amount > 0).map(|(_, deposit)| deposit.footprint());
    let ground = Ground::new(map, standing.chain(full));

    let buildings = buildings.map(|(id, building)| (building.footprint.centre, Thing::Building(id)));
    let deposits = deposits.map(|(id, deposit)| (deposit.at.centre(), Thing::Deposit(id)));
    let pickups = world.resource::<Pickups>().iter().map(|(id, pickup)| (pickup.at.centre(), Thing::Pickup(id)));
    let mut index = Buckets::new(map.size(), 8.0);
    index.fill(buildings.chain(deposits).chain(pickups));
    world.insert_resource(ground);
    world.insert_resource(Fixtures(index));
}

/// Charts the ground again. Whoever is on a detour looks for a shorter path, and whoever stands on what is now
/// blocked steps off.
pub(crate) fn update_ground(world: &mut World) {
    chart_ground(world);
    world.resource_scope(|world, ground: Mut<Ground>| {
        let mut units = world.query_filtered::<(&mut Body, &mut Activity), Without<Dead>>();
        for (mut body, mut activity) in units.iter_mut(world) {
            if let Some(walk) = &mut activity.walk {
                let length: f32 = legs(body.at, &walk.corners).map(|(from, to)| from.distance(to)).sum();
                walk.outdated |= length > walk.goal.distance(body.at) + DETOUR;
            }
            if !ground.is_open(Cell::of(body.at)) {
                let open = ground.push_out(body.at, 0.0);
                body.put_at(open);
            }
        }
    });
}

pub(crate) fn update_ground_if_changed(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<GroundChanged>().0) {
        update_ground(world);
    }
}
