//! Where each value stands in RON text. A full syntax tree would take a gigabyte for a large level.

use std::ops::Range;

use super::tokens::{TokenKind, Tokens};
use crate::Key;

/// A value, in text that has been made normal and so is nested only a little.
pub struct Outline<'a> {
    start: usize,
    pub text: &'a str,
    /// The field that it is the value of, or nothing.
    pub field: &'a str,
    /// What is in its brackets. The keys and values of a map take turns.
    pub children: Vec<Self>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let mut tokens = Tokens::of(text);
        while tokens.take_if(TokenKind::Attribute).is_some() {}
        Self::read(text, &mut tokens)
    }

    fn read(text: &'a str, tokens: &mut Tokens<'a>) -> Option<Self> {
        let start = tokens.peek()?.start;
        let mut end = tokens.take_if(TokenKind::Text).map_or_else(|| read_bare(start, tokens), |text| text.span().end);
        let mut children = Vec::new();
        if let Some(bracket) = tokens.take_if(TokenKind::Open) {
            let mut field = "";
            end = loop {
                if let Some(close) = tokens.take_if(TokenKind::Close) {
                    break close.span().end;
                }
                let child = Self::read(text, tokens)?;
                let has_colon = tokens.take_if(TokenKind::Colon).is_some();
                if has_colon && bracket.text == "(" {
                    field = child.text;
                } else {
                    children.push(Self { field: std::mem::take(&mut field), ..child });
                    tokens.take_if(TokenKind::Comma);
                }
            };
            children.shrink_to_fit();
        }
        (end > start).then(|| Self { start, text: &text[start..end], field: "", children })
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Its span, with the name of its field.
    pub fn whole(&self) -> Range<usize> {
        let before = if self.field.is_empty() { 0 } else { self.text.as_ptr().addr() - self.field.as_ptr().addr() };
        self.start - before..self.span().end
    }

    /// The values that hold the place `at`, from this one down.
    pub fn way_to(&self, at: usize) -> Vec<&Self> {
        std::iter::successors(Some(self), |value| value.children.iter().find(|child| child.whole().contains(&at)))
            .collect()
    }

    pub fn is_struct(&self) -> bool {
        self.text.ends_with(')') && self.children.iter().all(|child| !child.field.is_empty())
    }

    /// Whether it would keep its form without `child`, as a list or a struct does.
    pub fn can_spare(&self, child: &Self) -> bool {
        self.text.starts_with('[') || !child.field.is_empty()
    }

    pub fn is_text(&self) -> bool {
        Tokens::of(self.text).take_if(TokenKind::Text).is_some()
    }

    pub fn step(&self, key: &Key) -> Option<&Self> {
        match key {
            Key::Field(name) => self.field(name),
            Key::Index(index) => self.children.get(*index),
            Key::Named(name) => {
                self.children.iter().rfind(|entry| entry.field("name").is_some_and(|own| own.says(name)))
            }
            Key::Word(word) if self.says(word) => Some(self),
            Key::Word(_) => self.children.iter().find_map(|child| child.step(key)),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.field == name)
    }

    fn says(&self, word: &str) -> bool {
        self.string().is_some_and(|own| own.to_lowercase() == word.to_lowercase())
    }

    pub fn string(&self) -> Option<String> {
        self.is_text().then(|| ron::from_str(self.text).ok())?
    }
}

/// Reads a word or a number, with any sign or stray character that touches it, and returns where that ends.
fn read_bare(start: usize, tokens: &mut Tokens) -> usize {
    let mut end = start;
    while let Some(token) = tokens.peek()
        && token.start == end
        && matches!(token.kind, TokenKind::Word | TokenKind::Number | TokenKind::Other)
    {
        end = token.span().end;
        tokens.next();
    }
    end
}
