//! One pass over RON text that evens out what people write differently, and refuses what no file needs.
//!
//! It only overwrites characters with spaces, so every place in the result is the same place in the source.

use std::ops::Range;

use super::tokens::{block_comment_length, quoted_length, skip_space, string_length};
use super::{Diagnostic, Diagnostics, FORMAT, Source};

const MOST_DEPTH: usize = 32;
const MOST_VALUES: usize = 1_000_000;
const LARGEST_NUMBER: f64 = 1e9;
const MOST_FAULTS: usize = 20;

/// RON with `30.0` as `30`, and without `Some(…)` or the names of structs.
pub(super) struct Normal {
    pub text: String,
    /// The fields of the outermost struct.
    pub fields: Vec<String>,
}

impl Normal {
    pub fn of(source: &Source) -> Result<Self, Diagnostics> {
        let (normal, faults) = Self::scan(source);
        if faults.is_empty() { Ok(normal) } else { Err(faults.into()) }
    }

    pub fn scan(source: &Source) -> (Self, Vec<Diagnostic>) {
        let mut scanner = Scanner {
            source,
            normal: Self { text: source.text().to_owned(), fields: Vec::new() },
            faults: Vec::new(),
            open: Vec::new(),
            wrapping: false,
            field: "",
            values: 0,
        };
        let mut at = 0;
        while at < source.text().len() && scanner.faults.len() < MOST_FAULTS {
            at = scanner.token(at);
        }
        (scanner.normal, scanner.faults)
    }
}

struct Scanner<'a> {
    source: &'a Source,
    normal: Normal,
    faults: Vec<Diagnostic>,
    /// For each open bracket, whether it belongs to a `Some`, and the field that it is the value of.
    open: Vec<(bool, &'a str)>,
    /// The field whose value comes next, if one does.
    field: &'a str,
    values: usize,
    /// Whether the last word was `Some`.
    wrapping: bool,
}

impl Scanner<'_> {
    /// Deals with the token at `at`, and returns where the next one starts.
    fn token(&mut self, at: usize) -> usize {
        let text = self.source.text();
        let rest = &text[at..];
        let until = |found: Option<usize>| found.map_or(text.len(), |length| at + length);
        let Some(first) = rest.chars().next() else { return text.len() };
        let mut end = at + first.len_utf8();
        match first {
            '/' if rest.starts_with("//") => end = until(rest.find(['\n', '\r'])),
            '/' if rest.starts_with("/*") => end = at + block_comment_length(rest),
            '#' if rest.starts_with("#!") => end = until(rest.find(']').map(|close| close + 1)),
            '"' => {
                end = at + string_length(rest);
                self.string(at..end);
            }
            ',' => {
                (self.values, self.field) = (self.values + 1, "");
                if self.values > MOST_VALUES {
                    self.fault(at..end, format!("the file holds more than {MOST_VALUES} values"), "make it smaller");
                    return text.len();
                }
                if self.open.last().is_some_and(|&(wraps, _)| wraps) {
                    self.blank(at..end);
                }
            }
            'r' if let Some(length) = quoted_length(rest) => end = at + length,
            '“' | '”' | '„' | '‘' | '’' | '\'' => {
                self.fault(at..end, format!("{first} is not a straight double quote"), "type \" instead");
                end = until(rest.find('\n'));
            }
            // RON ends a comment only at a line feed.
            '\r' if !rest.starts_with("\r\n") => self.normal.text.replace_range(at..end, "\n"),
            '\u{a0}' => self.blank(at..end),
            '(' | '[' | '{' => {
                if self.wrapping {
                    self.blank(at..end);
                }
                self.open.push((std::mem::take(&mut self.wrapping), std::mem::take(&mut self.field)));
                if self.open.len() > MOST_DEPTH {
                    self.fault(at..end, format!("brackets are nested more than {MOST_DEPTH} deep"), "close some");
                    return text.len();
                }
            }
            ')' | ']' | '}' if self.open.pop().is_some_and(|(wraps, _)| wraps) => self.blank(at..end),
            '0'..='9' | '.' => {
                let is_part = |(i, c): &(usize, char)| {
                    c.is_ascii_alphanumeric()
                        || "._".contains(*c)
                        || "+-".contains(*c) && rest[..*i].ends_with(['e', 'E'])
                };
                end = until(rest.char_indices().find(|letter| !is_part(letter)).map(|(length, _)| length));
                self.number(at..end);
            }
            letter if letter.is_alphabetic() || letter == '_' => {
                end = until(rest.find(|c: char| !c.is_alphanumeric() && c != '_'));
                self.word(at..end);
            }
            _ => {}
        }
        end
    }

    fn word(&mut self, span: Range<usize>) {
        let word = &self.source.text()[span.clone()];
        let next = skip_space(&self.source.text()[span.end..]).chars().next();
        if next == Some(':') {
            self.field = word;
            if self.open.len() == 1 {
                self.normal.fields.push(word.to_owned());
            }
        } else if word.starts_with("NaN") || ["inf", "inff32", "inff64"].contains(&word) {
            self.fault(span, format!("{word} is not a number that can be used"), "write a plain number");
        } else if next == Some('(') && (word == "Some" || self.names_a_struct(word)) {
            self.wrapping = word == "Some";
            self.blank(span);
        }
    }

    /// Whether `word` only says again what its place says, as in `Level(…)`, `rules: Rules(…)` or `units: [Unit(…)]`.
    fn names_a_struct(&self, word: &str) -> bool {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        self.open.last().is_none_or(|(_, list)| is_word(self.field) || list.strip_suffix('s').is_some_and(is_word))
    }

    /// Text that a curly quote was meant to close runs on to the straight one that opens the next.
    fn string(&mut self, span: Range<usize>) {
        let text = self.source.text();
        let is_closed = skip_space(&text[span.end..]).starts_with([',', ':', ')', ']', '}']);
        if let Some((at, quote)) = text[span.clone()].match_indices(['“', '”']).next().filter(|_| !is_closed) {
            let at = span.start + at;
            self.faults.push(self.source.error(
                at..at + quote.len(),
                format!("{quote} is not a straight double quote"),
                "type \" instead",
            ));
        }
    }

    fn number(&mut self, span: Range<usize>) {
        let digits = &self.source.text()[span.clone()];
        let Ok(value) = digits.replace('_', "").parse::<f64>() else {
            return self.fault(
                span,
                "this is not a decimal number".to_owned(),
                "write a plain number, or put text in double quotes",
            );
        };
        if self.field == "format" {
            if value > f64::from(FORMAT) {
                let cause = format!("format {digits} is newer than this program, which reads format {FORMAT}");
                self.fault(span.clone(), cause, "use a newer Ironwill");
            } else if value < 1.0 {
                self.fault(span.clone(), format!("there is no format {digits}"), &format!("write format: {FORMAT}"));
            }
        }
        if value > LARGEST_NUMBER && self.normal.fields.last().is_none_or(|field| field != "seed") {
            self.fault(span, "the number is too large".to_owned(), &format!("use at most {LARGEST_NUMBER}"));
        } else if let Some((whole, fraction)) = digits.split_once('.')
            && !whole.is_empty()
            && fraction.bytes().all(|digit| digit == b'0')
        {
            self.blank(span.start + whole.len()..span.end);
        }
    }

    fn blank(&mut self, span: Range<usize>) {
        self.normal.text.replace_range(span.clone(), &" ".repeat(span.len()));
    }

    fn fault(&mut self, span: Range<usize>, cause: String, fix: &str) {
        self.faults.push(self.source.error(span, cause, fix));
    }
}
