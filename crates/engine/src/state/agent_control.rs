//! What an outside agent has told a unit. It is part of the state, so a replay needs no agent.

use bevy_math::Vec2;
use ironwill_rules::{DepositId, PickupId, Thing};
use serde::{Deserialize, Serialize};

use super::Suggestion;

/// A raw verb. While a unit has one, its own mind does not run. When the verb ends, the unit
/// stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Drive {
    /// Does nothing.
    Stand,
    /// Faces this way.
    Turn(Vec2),
    /// Goes this way, without end, at full speed or else at half.
    Head { direction: Vec2, running: bool },
    /// Goes to a place, round whatever is in the way.
    Go { to: Vec2, running: bool },
    /// Fires at an enemy that it knows of, or at a cell, and reloads when it must. Without a gun it
    /// strikes.
    Shoot(Thing),
    /// Walks to a deposit and takes a load.
    Gather(DepositId),
    /// Walks to the nearest store of its team's and leaves its load.
    Unload,
    /// Walks to a pickup and uses it.
    Take(PickupId),
}

/// An agent's own description of what it wants for a unit. It affects only what is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thoughts {
    /// Goals with their scores, best first.
    pub ranking: Vec<(String, f32)>,
    /// The steps that are left, the current one first.
    pub plan: Vec<String>,
}

impl Thoughts {
    /// Sorts `ranking` by score, best first.
    pub fn new(mut ranking: Vec<(String, f32)>, plan: Vec<String>) -> Self {
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { ranking, plan }
    }
}

/// An outside agent's control of a unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentControl {
    /// What the agent calls itself.
    pub agent: String,
    /// The raw verb that the unit carries out in place of its plan.
    pub drive: Option<Drive>,
    /// What the agent has published.
    pub thoughts: Option<Thoughts>,
    /// The agent's suggestion, which replaces any from the unit's squad.
    pub(crate) suggestion: Option<Suggestion>,
    /// Whether something blocked the unit's last move.
    pub(crate) blocked: bool,
}
