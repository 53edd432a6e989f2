//! An error or a warning with its place, its cause and its likely fix.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::Source;

/// The most characters of a line that are shown on each side of a mistake.
const CONTEXT: usize = 80;

/// Whether a file can still be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It cannot.
    Error,
    /// It can, but probably does not do what its author hopes.
    Warning,
}

/// One thing that is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the file can still be used.
    pub severity: Severity,
    /// `file:line:column`, or only the file if the fault is with all of it.
    pub place: String,
    /// What is wrong.
    pub cause: String,
    /// The likely fix.
    pub fix: String,
    excerpt: Box<str>,
    /// Bytes of the file.
    span: Range<usize>,
    /// How many bytes of `place` name the file.
    file_length: u32,
    /// How many characters `span` has.
    width: u16,
}

impl Diagnostic {
    /// An error about a whole file.
    pub fn of_file(file: &str, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            place: file.to_owned(),
            cause: cause.into(),
            fix: fix.into(),
            excerpt: "".into(),
            span: 0..0,
            file_length: file.len() as u32,
            width: 0,
        }
    }

    pub fn at(
        severity: Severity,
        source: &Source,
        span: Range<usize>,
        cause: String,
        fix: String,
    ) -> Self {
        let text = source.text();
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let line_end = text[start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |length| start + length);
        let line = source.line_of(line_start);
        let column = text[line_start..start].chars().count() + 1;

        let from = text
            .floor_char_boundary(start.saturating_sub(CONTEXT))
            .max(line_start);
        let to = text.floor_char_boundary(start + CONTEXT).min(line_end);
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        let [before, marked, after] = [from..start, start..end, end..to]
            .map(|part| printable(&text[part].replace('\t', " ")));
        let shown = format!("{before}{marked}{after}");
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let snippet = Snippet::source(&shown).line_start(line).annotation(mark);
        let excerpt = Renderer::plain()
            .term_width(4 * CONTEXT)
            .render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Self {
            severity,
            place: format!("{}:{line}:{column}", source.name()),
            cause,
            fix,
            excerpt: excerpt.into(),
            span: start..end,
            file_length: source.name().len() as u32,
            width: text[start..end].chars().count() as u16,
        }
    }

    /// The name of the file that it is about.
    pub fn file(&self) -> &str {
        self.place
            .get(..self.file_length as usize)
            .unwrap_or(&self.place)
    }

    /// Where it starts, counted from 1 and in characters, unless it is about a whole file.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        let (line, column) = self.place[self.file().len()..]
            .strip_prefix(':')?
            .split_once(':')?;
        Some((line.parse().ok()?, column.parse().ok()?))
    }

    /// How many characters it marks. They are all on one line.
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The bytes of its file that it marks.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Its cause and its fix, without its place.
    pub fn summary(&self) -> String {
        format!("{}; {}", self.cause, self.fix)
    }

    /// The bytes of `source` that it points at, if it is about a place in that file. It can point
    /// between two.
    pub fn span_in(&self, source: &Source) -> Option<Range<usize>> {
        self.place.strip_prefix(source.name())?.strip_prefix(':')?;
        let text = source.text();
        Some(text.floor_char_boundary(self.span.start)..text.floor_char_boundary(self.span.end))
    }

    /// Leaves out the quoted line, for a file that may not be the reader's to see.
    pub fn without_excerpt(self) -> Self {
        Self {
            excerpt: "".into(),
            ..self
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        let Self {
            place,
            cause,
            fix,
            excerpt,
            ..
        } = self;
        formatter.write_str(&printable(&format!("{place}: {severity}: {cause}; {fix}")))?;
        if excerpt.is_empty() {
            Ok(())
        } else {
            write!(formatter, "\n{excerpt}")
        }
    }
}

/// All that is wrong with some files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            &self
                .0
                .iter()
                .map(Diagnostic::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

impl std::error::Error for Diagnostics {}

/// `text` with its control characters written out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_control_code(letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Whether this is a control character, or one that turns the direction of text.
pub fn is_control_code(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
