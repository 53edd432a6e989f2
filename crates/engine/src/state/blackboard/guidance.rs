//! What a unit's squad suggests, and what an outside agent has told it.

use bevy_math::Vec2;
use ironwill_mind::GoalId;
use ironwill_rules::Thing;
use serde::{Deserialize, Serialize};

use crate::state::{AgentControl, Drive, Thoughts};

/// What a squad would like a member to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The goal.
    pub goal: GoalId,
    /// What is added to the goal's score.
    pub boost: f32,
    /// Where to go.
    pub place: Vec2,
    /// What to aim at.
    pub(crate) subject: Option<Thing>,
}

part!(Guidance(GuidanceFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GuidanceFields {
    pub suggestion: Option<Suggestion>,
    pub agent_control: Option<Box<AgentControl>>,
}

impl Guidance {
    #[inline]
    pub fn drive(&self) -> Option<Drive> {
        self.agent_control.as_ref()?.drive
    }

    /// What the suggestion says to aim at.
    pub fn subject(&self) -> Option<Thing> {
        self.suggestion?.subject
    }

    /// Whether an agent drives the unit or makes suggestions to it, so that its squad must leave it
    /// alone.
    pub fn is_agent_controlled(&self) -> bool {
        self.agent_control.as_ref().is_some_and(|agent_control| {
            agent_control.drive.is_some() || agent_control.suggestion.is_some()
        })
    }

    pub fn suggest(&mut self, suggestion: Option<Suggestion>) {
        self.0.suggestion = suggestion;
    }

    pub fn attach_agent(&mut self, agent: String) {
        self.0.agent_control = Some(Box::new(AgentControl {
            agent,
            ..AgentControl::default()
        }));
    }

    pub fn set_agent_suggestion(&mut self, suggestion: Option<Suggestion>) {
        let agent_control = self.0.agent_control.get_or_insert_default();
        agent_control.suggestion = suggestion;
        agent_control.drive = None;
        self.0.suggestion = suggestion;
    }

    /// Restores the agent's suggestion, after something else has replaced it.
    pub fn restore_agent_suggestion(&mut self) {
        if let Some(suggestion) = self
            .agent_control
            .as_ref()
            .and_then(|agent_control| agent_control.suggestion)
        {
            self.0.suggestion = Some(suggestion);
        }
    }

    /// Clears both suggestions, for new rules in which the goals have other ids.
    pub fn clear_suggestions(&mut self) {
        self.0.suggestion = None;
        if let Some(agent_control) = &mut self.0.agent_control {
            agent_control.suggestion = None;
        }
    }

    pub fn set_drive(&mut self, drive: Option<Drive>) {
        self.0.agent_control.get_or_insert_default().drive = drive;
    }

    pub fn end_drive(&mut self) {
        if let Some(agent_control) = &mut self.0.agent_control {
            agent_control.drive = None;
        }
    }

    pub fn publish(&mut self, thoughts: Option<Thoughts>) {
        self.0.agent_control.get_or_insert_default().thoughts = thoughts;
    }

    /// Records whether the unit is blocked. Returns true if an agent's unit is blocked now, and was
    /// not before.
    pub fn update_blocked(&mut self, blocked: bool) -> bool {
        self.0.agent_control.as_mut().is_some_and(|agent_control| {
            !std::mem::replace(&mut agent_control.blocked, blocked) && blocked
        })
    }
}
