//! Work on several threads, with its results in order.

use rayon::iter::{ParallelBridge, ParallelIterator};

/// The results of `work` for each number below `count`, in that order, worked out on so many
/// threads.
pub fn in_parallel<T: Send>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    in_parallel_with(count, threads, |(), position| work(position))
}

/// As [`in_parallel`], with a value that each thread keeps from one piece of work to the next.
pub fn in_parallel_with<K: Default, T: Send>(
    count: usize,
    threads: usize,
    work: impl Fn(&mut K, usize) -> T + Sync,
) -> Vec<T> {
    // Not every platform can start a thread.
    let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let Some(Ok(pool)) = pool else {
        let mut kept = K::default();
        return (0..count)
            .map(|position| work(&mut kept, position))
            .collect();
    };
    // The bridge hands the numbers out in order, so a run that is stopped has finished the first
    // ones.
    let work = &work;
    let mut results: Vec<(usize, T)> = pool.install(|| {
        (0..count)
            .par_bridge()
            .map_init(K::default, |kept, position| {
                (position, work(kept, position))
            })
            .collect()
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
