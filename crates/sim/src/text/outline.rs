//! Where each value stands in RON text. A full syntax tree would take a gigabyte for a large level.

use std::ops::Range;

use ironwill_mind::Key;

use super::tokens::{quoted_length, skip_space};

/// A value, in text that has been made normal and so is nested only a little.
pub(super) struct Outline<'a> {
    start: usize,
    text: &'a str,
    /// The field that it is the value of, or nothing.
    field: &'a str,
    /// What is in its brackets. The keys and values of a map take turns.
    pub children: Vec<Self>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let mut rest = skip_space(text);
        while rest.starts_with("#!") {
            rest = skip_space(&rest[rest.find(']')? + 1..]);
        }
        Self::read(text, text.len() - rest.len())
    }

    fn read(text: &'a str, start: usize) -> Option<Self> {
        let next = |at: usize| text.len() - skip_space(&text[at..]).len();
        let rest = &text[start..];
        let bare = || rest.find(|letter: char| letter.is_whitespace() || ",:/()[]{}\"".contains(letter));
        let mut end = start + quoted_length(rest).or_else(bare)?;
        let (mut children, mut field) = (Vec::new(), "");
        if let Some(bracket) = text[next(end)..].chars().next().filter(|letter| "([{".contains(*letter)) {
            end = next(next(end) + 1);
            while !text[end..].starts_with([')', ']', '}']) {
                let child = Self::read(text, end)?;
                end = next(child.span().end);
                if bracket == '(' && text[end..].starts_with(':') {
                    field = child.text;
                } else {
                    children.push(Self { field: std::mem::take(&mut field), ..child });
                }
                end = next(end + usize::from(text[end..].starts_with([',', ':'])));
            }
            end += 1;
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
        self.text.starts_with('"')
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
        quoted_length(self.text).is_some()
            && ron::from_str::<String>(self.text).is_ok_and(|own| own.to_lowercase() == word.to_lowercase())
    }
}
