//! The stored form of a blackboard, which does not depend on how the live one is divided into parts.

use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use super::belongings::StoredNotes;
use super::convert::{Name, NameSet, ReadContext, Stores};
use super::units::{
    StoredAgency, StoredContact, StoredLead, StoredOrder, StoredQueue, StoredSlot, StoredStepEnd, StoredSuggestion,
};
use crate::ids::{PickupId, Thing};
use crate::state::{
    AdviceFields, Agency, Blackboard, InterruptsFields, MemoryFields, NotesFields, OrdersFields, OverridesFields,
    ReadingsFields, Slot, TargetsFields, WoundsFields,
};
use crate::time::Tick;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBlackboard {
    sensed: Tick,
    at: Vec2,
    load: Option<(Name, u32)>,
    pub gauges: Vec<f32>,
    #[serde(default)]
    pub must_stay: bool,
    contacts: Vec<StoredContact>,
    lead: Option<StoredLead>,
    glance: Option<(Vec2, Tick)>,
    queues: Vec<StoredQueue>,
    anchor: Vec2,
    slots: Vec<StoredSlot>,
    shunned: Vec<(Thing, Tick)>,
    bargain: Option<(PickupId, Vec2)>,
    #[serde(default)]
    pub cornered: bool,
    #[serde(default)]
    pub load_needed: bool,
    last_hit: Option<Tick>,
    pain: Option<Thing>,
    order: Option<StoredOrder>,
    queued: Vec<StoredOrder>,
    obstacle: Option<String>,
    waypoint: usize,
    suggestion: Option<StoredSuggestion>,
    agency: Option<StoredAgency>,
    goals: NameSet,
    forced_goal: Option<Name>,
    overrides: Vec<(Name, f32)>,
    woken: bool,
    alarm: Option<Tick>,
    news: bool,
    changed_goal: Option<Name>,
    step_end: Option<StoredStepEnd>,
    #[serde(default)]
    notes: Option<StoredNotes>,
}

impl Stores<Blackboard> for StoredBlackboard {
    fn store(
        Blackboard { interrupts, readings, memory, targets, wounds, orders, advice, overrides, notes }: &Blackboard,
    ) -> Self {
        Self {
            sensed: readings.sensed,
            at: readings.at,
            load: Stores::store(&readings.load),
            gauges: readings.gauges.to_vec(),
            must_stay: readings.must_stay,
            contacts: Stores::store(&memory.contacts),
            lead: Stores::store(&memory.lead),
            glance: memory.glance,
            queues: Stores::store(&memory.queues),
            anchor: memory.anchor,
            slots: targets.slots.iter().map(Stores::store).collect(),
            shunned: targets.shunned.to_vec(),
            bargain: targets.bargain,
            cornered: targets.cornered,
            load_needed: targets.load_needed,
            last_hit: wounds.last_hit,
            pain: wounds.pain,
            order: Stores::store(&orders.current),
            queued: Stores::store(&orders.queued),
            obstacle: orders.obstacle.clone(),
            waypoint: orders.waypoint,
            suggestion: Stores::store(&advice.suggestion),
            agency: advice.agency.as_deref().map(Stores::store),
            goals: Stores::store(&overrides.goals),
            forced_goal: Stores::store(&overrides.forced_goal),
            overrides: Stores::store(&overrides.measures),
            woken: interrupts.woken,
            alarm: interrupts.alarm,
            news: interrupts.news,
            changed_goal: Stores::store(&interrupts.changed_goal),
            step_end: Stores::store(&interrupts.step_end),
            notes: notes.fields().map(Stores::store),
        }
    }

    fn restore(self, reading: ReadContext) -> Option<Blackboard> {
        let readings = ReadingsFields {
            sensed: self.sensed,
            at: self.at,
            load: self.load.restore(reading)?,
            gauges: reading.rearranged("gauges", self.gauges).into_iter().collect(),
            must_stay: self.must_stay,
        };
        let memory = MemoryFields {
            contacts: self.contacts.restore(reading)?,
            lead: self.lead.restore(reading)?,
            glance: self.glance,
            queues: self.queues.restore(reading)?,
            anchor: self.anchor,
        };
        let targets = TargetsFields {
            slots: Stores::<Vec<Slot>>::restore(self.slots, reading)?.into(),
            shunned: self.shunned.into(),
            bargain: self.bargain,
            cornered: self.cornered,
            load_needed: self.load_needed,
        };
        let orders = OrdersFields {
            current: self.order.restore(reading)?,
            queued: self.queued.restore(reading)?,
            obstacle: self.obstacle,
            waypoint: self.waypoint,
        };
        let agency: Option<Agency> = self.agency.restore(reading)?;
        let advice = AdviceFields { suggestion: self.suggestion.restore(reading)?, agency: agency.map(Box::new) };
        let overrides = OverridesFields {
            goals: self.goals.restore(reading)?,
            forced_goal: self.forced_goal.restore(reading)?,
            measures: self.overrides.restore(reading)?,
        };
        let interrupts = InterruptsFields {
            woken: self.woken,
            alarm: self.alarm,
            news: self.news,
            changed_goal: self.changed_goal.restore(reading)?,
            step_end: self.step_end.restore(reading)?,
        };
        let notes: Option<NotesFields> = self.notes.restore(reading)?;
        let wounds = WoundsFields { last_hit: self.last_hit, pain: self.pain };
        Some(Blackboard {
            interrupts: interrupts.into(),
            readings: readings.into(),
            memory: memory.into(),
            targets: targets.into(),
            wounds: wounds.into(),
            orders: orders.into(),
            advice: advice.into(),
            overrides: overrides.into(),
            notes: notes.into(),
        })
    }
}
