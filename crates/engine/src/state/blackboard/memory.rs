//! What a unit remembers of the world around it.

use bevy_math::Vec2;
use ironwill_rules::{Thing, Tick};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::state::{Contact, Detour};

/// Seconds for which a queue is believed to be as it was seen.
const WAIT_ESTIMATE_SECONDS: f32 = 8.0;

part!(Memory(MemoryFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MemoryFields {
    pub contacts: Vec<Contact>,
    pub lead: Option<Lead>,
    /// Something to turn to, and until when.
    pub glance: Option<(Vec2, Tick)>,
    pub wait_estimates: SmallVec<[WaitEstimate; 2]>,
    /// Where the unit was before its present fight.
    pub anchor: Vec2,
}

/// A place worth a look: a noise, or where an enemy was lost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub at: Vec2,
    pub since: Tick,
    pub until: Tick,
}

/// How long the unit expected to wait at something, when it last saw it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WaitEstimate {
    pub at: Thing,
    pub seconds: f32,
    pub seen: Tick,
}

impl Memory {
    pub fn contact(&self, thing: Thing) -> Option<&Contact> {
        self.contacts.iter().find(|contact| contact.thing == thing)
    }

    pub fn armed(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(|contact| contact.is_armed())
    }

    pub fn expected_wait(&self, thing: Thing) -> f32 {
        self.wait_estimates
            .iter()
            .find(|queue| queue.at == thing)
            .map_or(0.0, |queue| queue.seconds)
    }

    pub fn clear_visibility(&mut self) {
        for contact in &mut self.0.contacts {
            contact.visible = false;
        }
    }

    /// Records where an enemy is now. A contact that is visible stays so.
    pub fn record_contact(&mut self, contact: Contact) {
        match self
            .0
            .contacts
            .iter_mut()
            .find(|known| known.thing == contact.thing)
        {
            Some(known) => {
                *known = known.updated_with(Contact {
                    visible: contact.visible || known.visible,
                    ..contact
                })
            }
            None => self.0.contacts.push(contact),
        }
    }

    /// Adds a contact that somebody else has reported, unless the unit knows of that enemy already.
    pub fn add_reported_contact(&mut self, contact: Contact) {
        if self.contact(contact.thing).is_none() {
            self.0.contacts.push(contact);
        }
    }

    /// Calls `update` on each contact, and keeps those for which it returns true.
    pub fn retain_contacts(&mut self, update: impl FnMut(&mut Contact) -> bool) {
        self.0.contacts.retain_mut(update);
    }

    pub fn set_reachability(&mut self, index: usize, detour: Detour, beyond: bool) {
        self.0.contacts[index].detour = detour;
        self.0.contacts[index].off_limits = beyond;
    }

    /// Keeps the `max_contacts` contacts that come first by `rank`.
    pub fn truncate_contacts(
        &mut self,
        max_contacts: usize,
        rank: impl Fn(&Contact) -> (u32, u32),
    ) {
        if self.contacts.len() <= max_contacts {
            return;
        }
        let all = SmallVec::<[Contact; 24]>::from_slice(&self.contacts);
        let key = |(high, low)| u64::from(high) << 32 | u64::from(low);
        let mut order: SmallVec<[(u64, usize); 24]> =
            all.iter().map(rank).map(key).zip(0..).collect();
        order.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0)
                .then_with(|| all[a.1].thing.cmp(&all[b.1].thing))
        });
        self.0.contacts.clear();
        self.0
            .contacts
            .extend(order[..max_contacts].iter().map(|&(_, at)| all[at]));
    }

    pub fn set_lead(&mut self, lead: Option<Lead>) {
        self.0.lead = lead;
    }

    pub fn glance_at(&mut self, point: Vec2, until: Tick) {
        self.0.glance = Some((point, until));
    }

    pub fn set_wait_estimate(&mut self, at: Thing, seconds: Option<f32>, seen: Tick) {
        self.0.wait_estimates.retain(|queue| queue.at != at);
        self.0
            .wait_estimates
            .extend(seconds.map(|seconds| WaitEstimate { at, seconds, seen }));
    }

    pub fn set_anchor(&mut self, at: Vec2) {
        self.0.anchor = at;
    }

    pub fn forget_expired(&mut self, now: Tick) {
        self.0.glance = self.glance.filter(|&(_, until)| now < until);
        self.0
            .wait_estimates
            .retain(|queue| now.since(queue.seen) < WAIT_ESTIMATE_SECONDS);
    }
}
