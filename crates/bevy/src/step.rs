//! What a game's systems see of a running step.

use std::any::TypeId;
use std::sync::{Arc, Once};

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use ironwill_mind::{Ending, Sighting};

use crate::Verbs;
use crate::link::{Outcome, StepRun};

/// The running step of a [`Brain`](crate::Brain). Query it beside the component of a verb, and say
/// when that is over.
///
/// A step may take any number of frames. It also ends without the game, when it is outranked or its
/// effects come true.
///
/// An entity with several brains runs a step for each: pick one with [`Step::of`] or
/// [`Step::of_mut`]. The other methods take the first that is running, in the order in which the
/// brains' plugins were added.
#[derive(Component, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub struct Step {
    /// Kept apart from the others, so that an entity with one brain allocates nothing.
    first: Option<BrainStep>,
    others: Vec<BrainStep>,
    /// How often a thought has been asked for. Each brain keeps its own count of those that it has
    /// answered.
    pub(crate) think_requests: u32,
}

impl Step {
    /// Says that the step has succeeded. The brain thinks again in the next frame.
    pub fn finish(&mut self) {
        if let Some(step) = self.default_step() {
            step.finish();
        }
    }

    /// Says that the step has failed. The next plan avoids this action and this candidate, if it
    /// can.
    pub fn fail(&mut self) {
        if let Some(step) = self.default_step() {
            step.fail();
        }
    }

    /// Hands the step to an async task, which returns whether it has succeeded. The task is
    /// cancelled if the step ends first.
    ///
    /// Call it once, from a system with the filter `Added` for the verb.
    pub fn run(&mut self, task: impl Future<Output = bool> + Send + 'static) {
        if let Some(step) = self.default_step() {
            step.run(task);
        }
    }

    /// The entity that is the action's `target`. If the target becomes another entity, the step
    /// ends.
    pub fn entity(&self) -> Option<Entity> {
        self.first.as_ref()?.entity()
    }

    /// Where the action's `target` was at the last thought.
    pub fn place(&self) -> Option<Vec3> {
        self.first.as_ref()?.place()
    }

    /// Makes the entity's brains think in the next frame, without waiting for their turn. Use it
    /// for news that cannot wait.
    pub fn think_now(&mut self) {
        self.think_requests = self.think_requests.wrapping_add(1);
    }

    /// The step of the brain with the verbs `V`, if that has one.
    pub fn of<V: Verbs>(&self) -> Option<&BrainStep> {
        self.first
            .iter()
            .chain(&self.others)
            .find(|step| step.verbs == TypeId::of::<V>())
    }

    /// As [`Step::of`], but mutable, to end the step.
    pub fn of_mut<V: Verbs>(&mut self) -> Option<&mut BrainStep> {
        self.first
            .iter_mut()
            .chain(&mut self.others)
            .find(|step| step.verbs == TypeId::of::<V>())
    }

    fn default_step(&mut self) -> Option<&mut BrainStep> {
        static WARNING: Once = Once::new();
        if let Some((first, second)) = self.first.as_ref().zip(self.others.first()) {
            let (first, second) = (&first.run.action, &second.run.action);
            WARNING.call_once(|| {
                log::warn!("an entity runs both {first:?} and {second:?}, and the first is taken to be meant; say which with Step::of_mut");
            });
        }
        self.first.as_mut()
    }

    pub(crate) fn add(&mut self, step: BrainStep) {
        if self.first.is_none() {
            self.first = Some(step);
            return;
        }
        self.others
            .extend(self.first.take().into_iter().chain([step]));
        self.others.sort_by_key(|step| step.rank);
        self.first = Some(self.others.remove(0));
    }

    pub(crate) fn remove(&mut self, run: &Arc<StepRun>) {
        self.others.retain(|step| !Arc::ptr_eq(&step.run, run));
        if self
            .first
            .take_if(|step| Arc::ptr_eq(&step.run, run))
            .is_some()
            && !self.others.is_empty()
        {
            self.first = Some(self.others.remove(0));
        }
    }
}

/// The running step of one of an entity's brains, from [`Step::of`] or [`Step::of_mut`].
#[derive(Debug)]
pub struct BrainStep {
    verbs: TypeId,
    /// The id of the brain's component type. These ids rise in the order in which plugins are
    /// added.
    rank: ComponentId,
    pub(crate) run: Arc<StepRun>,
    /// Whether `run` has an outcome. This copy is read in every frame, and saves following the
    /// pointer.
    pub(crate) has_outcome: bool,
    pub(crate) aim: Option<Sighting>,
    task: Option<Task<bool>>,
}

impl BrainStep {
    /// As [`Step::finish`].
    pub fn finish(&mut self) {
        self.end(Outcome::Done);
    }

    /// As [`Step::fail`].
    pub fn fail(&mut self) {
        self.end(Outcome::Failed);
    }

    /// As [`Step::run`].
    pub fn run(&mut self, task: impl Future<Output = bool> + Send + 'static) {
        self.task = Some(AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(task));
    }

    /// As [`Step::entity`].
    pub fn entity(&self) -> Option<Entity> {
        Entity::try_from_bits(self.aim?.key)
    }

    /// As [`Step::place`].
    pub fn place(&self) -> Option<Vec3> {
        Some(self.aim?.at.into())
    }

    pub(crate) fn new<V: Verbs>(rank: ComponentId, run: Arc<StepRun>) -> Self {
        Self {
            verbs: TypeId::of::<V>(),
            rank,
            has_outcome: run.outcome().is_some(),
            aim: run.aim,
            run,
            task: None,
        }
    }

    pub(crate) fn end(&mut self, outcome: Outcome) {
        self.has_outcome = true;
        self.run.set_outcome(outcome);
    }

    #[inline]
    pub(crate) fn poll_task(&mut self) {
        if let Some(has_succeeded) = self.task.as_mut().and_then(check_ready) {
            self.task = None;
            if !self.has_outcome {
                self.end(if has_succeeded {
                    Outcome::Done
                } else {
                    Outcome::Failed
                });
            }
        }
    }
}

/// A step has ended. Observe it to let go of what the step held; the entity still has the component
/// of the verb.
///
/// It comes once for each step that has started. That includes a step whose brain is removed or
/// replaced, whose verb the game removes, or whose entity is despawned, so the verb or the entity
/// may be gone by then.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct StepEnded<V: Verbs> {
    /// Whose step it was.
    pub entity: Entity,
    /// The name of the step's action.
    pub action: String,
    /// The step's verb.
    pub verb: V,
    /// The entity that the step was aimed at.
    pub target: Option<Entity>,
    /// Why the step ended.
    pub ending: Ending,
}
