//! Collects mistakes while a file is compiled, so that one run reports them all.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Key, Mistake, Mistakes};

/// Collects mistakes, each with the path to what was being compiled.
#[derive(Debug, Default)]
pub struct Checker {
    /// The way to what is being compiled.
    path: Vec<Key>,
    /// What has been reported so far.
    pub mistakes: Vec<Mistake>,
}

impl Checker {
    /// Past this many, the rest of a list is skipped, since looking for likely fixes is slow.
    pub const MAX_MISTAKES: usize = 250;

    /// Places all that `work` reports inside `keys`.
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

    /// Places all that `work` reports inside the entry of `list` that is called `name`.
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

    /// As [`Checker::each`], for work that finds one mistake at most.
    pub fn each_ok<S, T>(
        &mut self,
        list: &'static str,
        entries: &[S],
        mut work: impl FnMut(&S) -> Result<T, Mistake>,
    ) -> Vec<T> {
        self.each(list, entries, |checker, entry| checker.ok(work(entry)))
    }

    /// Whether more mistakes are worth looking for.
    pub fn has_room(&self) -> bool {
        self.mistakes.len() < Self::MAX_MISTAKES
    }

    /// `value`, unless a mistake has been reported.
    pub fn finish<T>(self, value: Option<T>) -> Result<T, Mistakes> {
        value
            .filter(|_| self.mistakes.is_empty())
            .ok_or(Mistakes(self.mistakes))
    }

    /// Unwraps `result`, or reports its mistake.
    pub fn ok<T>(&mut self, result: Result<T, Mistake>) -> Option<T> {
        result.map_err(|mistake| self.report(mistake)).ok()
    }

    /// Reports `mistake` at the current place.
    pub fn report(&mut self, mistake: Mistake) {
        self.mistakes
            .push(mistake.within(self.path.iter().cloned()));
    }

    /// Reports a mistake in `field`.
    pub fn add(&mut self, field: &'static str, cause: impl Into<String>, fix: impl Into<String>) {
        self.report(Mistake::new(cause, fix).field(field));
    }

    /// Unwraps `result`, or reports its mistake in `field`.
    pub fn keep<T>(&mut self, field: &'static str, result: Result<T, Mistake>) -> Option<T> {
        self.ok(result.map_err(|mistake| mistake.field(field)))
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

    /// As [`Checker::bounded`], for a field that must be given.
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
