//! The candidates that wait to be taken, best first. Most queries take only one or two, so the best
//! is found by a scan, and the rest are sorted only if many are taken.

use super::Score;

/// How many candidates are found by scanning, before sorting the rest is cheaper.
const MAX_SCANS: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub score: Score,
    pub row: u32,
    /// What [`Ranking::raise_costs`](super::Ranking::raise_costs) has added.
    pub extra_cost: f32,
    /// Whether the candidate has passed the costly clauses, so that `score` is no mere bound.
    pub is_exact: bool,
}

impl Entry {
    /// The best has the lowest key. Among equals, that is the first candidate.
    #[inline]
    fn key(&self) -> (u64, u32) {
        (self.score.key(), self.row)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    entries: Vec<Entry>,
    /// From [`MAX_SCANS`] on, the entries are sorted with the best last.
    scans: u32,
}

impl Queue {
    #[inline]
    pub fn fill(&mut self, entries: impl Iterator<Item = Entry>) {
        self.entries.clear();
        self.entries.extend(entries);
        self.scans = 0;
    }

    /// Changes every entry.
    pub fn update(&mut self, change: impl FnMut(&mut Entry)) {
        self.entries.iter_mut().for_each(change);
        self.scans = 0;
    }

    /// Takes out the best.
    #[inline]
    pub fn pop(&mut self) -> Option<Entry> {
        if self.scans >= MAX_SCANS {
            return self.entries.pop();
        }
        let (at, _) = self
            .entries
            .iter()
            .enumerate()
            .min_by_key(|(_, entry)| entry.key())?;
        let best = self.entries.swap_remove(at);
        self.scans += 1;
        if self.scans == MAX_SCANS {
            self.entries
                .sort_unstable_by_key(|entry| std::cmp::Reverse(entry.key()));
        }
        Some(best)
    }

    pub fn push(&mut self, entry: Entry) {
        let at = match self.scans {
            ..MAX_SCANS => self.entries.len(),
            _ => self
                .entries
                .partition_point(|other| other.key() > entry.key()),
        };
        self.entries.insert(at, entry);
    }
}
