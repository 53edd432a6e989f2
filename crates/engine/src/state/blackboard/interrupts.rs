//! What has happened since a unit last thought, and calls for another thought.

use std::borrow::Cow;

use ironwill_mind::GoalId;
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

part!(Interrupts(InterruptsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct InterruptsFields {
    /// Whether the unit senses and thinks at the next chance, out of turn.
    pub woken: bool,
    /// When the unit wakes for an order that a whole crowd was given.
    pub wake_tick: Option<Tick>,
    /// Whether a target has become known.
    pub has_new_target: bool,
    /// A goal whose order or suggestion has changed.
    pub changed_goal: Option<GoalId>,
    pub step_end: Option<StepEnd>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StepEnd {
    Done,
    Failed(Cow<'static, str>),
}

impl Interrupts {
    #[inline]
    pub fn is_awake(&self, now: Tick) -> bool {
        self.woken || self.wake_tick == Some(now)
    }

    /// Whether the unit is awake, or has been told when to wake.
    #[inline]
    pub fn is_pending(&self) -> bool {
        self.woken || self.wake_tick.is_some()
    }

    pub fn wake(&mut self) {
        self.0.woken = true;
    }

    pub fn wake_at(&mut self, alarm: Tick) {
        self.0.wake_tick = Some(alarm);
    }

    pub fn clear_wake(&mut self) {
        self.0.woken = false;
        self.0.wake_tick = None;
    }

    pub fn flag_new_target(&mut self) {
        self.0.has_new_target = true;
    }

    pub fn take_new_target(&mut self) -> bool {
        std::mem::take(&mut self.0.has_new_target)
    }

    /// Makes the unit plan for `goal` again.
    pub fn reconsider(&mut self, goal: Option<GoalId>) {
        self.0.changed_goal = goal;
    }

    pub fn take_changed_goal(&mut self) -> Option<GoalId> {
        self.0.changed_goal.take()
    }

    pub fn end_step(&mut self, end: StepEnd) {
        self.0.step_end = Some(end);
        self.wake();
    }

    pub fn take_step_end(&mut self) -> Option<StepEnd> {
        self.0.step_end.take()
    }
}
