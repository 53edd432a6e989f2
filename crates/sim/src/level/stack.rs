//! The layers of one set of rules, in the order in which they lie: those of all teams, or those of one.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use ironwill_mind::Key;

use super::builtin;
use crate::rules::{RuleFile, usual_costs};
use crate::text::{Difference, Origin, Source, Written};

/// The standard rules as text. Many levels set numbers in them, so they are read only once.
static STANDARD: LazyLock<Written> = LazyLock::new(|| {
    let mut written = Written::default();
    for source in builtin::standard_rules() {
        written.lay(&source, &[]);
    }
    written
});

/// A file of rules, or the part of a level that holds some.
#[derive(Clone)]
pub(super) struct Layer {
    pub source: Source,
    /// The way to the rules in it.
    pub top: Vec<Key>,
    pub is_standard: bool,
    /// The position of the only team that it is for.
    pub team: Option<usize>,
}

impl Layer {
    /// The way to a `path` in its `set`.
    pub fn keys_of(&self, path: &str) -> Vec<Key> {
        [&self.top[..], &[Key::Field("set"), Key::Word(path.to_owned())]].concat()
    }
}

/// A file of rules with all that it includes, lowest first.
#[derive(Clone, Default)]
pub(super) struct Pile {
    pub first: Vec<(RuleFile, Layer)>,
    /// Those that say `last: true`, with what they include. They lie over the level's and the teams' own rules.
    pub last: Vec<(RuleFile, Layer)>,
}

impl Pile {
    pub fn extend(&mut self, later: Self) {
        self.first.extend(later.first);
        self.last.extend(later.last);
    }

    /// With the `file` that includes all of it on top.
    pub fn under(mut self, file: RuleFile, layer: Layer) -> Self {
        if file.last {
            self.last.splice(0..0, std::mem::take(&mut self.first));
            self.last.push((file, layer));
        } else {
            self.first.push((file, layer));
        }
        self
    }

    pub fn in_order(self) -> impl Iterator<Item = (RuleFile, Layer)> {
        self.first.into_iter().chain(self.last)
    }
}

#[derive(Clone)]
enum StackEntry {
    Standard,
    File(Layer),
    /// Fields that are worked out from other layers.
    Fields(Written),
}

#[derive(Clone, Default)]
pub(super) struct Stack {
    pub merged: RuleFile,
    steps: Vec<StackEntry>,
}

impl Stack {
    /// This release's standard rules, which come to `merged`.
    pub fn standard(merged: &RuleFile) -> Self {
        Self { merged: merged.clone(), steps: vec![StackEntry::Standard] }
    }

    pub fn height(&self) -> usize {
        self.steps.len()
    }

    pub fn lay(&mut self, file: RuleFile, layer: Layer) {
        self.merged.overlay(file);
        self.steps.push(StackEntry::File(layer));
    }

    /// Whether this file lies in it already, by whatever path it was named.
    pub fn has(&self, source: &Source) -> bool {
        let name = |source: &Source| Path::new(source.name()).file_name().map(ToOwned::to_owned);
        let is_it = |other: &Source| other.text() == source.text() && name(other) == name(source);
        self.steps.iter().any(|step| matches!(step, StackEntry::File(layer) if is_it(&layer.source)))
    }

    /// `file` is what the text of `fields` reads as.
    pub fn lay_fields(&mut self, file: RuleFile, fields: Written) {
        self.merged.overlay(file);
        self.steps.push(StackEntry::Fields(fields));
    }

    pub fn written(&self) -> Written {
        self.written_up_to(self.height())
    }

    /// The rules as text, as they stood at some `height`.
    pub fn written_up_to(&self, height: usize) -> Written {
        let mut written = Written::default();
        for step in &self.steps[..height] {
            match step {
                StackEntry::Standard => written = STANDARD.clone(),
                StackEntry::File(layer) => drop(written.lay(&layer.source, &layer.top)),
                StackEntry::Fields(fields) => written.overlay(fields),
            }
        }
        written.settled(&format!("{:?}", usual_costs()))
    }
}

/// The `numbers` that `layer` sets, each with where it does.
pub(super) fn with_origins(numbers: &[(String, f64)], layer: &Layer) -> Vec<(String, f64, Origin)> {
    let source = Arc::new(layer.source.clone());
    let spans = source.spans_of(numbers.iter().map(|(path, _)| layer.keys_of(path)));
    let with_origin =
        |((path, value), span): (&(String, f64), _)| (path.clone(), *value, Origin { source: source.clone(), span });
    numbers.iter().zip(spans).map(with_origin).collect()
}

/// Deposits belong to no team, so what any team's rules say of a resource holds for all. Where two differ, the first
/// team's holds, and what the other says is returned.
pub(super) fn share_resources(common: &mut Stack, teams: &mut [(usize, Stack)]) -> Vec<Difference> {
    if teams.iter().all(|(_, team)| team.merged.resources == common.merged.resources) {
        return Vec::new();
    }
    let base = common.written();
    let changes = Vec::from_iter(teams.iter().map(|(_, team)| team.written().changes_to(&base, "resources")));
    let mut shared = Written::default();
    changes.iter().rev().for_each(|changes| shared.overlay(changes));
    if let Ok(file) = Source::new("resources", &shared.text()).parse::<RuleFile>() {
        for stack in teams.iter_mut().map(|(_, team)| team).chain([common]) {
            stack.lay_fields(file.clone(), shared.clone());
        }
    }
    changes.iter().flat_map(|changes| changes.replaced_in(&shared)).collect()
}
