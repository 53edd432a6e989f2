//! Changing one value in RON text, and leaving every other character as it was.

use std::ops::Range;

use ironwill_mind::Key;

use super::Source;
use super::normalise::Normal;
use super::outline::Outline;
use super::tokens::{TokenKind, Tokens};

impl Source {
    /// With `value` at `path`. Fields and named entries on the way are made if they are missing.
    pub(crate) fn with_value(&self, path: &[Key], value: &str) -> Option<Self> {
        self.splice(path, |expr, missing| match missing.split_first() {
            None => Some(vec![(self.whole(expr.span()), value.to_owned())]),
            Some((first, rest)) => self.append(expr, &entry(first, rest, value)?),
        })
    }

    /// With `word` added to the list at `path`.
    pub(crate) fn with_word(&self, path: &[Key], word: &str) -> Option<Self> {
        let word = quoted(word);
        let to_existing = self.splice(path, |list, missing| self.append(missing.is_empty().then_some(list)?, &word));
        to_existing.or_else(|| self.with_value(path, &format!("[{word}]")))
    }

    /// With `word` taken out of the list at `path`. `None` if it is not there.
    pub(crate) fn without_word(&self, path: &[Key], word: &str) -> Option<Self> {
        self.splice(path, |list, missing| {
            let found = missing.is_empty().then_some(list)?.step(&Key::Word(word.to_owned()))?.span();
            let before = &self.text()[..found.start];
            Some(match self.comma_in(found.end..list.span().end - 1) {
                Some(comma) => vec![
                    (found, String::new()),
                    (comma..comma + 1 + usize::from(self.text()[comma + 1..].starts_with(' ')), String::new()),
                ],
                None => vec![(found.start - if before.ends_with(", ") { 2 } else { 0 }..found.end, String::new())],
            })
        })
    }

    /// With `entry` added to the list at `path`, which is a field of the outermost struct. Each entry gets a line.
    pub(crate) fn with_entry(&self, list: &'static str, entry: &str) -> Option<Self> {
        let path = [Key::Field(list)];
        let to_existing = self.splice(&path, |list, missing| {
            self.append((missing.is_empty() && !list.children.is_empty()).then_some(list)?, entry)
        });
        to_existing.or_else(|| self.with_value(&path, &self.lines([entry])))
    }

    /// A list, as a field of the outermost struct would be laid out.
    pub(crate) fn lines(&self, entries: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        let (indent, newline) = self.layout();
        let entries: String = entries.into_iter().map(|entry| format!("{indent}{indent}{entry},{newline}")).collect();
        format!("[{newline}{entries}{indent}]")
    }

    /// Without the field or entry at `path`, its comma, and its line if it had one to itself.
    pub(crate) fn without(&self, path: &[Key]) -> Option<Self> {
        let (last, outer) = path.split_last()?;
        self.splice(outer, |container, missing| {
            let text = self.text();
            let Some(found) = container.step(last).filter(|_| missing.is_empty()) else { return Some(Vec::new()) };
            let value = self.whole(found.span());
            let earlier =
                container.children.iter().map(|child| child.span().end).take_while(|&end| end <= value.start).last();
            let mut between = Tokens::within(text, earlier.unwrap_or(container.span().start)..value.start);
            let opener = between.find(|token| matches!(token.kind, TokenKind::Comma | TokenKind::Open))?.start;
            let start = between.next().map_or(value.start, |token| token.start);
            let Some(comma) = self.comma_in(value.end..container.span().end - 1) else {
                // The last entry takes the comma before it along, unless a comment stands between.
                let takes_comma = earlier.is_some() && text[opener + 1..start].trim().is_empty();
                let start = if takes_comma { opener } else { start };
                return Some(vec![(start..value.end, String::new())]);
            };
            let end = comma + 1;
            let before = text[..start].trim_end_matches([' ', '\t']);
            let after = text[end..].trim_start_matches([' ', '\t', '\r']);
            let alone = before.ends_with('\n') && after.starts_with('\n');
            let range = if alone {
                before.len()..text.len() - after.len() + 1
            } else {
                start..text.len() - text[end..].trim_start_matches(' ').len()
            };
            Some(vec![(range, String::new())])
        })
    }

    /// The text of the value at `path`.
    pub(crate) fn value(&self, path: &[Key]) -> Option<&str> {
        let normal = Normal::of(self).ok()?.text;
        let tree = Outline::of(&normal)?;
        Some(&self.text()[self.whole(path.iter().try_fold(&tree, Outline::step)?.span())])
    }

    /// Where the value at each of `paths` stands. One that is not there gets the start of the file.
    pub(crate) fn spans_of(&self, paths: impl Iterator<Item = Vec<Key>>) -> Vec<Range<usize>> {
        let normal = Normal::with_faults(self).0.text;
        let tree = Outline::of(&normal);
        let find = |path: &[Key]| Some(path.iter().try_fold(tree.as_ref()?, Outline::step)?.span());
        paths.map(|path| find(&path).unwrap_or_default()).collect()
    }

    /// With `value` for `key` in the map at `path`.
    pub(crate) fn with_pair(&self, path: &[Key], key: &str, value: &str) -> Option<Self> {
        let pair = format!("{}: {value}", quoted(key));
        let to_existing = self.splice(path, |map, missing| {
            let pairs = missing.is_empty().then_some(map)?.children.chunks_exact(2);
            match pairs.rev().find(|pair| pair[0].step(&Key::Word(key.to_owned())).is_some()) {
                Some(pair) => Some(vec![(self.whole(pair[1].span()), value.to_owned())]),
                None => self.append(map, &pair),
            }
        });
        to_existing.or_else(|| self.with_value(path, &format!("{{{pair}}}")))
    }

    /// One level of indentation, and the end of a line, as the file has them.
    fn layout(&self) -> (&'static str, &'static str) {
        (
            if self.text().contains("\n\t") { "\t" } else { "    " },
            if self.text().contains("\r\n") { "\r\n" } else { "\n" },
        )
    }

    /// `edit` gets the deepest value on `path` and the keys that are missing below it. It returns replacements, in order.
    fn splice(
        &self,
        path: &[Key],
        edit: impl FnOnce(&Outline, &[Key]) -> Option<Vec<(Range<usize>, String)>>,
    ) -> Option<Self> {
        let normal = Normal::of(self).ok()?.text;
        let tree = Outline::of(&normal)?;
        let mut expr = &tree;
        let mut missing = path;
        while let Some(next) = missing.first().and_then(|key| expr.step(key)) {
            expr = next;
            missing = &missing[1..];
        }
        let mut text = self.text().to_owned();
        for (range, new) in edit(expr, missing)?.into_iter().rev() {
            text.replace_range(range, &new);
        }
        Some(Self::new(self.name(), &text))
    }

    /// Takes in the `.0` of a number, which the parser was not shown.
    fn whole(&self, span: Range<usize>) -> Range<usize> {
        let rest = &self.text()[span.end..];
        span.start
            ..span.end
                + rest.strip_prefix('.').map_or(0, |fraction| rest.len() - fraction.trim_start_matches('0').len())
    }

    fn comma_in(&self, range: Range<usize>) -> Option<usize> {
        Tokens::within(self.text(), range).find(|token| token.kind == TokenKind::Comma).map(|comma| comma.start)
    }

    /// Adds `item` at the end of a struct or list: on a line of its own if the closing bracket has one.
    fn append(&self, container: &Outline, item: &str) -> Option<Vec<(Range<usize>, String)>> {
        let text = self.text();
        let close = container.span().end - 1;
        let last = container.children.iter().last().map(|last| last.span().end);
        let end = last.map(|last| Tokens::within(text, last..close).last().map_or(last, |token| token.span().end));
        let comma = if end.is_none_or(|end| text[..end].ends_with(',')) { "" } else { "," };
        let end = end.unwrap_or(close);
        let line_start = text[..close].rfind('\n').map_or(0, |at| at + 1);
        if line_start < end || !text[line_start..close].trim().is_empty() {
            return Some(vec![(end..end, format!("{comma}{}{item}", if last.is_some() { " " } else { "" }))]);
        }
        let outer = &text[line_start..close];
        let (inner, newline) = self.layout();
        Some(vec![(end..end, comma.to_owned()), (line_start..line_start, format!("{outer}{inner}{item},{newline}"))])
    }
}

/// The text of what `key` names, holding `value` at the end of `rest`.
fn entry(key: &Key, rest: &[Key], value: &str) -> Option<String> {
    match (key, rest.split_first()) {
        (Key::Field(name), None) => Some(format!("{name}: {value}")),
        (Key::Field(name), Some((next @ Key::Field(_), rest))) => {
            Some(format!("{name}: ({})", entry(next, rest, value)?))
        }
        (Key::Field(name), Some((next, rest))) => Some(format!("{name}: [{}]", entry(next, rest, value)?)),
        (Key::Named(name), Some((next, rest))) => {
            Some(format!("(name: {}, {})", quoted(name), entry(next, rest, value)?))
        }
        _ => None,
    }
}

/// A RON string. Rust's own escapes are RON's too.
pub(crate) fn quoted(text: &str) -> String {
    format!("{text:?}")
}
