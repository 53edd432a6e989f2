//! What squads and commanders have in common: beliefs that they gather at each thought, and steps
//! that they end themselves.

use bevy_math::Vec2;
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Mind, Sighting, TargetId};
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

use super::{CommanderBoard, FAR, SquadBoard};

/// A squad's or a commander's measures and targets, as of its last thought.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupBeliefs {
    /// The centre of the units that the squad or commander leads.
    pub at: Vec2,
    /// Indexed by measure id.
    pub values: Vec<f32>,
    /// Indexed by target id.
    pub targets: Vec<Option<Vec2>>,
    /// When each goal last had a plan carried out to its end.
    pub finished: Vec<(GoalId, Tick)>,
}

impl GroupBeliefs {
    pub fn measure(&self, measure: MeasureId) -> f32 {
        self.values.get(measure.index()).copied().unwrap_or(0.0)
    }

    pub fn target_position(&self, target: TargetId) -> Option<Vec2> {
        self.targets.get(target.index()).copied().flatten()
    }

    pub fn distance_to(&self, target: TargetId) -> f32 {
        self.target_position(target)
            .map_or(FAR, |mark| mark.distance(self.at))
    }

    /// Ends the current step of `mind`, and records the time if that step was the last.
    pub fn finish_step(&mut self, mind: &mut Mind, now: Tick) {
        mind.finish_step();
        if let Some(goal) = mind
            .goal()
            .filter(|_| mind.steps_done() == mind.plan().len())
        {
            self.finished.retain(|(other, _)| *other != goal);
            self.finished.push((goal, now));
        }
    }

    pub fn seconds_since(&self, goal: GoalId, now: Tick) -> f32 {
        self.finished
            .iter()
            .find(|(other, _)| *other == goal)
            .map_or(FAR, |(_, tick)| now.since(*tick))
    }
}

macro_rules! impl_beliefs {
    ($($board:ty),*) => {$(
        impl Beliefs for $board {
            fn measure(&self, measure: MeasureId) -> f32 {
                self.group_beliefs.measure(measure)
            }

            fn target(&self, target: TargetId) -> Option<Sighting> {
                self.group_beliefs.target_position(target).map(|at| Sighting::flat(at.into()))
            }

            fn position(&self) -> [f32; 3] {
                self.group_beliefs.at.extend(0.0).into()
            }
        }
    )*};
}

impl_beliefs!(SquadBoard, CommanderBoard);
