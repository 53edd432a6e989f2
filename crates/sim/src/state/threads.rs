//! Sharing the work on units between threads.

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};
use bevy_tasks::ComputeTaskPool;

use super::Census;

/// With fewer units than this, waking other threads costs more than it saves.
const LARGE_GAME: usize = 300;

impl Census {
    /// Runs `work` for each unit, on every thread if that pays. `work` may write only to its own unit.
    pub fn for_each<'s, D: IterQueryData, F: QueryFilter>(
        &self,
        units: &mut Query<'_, 's, D, F>,
        work: impl for<'w> Fn(QueryItem<'w, 's, D>) + Send + Sync + Clone,
    ) {
        match self.threads() {
            // Small batches, since a few units in a fight cost as much as many at peace.
            Some(_) => {
                units.par_iter_mut().batching_strategy(BatchingStrategy::new().batches_per_thread(8)).for_each(work)
            }
            None => units.iter_mut().for_each(work),
        }
    }

    /// The same for a list.
    pub fn for_each_of<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match self.threads() {
            Some(pool) => drop(pool.scope(|scope| {
                items.chunks_mut(16).for_each(|chunk| scope.spawn(async { chunk.iter_mut().for_each(&work) }))
            })),
            None => items.iter_mut().for_each(work),
        }
    }

    fn threads(&self) -> Option<&'static ComputeTaskPool> {
        crate::schedule::threads().filter(|_| self.living() >= LARGE_GAME)
    }
}
