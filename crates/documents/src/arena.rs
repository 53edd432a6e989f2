//! The player's progress in the arena, which is part of the settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::settings::pick;

/// Records against the bosses, and the rivals that have been met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ArenaProgress {
    /// What the player's challenges are signed with.
    pub name: String,
    best: BTreeMap<String, Best>,
    rivals: Vec<Rival>,
    /// A copy of the mind that was last judged in each kind of match. It meets a new rival.
    last_minds: BTreeMap<String, String>,
}

/// The records against one boss. Different minds may hold them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Best {
    /// The most games won in a verdict.
    pub won: u32,
    /// The least mean time of a win, among the minds that have beaten it.
    pub seconds: Option<f32>,
    /// The least size of those minds.
    pub size: Option<usize>,
}

/// Somebody else's entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rival {
    /// Whose it is.
    pub name: String,
    /// The name of its kind of match.
    pub kind: String,
    /// Its rule file.
    pub rules: String,
}

impl Best {
    /// The records of one verdict. A mind that beats the boss has a time and a size.
    pub fn new(won: u32, time_and_size: Option<(f32, usize)>) -> Self {
        let (seconds, size) = time_and_size.unzip();
        Self { won, seconds, size }
    }

    /// Whether the boss has been beaten.
    pub fn is_won(self) -> bool {
        self.size.is_some()
    }
}

impl ArenaProgress {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The records against a boss that has been fought.
    pub fn best(&self, boss: &str) -> Option<Best> {
        self.best.get(boss).copied()
    }

    /// Keeps the better of each record. Returns whether any has been broken.
    pub fn record(&mut self, boss: &str, new: Best) -> bool {
        let old = self.best(boss).unwrap_or_default();
        let best = Best {
            won: old.won.max(new.won),
            seconds: old.seconds.into_iter().chain(new.seconds).reduce(f32::min),
            size: old.size.into_iter().chain(new.size).min(),
        };
        self.best.insert(boss.to_owned(), best) != Some(best)
    }

    /// The rivals, in the order in which they were met.
    pub fn rivals(&self) -> &[Rival] {
        &self.rivals
    }

    /// Adds a rival, unless it is there. A later entry of the same name stands beside the earlier.
    pub fn meet(&mut self, name: &str, kind: &str, rules: &str) {
        let [name, kind, rules] = [name, kind, rules].map(str::to_owned);
        let rival = Rival { name, kind, rules };
        if !self.rivals.contains(&rival) {
            self.rivals.push(rival);
        }
    }

    /// The rules of the mind that was last judged in this kind of match.
    pub fn last_mind(&self, kind: &str) -> Option<&str> {
        self.last_minds.get(kind).map(String::as_str)
    }

    /// Sets the [last mind](Self::last_mind).
    pub fn set_last_mind(&mut self, kind: &str, rules: &str) {
        self.last_minds.insert(kind.to_owned(), rules.to_owned());
    }

    /// `theirs`, with what `self` has changed since `base`, and with the records and rivals of both.
    pub(crate) fn merged(&self, base: &Self, theirs: &Self) -> Self {
        let mut merged = Self {
            name: pick(&self.name, &base.name, &theirs.name),
            ..theirs.clone()
        };
        for (boss, best) in &self.best {
            merged.record(boss, *best);
        }
        for rival in self
            .rivals
            .iter()
            .filter(|rival| !base.rivals.contains(rival))
        {
            merged.meet(&rival.name, &rival.kind, &rival.rules);
        }
        for (kind, rules) in self
            .last_minds
            .iter()
            .filter(|(kind, rules)| base.last_mind(kind) != Some(rules))
        {
            merged.set_last_mind(kind, rules);
        }
        merged
    }
}
