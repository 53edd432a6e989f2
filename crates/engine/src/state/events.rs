//! What the rules' events need to remember: those that have yet to be answered, and who is in each
//! zone.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_rules::{BuildingKindId, Event, KindId, KindRef, Thing, WeaponId};
use serde::{Deserialize, Serialize};

use super::Limit;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PendingEvent {
    pub doer: Thing,
    pub event: Event,
    pub weapon: Option<WeaponId>,
    pub other: Thing,
    /// The hit points that the victim has lost.
    pub damage: f32,
    /// The kind that the doer had at the time, if it has since become another.
    pub unit_kind: Option<KindId>,
    pub building_kind: Option<BuildingKindId>,
}

impl PendingEvent {
    pub fn new(doer: Thing, event: Event, other: Thing) -> Self {
        Self {
            doer,
            event,
            other,
            weapon: None,
            damage: 0.0,
            unit_kind: None,
            building_kind: None,
        }
    }

    pub fn former_kind(&self) -> Option<KindRef> {
        (self.unit_kind.map(KindRef::Unit)).or(self.building_kind.map(KindRef::Building))
    }

    /// Has the lists of this kind answer the event, unless an earlier kind's are to.
    pub fn keep_kind(&mut self, kind_ref: KindRef) {
        match self.former_kind().unwrap_or(kind_ref) {
            KindRef::Unit(kind) => self.unit_kind = Some(kind),
            KindRef::Building(kind) => self.building_kind = Some(kind),
        }
    }
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Events {
    /// Oldest first. Between ticks, these are the ones that other events have set off.
    pub waiting: Vec<PendingEvent>,
    /// What was last found in each zone of a unit or a building, sorted. The zone `None` is its
    /// view.
    pub zones: BTreeMap<(Thing, Option<u8>), Vec<Thing>>,
}

impl Events {
    /// One more than the limit is kept, which shows that the limit is to be reported.
    pub fn push(&mut self, event: PendingEvent) {
        if self.waiting.len() <= Limit::Events.max_count() {
            self.waiting.push(event);
        }
    }

    /// Notes that `doer` is no longer of the `old` kind. All leave that kind's zones, and what has
    /// happened so far is still answered by its lists.
    pub fn note_change_of_kind(&mut self, doer: Thing, old: KindRef) {
        let zones = self
            .zones
            .extract_if((doer, Some(0))..=(doer, Some(u8::MAX)), |_, _| true);
        for ((_, zone), things) in Vec::from_iter(zones) {
            for (zone, other) in things.into_iter().filter_map(|other| Some((zone?, other))) {
                self.push(PendingEvent::new(doer, Event::Leave(zone), other));
            }
        }
        let own = self.waiting.iter_mut().filter(|event| event.doer == doer);
        own.for_each(|event| event.keep_kind(old));
    }
}
