//! What a unit tries to do in one tick. The stage `act` makes attempts, and `resolve` settles them.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;

use crate::ids::{Thing, WeaponId};

/// It is made afresh in every tick, so it is never stored.
#[derive(Component, Default)]
pub(crate) struct Attempt {
    pub step: Vec2,
    pub face: Option<Vec2>,
    pub claim: Option<Thing>,
    pub deed: Option<Deed>,
    pub anchored: bool,
    pub hidden: bool,
    pub squeeze: bool,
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
    /// An aimed shot by somebody who stands still.
    pub fn shot(weapon: WeaponId, victim: Option<Thing>, mark: Vec2) -> Self {
        Self { weapon, victim, mark, melee: false, suppressing: false, on_the_move: false }
    }
}
