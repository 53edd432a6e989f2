//! Many games of one level, on every core.

use std::ops::RangeInclusive;

use indicatif::ProgressBar;
use ironwill_lab::in_parallel;

const MAX_SEEDS: u64 = 1_000_000;

/// Reads `A..B`, which includes both ends, or `N` for `1..N`.
pub(super) fn parse(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or(("1", text));
    let first = first.trim().parse().ok();
    let last = last.trim_start_matches('=').trim().parse().ok();
    let range = first.zip(last).map(|(first, last)| first..=last);
    let usable =
        |range: &RangeInclusive<u64>| !range.is_empty() && range.end() - range.start() < MAX_SEEDS;
    range.filter(usable).ok_or_else(|| {
        format!("give a range such as 1..20, or a count, of at most {MAX_SEEDS} seeds")
    })
}

/// The result of `play` for each seed, in the order of the seeds. A terminal shows progress
/// meanwhile.
pub(super) fn play_all<T: Send>(
    seeds: RangeInclusive<u64>,
    threads: usize,
    play: impl Fn(u64) -> T + Sync,
) -> Vec<(u64, T)> {
    let progress = ProgressBar::new(seeds.end() - seeds.start() + 1);
    let seeds = Vec::from_iter(seeds);
    let results = in_parallel(seeds.len(), threads, |index| {
        let result = play(seeds[index]);
        progress.inc(1);
        (seeds[index], result)
    });
    progress.finish_and_clear();
    results
}
