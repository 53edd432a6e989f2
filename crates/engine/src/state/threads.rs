//! Sharing the work on units between threads.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use super::SpatialIndex;
use crate::state::Prefetch;

/// With fewer units than this, waking other threads costs more than it saves.
const MIN_PARALLEL_UNITS: usize = 300;

const BATCH_SIZE: usize = 64;
/// How many units lie between the one that is worked on and the one whose components are loaded.
const LOOK_AHEAD: usize = 1;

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

/// A query's `for_each` is much quicker than its `next`, so this does not pull the items.
#[inline]
fn in_batches<T>(items: impl Iterator<Item = T>, mut take: impl FnMut(Vec<T>)) {
    let mut batch = Vec::with_capacity(BATCH_SIZE);
    items.for_each(|item| {
        batch.push(item);
        if batch.len() == BATCH_SIZE {
            take(std::mem::replace(
                &mut batch,
                Vec::with_capacity(BATCH_SIZE),
            ));
        }
    });
    take(batch);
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

    /// As [`SpatialIndex::for_each`], for the units that are `due`. In a large game they go in
    /// batches, in which the data of the next few is loaded while one is worked on.
    pub fn for_each_due<T: Prefetch + Send>(
        &self,
        due: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        // Out of line, so that skipping the others is a tight loop.
        #[inline(never)]
        fn call<T>(work: &impl Fn(T), unit: T) {
            work(unit);
        }
        if self.living_count() < MIN_PARALLEL_UNITS {
            return due.for_each(|unit| call(&work, unit));
        }
        let work_through = |batch: Vec<T>| {
            batch.iter().take(LOOK_AHEAD + 1).for_each(T::prefetch);
            let mut rest = batch.into_iter();
            while let Some(unit) = rest.next() {
                rest.as_slice().get(LOOK_AHEAD).map(T::prefetch);
                rest.as_slice().first().map(T::prefetch_lists);
                call(&work, unit);
            }
        };
        match self.threads() {
            Some(pool) => drop(pool.scope(|scope| {
                in_batches(due, |batch| scope.spawn(async { work_through(batch) }));
            })),
            None => in_batches(due, work_through),
        }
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
