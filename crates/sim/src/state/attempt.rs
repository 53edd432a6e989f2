//! What a unit tries to do in one tick. The stage `act` makes attempts, and `resolve` settles them.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::ActionId;

use super::{Blackboard, StepEnd, UnitEvent, UnitEvents};
use crate::ids::{Thing, WeaponId};

/// What goes beyond its [`Course`](super::Course). It is settled within the tick, so it is never stored.
#[derive(Component, Default)]
pub(crate) struct Attempt {
    pub deed: Option<Deed>,
    /// The action whose step has ended well, if that has effects.
    pub finished: Option<ActionId>,
    /// Whether an outside agent wants to hear how it went.
    pub reports: bool,
}

/// An attempt that touches something other than the unit itself.
pub(crate) enum Deed {
    Strike(Strike),
    Throw(WeaponId, Vec2),
    Work(Work),
}

/// A change to the world by the unit with this entity, or why it cannot be made.
pub(crate) type Work = Box<dyn FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync>;

/// A shot or a blow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub weapon: WeaponId,
    pub victim: Option<Thing>,
    pub mark: Vec2,
    pub melee: bool,
    /// Whether it is meant to keep heads down, more than to hit.
    pub suppressing: bool,
    pub on_the_move: bool,
}

impl Strike {
    /// Cells from its mark within which suppressing fire rattles enemies.
    pub const SUPPRESSES_WITHIN: f32 = 2.0;

    /// An aimed shot by somebody who stands still.
    pub fn shot(weapon: WeaponId, victim: Option<Thing>, mark: Vec2) -> Self {
        Self { weapon, victim, mark, melee: false, suppressing: false, on_the_move: false }
    }
}

/// Tells a unit, or the agent who drives it, that what it attempted could not be done.
pub(crate) fn fail_step(mut doer: EntityWorldMut, why: &'static str) {
    let Ok((mut board, mut journal)) = doer.get_components_mut::<(&mut Blackboard, &mut UnitEvents)>() else { return };
    if board.advice.drive().is_some() {
        journal.0.retain(|what| *what != UnitEvent::VerbDone);
        journal.0.push(UnitEvent::VerbFailed(why.to_owned()));
    } else {
        board.interrupts.end_step(StepEnd::Failed(why.into()));
    }
}
