//! The game's own ids. Order and ties always come from these, never from `Entity`.

use ironwill_map::Cell;
use ironwill_mind::{Id, id_type};
use serde::{Deserialize, Serialize};

id_type! {
    /// A unit. Those that the level names come first, waves included; trained ones follow.
    pub UnitId(u32)
}
id_type! {
    /// A building or a building site.
    pub BuildingId(u32)
}
id_type! {
    /// A deposit.
    pub DepositId(u32)
}
id_type! {
    /// A pickup.
    pub PickupId(u32)
}
id_type! {
    /// A squad. Ids are never used again.
    pub SquadId(u32)
}
id_type! {
    /// A team.
    pub TeamId(u8)
}
id_type! {
    /// A kind of unit.
    pub KindId(u16)
}
id_type! {
    /// A kind of building.
    pub BuildingKindId(u16)
}
id_type! {
    /// A kind of pickup.
    pub PickupKindId(u16)
}
id_type! {
    /// A resource.
    pub ResourceId(u16)
}
id_type! {
    /// A kind of weapon.
    pub WeaponId(u16)
}

id_type! {
    /// A kind of commander.
    pub CommanderKindId(u16)
}

id_type! {
 /// An order that units can be given, such as `move`.
 pub OrderId(u16)
}

id_type! {
    /// A variable that the rules define.
    pub VarId(u16)
}
id_type! {
    /// A field: a number on each cell of the ground.
    pub FieldId(u16)
}
id_type! {
    /// A kind of signal.
    pub SignalId(u16)
}
id_type! {
    /// A kind of task, such as `raid`.
    pub TaskKindId(u16)
}
id_type! {
    /// One of a team's tasks. Ids are never used again.
    pub TaskId(u32)
}
id_type! {
    /// An upgrade, which a team can buy once.
    pub UpgradeId(u16)
}
id_type! {
    /// A query by which squads choose posts.
    pub(crate) PostId(u16)
}
id_type! {
    /// A personality that the rules name.
    pub PersonalityId(u16)
}

impl TeamId {
    /// The first team of the level.
    pub const PLAYER: Self = Self(0);
}

impl KindId {
    pub const FIRST: Self = Self(0);
}

/// Anything that a unit can aim a verb at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Thing {
    /// A unit.
    Unit(UnitId),
    /// A building.
    Building(BuildingId),
    /// A deposit.
    Deposit(DepositId),
    /// A pickup.
    Pickup(PickupId),
    /// A piece of ground.
    Ground(Cell),
}

impl Thing {
    /// The thing's id, if it is a unit.
    pub fn unit(self) -> Option<UnitId> {
        if let Self::Unit(id) = self {
            Some(id)
        } else {
            None
        }
    }
}

/// Anything that can have variables, or hold resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Holder {
    /// A unit, a building, a deposit or a pickup.
    Thing(Thing),
    /// A squad.
    Squad(SquadId),
    /// A team.
    Team(TeamId),
}

impl From<UnitId> for Holder {
    fn from(id: UnitId) -> Self {
        Self::Thing(Thing::Unit(id))
    }
}

impl From<BuildingId> for Holder {
    fn from(id: BuildingId) -> Self {
        Self::Thing(Thing::Building(id))
    }
}

impl Holder {
    /// A number that identifies the holder in a random seed.
    pub fn seed_key(self) -> u32 {
        let (tag, index) = match self {
            Self::Thing(Thing::Unit(id)) => (0, id.index()),
            Self::Thing(Thing::Building(id)) => (1, id.index()),
            Self::Squad(id) => (2, id.index()),
            Self::Team(id) => (3, id.index()),
            Self::Thing(_) => (0, 0),
        };
        (index as u32) << 2 | tag
    }
}
