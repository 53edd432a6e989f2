//! What follows when a building or a deposit has come or gone.

use bevy_ecs::prelude::*;

use crate::map::Ground;
use crate::state::{Dead, survey};
use crate::{Body, Cell};

/// Whether something that blocks the way has come or gone in this tick.
#[derive(Resource, Default)]
pub(crate) struct GroundChanged(pub(super) bool);

pub(super) fn resurvey_if_changed(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<GroundChanged>().0) {
        resurvey(world);
    }
}

/// Works the ground out afresh. Whoever stands on what is now blocked steps off, and whoever is on a detour looks again.
pub(crate) fn resurvey(world: &mut World) {
    survey(world);
    crate::act::reconsider_detours(world);
    world.resource_scope(|world, ground: Mut<Ground>| {
        for mut body in world.query_filtered::<&mut Body, Without<Dead>>().iter_mut(world) {
            if !ground.is_open(Cell::of(body.at)) {
                body.at = ground.push_out(body.at, 0.0);
                body.before = body.at;
            }
        }
    });
}
