//! The lab's progress bar, which a terminal shows.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ironwill_lab::{Estimate, Pair, Watcher, words};

use crate::cli::interrupt;

/// The estimate uses only this many of the latest pairs, which keeps it quick and lets it follow a
/// search.
const MAX_PAIRS: usize = 2000;

pub(super) struct LabProgress {
    bar: ProgressBar,
    scores: Mutex<Vec<f64>>,
}

impl LabProgress {
    pub fn new() -> Self {
        Self::ending_with("{msg}")
    }

    /// For games between many sets of rules, which have no one score.
    pub fn without_score() -> Self {
        Self::ending_with("{eta} to go")
    }

    fn ending_with(end: &str) -> Self {
        let style = ProgressStyle::with_template(&format!(
            "{{prefix}} {{wide_bar}} {{pos}} of {{len}} games, {end}"
        ))
        .expect("a sound template");
        Self {
            bar: ProgressBar::new(0)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
            scores: Mutex::default(),
        }
    }
}

impl Watcher for LabProgress {
    fn begin(&self, what: &str, games: u64) {
        self.scores
            .lock()
            .iter_mut()
            .for_each(|scores| scores.clear());
        self.bar.reset();
        self.bar.set_length(games);
        self.bar.set_prefix(what.to_owned());
    }

    fn played(&self, pair: &Pair) {
        let Ok(mut scores) = self.scores.lock() else {
            return;
        };
        scores.push(pair.score());
        let estimate = Estimate::of(&scores[scores.len().saturating_sub(MAX_PAIRS)..]);
        self.bar
            .set_message(format!("score {}", words::estimate(&estimate)));
        self.bar.inc(2);
    }

    fn wants_to_stop(&self) -> bool {
        interrupt::asked()
    }
}
