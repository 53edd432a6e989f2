//! What squads and commanders have in common: a mind whose steps they end themselves, and a memory of its plans.

use ironwill_mind::{Beliefs, Event, GoalId, Mind, Rules};
use serde::{Deserialize, Serialize};

use crate::Tick;
use crate::decide::think;
use crate::state::{FAR, Surroundings};

/// When each goal last had a plan carried out to its end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Finished(Vec<(GoalId, Tick)>);

impl Finished {
    /// Ends the current step of `mind`, and notes it if that was the last.
    pub fn finish_step(&mut self, mind: &mut Mind, now: Tick) {
        mind.finish_step();
        if let Some(goal) = mind.goal().filter(|_| mind.steps_done() == mind.plan().len()) {
            self.0.retain(|(other, _)| *other != goal);
            self.0.push((goal, now));
        }
    }

    pub fn seconds_since(&self, goal: GoalId, now: Tick) -> f32 {
        self.0.iter().find(|(other, _)| *other == goal).map_or(FAR, |(_, tick)| now.since(*tick))
    }
}

/// What happens in one thought, and whether it starts a step.
pub(crate) fn deliberate<V>(
    mind: &mut Mind,
    rules: &Rules<V>,
    board: &impl Beliefs,
    world: &Surroundings,
) -> (Vec<Event>, bool) {
    let mut events = Vec::new();
    think(mind, rules, board, *world.now, &world.rules().tuning, |event| events.push(event));
    let began = events.iter().any(|event| matches!(event, Event::Step(_)));
    (events, began)
}
