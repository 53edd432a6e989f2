//! Signals that have been sent, for as long as they can be sensed.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::Cell;
use ironwill_rules::{SignalAudience, SignalId, TeamId, Tick};
use serde::{Deserialize, Serialize};

use super::Limit;

/// A signal that can still be sensed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// The signal's kind.
    pub kind: SignalId,
    /// The sender's team.
    pub team: TeamId,
    /// Where the sender was.
    pub from: Vec2,
    /// The place that the signal is about.
    pub about: Vec2,
    /// When the signal was sent.
    pub sent: Tick,
}

impl Signal {
    /// Whether the signal is meant for `team`.
    pub fn is_for(&self, team: TeamId, level: &Level) -> bool {
        match level.rules_of(self.team).signal(self.kind).to {
            SignalAudience::Allies => level.are_allies(self.team, team),
            SignalAudience::Enemies => !level.are_allies(self.team, team),
            SignalAudience::All => true,
        }
    }

    pub(crate) fn reaches(&self, team: TeamId, at: Vec2, level: &Level) -> bool {
        self.from.distance(at) <= level.rules_of(self.team).signal(self.kind).range
            && self.is_for(team, level)
    }
}

/// The live signals, oldest first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Signals {
    pub live: Vec<Signal>,
}

impl Signals {
    /// Keeps only the newest of equivalent signals. Returns false if there are still too many, so
    /// that the oldest were dropped.
    pub fn deduplicate(&mut self) -> bool {
        let key = |signal: &Signal| {
            (
                signal.kind,
                signal.team,
                Cell::of(signal.from),
                Cell::of(signal.about),
            )
        };
        let mut kept = BTreeSet::new();
        self.live.reverse();
        self.live.retain(|signal| kept.insert(key(signal)));
        self.live.truncate(Limit::Signals.max_count());
        self.live.reverse();
        self.live.len() == kept.len()
    }

    pub fn remove_expired(&mut self, now: Tick, level: &Level) {
        self.live.retain(|signal| {
            now < signal
                .sent
                .after(level.rules_of(signal.team).signal(signal.kind).seconds)
        });
    }
}
