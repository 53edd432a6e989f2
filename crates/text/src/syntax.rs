//! The parts of a text, for an editor to colour.

use std::ops::Range;

use ironwill_syntax::TokenKind;

use crate::Source;

/// What a part of a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Space and comments.
    Between,
    /// Text in quotes, with them.
    Text,
    /// A number.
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
        let tree = self.tree();
        let labels = Vec::from_iter(
            tree.nodes()
                .map(|node| node.label_span())
                .filter(|label| !label.is_empty()),
        );
        let is_label = |start: usize| {
            labels
                .binary_search_by_key(&start, |label| label.start)
                .is_ok()
        };
        let syntax = |kind, start| match kind {
            TokenKind::Trivia => Syntax::Between,
            TokenKind::String => Syntax::Text,
            TokenKind::Number => Syntax::Number,
            TokenKind::Word if is_label(start) => Syntax::Field,
            TokenKind::Word => Syntax::Word,
            _ => Syntax::Sign,
        };
        tree.tokens(0..self.text().len())
            .map(|token| (token.span(), syntax(token.kind, token.start)))
            .collect()
    }
}
