//! Resolve: attempts become changes to the world. Where two conflict, the lower id goes first.

mod combat;
mod labour;
mod movement;
mod obstacles;
mod training;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;

pub(crate) use self::combat::{bury, wound};
pub(crate) use self::obstacles::{GroundChanged, resurvey};
use crate::UnitId;
use crate::act::{Attempt, Deed};
use crate::state::Dead;

/// This tick's deeds, in the order of their doers' ids.
#[derive(Resource, Default)]
pub(crate) struct Deeds(Vec<(UnitId, Entity, Deed)>);

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (
        list_deeds,
        movement::move_units,
        movement::note_collisions,
        labour::do_labour,
        combat::deal_damage,
        obstacles::resurvey_if_changed,
        training::train_units,
    )
        .chain()
}

fn list_deeds(mut deeds: ResMut<Deeds>, units: Query<(Entity, &crate::Unit, &Attempt), Without<Dead>>) {
    deeds.0.clear();
    deeds.0.extend(units.iter().filter_map(|(entity, unit, attempt)| Some((unit.id, entity, attempt.deed?))));
    deeds.0.sort_unstable_by_key(|deed| deed.0);
}
