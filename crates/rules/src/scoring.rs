//! Tests and weighted sums over a fixed set of measures `M`, as used by posts and tasks.

use ironwill_mind::{Checker, Mistake, Test, at_most, did_you_mean};

use crate::formula::Formula;

const MAX_CLAUSES: usize = 64;

/// The available measures, by name.
pub(super) type MeasureTable<M> = &'static [(&'static str, M)];

pub(super) fn lookup<M: Copy>(table: MeasureTable<M>) -> impl Fn(&str) -> Result<M, Mistake> {
    move |name| {
        let found = table
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, measure)| measure).ok_or_else(|| {
            let fix = did_you_mean(name, table.iter().map(|&(known, _)| known));
            Mistake::new(format!("unknown measure {name:?}"), fix).word(name)
        })
    }
}

fn compile_list<S, T>(
    field: &'static str,
    written: &Option<Vec<S>>,
    checker: &mut Checker,
    compile: impl Fn(&S) -> Result<T, Mistake>,
) -> Vec<T> {
    let written = written.as_deref().unwrap_or_default();
    checker.keep(field, at_most(MAX_CLAUSES, written.len(), field));
    checker.each(field, written, |checker, spec| {
        compile(spec)
            .map_err(|mistake| checker.report(mistake))
            .ok()
    })
}

#[derive(Clone, Debug)]
pub struct TestList<M>(Vec<Formula<M>>);

impl<M: Copy> TestList<M> {
    pub(super) fn compile(
        field: &'static str,
        written: &Option<Vec<Test>>,
        table: MeasureTable<M>,
        checker: &mut Checker,
    ) -> Self {
        Self(compile_list(field, written, checker, |test| {
            Formula::of_test(test, &lookup(table))
        }))
    }

    pub fn all_pass(&self, read: &impl Fn(M) -> f32) -> bool {
        self.0.iter().all(|test| test.value(read) > 0.0)
    }

    /// Whether there is at least one test, and all of them pass.
    pub fn is_triggered(&self, read: &impl Fn(M) -> f32) -> bool {
        !self.0.is_empty() && self.all_pass(read)
    }
}

/// Formulas, each with its weight and its source text.
#[derive(Clone, Debug)]
pub struct WeightedSum<M>(Vec<(Formula<M>, f32, String)>);

impl<M: Copy> WeightedSum<M> {
    pub(super) fn compile(
        field: &'static str,
        written: &Option<Vec<(String, f32)>>,
        table: MeasureTable<M>,
        checker: &mut Checker,
    ) -> Self {
        Self(compile_list(field, written, checker, |(text, weight)| {
            Ok((
                Formula::compile(text, &lookup(table))?,
                ironwill_mind::in_range(*weight, -1e6..=1e6)?,
                text.clone(),
            ))
        }))
    }

    pub fn values(&self, read: &impl Fn(M) -> f32) -> impl Iterator<Item = f32> {
        self.0
            .iter()
            .map(move |(formula, weight, _)| formula.value(read) * weight)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(.., text)| text.as_str())
    }
}
