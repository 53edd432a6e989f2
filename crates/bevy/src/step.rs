//! What a game's systems see of a running step.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use ironwill_mind::{Ending, Sighting};
use serde::de::DeserializeOwned;

/// An enum of all that characters can do. Derive it, with `Clone` and `Deserialize`.
///
/// The derive declares a component for each variant, with the same name and fields. While a step runs, its entity has the
/// component of its verb, with the values that the rules gave.
pub trait Verbs: Clone + DeserializeOwned + Send + Sync + 'static {
    /// Gives `entity` the component of this verb.
    fn insert(self, entity: &mut EntityWorldMut);

    /// Takes that away.
    fn remove(&self, entity: &mut EntityWorldMut);
}

/// The running step of a [`Brain`](crate::Brain). Query it beside the component of a verb, and say when that is over.
///
/// A step may take any number of frames. It also ends without the game, when it is outranked or its effects come true.
#[derive(Component, Debug, Default)]
pub struct Step {
    /// Whether it succeeded, once the game has said.
    pub(crate) outcome: Option<bool>,
    pub(crate) aim: Option<Sighting>,
    pub(crate) wants_a_thought: bool,
    task: Option<Task<bool>>,
}

impl Step {
    /// Says that it has succeeded. The brain thinks again in the next frame.
    pub fn finish(&mut self) {
        self.outcome = Some(true);
    }

    /// Says that it has failed. The next plan avoids this action and this candidate, if it can.
    pub fn fail(&mut self) {
        self.outcome = Some(false);
    }

    /// Leaves it to a task, which returns whether it has succeeded. The task is cancelled if the step ends first.
    ///
    /// Call it once, from a system with the filter `Added` for the verb.
    pub fn run(&mut self, task: impl Future<Output = bool> + Send + 'static) {
        self.task = Some(AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(task));
    }

    /// The entity that its action's `target` is. If that becomes another, the step ends.
    pub fn entity(&self) -> Option<Entity> {
        Entity::try_from_bits(self.aim?.key)
    }

    /// Where its action's `target` was at the last thought.
    pub fn place(&self) -> Option<Vec3> {
        Some(self.aim?.at.into())
    }

    /// Has the brain think in the next frame, out of its turn, since something has happened that cannot wait.
    pub fn think_now(&mut self) {
        self.wants_a_thought = true;
    }

    pub(crate) fn aimed_at(aim: Option<Sighting>) -> Self {
        Self { aim, ..Self::default() }
    }

    #[inline]
    pub(crate) fn has_task(&self) -> bool {
        self.task.is_some()
    }

    pub(crate) fn look_in_on_task(&mut self) {
        if let Some(has_succeeded) = self.task.as_mut().and_then(check_ready) {
            self.task = None;
            self.outcome.get_or_insert(has_succeeded);
        }
    }
}

/// A step has ended. Observe it to let go of what the step held; the entity still has the component of the verb.
///
/// It also comes when a brain is removed or despawned in the middle of a step. By then the entity may be gone.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct StepEnded<V: Verbs> {
    /// Whose step it was.
    pub entity: Entity,
    /// The name of its action.
    pub action: String,
    /// Its verb.
    pub verb: V,
    /// The entity that it was aimed at.
    pub target: Option<Entity>,
    /// Why it ended.
    pub ending: Ending,
}
