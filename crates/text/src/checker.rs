//! Collects mistakes while a file is compiled, so that one run reports them all.

use std::fmt::Display;
use std::ops::RangeInclusive;

use ironwill_mind::{Key, Mistake};
pub use ironwill_mind::{at_most, in_range};

/// Past this many, the rest of a list is skipped, since looking for likely fixes is slow.
pub const MAX_MISTAKES: usize = 250;
const LONGEST_NAME: usize = 100;

/// Refuses a name that is empty, or too long to be shown.
pub fn check_name(name: &str) -> Result<(), Mistake> {
    match name.chars().count() {
        1..=LONGEST_NAME => Ok(()),
        length => Err(Mistake::new(
            format!("the name has {length} characters"),
            format!("use 1 to {LONGEST_NAME}"),
        )),
    }
}

#[derive(Debug, Default)]
pub struct Checker {
    /// The way to what is being compiled.
    path: Vec<Key>,
    pub mistakes: Vec<Mistake>,
}

impl Checker {
    pub fn within<T>(
        &mut self,
        keys: impl IntoIterator<Item = Key>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let depth = self.path.len();
        self.path.extend(keys);
        let result = work(self);
        self.path.truncate(depth);
        result
    }

    pub fn named<T>(
        &mut self,
        list: &'static str,
        name: &str,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within([Key::Field(list), Key::Named(name.to_owned())], work)
    }

    /// Compiles each entry of `list`, and keeps those that come out whole.
    pub fn each<S, T>(
        &mut self,
        list: &'static str,
        entries: &[S],
        mut work: impl FnMut(&mut Self, &S) -> Option<T>,
    ) -> Vec<T> {
        let compile = |(index, entry)| {
            let keys = self
                .has_room()
                .then_some([Key::Field(list), Key::Index(index)])?;
            self.within(keys, |checker| work(checker, entry))
        };
        entries.iter().enumerate().filter_map(compile).collect()
    }

    pub fn has_room(&self) -> bool {
        self.mistakes.len() < MAX_MISTAKES
    }

    pub fn report(&mut self, mistake: Mistake) {
        self.mistakes
            .push(mistake.within(self.path.iter().cloned()));
    }

    pub fn add(&mut self, field: &'static str, cause: impl Into<String>, fix: impl Into<String>) {
        self.report(Mistake::new(cause, fix).field(field));
    }

    pub fn keep<T>(&mut self, field: &'static str, result: Result<T, Mistake>) -> Option<T> {
        result
            .map_err(|mistake| self.report(mistake.field(field)))
            .ok()
    }

    /// `value`, or the nearest in `range` after a report.
    pub fn bounded<T: PartialOrd + Display + Copy>(
        &mut self,
        field: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> T {
        if range.contains(&value) {
            return value;
        }
        self.add(
            field,
            format!("{field} is {value}, which is out of range"),
            format!("use {} to {}", range.start(), range.end()),
        );
        if value > *range.end() {
            *range.end()
        } else {
            *range.start()
        }
    }

    pub fn required(
        &mut self,
        field: &'static str,
        value: Option<f32>,
        range: RangeInclusive<f32>,
    ) -> f32 {
        if value.is_none() {
            self.add(
                field,
                format!("the field {field:?} is missing"),
                format!("add {field}: …"),
            );
        }
        self.bounded(field, value.unwrap_or(*range.start()), range)
    }
}
