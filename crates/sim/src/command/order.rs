//! What a unit can be told to do.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Cell, OrderKind, Thing};

/// What a unit can be told to do. `T` is how the target of an attack is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order<T = Thing> {
    /// Go there, taking only the shots that need no stop.
    Move(i32, i32),
    /// Go there, fighting whatever is met.
    AttackMove(i32, i32),
    /// Chase and fight this, until it is dead or lost.
    Attack(T),
    /// Get in range of this cell, and keep firing at it.
    FireAt(i32, i32),
    /// Work this deposit until it is empty.
    Harvest(i32, i32),
    /// Fire from the free cover nearest to this cell.
    TakeCover(i32, i32),
    /// Go round to the side of this cell, out of sight as far as can be.
    Flank(i32, i32),
    /// Supply or repair the building on this cell, until it is whole.
    Build(i32, i32),
    /// Fire, and do not move.
    Hold,
    /// Drop the last order.
    Release,
}

impl<T> Order<T> {
    /// The cell that it names.
    pub fn cell(&self) -> Option<Cell> {
        use Order::*;
        match *self {
            Move(x, y)
            | AttackMove(x, y)
            | FireAt(x, y)
            | Harvest(x, y)
            | TakeCover(x, y)
            | Flank(x, y)
            | Build(x, y) => Some(Cell { x, y }),
            Attack(_) | Hold | Release => None,
        }
    }

    pub(crate) fn try_map<U, E>(self, convert: impl FnOnce(T) -> Result<U, E>) -> Result<Order<U>, E> {
        use Order::*;
        Ok(match self {
            Attack(target) => Attack(convert(target)?),
            Move(x, y) => Move(x, y),
            AttackMove(x, y) => AttackMove(x, y),
            FireAt(x, y) => FireAt(x, y),
            Harvest(x, y) => Harvest(x, y),
            TakeCover(x, y) => TakeCover(x, y),
            Flank(x, y) => Flank(x, y),
            Build(x, y) => Build(x, y),
            Hold => Hold,
            Release => Release,
        })
    }

    pub(super) fn kind(&self) -> Option<OrderKind> {
        Some(match self {
            Self::Move(..) => OrderKind::Move,
            Self::AttackMove(..) => OrderKind::AttackMove,
            Self::Attack(_) => OrderKind::Attack,
            Self::FireAt(..) => OrderKind::FireAt,
            Self::Harvest(..) => OrderKind::Harvest,
            Self::TakeCover(..) => OrderKind::TakeCover,
            Self::Flank(..) => OrderKind::Flank,
            Self::Build(..) => OrderKind::Build,
            Self::Hold => OrderKind::Hold,
            Self::Release => return None,
        })
    }
}
