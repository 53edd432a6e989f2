//! What the editor is shown: the rules, and which mind of theirs.

use std::sync::atomic::{AtomicU64, Ordering};

use ironwill_mind::editing::{Difference, EntryId, WrittenRules, quoted};
use ironwill_mind::{Key, Mistake, Rules};

use super::{PlainWords, Words};

/// Rules that are being edited, beside the version that they started from. Make it anew after each
/// edit, and not for each frame.
#[derive(Clone, Debug, Default)]
pub struct EditedRules {
    pub(super) written: WrittenRules,
    pub(super) saved: WrittenRules,
    pub(super) differences: Vec<Difference>,
    warnings: Vec<Mistake>,
    /// Tells it from every other version.
    version: u64,
}

impl EditedRules {
    /// Each of `warnings` is shown on the card of the entry that it is about.
    pub fn new(written: WrittenRules, saved: WrittenRules, warnings: Vec<Mistake>) -> Self {
        static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);
        Self {
            version: NEXT_VERSION.fetch_add(1, Ordering::Relaxed),
            differences: written.differences_from(&saved),
            written,
            saved,
            warnings,
        }
    }
}

/// One mind, for a [`MindEditor`](crate::MindEditor) to show.
pub struct MindPage<'a, V> {
    pub(super) rules: &'a Rules<V>,
    pub(super) edited: &'a EditedRules,
    pub(super) section: Option<&'a str>,
    pub(super) owner: Option<&'a EntryId>,
    pub(super) words: &'a dyn Words,
    is_layer: bool,
}

impl<'a, V> MindPage<'a, V> {
    /// `rules` are `edited`, compiled. The mind has all their goals.
    pub fn new(rules: &'a Rules<V>, edited: &'a EditedRules) -> Self {
        Self {
            rules,
            edited,
            section: None,
            owner: None,
            words: &PlainWords,
            is_layer: false,
        }
    }

    /// Uses the game's own words.
    pub fn with_words(self, words: &'a dyn Words) -> Self {
        Self { words, ..self }
    }

    /// For a game whose edits lie over saved rules that stay as they are. The mind's lists are in
    /// `section`, and with an `owner` it has only the goals of that entry.
    pub fn as_layer(self, section: Option<&'a str>, owner: Option<&'a EntryId>) -> Self {
        Self {
            section,
            owner,
            is_layer: true,
            ..self
        }
    }

    pub(super) fn id(&self) -> egui::Id {
        egui::Id::new((self.edited.version, self.section, self.owner))
    }

    pub(super) fn written(&self) -> &'a WrittenRules {
        &self.edited.written
    }

    pub(super) fn entry(&self, list: &str, name: &str) -> EntryId {
        EntryId::new(self.section, list, name)
    }

    pub(super) fn list(&self, list: &'a str) -> impl Iterator<Item = &'a EntryId> + use<'a, V> {
        self.written().list(self.section, list)
    }

    /// Whether the mind has the goal or the action.
    pub(super) fn has(&self, entry: &EntryId) -> bool {
        self.owner
            .is_none_or(|owner| self.written().owner_has(owner, &entry.list, &entry.name))
    }

    /// Without an owner, a saved goal is taken away by giving it no weight.
    pub(super) fn has_goal(&self, goal: &EntryId) -> bool {
        self.has(goal) && (self.owner.is_some() || !self.is_fixed(goal) || self.weight(goal) > 0.0)
    }

    /// Whether the entry is in rules under the edited ones, so that it cannot be deleted or renamed.
    pub(super) fn is_fixed(&self, entry: &EntryId) -> bool {
        self.is_layer && self.edited.saved.has(entry)
    }

    pub(super) fn weight(&self, goal: &EntryId) -> f32 {
        self.rules
            .goals()
            .get(&goal.name)
            .map_or(0.0, |id| self.rules.goal(id).weight)
    }

    /// The actions that a plan for `goal` can have.
    pub(super) fn actions_for(&self, goal: &EntryId) -> Vec<EntryId> {
        let goal = self.rules.goals().get(&goal.name);
        let actions = goal
            .map(|goal| self.rules.actions_given(goal, |_| None))
            .unwrap_or_default();
        let entry = |action| self.entry("actions", &self.rules.actions()[action]);
        actions.iter().map(entry).collect()
    }

    /// A name for a new entry that no goal or fact has: `wanted`, or that with a number.
    pub(super) fn unused_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let is_free = |name: &String| {
            self.rules.goals().get(name).is_none() && self.rules.facts().get(name).is_none()
        };
        names.find(is_free).unwrap_or_default()
    }

    /// The warnings that are placed in `entry`, and those about its owner that name it, in words.
    pub(super) fn warnings_about(&self, entry: &EntryId) -> Vec<String> {
        let is_in = |warning: &Mistake, entry: &EntryId| {
            let is_same = |(own, other): (&Key, Key)| match (own, &other) {
                (Key::Named(own), Key::Named(name)) => own.to_lowercase() == *name,
                _ => own.field_name().is_some() && own.field_name() == other.field_name(),
            };
            warning.path.len() >= entry.keys().len()
                && warning.path.iter().zip(entry.keys()).all(is_same)
        };
        let is_about = |warning: &&Mistake| {
            is_in(warning, entry)
                || self.owner.is_some_and(|owner| is_in(warning, owner))
                    && warning.cause.contains(&quoted(&entry.name))
        };
        let about = self.edited.warnings.iter().filter(is_about);
        about
            .map(|warning| self.in_words(&warning.to_string()))
            .collect()
    }
}
