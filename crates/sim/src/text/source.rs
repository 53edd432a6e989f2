//! The text of a file, whatever its encoding.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ironwill_mind::Mistake;
use serde::{Deserialize, Serialize};

use super::normalise::Normal;
use super::{Diagnostic, Diagnostics, Locator, Severity};

const MOST_BYTES: u64 = 16 << 20;

/// The text of a file, and the name to show for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: Arc<str>,
}

impl Source {
    /// A source that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').into() }
    }

    /// Reads a UTF-8 or UTF-16 file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let failure = |cause: String, fix: &str| Diagnostic::of_file(&name, cause, fix);
        if path.is_dir() {
            return Err(failure("this is a folder".to_owned(), "name a file inside it"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| failure(format!("cannot read the file: {error}"), "check the path"))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(failure(format!("the file is larger than {} MB", MOST_BYTES >> 20), "make it smaller"));
        }
        decode(&bytes).map(|text| Self::new(&name, &text)).map_err(|valid| {
            let end = valid.len();
            Self::new(&name, &valid).error(end..end, "this is not UTF-8 or UTF-16 text", "save the file as UTF-8")
        })
    }

    /// The name to show for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether its outermost struct has any of `fields`.
    pub fn has_any_field(&self, fields: &[&str]) -> bool {
        Normal::scan(self).0.fields.iter().any(|name| fields.contains(&name.as_str()))
    }

    /// Places `mistakes`, which were found in what [`Source::parse`] returned.
    pub fn errors(&self, mistakes: Vec<Mistake>) -> Diagnostics {
        Locator::new(vec![(self, &[])]).place(Severity::Error, mistakes)
    }

    pub(crate) fn error(&self, span: Range<usize>, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic::at(Severity::Error, self, span, cause.into(), fix.into())
    }
}

/// The text in `bytes`, or else the part before the first fault.
fn decode(bytes: &[u8]) -> Result<String, String> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => u16::from_be_bytes,
        _ => {
            let valid =
                |error: std::str::Utf8Error| String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned();
            return std::str::from_utf8(bytes).map(str::to_owned).map_err(valid);
        }
    };
    let mut text = String::new();
    for letter in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
        match letter {
            Ok(letter) => text.push(letter),
            Err(_) => return Err(text),
        }
    }
    Ok(text)
}
