//! The names of what rules define.

use ironwill_mind::{Mistake, Names, did_you_mean};

use crate::{
    BuildingKindId, CommanderKindId, FieldId, KindId, OrderId, PickupKindId, ResourceId, SignalId,
    TaskKindId, UpgradeId, VarId, WeaponId,
};

/// The names of what rules define, apart from facts, goals and actions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tables {
    /// Resources.
    pub resources: Names<ResourceId>,
    /// Kinds of unit.
    pub kinds: Names<KindId>,
    /// Kinds of building.
    pub buildings: Names<BuildingKindId>,
    /// Kinds of pickup.
    pub pickups: Names<PickupKindId>,
    /// Kinds of weapon.
    pub weapons: Names<WeaponId>,
    /// Kinds of commander.
    pub commanders: Names<CommanderKindId>,
    /// The orders that plugins have registered.
    pub orders: Names<OrderId>,
    /// Variables.
    pub vars: Names<VarId>,
    /// Fields on the ground.
    pub fields: Names<FieldId>,
    /// Kinds of signal.
    pub signals: Names<SignalId>,
    /// Kinds of task.
    pub tasks: Names<TaskKindId>,
    /// Upgrades.
    pub upgrades: Names<UpgradeId>,
    /// Personalities.
    pub personalities: Names<crate::PersonalityId>,
}

/// A kind of unit or of building.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindRef {
    Unit(KindId),
    Building(BuildingKindId),
}

impl Tables {
    pub fn find_kind(&self, name: &str) -> Result<KindRef, Mistake> {
        let known = self
            .buildings
            .get(name)
            .map(KindRef::Building)
            .or(self.kinds.get(name).map(KindRef::Unit));
        let all = self
            .buildings
            .iter()
            .map(|(_, name)| name)
            .chain(self.kinds.iter().map(|(_, name)| name));
        known.ok_or_else(|| {
            Mistake::new(format!("unknown kind {name:?}"), did_you_mean(name, all)).word(name)
        })
    }

    pub fn name_of(&self, kind_ref: KindRef) -> &str {
        match kind_ref {
            KindRef::Unit(kind) => &self.kinds[kind],
            KindRef::Building(kind) => &self.buildings[kind],
        }
    }
}
