//! Running a unit's query again outside a tick, to show how it weighs its candidates.

use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use ironwill_mind::TargetId;

use super::sensors::appraise;
use super::{Appraisal, Senses};
use crate::state::{Arms, Blackboard, Body, Everything, Surroundings, Unit};

/// What it takes to read a world as the stage `sense` does, without changing it.
#[derive(Resource)]
pub(crate) struct Lens(Mutex<SystemState<(Surroundings<'static>, Everything<'static, 'static>)>>);

impl Lens {
    pub fn new(world: &mut World) -> Self {
        Self(Mutex::new(SystemState::new(world)))
    }

    /// `None` if no query finds `target`.
    pub fn appraise(world: &World, unit: Entity, target: TargetId) -> Option<Appraisal> {
        let (own, body, arms, board) =
            world.entity(unit).get_components::<(&Unit, &Body, &Arms, &Blackboard)>().ok()?;
        let mut state = world.resource::<Self>().0.lock().ok()?;
        let (surroundings, everything) = state.get(world).ok()?;
        let groups = everything.groups();
        let senses = Senses::new(own, body, arms, everything.view(&groups).of(unit), &surroundings);
        appraise(&senses, board, target)
    }
}
