//! The blackboard: all that a unit knows. It can be wrong.
//!
//! It is made of parts. Anybody can read a part's fields, but only the part's own file can write
//! them.

/// Declares a part: a wrapper through which `$fields` can be read, and written only by the file
/// that holds this.
macro_rules! part {
    ($part:ident($fields:ident)) => {
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        pub(crate) struct $part($fields);

        impl std::ops::Deref for $part {
            type Target = $fields;

            #[inline]
            fn deref(&self) -> &$fields {
                &self.0
            }
        }

        impl From<$fields> for $part {
            fn from(fields: $fields) -> Self {
                Self(fields)
            }
        }
    };
}

mod guidance;
mod interrupts;
mod memory;
mod orders;
mod overrides;
mod readings;
mod rule_memory;
mod slots;
mod targets;
mod wounds;

use bevy_ecs::prelude::Component;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, GoalId, IdSet, MeasureId, Mind, Repertoire, Standing, TargetId};
use ironwill_rules::{Engages, MindRules, Rulebook, Thing, Tick};
use serde::{Deserialize, Serialize};

pub use self::guidance::Suggestion;
pub(crate) use self::guidance::{Guidance, GuidanceFields};
pub(crate) use self::interrupts::{Interrupts, InterruptsFields, StepEnd};
pub(crate) use self::memory::{Lead, Memory, MemoryFields, WaitEstimate};
pub use self::orders::StandingOrder;
pub(crate) use self::orders::{Failing, Orders, OrdersFields};
pub(crate) use self::overrides::{Overrides, OverridesFields};
pub(crate) use self::readings::{Readings, ReadingsFields};
pub(crate) use self::rule_memory::{QueryStats, RememberedTarget, RuleMemory, RuleMemoryFields};
pub(crate) use self::slots::{Slot, Slots};
pub(crate) use self::targets::{Targets, TargetsFields};
pub(crate) use self::wounds::{Wounds, WoundsFields};
use super::{AgentControl, Aim, Contact};
use crate::state::prefetch;

/// The distance to, and age of, what is not known.
pub(crate) const FAR: f32 = 1000.0;

/// All that a unit, a squad, a commander or a building knows, apart from what its whole team does.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Blackboard {
    pub(crate) interrupts: Interrupts,
    pub(crate) readings: Readings,
    pub(crate) memory: Memory,
    pub(crate) targets: Targets,
    pub(crate) wounds: Wounds,
    pub(crate) orders: Orders,
    pub(crate) guidance: Guidance,
    pub(crate) overrides: Overrides,
    #[serde(default)]
    pub(crate) rule_memory: RuleMemory,
}

impl Blackboard {
    pub(crate) fn new(at: Vec2) -> Self {
        Self {
            interrupts: InterruptsFields {
                woken: true,
                ..Default::default()
            }
            .into(),
            readings: ReadingsFields {
                at,
                ..Default::default()
            }
            .into(),
            memory: MemoryFields {
                anchor: at,
                ..Default::default()
            }
            .into(),
            ..Self::default()
        }
    }

    /// What the unit believes of `target`.
    #[inline]
    pub fn aim(&self, target: TargetId) -> Option<&Aim> {
        self.targets.slots.find(target)?.aim.as_ref()
    }

    /// The target of `step` in the plan of `mind`: for a goal with `for_each`, its own choice.
    #[inline]
    pub(crate) fn aim_of_step(
        &self,
        mind: &Mind,
        step: ActionId,
        rules: &MindRules,
    ) -> Option<&Aim> {
        let target = rules.action(step).target?;
        let choice = mind
            .goal()
            .and_then(|goal| rules.choice(goal))
            .filter(|choice| choice.target == target);
        choice
            .and_then(|choice| self.aim(choice.chosen))
            .or_else(|| self.aim(target))
    }

    /// Ends the current step of a group's `mind`, and records the time if that step was the last.
    pub(crate) fn finish_step(&mut self, mind: &mut Mind, now: Tick) {
        mind.finish_step();
        if let Some(goal) = mind.goal().filter(|_| mind.steps_left().is_empty()) {
            self.rule_memory.record_finished(goal, now);
        }
    }

    /// The targets that the unit knows.
    pub fn aims(&self) -> impl Iterator<Item = (TargetId, &Aim)> {
        self.targets
            .slots
            .iter()
            .filter_map(|slot| Some((slot.target, slot.aim.as_ref()?)))
    }

    /// The enemies that the unit knows of.
    pub fn contacts(&self) -> &[Contact] {
        &self.memory.contacts
    }

    /// The unit's current order.
    pub fn order(&self) -> Option<&StandingOrder> {
        self.orders.current.as_ref()
    }

    /// The orders that are to follow, next first.
    pub fn queued(&self) -> &[StandingOrder] {
        &self.orders.queued
    }

    /// What the unit's squad suggests.
    pub fn suggestion(&self) -> Option<&Suggestion> {
        self.guidance.suggestion.as_ref()
    }

    /// The outside agent that has taken the unit over.
    pub fn agent_control(&self) -> Option<&AgentControl> {
        self.guidance.agent_control.as_deref()
    }

    /// Where the unit has heard something, or lost sight of an enemy, and when.
    pub fn lead(&self) -> Option<(Vec2, Tick)> {
        self.memory.lead.map(|lead| (lead.at, lead.since))
    }

    /// The goals that the unit has been given.
    pub fn goals(&self) -> &IdSet<GoalId> {
        &self.overrides.goals
    }

    /// The value that the debugger has put in place of `measure`.
    #[inline]
    pub fn overridden(&self, measure: MeasureId) -> Option<f32> {
        self.overrides
            .measures
            .iter()
            .find(|(id, _)| *id == measure)
            .map(|(_, value)| *value)
    }

    /// Whether the unit has failed at `thing` lately, and so has blacklisted it.
    pub fn is_blacklisted(&self, thing: Thing) -> bool {
        self.targets
            .blacklist
            .iter()
            .any(|&(blacklisted, _)| blacklisted == thing)
    }

    #[inline]
    pub(crate) fn prefetch_lists(&self) {
        prefetch(self.contacts());
        prefetch(&self.targets.slots[..]);
    }

    /// Gives the unit these goals and actions.
    pub(crate) fn set_repertoire(
        &mut self,
        mind: &mut Mind,
        mut repertoire: Repertoire,
        ai: bool,
        rules: &Rulebook,
    ) {
        let always = [rules.goals.obey, rules.goals.idle];
        repertoire.goals.extend(always);
        self.overrides.set_goals(repertoire.goals.clone());
        if !ai {
            repertoire.goals = always.into_iter().collect();
        }
        mind.set_repertoire(repertoire);
        self.interrupts.wake();
    }

    /// Ends the current and queued orders, and makes the unit think again.
    pub(crate) fn clear_orders(&mut self) {
        self.orders.clear();
        self.interrupts.wake();
    }

    /// Returns the unit to its own mind, with no order or suggestion of the agent's.
    pub(crate) fn detach_agent(&mut self) {
        if self.agent_control().is_some() {
            self.guidance = Guidance::default();
            self.clear_orders();
        }
    }

    /// Whether the unit carries its order out by playing a part in its squad's fight.
    pub(crate) fn is_order_left_to_squad(&self, rules: &Rulebook) -> bool {
        self.suggestion().is_some() && self.has_order_to_fight(rules)
    }

    /// Whether the unit has an order to fight what it meets, which leaves open how.
    pub(crate) fn has_order_to_fight(&self, rules: &Rulebook) -> bool {
        self.order().is_some_and(|order| {
            !order.forced && rules.order(order.id).engages == Engages::AlongTheWay
        })
    }

    /// Why a unit with this `mind` is not following its order, if it has one and is not.
    pub(crate) fn refusal_reason(&self, mind: &Mind, rules: &Rulebook) -> Option<String> {
        let obey = mind
            .ranking()
            .iter()
            .find(|ranked| ranked.goal == rules.goals.obey)?;
        let has_ranked_order = self.order().is_some()
            && self.interrupts.changed_goal != Some(obey.goal)
            && !self.is_order_left_to_squad(rules);
        let goal = mind
            .goal()
            .filter(|&goal| has_ranked_order && goal != obey.goal)?;
        let name = &rules.mind.goals()[goal];
        let about = &rules.mind.goal(goal).about;
        Some(match &self.orders.failure_reason {
            Some(obstacle) if obey.standing == Standing::SetAside => obstacle.clone(),
            _ if about.is_empty() => format!("{name} comes first"),
            _ => format!("{name} comes first: {}", about.to_lowercase()),
        })
    }
}
