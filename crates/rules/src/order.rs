//! What a unit can be told to do.

use ironwill_map::Cell;
use serde::{Deserialize, Serialize};

use crate::{OrderId, Tables, Thing};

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
    /// Any order that a plugin has registered, aimed at this cell.
    Named(OrderId, i32, i32),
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
            | Build(x, y)
            | Named(_, x, y) => Some(Cell { x, y }),
            Attack(_) | Hold | Release => None,
        }
    }

    pub fn try_map<U, E>(self, convert: impl FnOnce(T) -> Result<U, E>) -> Result<Order<U>, E> {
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
            Named(id, x, y) => Named(id, x, y),
            Hold => Hold,
            Release => Release,
        })
    }

    /// `None` for a release, which is the absence of an order.
    pub fn id(&self, names: &Tables) -> Option<OrderId> {
        let name = match self {
            Self::Move(..) => "move",
            Self::AttackMove(..) => "attack_move",
            Self::Attack(_) => "attack",
            Self::FireAt(..) => "fire_at",
            Self::Harvest(..) => "harvest",
            Self::TakeCover(..) => "take_cover",
            Self::Flank(..) => "flank",
            Self::Build(..) => "build",
            Self::Hold => "hold",
            Self::Named(id, ..) => return Some(*id),
            Self::Release => return None,
        };
        names.orders.get(name)
    }
}

/// Which enemies a unit under an order takes for its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engages {
    /// The same as without an order.
    #[default]
    AsUsual,
    /// Only the one that the order names.
    ItsTarget,
    /// Those that it meets, as far as it can see from its way.
    AlongTheWay,
    /// Those in range of where it stands.
    InRange,
    /// Those in range, once it is at the order's place.
    FromItsPlace,
}

/// What holds for a unit while it is under an order.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrderTraits {
    /// Whether only the next order ends it.
    pub endless: bool,
    /// Whether the unit may not leave its place to fight.
    pub stays: bool,
    pub engages: Engages,
    /// Whether others who are sent to cover leave the order's place to the unit.
    pub reserves_place: bool,
    /// Whether a builder works only on the building that the order names.
    pub names_its_site: bool,
    /// Whether units that set out together walk at the speed of the slowest.
    pub keeps_together: bool,
}
