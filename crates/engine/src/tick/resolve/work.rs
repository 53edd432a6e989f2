//! Work: applies, one at a time, the changes to the world that verbs have asked for.

use bevy_app::App;
use bevy_ecs::prelude::*;

use super::PendingAttempts;
use crate::state::{UnitEntities, fail_step};
use crate::tick::stage::{RunInStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Resolve, do_work);
}

fn do_work(world: &mut World) {
    for (id, work) in std::mem::take(&mut world.resource_mut::<PendingAttempts>().work) {
        let Some(entity) = world.resource::<UnitEntities>().entity(id) else {
            continue;
        };
        if let Err(reason) = work(world, entity) {
            fail_step(world.entity_mut(entity), reason);
        }
    }
}
