//! Splits text into tokens. Every byte belongs to one.

use std::ops::Range;

/// The quotes that word processors and other languages put in place of `"`.
pub(crate) const WRONG_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '\''];

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// White space or a comment.
    Trivia,
    /// `#![…]`
    Attribute,
    /// Text in double quotes, raw or not.
    String,
    /// A bare word.
    Word,
    /// A number with its sign, or anything else that starts as one.
    Number,
    /// `(`, `[` or `{`
    Open,
    /// `)`, `]` or `}`
    Close,
    /// `,`
    Comma,
    /// `:`
    Colon,
    /// Text in the wrong quotes, or a character that RON has no use for.
    Invalid,
}

/// A run of bytes of a text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// The position of its first byte.
    pub start: usize,
    /// What it says.
    pub text: &'a str,
}

impl Token<'_> {
    /// Its bytes in the whole text.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, part: Range<usize>) -> Self {
        Self {
            text: &text[..part.end],
            at: part.start.min(part.end),
        }
    }

    pub fn next_significant(&mut self) -> Option<Token<'a>> {
        self.find(|token| token.kind != TokenKind::Trivia)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.at;
        let rest = &self.text[start..];
        let (kind, length) = first_token(rest)?;
        self.at += length;
        Some(Token {
            kind,
            start,
            text: &rest[..length],
        })
    }
}

/// The kind and length of the token that `text` starts with.
fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let mut letters = text.chars();
    let first = letters.next()?;
    let after = letters.as_str();
    Some(match first {
        '/' if after.starts_with('/') => (TokenKind::Trivia, line_length(text)),
        '/' if after.starts_with('*') => (TokenKind::Trivia, block_comment_length(text)),
        '\u{feff}' | '\u{200e}' | '\u{200f}' => (TokenKind::Trivia, first.len_utf8()),
        '#' if after.trim_start().starts_with('!') => {
            (TokenKind::Attribute, attribute_length(text))
        }
        '"' => (TokenKind::String, string_length(text)),
        'r' if after.trim_start_matches('#').starts_with('"') => {
            (TokenKind::String, raw_string_length(text))
        }
        'r' if after.starts_with('#') => (TokenKind::Word, 2 + word_length(&text[2..])),
        '(' | '[' | '{' => (TokenKind::Open, 1),
        ')' | ']' | '}' => (TokenKind::Close, 1),
        ',' => (TokenKind::Comma, 1),
        ':' => (TokenKind::Colon, 1),
        '0'..='9' | '.' | '+' | '-' => (TokenKind::Number, number_length(text)),
        _ if first.is_whitespace() => (TokenKind::Trivia, text.len() - text.trim_start().len()),
        _ if first.is_alphabetic() || first == '_' => (TokenKind::Word, word_length(text)),
        _ if WRONG_QUOTES.contains(&first) => (
            TokenKind::Invalid,
            first.len_utf8() + misquoted_length(after),
        ),
        _ => (TokenKind::Invalid, first.len_utf8()),
    })
}

/// Up to and including the first `]` that is not in a string or a comment.
fn attribute_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        let rest = text[length..].trim_start_matches('#');
        let Some((_, token_length)) = first_token(rest) else {
            return text.len();
        };
        length = text.len() - rest.len() + token_length;
        if rest.starts_with(']') {
            return length;
        }
    }
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// Up to and including the next quote of any sort, or else to the end of the line.
fn misquoted_length(text: &str) -> usize {
    let ends = |letter: char| "\"\n\r".contains(letter) || WRONG_QUOTES.contains(&letter);
    text.match_indices(ends)
        .next()
        .map_or(text.len(), |(at, end)| at + end.trim().len())
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let belongs = |at: usize, letter: char| {
        let is_exponents_sign = "+-".contains(letter) && text[..at].ends_with(['e', 'E']);
        letter.is_ascii_alphanumeric() || "._".contains(letter) || is_exponents_sign
    };
    text.char_indices()
        .skip(1)
        .find(|&(at, letter)| !belongs(at, letter))
        .map_or(text.len(), |(at, _)| at)
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let closes = |byte: u8| {
        let closing = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closing
    };
    text.bytes()
        .skip(1)
        .position(closes)
        .map_or(text.len(), |inside| inside + 2)
}

fn raw_string_length(text: &str) -> usize {
    let hashes = text[1..].bytes().take_while(|&byte| byte == b'#').count();
    let opening = hashes + 2;
    let closing = format!("\"{}", "#".repeat(hashes));
    text[opening..]
        .find(&closing)
        .map_or(text.len(), |inside| opening + inside + closing.len())
}

fn block_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    text.len()
}
