//! Changing one value in a source, and leaving every other character as it was. Each edit is the
//! [`RonText`] edit of the same name.

use std::ops::Range;

use ironwill_mind::Key;
use ironwill_mind::editing::RonText;
use ironwill_syntax::Node;

use crate::Source;
use crate::locate::find_value;

impl Source {
    /// The source with the text that `edit` makes of its own.
    pub fn edited(&self, edit: impl FnOnce(RonText) -> Option<String>) -> Option<Self> {
        Some(Self::new(self.name(), &edit(RonText(self.text()))?))
    }

    pub fn with_value(&self, path: &[Key], value: &str) -> Option<Self> {
        self.edited(|text| text.with_value(path, value))
    }

    pub fn with_word(&self, path: &[Key], word: &str) -> Option<Self> {
        self.edited(|text| text.with_word(path, word))
    }

    pub fn without_word(&self, path: &[Key], word: &str) -> Option<Self> {
        self.edited(|text| text.without_word(path, word))
    }

    pub fn with_entry(&self, list: &'static str, entry: &str) -> Option<Self> {
        self.edited(|text| text.with_entry(list, entry))
    }

    pub fn with_pair(&self, path: &[Key], key: &str, value: &str) -> Option<Self> {
        self.edited(|text| text.with_pair(path, key, value))
    }

    pub fn without(&self, path: &[Key]) -> Option<Self> {
        self.edited(|text| text.without(path))
    }

    pub fn lines(&self, entries: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        RonText(self.text()).lines(entries)
    }

    /// The text of the value at `path`.
    pub fn value(&self, path: &[Key]) -> Option<&str> {
        Some(&self.text()[find_value(self.tree().root(), path)?.span()])
    }

    /// Where the value at each of `paths` stands. One that is not there gets the start of the file.
    pub fn spans_of(&self, paths: impl Iterator<Item = Vec<Key>>) -> Vec<Range<usize>> {
        let tree = self.tree();
        paths
            .map(|path| {
                find_value(tree.root(), &path)
                    .map(Node::span)
                    .unwrap_or_default()
            })
            .collect()
    }
}
