//! The text of a file, whatever its encoding.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ironwill_mind::Mistake;
use ironwill_syntax::Tree;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Diagnostics, Locator, Severity, storage};

const MAX_BYTES: u64 = 16 << 20;

/// The text of a file, and the name to show for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: Arc<str>,
}

impl Source {
    /// A source that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.trim_start_matches('\u{feff}').into(),
        }
    }

    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let failure = |cause: String, fix: &str| Diagnostic::of_file(&name, cause, fix);
        if storage().is_folder(path) {
            return Err(failure(
                "this is a folder".to_owned(),
                "name a file inside it",
            ));
        }
        let mut bytes = Vec::new();
        storage()
            .open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| failure(format!("cannot read the file: {error}"), "check the path"))?;
        Self::from_bytes(&name, &bytes)
    }

    /// As [`Source::read`], for the bytes of a file called `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let failure = |cause: String, fix: &str| Diagnostic::of_file(name, cause, fix);
        if bytes.len() as u64 > MAX_BYTES {
            return Err(failure(
                format!("the file is larger than {} MB", MAX_BYTES >> 20),
                "make it smaller",
            ));
        }
        if bytes.starts_with(b"IRONWILL ") {
            return Err(failure(
                "this is a saved game or a replay".to_owned(),
                "open it with ironwill play",
            ));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, &text);
        if is_malformed {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let readable = Self::new(name, &source.text[..at]);
            return Err(readable.error(
                at..at,
                "this is not UTF-8 or UTF-16 text",
                "save the file as UTF-8",
            ));
        }
        Ok(source)
    }

    /// A rule file, called `name`, that changes these numbers and nothing else. Each goes by its
    /// path, such as `goals.attack.weight`, which can also name a field that is left at its
    /// default.
    pub fn setting(name: impl Into<String>, numbers: &[(String, f64)]) -> Self {
        let lines: String = numbers
            .iter()
            .map(|(path, value)| format!("        {}: {value},\n", super::quoted(path)))
            .collect();
        Self::new(
            name,
            &format!(
                "(\n    format: {},\n    set: {{\n{lines}    }},\n)\n",
                super::FORMAT
            ),
        )
    }

    /// The name to show for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its syntax tree.
    pub fn tree(&self) -> Tree<'_> {
        Tree::parse(&self.text)
    }

    /// Whether its outermost struct has any of `fields`.
    pub fn has_any_field(&self, fields: &[&str]) -> bool {
        self.tree()
            .root()
            .children()
            .any(|value| fields.contains(&value.label()))
    }

    /// Whether it is meant as a level, sound or not.
    pub fn is_level(&self) -> bool {
        self.has_any_field(&["map", "teams"])
    }

    /// Whether it is meant as a file of rules.
    pub fn is_rules(&self) -> bool {
        const FIELDS: &str = "set last vars signals queries measures upgrades tasks posts include tuning resources \
            weapons pickups buildings kinds targets facts goals actions squads command commanders \
            memories personalities modifiers fields structures";
        !self.is_level() && self.has_any_field(&Vec::from_iter(FIELDS.split_whitespace()))
    }

    /// Places `mistakes`, which were found in what [`Source::parse`] returned.
    pub fn errors(&self, mistakes: Vec<Mistake>) -> Diagnostics {
        Locator::new(vec![(self, &[])]).place(Severity::Error, mistakes)
    }

    /// The line that the byte `at` is in, counted from 1.
    pub fn line_of(&self, at: usize) -> usize {
        ironwill_syntax::line_of(&self.text, at)
    }

    pub fn error(
        &self,
        span: Range<usize>,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::at(Severity::Error, self, span, cause.into(), fix.into())
    }
}
