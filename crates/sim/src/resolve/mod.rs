//! Resolve: attempts become changes to the world. Where two conflict, the lower id goes first.

mod combat;
mod labour;
mod movement;
mod training;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;

pub(crate) use self::combat::{bury, wound};
use crate::UnitId;
use crate::act::{Attempt, Deed};
use crate::state::{Dead, survey};

/// This tick's deeds, in the order of their doers' ids.
#[derive(Resource, Default)]
pub(crate) struct Deeds(Vec<(UnitId, Entity, Deed)>);

/// Whether something that blocks the way has come or gone in this tick.
#[derive(Resource, Default)]
pub(crate) struct GroundChanged(bool);

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (
        list_deeds,
        movement::move_units,
        movement::note_collisions,
        labour::do_labour,
        combat::deal_damage,
        resurvey,
        training::train_units,
    )
        .chain()
}

fn list_deeds(mut deeds: ResMut<Deeds>, units: Query<(Entity, &crate::Unit, &Attempt), Without<Dead>>) {
    deeds.0.clear();
    deeds.0.extend(units.iter().filter_map(|(entity, unit, attempt)| Some((unit.id, entity, attempt.deed?))));
    deeds.0.sort_unstable_by_key(|deed| deed.0);
}

fn resurvey(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<GroundChanged>().0) {
        survey(world);
        crate::act::reconsider_detours(world);
        movement::step_off_new_obstacles(world);
    }
}
