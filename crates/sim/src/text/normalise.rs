//! One pass over RON text that evens out what people write differently, and refuses what no file needs.
//!
//! It only overwrites characters, so every place in the result is the same place in the source.

use std::ops::{ControlFlow, Range};

use super::tokens::{Token, TokenKind, Tokens};
use super::{Diagnostic, Diagnostics, FORMAT, Source};

const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 1_000_000;
const LARGEST_NUMBER: f64 = 1e9;
const MAX_FAULTS: usize = 20;

/// RON with `30.0` as `30`, and without `Some(…)` or the names of structs.
pub(super) struct Normal {
    pub text: String,
    /// The fields of the outermost struct.
    pub fields: Vec<String>,
}

impl Normal {
    pub fn of(source: &Source) -> Result<Self, Diagnostics> {
        let (normal, faults) = Self::with_faults(source);
        if faults.is_empty() { Ok(normal) } else { Err(faults.into()) }
    }

    pub fn with_faults(source: &Source) -> (Self, Vec<Diagnostic>) {
        let mut pass = Pass {
            source,
            tokens: Tokens::of(source.text()),
            normal: Self { text: source.text().to_owned(), fields: Vec::new() },
            faults: Vec::new(),
            open: Vec::new(),
            after_some: false,
            field: "",
            values: 0,
        };
        let mut last_end = 0;
        while let Some(token) = pass.tokens.next() {
            pass.space(last_end..token.start);
            last_end = token.span().end;
            if pass.token(token).is_break() || pass.faults.len() >= MAX_FAULTS {
                return (pass.normal, pass.faults);
            }
        }
        pass.space(last_end..source.text().len());
        (pass.normal, pass.faults)
    }
}

struct Bracket<'a> {
    belongs_to_some: bool,
    /// The field that it is the value of.
    field: &'a str,
}

struct Pass<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    normal: Normal,
    faults: Vec<Diagnostic>,
    open: Vec<Bracket<'a>>,
    /// The field whose value comes next, if one does.
    field: &'a str,
    values: usize,
    after_some: bool,
}

impl<'a> Pass<'a> {
    /// Breaks if the rest of the file is not to be looked at.
    fn token(&mut self, token: Token<'a>) -> ControlFlow<()> {
        match token.kind {
            TokenKind::Comma => return self.comma(token),
            TokenKind::Open => return self.open(token),
            TokenKind::Close if self.open.pop().is_some_and(|bracket| bracket.belongs_to_some) => {
                self.blank(token.span())
            }
            TokenKind::Text if token.text.starts_with('"') => self.string(token),
            TokenKind::Number => self.number(token),
            TokenKind::Attribute => self.attribute(token),
            TokenKind::Word => self.word(token),
            TokenKind::Other if "“”„‘’'".contains(token.text) => {
                self.wrong_quote(token.start, token.text);
                self.tokens.skip_line();
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    /// RON takes no no-break space for a space, and ends a comment only at a line feed.
    fn space(&mut self, span: Range<usize>) {
        let text = self.source.text();
        for (at, found) in text[span.clone()].match_indices(['\r', '\u{a0}']) {
            let start = span.start + at;
            if found != "\r" {
                self.blank(start..start + found.len());
            } else if !text[start..].starts_with("\r\n") {
                self.normal.text.replace_range(start..=start, "\n");
            }
        }
    }

    /// The names of structs are taken out, so RON must not insist on them.
    fn attribute(&mut self, token: Token) {
        const INSISTS: &str = "explicit_struct_names";
        // RON takes no empty list, so one that is on anyway stands in.
        let stand_in = format!("{:1$}", "implicit_some", INSISTS.len());
        self.normal.text.replace_range(token.span(), &token.text.replace(INSISTS, &stand_in));
    }

    fn comma(&mut self, token: Token) -> ControlFlow<()> {
        self.values += 1;
        self.field = "";
        if self.values > MAX_VALUES {
            self.fault(token.span(), format!("the file holds more than {MAX_VALUES} values"), "make it smaller");
            return ControlFlow::Break(());
        }
        if self.open.last().is_some_and(|bracket| bracket.belongs_to_some) {
            self.blank(token.span());
        }
        ControlFlow::Continue(())
    }

    fn open(&mut self, token: Token) -> ControlFlow<()> {
        let belongs_to_some = std::mem::take(&mut self.after_some);
        if belongs_to_some {
            self.blank(token.span());
        }
        self.open.push(Bracket { belongs_to_some, field: std::mem::take(&mut self.field) });
        if self.open.len() > MAX_DEPTH {
            self.fault(token.span(), format!("brackets are nested more than {MAX_DEPTH} deep"), "close some");
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn word(&mut self, token: Token<'a>) {
        let word = token.text;
        let next = self.tokens.peek().map(|next| next.text);
        if next == Some(":") {
            self.field = word;
            if self.open.len() == 1 {
                self.normal.fields.push(word.to_owned());
            }
        } else if word.starts_with("NaN") || ["inf", "inff32", "inff64"].contains(&word) {
            self.fault(token.span(), format!("{word} is not a number that can be used"), "write a plain number");
        } else if next == Some("(") && (word == "Some" || self.names_a_struct(word)) {
            self.after_some = word == "Some";
            self.blank(token.span());
        }
    }

    /// Whether `word` only says again what its place says, as in `Level(…)`, `rules: Rules(…)` or `units: [Unit(…)]`.
    fn names_a_struct(&self, word: &str) -> bool {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        self.open.last().is_none_or(|list| is_word(self.field) || list.field.strip_suffix('s').is_some_and(is_word))
    }

    /// Text that a curly quote was meant to close runs on to the straight one that opens the next.
    fn string(&mut self, token: Token) {
        let follows_a_value = |next: Token| matches!(next.kind, TokenKind::Comma | TokenKind::Colon | TokenKind::Close);
        if let Some((at, quote)) = token.text.match_indices(['“', '”']).next()
            && !self.tokens.peek().is_some_and(follows_a_value)
        {
            self.wrong_quote(token.start + at, quote);
        }
    }

    fn wrong_quote(&mut self, at: usize, quote: &str) {
        self.fault(at..at + quote.len(), format!("{quote} is not a straight double quote"), "type \" instead");
    }

    fn number(&mut self, token: Token) {
        let span = token.span();
        let as_ron_reads_it = || match ron::from_str(token.text) {
            Ok(ron::Value::Number(number)) => Some(number.into_f64()),
            _ => None,
        };
        let Some(value) = token.text.replace('_', "").parse().ok().or_else(as_ron_reads_it) else {
            let fix = "write a plain number, or put text in double quotes";
            return self.fault(span, "this is not a number".to_owned(), fix);
        };
        if self.field == "format" {
            self.check_format(token, value);
        }
        if value > LARGEST_NUMBER && self.normal.fields.last().is_none_or(|field| field != "seed") {
            self.fault(span, "the number is too large".to_owned(), &format!("use at most {LARGEST_NUMBER}"));
        } else if let Some((whole, fraction)) = token.text.split_once('.')
            && !whole.is_empty()
            && fraction.bytes().all(|digit| digit == b'0')
        {
            self.blank(span.start + whole.len()..span.end);
        }
    }

    fn check_format(&mut self, token: Token, format: f64) {
        let digits = token.text;
        if format > f64::from(FORMAT) {
            let cause = format!("format {digits} is newer than this program, which reads format {FORMAT}");
            self.fault(token.span(), cause, "use a newer Ironwill");
        } else if format < 1.0 {
            self.fault(token.span(), format!("there is no format {digits}"), &format!("write format: {FORMAT}"));
        }
    }

    fn blank(&mut self, span: Range<usize>) {
        self.normal.text.replace_range(span.clone(), &" ".repeat(span.len()));
    }

    fn fault(&mut self, span: Range<usize>, cause: String, fix: &str) {
        self.faults.push(self.source.error(span, cause, fix));
    }
}
