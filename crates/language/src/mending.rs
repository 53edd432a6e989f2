//! Finds the text that a quick fix changes.

use std::ops::Range;

use ironwill_mind::Key;
use ironwill_mind::editing::{EditStep, EntryId};
use ironwill_syntax::TokenKind;

use crate::measures::is_in_word;
use crate::place::Place;
use crate::{File, FileKind};

impl File {
    /// The bytes of `word` in the field's name or the value that starts at the byte `start`, which
    /// can be a whole formula. The last part of a dotted name counts too.
    pub fn word_in_value(&self, start: usize, word: &str) -> Option<Range<usize>> {
        let text = self.source.text();
        let token = self.source.tree().tokens(start..text.len()).next()?.text;
        let is_whole = |&(at, _): &(usize, &str)| {
            !token[..at].ends_with(|last| last != '.' && is_in_word(last))
                && !token[at + word.len()..].starts_with(is_in_word)
        };
        let (at, _) = token
            .match_indices(word)
            .find(is_whole)
            .filter(|_| !word.is_empty())?;
        Some(start + at..start + at + word.len())
    }

    /// Where the last thing before the byte `start` ends, apart from space and comments.
    pub fn end_of_value_before(&self, start: usize) -> Option<usize> {
        let tokens = self.source.tree().tokens(0..start);
        Some(
            tokens
                .filter(|token| token.kind != TokenKind::Trivia)
                .last()?
                .span()
                .end,
        )
    }

    /// The bytes of the text in the wrong quotes that starts at `start`, and that text in the right ones.
    pub fn requoting(&self, start: usize) -> Option<(Range<usize>, String)> {
        let token = self
            .source
            .tree()
            .tokens(start..self.source.text().len())
            .next()?;
        let mut letters = token.text.chars();
        letters.next();
        // A text that opens rightly has only its last quote wrong.
        let opens = !self.source.text()[..start].ends_with(is_in_word);
        Some(
            match letters
                .next_back()
                .filter(|last| opens && "“”„‘’'\"".contains(*last))
            {
                Some(_) => (token.span(), format!("\"{}\"", letters.as_str())),
                None => (
                    start..start + token.text.chars().next()?.len_utf8(),
                    "\"".to_owned(),
                ),
            },
        )
    }

    /// The bytes to replace, and their new text, that declare the fact whose name starts at `start`.
    pub fn declaring(&self, start: usize) -> Option<(Range<usize>, String)> {
        let tree = self.source.tree();
        let place = Place::at(&tree, self.kind, start + 1);
        let fact = EntryId::new(
            place.entry()?.mind.section(),
            "facts",
            &place.node().string()?,
        );
        let top = match (self.kind, place.team()) {
            (FileKind::Level, Some(team)) => {
                vec![Key::Field("teams"), Key::Named(team), Key::Field("rules")]
            }
            (FileKind::Level, None) => vec![Key::Field("rules")],
            _ => Vec::new(),
        };
        let old = self.source.text();
        let new = EditStep::Add(fact).apply_within(old, &top)?;
        let length = |(letter, _): (char, char)| letter.len_utf8();
        let before: usize = old
            .chars()
            .zip(new.chars())
            .take_while(|(a, b)| a == b)
            .map(length)
            .sum();
        let ends = old[before..].chars().rev().zip(new[before..].chars().rev());
        let after: usize = ends.take_while(|(a, b)| a == b).map(length).sum();
        Some((
            before..old.len() - after,
            new[before..new.len() - after].to_owned(),
        ))
    }
}
