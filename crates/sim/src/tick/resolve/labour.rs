//! Labour: the changes that verbs have asked for are made one by one.

use bevy_app::App;
use bevy_ecs::prelude::*;

use super::Deeds;
use crate::state::{Roster, fail_step};
use crate::tick::stage::{AddToStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Resolve, do_work);
}

fn do_work(world: &mut World) {
    for (id, work) in std::mem::take(&mut world.resource_mut::<Deeds>().work) {
        let Some(doer) = world.resource::<Roster>().entity(id) else { continue };
        if let Err(why) = work(world, doer) {
            fail_step(world.entity_mut(doer), why);
        }
    }
}
