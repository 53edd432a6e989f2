//! Formats 1 and 2, in which squads and commanders had no blackboard, but only the places of their
//! targets.

use bevy_math::Vec2;
use ironwill_mind::{GoalId, Id, TargetId};
use ironwill_rules::Tick;
use serde::Deserialize;

use super::contents::Contents;
use super::convert::{Name, ReadContext, StoredForm};
use crate::state::{Aim, Blackboard};

/// What those formats kept beside a group's memory. Its measures are now read when they are needed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GroupBeliefs {
    at: Vec2,
    marks: Vec<Option<Vec2>>,
    finished: Vec<(Name, Tick)>,
}

pub(super) fn migrate(contents: &mut Contents) {
    for (_, state) in &mut contents.keyframes {
        for squad in &mut state.squads.list {
            squad.board.beliefs = std::mem::take(&mut squad.memory.beliefs);
        }
        for commander in &mut state.commanders {
            commander.board.beliefs = std::mem::take(&mut commander.memory.beliefs);
        }
    }
}

impl GroupBeliefs {
    pub fn into_blackboard(self, context: ReadContext) -> Option<Blackboard> {
        let mut board = Blackboard::default();
        board.readings.begin(self.at, Tick(0));
        for (index, place) in context
            .reordered("targets", self.marks)
            .into_iter()
            .enumerate()
        {
            let mut slot = board.targets.slot(TargetId::from_index(index));
            slot.aim = place.map(|place| Aim::ground(place, Tick(0)));
            board.targets.set_slot(slot);
        }
        for (goal, then) in StoredForm::<Vec<(GoalId, Tick)>>::restore(self.finished, context)? {
            board.rule_memory.record_finished(goal, then);
        }
        Some(board)
    }
}
