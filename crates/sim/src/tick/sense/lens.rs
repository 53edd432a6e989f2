//! Running a unit's sensors outside its turn and on a copy of its blackboard, so that asking changes nothing.

use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use ironwill_mind::TargetId;

use super::sensors::{appraise, find_the_rest};
use super::{QueryExplanation, Senses};
use crate::state::{Arms, Blackboard, Body, Everything, SharedState, Unit};

/// What it takes to read a world as the stage `sense` does, without changing it.
#[derive(Resource)]
pub(crate) struct Lens(Mutex<SystemState<(SharedState<'static>, Everything<'static, 'static>)>>);

impl Lens {
    pub fn new(world: &mut World) -> Self {
        Self(Mutex::new(SystemState::new(world)))
    }

    /// `None` if no query finds `target`.
    pub fn appraise(world: &World, unit: Entity, target: TargetId) -> Option<QueryExplanation> {
        Self::through(world, unit, |senses, board| appraise(senses, board, target))
    }

    /// The unit's blackboard as it would be had it looked for `targets` too. `None` if it has.
    pub fn sense(world: &World, unit: Entity, targets: &[TargetId]) -> Option<Blackboard> {
        let board = world.get::<Blackboard>(unit)?;
        targets.iter().find(|&&target| board.targets.slots.find(target).is_none())?;
        Self::through(world, unit, |senses, board| {
            let mut board = board.clone();
            find_the_rest(senses, &mut board, targets);
            Some(board)
        })
    }

    fn through<T>(world: &World, unit: Entity, look: impl FnOnce(&Senses, &Blackboard) -> Option<T>) -> Option<T> {
        let (own, body, arms, board) =
            world.entity(unit).get_components::<(&Unit, &Body, &Arms, &Blackboard)>().ok()?;
        let mut state = world.resource::<Self>().0.lock().ok()?;
        let (surroundings, everything) = state.get(world).ok()?;
        let groups = everything.groups();
        let senses = Senses::new(own, body, arms, everything.view(&groups).of(unit), &surroundings);
        look(&senses, board)
    }
}
