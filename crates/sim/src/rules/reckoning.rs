//! Tests and weighted sums over a fixed set of measures `M`, as posts and tasks have them.

use ironwill_mind::{Mistake, Test, did_you_mean};

use super::formula::Formula;
use crate::text::{Checker, at_most};

const MOST_PARTS: usize = 64;

/// The measures that can be named, by their names.
pub(super) type MeasureTable<M> = &'static [(&'static str, M)];

pub(super) fn lookup<M: Copy>(words: MeasureTable<M>) -> impl Fn(&str) -> Result<M, Mistake> {
    move |name| {
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(name));
        found.map(|&(_, measure)| measure).ok_or_else(|| {
            let fix = did_you_mean(name, words.iter().map(|&(word, _)| word));
            Mistake::new(format!("unknown measure {name:?}"), fix).word(name)
        })
    }
}

fn parts<S, T>(
    field: &'static str,
    written: &Option<Vec<S>>,
    checker: &mut Checker,
    compile: impl Fn(&S) -> Result<T, Mistake>,
) -> Vec<T> {
    let written = written.as_deref().unwrap_or_default();
    checker.keep(field, at_most(MOST_PARTS, written.len(), field));
    checker.each(field, written, |checker, spec| compile(spec).map_err(|mistake| checker.report(mistake)).ok())
}

#[derive(Clone, Debug)]
pub(crate) struct Tests<M>(Vec<Formula<M>>);

impl<M: Copy> Tests<M> {
    pub(super) fn compile(
        field: &'static str,
        written: &Option<Vec<Test>>,
        words: MeasureTable<M>,
        checker: &mut Checker,
    ) -> Self {
        Self(parts(field, written, checker, |test| Formula::of_test(test, &lookup(words))))
    }

    pub fn allow(&self, read: &impl Fn(M) -> f32) -> bool {
        self.0.iter().all(|test| test.value(read) > 0.0)
    }

    /// As [`Tests::allow`], but with no test nothing is called for.
    pub fn call_for_it(&self, read: &impl Fn(M) -> f32) -> bool {
        !self.0.is_empty() && self.allow(read)
    }
}

/// Formulas, each with its weight and as it is written.
#[derive(Clone, Debug)]
pub(crate) struct Terms<M>(Vec<(Formula<M>, f32, String)>);

impl<M: Copy> Terms<M> {
    pub(super) fn compile(
        field: &'static str,
        written: &Option<Vec<(String, f32)>>,
        words: MeasureTable<M>,
        checker: &mut Checker,
    ) -> Self {
        Self(parts(field, written, checker, |(text, weight)| {
            Ok((Formula::compile(text, &lookup(words))?, crate::text::in_range(*weight, -1e6..=1e6)?, text.clone()))
        }))
    }

    pub fn values(&self, read: &impl Fn(M) -> f32) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |(formula, weight, _)| formula.value(read) * weight)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(.., text)| text.as_str())
    }
}
