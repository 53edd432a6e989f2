//! A tournament: every pair of entries plays the same seeds from both sides, and all are rated.

use std::collections::BTreeMap;

use ironwill_lab::{Error, Lab};

use crate::rating::Ratings;
use crate::{Arena, Entry, MatchKind};

/// The first entry's score in each game of a pairing, by [its key](Tournament::keys). It is what a
/// tournament that has been stopped goes on from.
pub type Played = BTreeMap<String, Vec<f64>>;

/// Who plays, and what.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The entries.
    pub entries: Vec<Entry>,
    /// The matches, which take turns.
    pub kinds: Vec<MatchKind>,
    /// How many games each pair plays. It is even.
    pub games: u64,
    /// The seed of the first game in each kind of match.
    pub first_seed: u64,
}

/// The games of two entries.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairing {
    /// Their positions in the tournament's entries.
    pub entries: [usize; 2],
    /// The first one's score in each game. It is blue in the first game, red in the second, and so on.
    pub scores: Vec<f64>,
}

/// One row of the table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// Its position in the tournament's entries.
    pub entry: usize,
    /// On the Elo scale, with a mean of 1500.
    pub rating: f64,
    /// The 95% interval of the rating.
    pub interval: [f64; 2],
    /// How many games it has won, drawn and lost.
    pub record: [usize; 3],
    /// The entries that it cannot be told apart from, best first.
    pub level_with: Vec<usize>,
}

/// The result of a tournament.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standings {
    /// Best first.
    pub ranking: Vec<Standing>,
    /// Every pairing.
    pub pairings: Vec<Pairing>,
}

impl Standings {
    /// The places of the entries that `row` cannot be told apart from, as in `1, 3–5`.
    pub fn places_level_with(&self, row: &Standing) -> String {
        let places = (1..)
            .zip(&self.ranking)
            .filter(|(_, other)| row.level_with.contains(&other.entry));
        let places: Vec<usize> = places.map(|(place, _)| place).collect();
        let words = |run: &[usize]| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        };
        Vec::from_iter(places.chunk_by(|one, next| one + 1 == *next).map(words)).join(", ")
    }
}

impl Tournament {
    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.entries.len()).flat_map(|b| (0..b).map(move |a| [a, b]))
    }

    /// The match and the seed of a pairing's game.
    pub fn game(&self, index: usize) -> (MatchKind, u64) {
        let (pair, kinds) = (index / 2, self.kinds.len());
        (
            self.kinds[pair % kinds],
            self.first_seed.wrapping_add((pair / kinds) as u64),
        )
    }

    /// For each pairing, a hash of all that its games depend on.
    pub fn keys(&self, arena: &Arena) -> Vec<String> {
        let hash = |text: String| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
        let levels = Vec::from_iter(
            self.kinds
                .iter()
                .map(|&kind| &arena.empty_level(kind).files),
        );
        let setup = hash(format!(
            "{:?}",
            (
                env!("CARGO_PKG_VERSION"),
                levels,
                self.games,
                self.first_seed
            )
        ));
        let rules = Vec::from_iter(self.entries.iter().map(Entry::compact));
        self.pairs()
            .map(|[a, b]| hash(format!("{:?}", (&setup, &rules[a], &rules[b]))))
            .collect()
    }

    /// Plays the pairings that `played` lacks, and adds them to it. `keep` is called after every few.
    pub fn play(
        &self,
        arena: &Arena,
        lab: &Lab,
        played: &mut Played,
        mut keep: impl FnMut(&Played),
    ) -> Result<Standings, Error> {
        let all = Vec::from_iter(self.keys(arena).into_iter().zip(self.pairs()));
        let is_played = |key: &String| {
            played
                .get(key)
                .is_some_and(|scores| scores.len() as u64 == self.games)
        };
        let missing = Vec::from_iter(all.iter().filter(|(key, _)| !is_played(key)));
        let kinds = &self.kinds[..self.kinds.len().min(self.games as usize / 2)];
        let trial = |index: usize| {
            let [a, b] = missing[index].1.map(|entry| &self.entries[entry]);
            Ok(arena.trial(kinds, a, b, self.first_seed)?)
        };
        lab.play_trials(missing.len(), self.games, trial, |finished| {
            for (index, pairs) in finished {
                let scores = pairs
                    .iter()
                    .flat_map(|pair| &pair.games)
                    .map(|game| game.score);
                played.insert(missing[index].0.clone(), scores.collect());
            }
            keep(played);
        })?;
        let pairing = |(key, entries): (String, _)| Pairing {
            entries,
            scores: played[&key].clone(),
        };
        Ok(self.standings(all.into_iter().map(pairing).collect()))
    }

    fn standings(&self, pairings: Vec<Pairing>) -> Standings {
        let count = self.entries.len();
        let mut points = vec![vec![0.0; count]; count];
        let mut records = vec![[0; 3]; count];
        for pairing in &pairings {
            let [a, b] = pairing.entries;
            for score in &pairing.scores {
                points[a][b] += score;
                points[b][a] += 1.0 - score;
                let halves = (2.0 * score).clamp(0.0, 2.0) as usize;
                records[a][2 - halves] += 1;
                records[b][halves] += 1;
            }
        }
        let ratings = Ratings::fit(&points);
        let mut order = Vec::from_iter(0..count);
        // Equal ratings differ in their last digits, which must not decide the order.
        order.sort_by_key(|&entry| {
            (
                -(ratings.rating(entry) * 1e4).round() as i64,
                &self.entries[entry].name,
            )
        });
        let standing = |&entry: &usize| Standing {
            entry,
            rating: ratings.rating(entry),
            interval: ratings.interval(entry),
            record: records[entry],
            level_with: order
                .iter()
                .copied()
                .filter(|&other| other != entry && !ratings.differ(entry, other))
                .collect(),
        };
        Standings {
            ranking: order.iter().map(standing).collect(),
            pairings,
        }
    }
}
