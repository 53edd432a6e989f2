//! RON into values. After a mistake it mends a copy of the text and reads on, so that one run reports them all.

use std::ops::Range;

use ironwill_mind::did_you_mean;
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use super::mend::{Blame, Mended};
use super::normalise::Normal;
use super::tokens::Tokens;
use super::{Diagnostics, Source};

/// The most times that a file is read again, and the most bytes that those readings may come to.
const MAX_MENDS: usize = 50;
const MAX_REREAD: usize = 24 << 20;

impl Source {
    /// Reads it as RON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostics> {
        match self.parse_past_slips() {
            (Some(value), errors) if errors.0.is_empty() => Ok(value),
            (_, errors) => Err(errors),
        }
    }

    /// Its mistakes, and what it would hold without them, if they are slips whose mending loses nothing.
    pub(crate) fn parse_past_slips<T: DeserializeOwned>(&self) -> (Option<T>, Diagnostics) {
        if Tokens::of(self.text()).next().is_none() {
            let fix = "write (field: value, …), or start with ironwill new";
            return (None, self.error(0..0, "the file holds nothing", fix).into());
        }
        let (value, slips) = match Normal::of(self) {
            Ok(normal) => read_past_slips(normal.text),
            Err(errors) => return (None, self.foreign_format().map_or(errors, Diagnostics::from)),
        };
        if value.is_none()
            && let Some(foreign) = self.foreign_format()
        {
            return (None, foreign.into());
        }
        (value, Diagnostics(slips.into_iter().map(|slip| self.error(slip.span, slip.cause, slip.fix)).collect()))
    }
}

/// A mistake in the form of RON text.
pub(super) struct Slip {
    pub span: Range<usize>,
    pub cause: String,
    pub fix: String,
}

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// `text` has been made normal.
pub(super) fn read_past_slips<T: DeserializeOwned>(text: String) -> (Option<T>, Vec<Slip>) {
    let most_mends = MAX_MENDS.min(MAX_REREAD / (text.len() + 1));
    let mut copy = Mended::of(text);
    let mut slips: Vec<Slip> = Vec::new();
    for _ in 0..=most_mends {
        let error = match options().from_str(copy.text()) {
            Ok(value) => return (copy.is_whole().then_some(value), slips),
            Err(error) => error,
        };
        let [start, end] = [error.span.start, error.span.end].map(|at| offset_of(copy.text(), at.line, at.col));
        let end = end.max(start);
        let start = start + copy.text()[start..end].find(|letter: char| !letter.is_whitespace()).unwrap_or(0);
        let span = copy.in_source(start)..copy.in_source(end);
        let (before, after) = copy.text().split_at(start);
        let (cause, fix) = misreading(&error.code, before, after).unwrap_or_else(|| describe(&error.code));
        let blame = copy.mend(&error.code, start..end);
        let is_repeat = slips.last().is_some_and(|last| last.span.start == span.start && last.cause == cause);
        if blame != Some(Blame::EarlierMend) && !is_repeat {
            slips.push(Slip { span, cause, fix });
        }
        if blame.is_none() {
            break;
        }
    }
    (None, slips)
}

fn offset_of(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text[start..].char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| start + at)
}

fn whole_number() -> (String, String) {
    ("expected a whole number".to_owned(), "write it out in digits, with no fraction".to_owned())
}

/// The cause and fix of an error that RON's own words would mislead about, told from the text around it.
fn misreading(error: &ron::Error, before: &str, after: &str) -> Option<(String, String)> {
    use ron::Error::*;
    let word = after.trim_start();
    let past_word = word.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let is_label = past_word.len() < word.len() && past_word.trim_start().starts_with(':');
    let (cause, fix) = match error {
        // RON reads the whole part of `2.5`, and then misses its comma or bracket.
        _ if after.starts_with('.') && before.ends_with(|letter: char| letter.is_ascii_digit()) => {
            return Some(whole_number());
        }
        ExpectedComma if after.starts_with('(') && before.ends_with(char::is_alphabetic) => {
            ("the word before this takes no values", "leave out the brackets")
        }
        ExpectedUnit => ("the word before this takes no values", "leave out the brackets"),
        ExpectedFloat | ExpectedInteger | InvalidIntegerDigit { .. } | ExpectedString | ExpectedArray
            if is_label && before.trim_end().ends_with(['(', ',']) =>
        {
            ("the values here have no names", "give them in order, as in Linear(0, 1)")
        }
        _ => return None,
    };
    Some((cause.to_owned(), fix.to_owned()))
}

/// The cause of a RON error in a designer's words, and its likely fix.
fn describe(error: &ron::Error) -> (String, String) {
    use ron::Error::*;
    let fix = match error {
        InvalidIntegerDigit { digit: 'e' | 'E', .. } => return whole_number(),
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
