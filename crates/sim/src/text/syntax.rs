//! The parts of a text, for an editor to colour and to complete.

use std::ops::Range;

use super::Source;
use super::tokens::{TokenKind, Tokens};

/// What a part of a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// Space and comments.
    Between,
    /// Text in quotes, with them.
    Text,
    /// A number, without its sign.
    Number,
    /// A word before a colon.
    Field,
    /// Any other word.
    Word,
    /// A bracket, a comma or another sign.
    Sign,
}

impl Source {
    /// All of its text, part by part, as ranges of bytes. Mistakes make no difference.
    pub fn syntax(&self) -> Vec<(Range<usize>, Syntax)> {
        let mut parts = Vec::new();
        let mut end = 0;
        let mut tokens = Tokens::of(self.text()).peekable();
        while let Some(token) = tokens.next() {
            let syntax = match token.kind {
                TokenKind::Text => Syntax::Text,
                TokenKind::Number => Syntax::Number,
                TokenKind::Word if tokens.peek().is_some_and(|next| next.kind == TokenKind::Colon) => Syntax::Field,
                TokenKind::Word => Syntax::Word,
                _ => Syntax::Sign,
            };
            parts.extend([(end..token.start, Syntax::Between), (token.span(), syntax)]);
            end = token.span().end;
        }
        parts.push((end..self.text().len(), Syntax::Between));
        parts.retain(|(range, _)| !range.is_empty());
        parts
    }

    /// The text of each part of this sort.
    pub(crate) fn parts(&self, sort: Syntax) -> impl Iterator<Item = &str> {
        self.syntax().into_iter().filter(move |(_, own)| *own == sort).map(|(range, _)| &self.text()[range])
    }
}
