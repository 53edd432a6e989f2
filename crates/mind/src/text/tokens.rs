//! The one scanner of RON text. It accepts anything, since it must find its way through files with mistakes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `#![…]`
    Attribute,
    /// Text in double quotes, raw or not.
    Text,
    Word,
    /// A number without its sign.
    Number,
    Open,
    Close,
    Comma,
    Colon,
    /// Any other character.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The tokens of a text. Space and comments lie between them.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Those in a part of `text`, with their places in all of it.
    pub fn within(text: &'a str, part: Range<usize>) -> Self {
        Self { text: &text[..part.end], at: part.start.min(part.end) }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// The next token, if it is of this kind.
    pub fn take_if(&mut self, kind: TokenKind) -> Option<Token<'a>> {
        let token = self.peek().filter(|token| token.kind == kind)?;
        self.at = token.span().end;
        Some(token)
    }

    pub fn skip_line(&mut self) {
        self.at = self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length);
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = skip_space(&self.text[self.at..]);
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '#' if rest.starts_with("#!") => (TokenKind::Attribute, rest.find(']').map_or(rest.len(), |end| end + 1)),
            '"' => (TokenKind::Text, string_length(rest)),
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => (TokenKind::Text, raw_string_length(rest)),
            '(' | '[' | '{' => (TokenKind::Open, 1),
            ')' | ']' | '}' => (TokenKind::Close, 1),
            ',' => (TokenKind::Comma, 1),
            ':' => (TokenKind::Colon, 1),
            '0'..='9' | '.' => (TokenKind::Number, number_length(rest)),
            _ if first.is_alphabetic() || first == '_' => (TokenKind::Word, word_length(rest)),
            _ => (TokenKind::Other, first.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        self.at = start + length;
        Some(Token { kind, start, text: &rest[..length] })
    }
}

/// `text` from its first character that is neither space nor comment.
fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.as_bytes() {
            [b'/', b'/', ..] => text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..],
            [b'/', b'*', ..] => text = &text[block_comment_length(text)..],
            _ => return text,
        }
    }
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let belongs = |at: usize, letter: char| {
        let is_exponents_sign = "+-".contains(letter) && text[..at].ends_with(['e', 'E']);
        letter.is_ascii_alphanumeric() || "._".contains(letter) || is_exponents_sign
    };
    text.char_indices().find(|&(at, letter)| !belongs(at, letter)).map_or(text.len(), |(at, _)| at)
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let closes = |byte: u8| {
        let closing = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closing
    };
    text.bytes().skip(1).position(closes).map_or(text.len(), |inside| inside + 2)
}

fn raw_string_length(text: &str) -> usize {
    let hashes = text[1..].bytes().take_while(|&byte| byte == b'#').count();
    let opening = hashes + 2;
    let closing = format!("\"{}", "#".repeat(hashes));
    text[opening..].find(&closing).map_or(text.len(), |inside| opening + inside + closing.len())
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
