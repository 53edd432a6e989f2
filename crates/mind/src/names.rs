//! Tables that turn names into ids, whatever their letter case.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Id, Mistake};

/// The most choices among which a misspelt name is looked for.
const MAX_COMPARED: usize = 2000;
/// Edit distance is quadratic, so a huge word is compared only in part.
const MAX_LETTERS: usize = 32;

/// The names of one sort of thing, in the order of their ids. They are stored as a list.
#[derive(Clone, Debug)]
pub struct Names<I> {
    noun: &'static str,
    names: Vec<String>,
    by_lowercase: BTreeMap<String, usize>,
    id: PhantomData<I>,
}

impl<I: Id> Names<I> {
    /// An empty table. Messages call its entries `noun`.
    pub fn new(noun: &'static str) -> Self {
        Self {
            noun,
            names: Vec::new(),
            by_lowercase: BTreeMap::new(),
            id: PhantomData,
        }
    }

    /// A table of `names`, without repeats.
    pub fn of(noun: &'static str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut table = Self::new(noun);
        for name in names {
            table.intern(name.as_ref());
        }
        table
    }

    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> I {
        let index = *self
            .by_lowercase
            .entry(name.to_lowercase())
            .or_insert(self.names.len());
        if index == self.names.len() {
            self.names.push(name.to_owned());
        }
        I::from_index(index)
    }

    /// The id of `name`, if the table has it.
    pub fn get(&self, name: &str) -> Option<I> {
        // Most names are asked for in lower case, and then need no copy.
        self.by_lowercase
            .get(name)
            .or_else(|| self.by_lowercase.get(&name.to_lowercase()))
            .map(|&index| I::from_index(index))
    }

    /// The id of `name`, or a mistake that offers the nearest name.
    pub fn find(&self, name: &str) -> Result<I, Mistake> {
        self.get(name).ok_or_else(|| {
            let fix = did_you_mean(name, self.names.iter().map(String::as_str));
            Mistake::new(format!("unknown {} {name:?}", self.noun), fix).word(name)
        })
    }

    /// The name with this id, if the table has so many.
    pub fn name(&self, id: I) -> Option<&str> {
        self.names.get(id.index()).map(String::as_str)
    }

    /// The id in `into` that has the name which `id` has here. This carries an id over to rules
    /// that have changed.
    pub fn translate(&self, id: I, into: &Self) -> Option<I> {
        into.get(self.name(id)?)
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Every id with its name.
    pub fn iter(&self) -> impl Iterator<Item = (I, &str)> {
        self.names
            .iter()
            .enumerate()
            .map(|(index, name)| (I::from_index(index), name.as_str()))
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = str;

    fn index(&self, id: I) -> &str {
        &self.names[id.index()]
    }
}

impl<I> PartialEq for Names<I> {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl<I> Eq for Names<I> {}

impl<I> Serialize for Names<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.names.serialize(serializer)
    }
}

impl<'de, I: Id> Deserialize<'de> for Names<I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer).map(|names| Self::of("name", names))
    }
}

/// The choice that the unknown `word` is most likely a misspelling of, if any is near enough.
pub fn nearest_name<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MIN_SIMILARITY: f64 = 0.55;
    // People seldom get the first letter wrong.
    const MIN_SIMILARITY_WITH_OTHER_INITIAL: f64 = 0.6;
    let word = normalise(word);
    let threshold = |choice: &str| {
        let has_same_initial = normalise(choice).chars().next() == word.chars().next();
        if has_same_initial {
            MIN_SIMILARITY
        } else {
            MIN_SIMILARITY_WITH_OTHER_INITIAL
        }
    };
    // Length alone rules many choices out.
    let comparable = choices
        .into_iter()
        .take(MAX_COMPARED)
        .filter(|choice| have_similar_lengths(&word, choice));
    let rated = comparable.map(|choice| (similarity(&word, &normalise(choice)), choice));
    rated
        .filter(|rated| rated.0 >= threshold(rated.1))
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, choice)| choice)
}

fn normalise(text: &str) -> String {
    text.chars()
        .take(MAX_LETTERS)
        .collect::<String>()
        .to_lowercase()
}

fn have_similar_lengths(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| text.chars().take(MAX_LETTERS).count());
    2 * a.min(b) >= a.max(b)
}

/// 1 for equal words, falling to 0 as their edit distance grows.
fn similarity(a: &str, b: &str) -> f64 {
    1.0 - strsim::osa_distance(a, b) as f64 / a.chars().count().max(b.chars().count()).max(1) as f64
}

/// A likely fix for the unknown `word`: the choice nearest in spelling, or else a list of choices.
pub fn did_you_mean<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 16;
    let choices: Vec<&str> = choices.into_iter().take(MAX_COMPARED).collect();
    match nearest_name(word, choices.iter().copied()) {
        Some(choice) => format!("did you mean {choice:?}?"),
        None if choices.is_empty() => "none is defined, so define it first".to_owned(),
        None => {
            let listed: Vec<String> = choices
                .iter()
                .take(MAX_LISTED)
                .map(|choice| format!("{choice:?}"))
                .collect();
            let more = if choices.len() > MAX_LISTED {
                ", …"
            } else {
                ""
            };
            format!("choose from {}{more}", listed.join(", "))
        }
    }
}
