//! The results of recent path searches. Minds measure the same few walks again and again, and a
//! search depends only on its ground and its two ends, so no result depends on what is cached.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

use crate::jump_point_search::GoalArea;
use crate::{Cell, Ground};

const ENTRIES: usize = 2048;

/// Tells one map or [`Ground`] from every other that the process has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CacheKey(u64);

impl CacheKey {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Default)]
struct Entry {
    key: Option<(CacheKey, [Cell; 3])>,
    turns: Option<Vec<Cell>>,
}

thread_local! {
    /// Each search has one place here, and takes it from whichever had it.
    static CACHE: RefCell<Vec<Entry>> = RefCell::new(vec![Entry::default(); ENTRIES]);
}

impl Ground {
    /// The cells at which a shortest path turns.
    pub(crate) fn search(&self, start: Cell, goal: GoalArea) -> Option<Vec<Cell>> {
        self.jumps.search(start, goal, &self.step_order)
    }

    /// As [`Ground::search`], without a search if one was made lately.
    pub(crate) fn search_cached(&self, start: Cell, goal: GoalArea) -> Option<Vec<Cell>> {
        let key = (self.id, [start, goal.0, goal.1]);
        CACHE.with_borrow_mut(|cache| {
            let entry = &mut cache[FxBuildHasher.hash_one(key) as usize % ENTRIES];
            if entry.key.replace(key) != Some(key) {
                entry.turns = self.search(start, goal);
            }
            entry.turns.clone()
        })
    }
}
