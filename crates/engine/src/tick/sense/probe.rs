//! Runs a unit's sensors outside its turn, on a copy of its blackboard, so that asking changes
//! nothing.

use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use ironwill_mind::TargetId;

use super::sensors::{explain_query, find_missing_targets};
use super::{QueryExplanation, Senses};
use crate::state::{Arms, Blackboard, Body, ExtensionQuery, SharedState, Unit};

/// Read-only access to the world, as the sense stage sees it.
#[derive(Resource)]
pub(crate) struct SenseProbe(
    Mutex<SystemState<(SharedState<'static>, ExtensionQuery<'static, 'static>)>>,
);

impl SenseProbe {
    pub fn new(world: &mut World) -> Self {
        Self(Mutex::new(SystemState::new(world)))
    }

    /// How the query for `target` scores its candidates. `None` if no query finds `target`.
    pub fn explain_query(
        world: &World,
        unit: Entity,
        target: TargetId,
    ) -> Option<QueryExplanation> {
        Self::with_senses(world, unit, |senses, board| {
            explain_query(senses, board, target)
        })
    }

    /// The unit's blackboard as it would be with `targets` sensed too. `None` if they are all
    /// sensed already.
    pub fn sense_targets(world: &World, unit: Entity, targets: &[TargetId]) -> Option<Blackboard> {
        let board = world.get::<Blackboard>(unit)?;
        targets
            .iter()
            .find(|&&target| board.targets.slots.find(target).is_none())?;
        Self::with_senses(world, unit, |senses, board| {
            let mut board = board.clone();
            find_missing_targets(senses, &mut board, targets);
            Some(board)
        })
    }

    fn with_senses<T>(
        world: &World,
        unit: Entity,
        read: impl FnOnce(&Senses, &Blackboard) -> Option<T>,
    ) -> Option<T> {
        let (own, body, arms, board) = world
            .entity(unit)
            .get_components::<(&Unit, &Body, &Arms, &Blackboard)>()
            .ok()?;
        let mut state = world.resource::<Self>().0.lock().ok()?;
        let (shared, everything) = state.get(world).ok()?;
        let groups = everything.groups();
        let senses = Senses::new(own, body, arms, everything.view(&groups).of(unit), &shared);
        read(&senses, board)
    }
}
