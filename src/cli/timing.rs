//! How long ticks take, in constant memory however long the game.

use std::collections::BTreeMap;
use std::time::Duration;

use ironwill_engine::{Game, Stage};
use ironwill_rules::TICKS_PER_SECOND;
use serde::Serialize;

#[derive(Default)]
pub(super) struct Timer {
    tick: Histogram,
    ai: Histogram,
}

#[derive(Serialize)]
pub(super) struct Timing {
    tick_ms: TimeStats,
    ai_ms: TimeStats,
}

#[derive(Serialize)]
struct TimeStats {
    mean: f64,
    p50: f64,
    p99: f64,
    max: f64,
}

impl Timer {
    pub(super) fn record(&mut self, game: &Game) {
        self.tick.add(
            Stage::ALL
                .into_iter()
                .map(|stage| game.time_taken(stage))
                .sum(),
        );
        self.ai.add(
            Stage::ALL
                .into_iter()
                .filter(|stage| stage.is_ai())
                .map(|stage| game.time_taken(stage))
                .sum(),
        );
    }

    pub(super) fn summary(&self) -> Timing {
        Timing {
            tick_ms: self.tick.stats(),
            ai_ms: self.ai.stats(),
        }
    }

    /// Game time over wall time.
    pub(super) fn speed(&self) -> f64 {
        self.tick.count as f64 / f64::from(TICKS_PER_SECOND) / self.tick.total.as_secs_f64()
    }
}

/// Counts of durations, in buckets that are accurate to 1%.
#[derive(Default)]
struct Histogram {
    nanoseconds: BTreeMap<u64, u64>,
    count: u64,
    total: Duration,
    longest: Duration,
}

impl Histogram {
    fn add(&mut self, time: Duration) {
        const BITS_KEPT: u32 = 8;
        let nanoseconds = time.as_nanos() as u64;
        let dropped = (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(BITS_KEPT);
        *self
            .nanoseconds
            .entry(nanoseconds >> dropped << dropped)
            .or_default() += 1;
        self.count += 1;
        self.total += time;
        self.longest = self.longest.max(time);
    }

    /// The time in milliseconds that `share` of the samples do not exceed.
    fn quantile(&self, share: f64) -> f64 {
        let mut below = 0;
        let found = self.nanoseconds.iter().find(|(_, count)| {
            below += **count;
            below as f64 >= share * self.count as f64
        });
        found.map_or(0.0, |(&nanoseconds, _)| nanoseconds as f64 / 1e6)
    }

    fn stats(&self) -> TimeStats {
        let milliseconds = |nanoseconds: u128| nanoseconds as f64 / 1e6;
        let mean = milliseconds(self.total.as_nanos() / u128::from(self.count.max(1)));
        TimeStats {
            mean,
            p50: self.quantile(0.5),
            p99: self.quantile(0.99),
            max: milliseconds(self.longest.as_nanos()),
        }
    }
}
