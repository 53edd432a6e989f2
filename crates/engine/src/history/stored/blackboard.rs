//! The stored form of a blackboard, which does not depend on how the live one is divided into
//! parts.

use bevy_math::Vec2;
use ironwill_rules::{PickupId, Thing, Tick};
use serde::{Deserialize, Serialize};

use super::convert::{Name, NameSet, ReadContext, StoredForm};
use super::rule_state::StoredRuleMemory;
use super::units::{
    StoredAgentControl, StoredContact, StoredFailing, StoredLead, StoredOrder, StoredSlot,
    StoredStepEnd, StoredSuggestion, StoredWaitEstimate,
};
use crate::state::{
    AgentControl, Blackboard, GuidanceFields, InterruptsFields, MemoryFields, OrdersFields,
    OverridesFields, ReadingsFields, RuleMemoryFields, Slot, TargetsFields, WoundsFields,
};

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
    queues: Vec<StoredWaitEstimate>,
    anchor: Vec2,
    slots: Vec<StoredSlot>,
    #[serde(rename = "shunned")]
    blacklisted: Vec<(Thing, Tick)>,
    #[serde(rename = "bargain")]
    nearby_pickup: Option<(PickupId, Vec2)>,
    #[serde(default)]
    pub cornered: bool,
    #[serde(default)]
    pub load_needed: bool,
    last_hit: Option<Tick>,
    pain: Option<Thing>,
    order: Option<StoredOrder>,
    queued: Vec<StoredOrder>,
    obstacle: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failing: Option<StoredFailing>,
    waypoint: usize,
    suggestion: Option<StoredSuggestion>,
    #[serde(rename = "agency")]
    agent_control: Option<StoredAgentControl>,
    goals: NameSet,
    forced_goal: Option<Name>,
    overrides: Vec<(Name, f32)>,
    woken: bool,
    alarm: Option<Tick>,
    news: bool,
    changed_goal: Option<Name>,
    step_end: Option<StoredStepEnd>,
    #[serde(default)]
    notes: Option<StoredRuleMemory>,
}

impl StoredForm<Blackboard> for StoredBlackboard {
    fn store(
        Blackboard {
            interrupts,
            readings,
            memory,
            targets,
            wounds,
            orders,
            guidance: advice,
            overrides,
            rule_memory: notes,
        }: &Blackboard,
    ) -> Self {
        Self {
            sensed: readings.sensed,
            at: readings.at,
            load: StoredForm::store(&readings.load),
            gauges: readings.gauges.to_vec(),
            must_stay: readings.must_stay,
            contacts: StoredForm::store(&memory.contacts),
            lead: StoredForm::store(&memory.lead),
            glance: memory.glance,
            queues: StoredForm::store(&memory.wait_estimates),
            anchor: memory.anchor,
            slots: targets.slots.iter().map(StoredForm::store).collect(),
            blacklisted: targets.blacklist.to_vec(),
            nearby_pickup: targets.nearby_pickup,
            cornered: targets.cornered,
            load_needed: targets.load_needed,
            last_hit: wounds.last_hit,
            pain: wounds.attacker,
            order: StoredForm::store(&orders.current),
            queued: StoredForm::store(&orders.queued),
            obstacle: orders.failure_reason.clone(),
            failing: StoredForm::store(&orders.failing),
            waypoint: orders.waypoint,
            suggestion: StoredForm::store(&advice.suggestion),
            agent_control: advice.agent_control.as_deref().map(StoredForm::store),
            goals: StoredForm::store(&overrides.goals),
            forced_goal: StoredForm::store(&overrides.forced_goal),
            overrides: StoredForm::store(&overrides.measures),
            woken: interrupts.woken,
            alarm: interrupts.wake_tick,
            news: interrupts.has_new_target,
            changed_goal: StoredForm::store(&interrupts.changed_goal),
            step_end: StoredForm::store(&interrupts.step_end),
            notes: notes.fields().map(StoredForm::store),
        }
    }

    fn restore(self, context: ReadContext) -> Option<Blackboard> {
        let readings = ReadingsFields {
            sensed: self.sensed,
            at: self.at,
            load: self.load.restore(context)?,
            gauges: context
                .reordered("gauges", self.gauges)
                .into_iter()
                .collect(),
            must_stay: self.must_stay,
        };
        let memory = MemoryFields {
            contacts: self.contacts.restore(context)?,
            lead: self.lead.restore(context)?,
            glance: self.glance,
            wait_estimates: self.queues.restore(context)?,
            anchor: self.anchor,
        };
        let targets = TargetsFields {
            slots: StoredForm::<Vec<Slot>>::restore(self.slots, context)?.into(),
            blacklist: self.blacklisted.into(),
            nearby_pickup: self.nearby_pickup,
            cornered: self.cornered,
            load_needed: self.load_needed,
        };
        let orders = OrdersFields {
            current: self.order.restore(context)?,
            queued: self.queued.restore(context)?,
            failure_reason: self.obstacle,
            failing: self.failing.restore(context)?,
            waypoint: self.waypoint,
        };
        let agent_control: Option<AgentControl> = self.agent_control.restore(context)?;
        let advice = GuidanceFields {
            suggestion: self.suggestion.restore(context)?,
            agent_control: agent_control.map(Box::new),
        };
        let overrides = OverridesFields {
            goals: self.goals.restore(context)?,
            forced_goal: self.forced_goal.restore(context)?,
            measures: self.overrides.restore(context)?,
        };
        let interrupts = InterruptsFields {
            woken: self.woken,
            wake_tick: self.alarm,
            has_new_target: self.news,
            changed_goal: self.changed_goal.restore(context)?,
            step_end: self.step_end.restore(context)?,
        };
        let notes: Option<RuleMemoryFields> = self.notes.restore(context)?;
        let wounds = WoundsFields {
            last_hit: self.last_hit,
            attacker: self.pain,
        };
        Some(Blackboard {
            interrupts: interrupts.into(),
            readings: readings.into(),
            memory: memory.into(),
            targets: targets.into(),
            wounds: wounds.into(),
            orders: orders.into(),
            guidance: advice.into(),
            overrides: overrides.into(),
            rule_memory: notes.into(),
        })
    }
}
