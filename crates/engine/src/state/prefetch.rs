//! Prefetching. A large game does not fit in the processor's cache, so a unit's data is asked for
//! a little before its turn.

const CACHE_LINE: usize = 64;

/// The data of a unit whose turn is near.
pub(crate) trait Prefetch {
    /// Asks for its components.
    fn prefetch(&self);

    /// Asks for the lists that those components own. It reads the components, so it comes later.
    fn prefetch_lists(&self);
}

/// Starts to load `value` into the cache, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    // The value may start anywhere in a line, and so reach into one more.
    for line in 0..size_of_val(value) / CACHE_LINE + 1 {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * CACHE_LINE));
    }
}
