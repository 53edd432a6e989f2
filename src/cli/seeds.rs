//! Many games of one level, on every core.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use indicatif::ProgressBar;

const MOST_SEEDS: u64 = 1_000_000;

/// Reads `A..B`, which includes both ends, or `N` for `1..N`.
pub(super) fn parse(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or(("1", text));
    let first = first.trim().parse().ok();
    let last = last.trim_start_matches('=').trim().parse().ok();
    let range = first.zip(last).map(|(first, last)| first..=last);
    let usable = |range: &RangeInclusive<u64>| !range.is_empty() && range.end() - range.start() < MOST_SEEDS;
    range.filter(usable).ok_or_else(|| format!("give a range such as 1..20, or a count, of at most {MOST_SEEDS} seeds"))
}

/// The result of `play` for each seed, in the order of the seeds. A terminal shows progress meanwhile.
pub(super) fn play_all<T: Send>(
    seeds: RangeInclusive<u64>,
    threads: usize,
    play: impl Fn(u64) -> T + Sync,
) -> Vec<(u64, T)> {
    let progress = ProgressBar::new(seeds.end() - seeds.start() + 1);
    let waiting = Mutex::new(seeds);
    let work = || {
        let seeds = std::iter::from_fn(|| waiting.lock().ok()?.next());
        seeds.map(|seed| (seed, play(seed))).inspect(|_| progress.inc(1)).collect::<Vec<_>>()
    };
    let mut results: Vec<(u64, T)> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    progress.finish_and_clear();
    results.sort_by_key(|(seed, _)| *seed);
    results
}
