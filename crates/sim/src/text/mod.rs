//! Reading the files that people write, and pointing at their mistakes.

mod diagnostic;
mod locate;
mod normalise;
mod outline;
mod splice;

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ironwill_mind::{Mistake, did_you_mean};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::diagnostic::{Diagnostic, Diagnostics, Severity, printable, steers_terminal};
pub(crate) use self::locate::Locator;
use self::normalise::Normal;
pub(crate) use self::splice::quoted;

/// The newest version of the level, rule and problem formats.
pub(crate) const FORMAT: u32 = 1;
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

    /// Reads it as RON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostics> {
        let normal = Normal::of(self)?;
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(&normal.text).map_err(|error| {
            let [start, end] = [error.span.start, error.span.end].map(|at| offset_of(&normal.text, at.line, at.col));
            let start = start + normal.text[start..end.max(start)].find(|c: char| !c.is_whitespace()).unwrap_or(0);
            let (cause, fix) = describe(&error.code);
            self.error(start..end.max(start), cause, fix).into()
        })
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

fn offset_of(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text[start..].char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| start + at)
}

/// The cause of a RON error in a designer's words, and its likely fix.
fn describe(error: &ron::Error) -> (String, String) {
    use ron::Error::*;
    let fix = match error {
        NoSuchStructField { expected, found, .. } => {
            return (format!("unknown field {found:?}"), did_you_mean(found, expected.iter().copied()));
        }
        NoSuchEnumVariant { expected, found, .. } => {
            return (format!("unknown word {found:?}"), did_you_mean(found, expected.iter().copied()));
        }
        MissingStructField { field, .. } => {
            return (format!("the field {field:?} is missing"), format!("add {field}: …"));
        }
        DuplicateStructField { field, .. } => {
            return (format!("the field {field:?} is given twice"), "keep one".to_owned());
        }
        ExpectedNamedStructLike(_) | ExpectedDifferentStructName { .. } => {
            return ("expected fields in round brackets".to_owned(), "write (field: value, …)".to_owned());
        }
        InvalidIdentifier(_) | SuggestRawIdentifier(_) => {
            return (
                "expected a word here".to_owned(),
                "write a word that the manual gives, or name the field, as in GoTo(within: 2)".to_owned(),
            );
        }
        Eof => return ("the file ends too soon".to_owned(), "close every bracket and quote".to_owned()),
        ExpectedComma => "put a comma after the value before this, or close its bracket",
        ExpectedString => "put the text in double quotes",
        ExpectedStringEnd => "close the text with a double quote",
        ExpectedInteger | IntegerOutOfBounds | InvalidIntegerDigit { .. } => "write a whole number, not negative",
        ExpectedFloat => "write a number, without quotes",
        ExpectedBoolean => "write true or false",
        ExpectedArray => "write a list as [a, b]",
        ExpectedMap => "write it as {\"name\": value}",
        ExpectedMapColon => "put a colon between the name and its value",
        ExpectedIdentifier => "write a bare word here, without quotes",
        TrailingCharacters => "remove this, or a closing bracket before it",
        InvalidValueForType { .. } | ExpectedDifferentLength { .. } => "give a value of that form",
        _ => "check the brackets, commas and values here",
    };
    let mut cause = error.to_string();
    if let Some(first) = cause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    (cause, fix.to_owned())
}
