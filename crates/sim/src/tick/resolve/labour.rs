//! Labour: the changes that verbs have asked for are made one by one.

use bevy_app::App;
use bevy_ecs::prelude::*;

use super::Deeds;
use crate::state::{Blackboard, Happening, Journal, Roster, StepEnd};
use crate::tick::stage::{AddToStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Resolve, do_work);
}

fn do_work(world: &mut World) {
    for (id, work) in std::mem::take(&mut world.resource_mut::<Deeds>().work) {
        let Some(doer) = world.resource::<Roster>().entity(id) else { continue };
        if let Err(why) = work(world, doer) {
            fail(world.entity_mut(doer), why);
        }
    }
}

fn fail(mut doer: EntityWorldMut, why: &'static str) {
    let Ok((mut board, mut journal)) = doer.get_components_mut::<(&mut Blackboard, &mut Journal)>() else { return };
    if board.advice.drive().is_some() {
        journal.0.retain(|what| *what != Happening::VerbDone);
        journal.0.push(Happening::VerbFailed(why.to_owned()));
    } else {
        board.prompts.end_step(StepEnd::Failed(why.into()));
    }
}
