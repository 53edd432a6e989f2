//! What a unit's sensors have picked for it, and what they have blacklisted.

use bevy_math::Vec2;
use ironwill_mind::{IdSet, TargetId};
use ironwill_rules::{PickupId, Rulebook, Thing, Tick};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Slot, Slots};
use crate::state::Aim;

part!(Targets(TargetsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TargetsFields {
    /// The targets of only those goals that could still be chosen.
    pub slots: Slots,
    /// What the unit has failed at, and until when that is blacklisted.
    pub blacklist: SmallVec<[(Thing, Tick); 2]>,
    /// A pickup that the unit can use, a step or two away.
    pub nearby_pickup: Option<(PickupId, Vec2)>,
    /// Whether the last search for a refuge found none that is safer.
    pub cornered: bool,
    /// Whether the site that was last picked lacks what the unit carries.
    pub load_needed: bool,
}

impl Targets {
    /// The slot of `target`, or an empty one if there is none.
    #[inline]
    pub fn slot(&self, target: TargetId) -> Slot {
        self.slots.find(target).copied().unwrap_or(Slot {
            target,
            aim: None,
            next_search: Tick(0),
            lost: Slot::NEVER,
        })
    }

    /// Stores `slot`. A target that has never been found or searched for takes no room.
    #[inline]
    pub fn set_slot(&mut self, slot: Slot) {
        match self.0.slots.find_mut(slot.target) {
            Some(old) => *old = slot,
            None if slot.aim.is_none() && slot.next_search == Tick(0) => {}
            None => self.0.slots.add(slot),
        }
    }

    pub fn retain(&mut self, targets: &IdSet<TargetId>) {
        self.0.slots.retain(|target| targets.contains(target));
    }

    /// Lets the targets that are `chosen` be searched for at the next chance.
    pub fn end_cooldowns(&mut self, chosen: impl Iterator<Item = TargetId>) {
        for target in chosen {
            if let Some(slot) = self.0.slots.find_mut(target) {
                slot.next_search = Tick(0);
            }
        }
    }

    /// Moves the targets that stand for a suggestion's place, without waiting for the unit to
    /// sense.
    pub fn follow_suggestion(&mut self, aim: Option<Aim>, rules: &Rulebook) {
        for &target in &rules.dependencies.suggestion_targets {
            if let Some(slot) = self.0.slots.find_mut(target) {
                slot.aim = aim;
            }
        }
    }

    pub fn add_to_blacklist(&mut self, thing: Thing, until: Tick) {
        self.0.blacklist.push((thing, until));
    }

    /// Removes the blacklist entries that have expired by `now`.
    pub fn expire_blacklist(&mut self, now: Tick) {
        self.0.blacklist.retain(|&mut (_, until)| now < until);
    }

    pub fn clear_blacklist(&mut self) {
        self.0.blacklist.clear();
    }

    pub fn set_nearby_pickup(&mut self, nearby_pickup: Option<(PickupId, Vec2)>) {
        self.0.nearby_pickup = nearby_pickup;
    }

    pub fn set_cornered(&mut self, cornered: bool) {
        self.0.cornered = cornered;
    }

    pub fn set_load_needed(&mut self, needed: bool) {
        self.0.load_needed = needed;
    }
}
