//! An allocator that counts.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The counts are per thread, so that counting does not slow a run on several.
    static COUNTS: Cell<(isize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is handed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNTS.set((COUNTS.get().0 + layout.size() as isize, COUNTS.get().1 + 1));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        COUNTS.set((COUNTS.get().0 - layout.size() as isize, COUNTS.get().1));
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The result of `work`, the bytes that it left allocated on this thread, and how many allocations
/// it made.
pub fn count<T>(work: impl FnOnce() -> T) -> (T, f64, usize) {
    let before = COUNTS.get();
    let result = work();
    let after = COUNTS.get();
    (result, (after.0 - before.0) as f64, after.1 - before.1)
}
