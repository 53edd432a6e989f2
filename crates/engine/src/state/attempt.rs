//! What a unit tries to do in one tick. The stage `act` makes attempts, and `resolve` applies them.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::ActionId;
use ironwill_rules::{Thing, WeaponId};

use super::{Blackboard, StepEnd, UnitEvent, UnitEvents};

/// What a unit tries besides its [`MoveIntent`](super::MoveIntent). An attempt is resolved within
/// the tick, so it is never stored.
#[derive(Component, Default)]
pub(crate) struct Attempt {
    pub interaction: Option<Interaction>,
    /// The action whose step has succeeded, if that action has effects.
    pub finished: Option<ActionId>,
    /// Whether an outside agent is to be told the result.
    pub reports_result: bool,
}

/// An attempt that touches something other than the unit itself.
pub(crate) enum Interaction {
    Strike(Strike),
    Throw(WeaponId, Vec2),
    Work(Work),
}

/// Changes the world on behalf of the unit with this entity, or returns the reason why it cannot.
pub(crate) type Work =
    Box<dyn FnOnce(&mut World, Entity) -> Result<(), &'static str> + Send + Sync>;

/// A shot or a melee attack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub weapon: WeaponId,
    pub victim: Option<Thing>,
    pub aim_point: Vec2,
    pub melee: bool,
    /// Whether the shot is meant to suppress, more than to hit.
    pub suppressing: bool,
    pub on_the_move: bool,
}

impl Strike {
    /// Cells from the aim point within which suppressing fire affects enemies.
    pub const SUPPRESSION_RADIUS: f32 = 2.0;

    /// An aimed shot by somebody who stands still.
    pub fn shot(weapon: WeaponId, victim: Option<Thing>, mark: Vec2) -> Self {
        Self {
            weapon,
            victim,
            aim_point: mark,
            melee: false,
            suppressing: false,
            on_the_move: false,
        }
    }
}

/// Tells a unit, or the agent who drives it, that what it attempted could not be done.
pub(crate) fn fail_step(mut unit: EntityWorldMut, reason: &'static str) {
    let Ok((mut board, mut events)) =
        unit.get_components_mut::<(&mut Blackboard, &mut UnitEvents)>()
    else {
        return;
    };
    if board.guidance.drive().is_some() {
        events.0.retain(|event| *event != UnitEvent::VerbDone);
        events.0.push(UnitEvent::VerbFailed(reason.to_owned()));
    } else {
        board.interrupts.end_step(StepEnd::Failed(reason.into()));
    }
}
