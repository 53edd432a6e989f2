//! The targets that a unit tracks, quick to find by id.

use ironwill_mind::{Id, TargetId};
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

use crate::state::Aim;

/// A target that the unit tracks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub target: TargetId,
    pub aim: Option<Aim>,
    /// When a costly search for a better target is next allowed.
    pub next_search: Tick,
    /// Ticks since the slot last had a target, or [`Slot::NEVER`].
    pub lost: u16,
}

impl Slot {
    pub const NEVER: u16 = u16::MAX;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Slot>", into = "Vec<Slot>")]
pub(crate) struct Slots {
    list: Vec<Slot>,
    /// For each of the first target ids, one more than its slot's index, or 0 if it has none. Later
    /// ids are searched for.
    positions: [u16; 28],
}

impl std::ops::Deref for Slots {
    type Target = [Slot];

    fn deref(&self) -> &[Slot] {
        &self.list
    }
}

impl From<Vec<Slot>> for Slots {
    fn from(list: Vec<Slot>) -> Self {
        let mut slots = Self {
            list,
            ..Self::default()
        };
        slots.index();
        slots
    }
}

impl From<Slots> for Vec<Slot> {
    fn from(slots: Slots) -> Self {
        slots.list
    }
}

impl Slots {
    #[inline]
    pub fn find(&self, target: TargetId) -> Option<&Slot> {
        self.list.get(self.position_of(target)?)
    }

    #[inline]
    pub(super) fn find_mut(&mut self, target: TargetId) -> Option<&mut Slot> {
        self.position_of(target).map(|at| &mut self.list[at])
    }

    pub(super) fn add(&mut self, slot: Slot) {
        self.list.reserve_exact(1);
        self.list.push(slot);
        self.index();
    }

    pub(super) fn retain(&mut self, keep: impl Fn(TargetId) -> bool) {
        if !self.list.iter().all(|slot| keep(slot.target)) {
            self.list.retain(|slot| keep(slot.target));
            self.index();
        }
    }

    #[inline]
    fn position_of(&self, target: TargetId) -> Option<usize> {
        match self.positions.get(target.index()) {
            Some(&position) => usize::from(position).checked_sub(1),
            None => self.list.iter().position(|slot| slot.target == target),
        }
    }

    fn index(&mut self) {
        self.positions.fill(0);
        for (at, slot) in self.list.iter().enumerate().rev() {
            if let Some(position) = self.positions.get_mut(slot.target.index()) {
                *position = at as u16 + 1;
            }
        }
    }
}
