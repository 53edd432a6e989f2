//! A stack of rule layers, lowest first: either the one that all teams share, or one team's own.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use ironwill_mind::Key;
use ironwill_mind::query::default_costs;
use ironwill_rules::RuleFile;
use ironwill_text::Source;

use crate::builtin;
use crate::merged_text::{Difference, MergedText, Origin};

/// The standard rules as text. Many levels set numbers in them, so they are parsed only once.
static STANDARD: LazyLock<MergedText> = LazyLock::new(|| {
    let mut written = MergedText::default();
    for source in builtin::standard_rules() {
        written.overlay_file(&source, &[]);
    }
    written
});

/// A rule file, or the part of a level that holds rules.
#[derive(Clone)]
pub(super) struct RuleLayer {
    pub source: Source,
    /// The path of keys to the rules within the source.
    pub top: Vec<Key>,
    pub is_standard: bool,
    /// The index of the team that the layer is for, unless it is for all teams.
    pub team: Option<usize>,
}

impl RuleLayer {
    /// The path of keys to the entry for `path` in the layer's `set`.
    pub fn keys_of(&self, path: &str) -> Vec<Key> {
        [
            &self.top[..],
            &[Key::Field("set"), Key::Word(path.to_owned())],
        ]
        .concat()
    }
}

/// A rule file and everything that it includes, lowest layer first.
#[derive(Clone, Default)]
pub(super) struct LayerList {
    pub first: Vec<(RuleFile, RuleLayer)>,
    /// The files marked `last: true`, with their includes. They override the level's and the teams'
    /// own rules.
    pub last: Vec<(RuleFile, RuleLayer)>,
}

impl LayerList {
    pub fn extend(&mut self, later: Self) {
        self.first.extend(later.first);
        self.last.extend(later.last);
    }

    /// Adds `file`, which includes all the layers so far, on top of them.
    pub fn with_top(mut self, file: RuleFile, layer: RuleLayer) -> Self {
        if file.last {
            self.last.splice(0..0, std::mem::take(&mut self.first));
            self.last.push((file, layer));
        } else {
            self.first.push((file, layer));
        }
        self
    }

    pub fn in_order(self) -> impl Iterator<Item = (RuleFile, RuleLayer)> {
        self.first.into_iter().chain(self.last)
    }
}

#[derive(Clone)]
enum StackEntry {
    Standard,
    File(RuleLayer),
    /// Fields that are generated from other layers.
    Fields(MergedText),
}

#[derive(Clone, Default)]
pub(super) struct RuleStack {
    pub merged: RuleFile,
    entries: Vec<StackEntry>,
}

impl RuleStack {
    /// A stack of this release's standard rules, which merge into `merged`.
    pub fn standard(merged: &RuleFile) -> Self {
        Self {
            merged: merged.clone(),
            entries: vec![StackEntry::Standard],
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push_file(&mut self, file: RuleFile, layer: RuleLayer) {
        self.merged.overlay(file);
        self.entries.push(StackEntry::File(layer));
    }

    /// Whether this file is already in the stack, under any path.
    pub fn has(&self, source: &Source) -> bool {
        let name = |source: &Source| Path::new(source.name()).file_name().map(ToOwned::to_owned);
        let is_same = |other: &Source| other.text() == source.text() && name(other) == name(source);
        self.entries
            .iter()
            .any(|entry| matches!(entry, StackEntry::File(layer) if is_same(&layer.source)))
    }

    /// `file` is the result of parsing the text of `fields`.
    pub fn push_fields(&mut self, file: RuleFile, fields: MergedText) {
        self.merged.overlay(file);
        self.entries.push(StackEntry::Fields(fields));
    }

    pub fn written(&self) -> MergedText {
        self.written_up_to(self.len())
    }

    /// The rules as text, from only the lowest `len` entries.
    pub fn written_up_to(&self, len: usize) -> MergedText {
        let mut written = MergedText::default();
        for entry in &self.entries[..len] {
            match entry {
                StackEntry::Standard => written = STANDARD.clone(),
                StackEntry::File(layer) => drop(written.overlay_file(&layer.source, &layer.top)),
                StackEntry::Fields(fields) => written.overlay(fields),
            }
        }
        written.resolved(&format!("{:?}", default_costs()))
    }
}

/// The `numbers` that `layer` sets, each with its place in the source.
pub(super) fn with_origins(
    numbers: &[(String, f64)],
    layer: &RuleLayer,
) -> Vec<(String, f64, Origin)> {
    let source = Arc::new(layer.source.clone());
    let spans = source.spans_of(numbers.iter().map(|(path, _)| layer.keys_of(path)));
    let with_origin = |((path, value), span): (&(String, f64), _)| {
        (
            path.clone(),
            *value,
            Origin {
                source: source.clone(),
                span,
            },
        )
    };
    numbers.iter().zip(spans).map(with_origin).collect()
}

/// Deposits and the ground belong to no team, so a change to a resource or a field in any team's
/// rules applies to all teams. In a conflict the first team wins, and the changes that lose are
/// returned.
pub(super) fn share_with_all(
    common: &mut RuleStack,
    teams: &mut [(usize, RuleStack)],
) -> Vec<Difference> {
    let agrees = |team: &RuleFile| {
        team.resources == common.merged.resources && team.fields == common.merged.fields
    };
    if teams.iter().all(|(_, team)| agrees(&team.merged)) {
        return Vec::new();
    }
    let base = common.written();
    let changes = Vec::from_iter(teams.iter().flat_map(|(_, team)| {
        ["resources", "fields"].map(|list| team.written().changes_to(&base, list))
    }));
    let mut shared = MergedText::default();
    changes
        .iter()
        .rev()
        .for_each(|changes| shared.overlay(changes));
    if let Ok(file) = Source::new("resources", &shared.text()).parse::<RuleFile>() {
        for stack in teams.iter_mut().map(|(_, team)| team).chain([common]) {
            stack.push_fields(file.clone(), shared.clone());
        }
    }
    changes
        .iter()
        .flat_map(|changes| changes.replaced_in(&shared))
        .collect()
}
