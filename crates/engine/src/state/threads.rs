//! Sharing the work on units between threads.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use super::SpatialIndex;

/// With fewer units than this, waking other threads costs more than it saves.
const MIN_PARALLEL_UNITS: usize = 300;

static IS_PARALLEL: AtomicBool = AtomicBool::new(false);

/// Sets how many threads every game in this process may use: one until this is called. No result
/// depends on it.
///
/// Threads are started only once, so a later call can only turn them off, with 1, and on again.
pub fn use_threads(threads: usize) {
    if threads > 1 {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    }
    IS_PARALLEL.store(threads > 1, Ordering::Relaxed);
}

impl SpatialIndex {
    /// Runs `work` for each unit, on every thread if that pays. `work` may write only to its own
    /// unit.
    pub fn for_each<'s, D: IterQueryData, F: QueryFilter>(
        &self,
        units: &mut Query<'_, 's, D, F>,
        work: impl for<'w> Fn(QueryItem<'w, 's, D>) + Send + Sync + Clone,
    ) {
        match self.threads() {
            // Small batches, since a few units in a fight cost as much as many at peace.
            Some(_) => units
                .par_iter_mut()
                .batching_strategy(BatchingStrategy::new().batches_per_thread(8))
                .for_each(work),
            None => units.iter_mut().for_each(work),
        }
    }

    /// As [`SpatialIndex::for_each`], for the units that are `due`. `work` is not inlined, so that
    /// skipping the others is a tight loop.
    pub fn for_each_due<'s, D: IterQueryData, F: QueryFilter>(
        &self,
        units: &mut Query<'_, 's, D, F>,
        due: impl for<'w> Fn(&QueryItem<'w, 's, D>) -> bool + Sync,
        work: impl for<'w> Fn(QueryItem<'w, 's, D>) + Sync,
    ) {
        #[inline(never)]
        fn call_out_of_line<T>(work: &impl Fn(T), unit: T) {
            work(unit);
        }
        self.for_each(
            units,
            #[inline(always)]
            |unit| {
                if due(&unit) {
                    call_out_of_line(&work, unit);
                }
            },
        );
    }

    /// As [`SpatialIndex::for_each`], for the items of a slice.
    pub fn for_each_in_slice<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match self.threads() {
            Some(pool) => drop(pool.scope(|scope| {
                for chunk in items.chunks_mut(16) {
                    scope.spawn(async { chunk.iter_mut().for_each(&work) });
                }
            })),
            None => items.iter_mut().for_each(work),
        }
    }

    fn threads(&self) -> Option<&'static ComputeTaskPool> {
        ComputeTaskPool::try_get().filter(|_| {
            IS_PARALLEL.load(Ordering::Relaxed) && self.living_count() >= MIN_PARALLEL_UNITS
        })
    }
}
