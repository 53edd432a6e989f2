//! Changing one value in RON text, and leaving every other character as it was.

use std::ops::Range;

use ironwill_syntax::{Node, Token, TokenKind, Tree};

use crate::Key;

/// Ranges of a text in order, each with what takes its place.
type Replacements = Vec<(Range<usize>, String)>;

/// RON text to be edited. Each edit gives the new text, or `None` if it cannot be made.
#[derive(Clone, Copy)]
pub struct RonText<'a>(pub &'a str);

impl RonText<'_> {
    /// With `value` at `path`. Fields and named entries on the way are made if they are missing.
    pub fn with_value(&self, path: &[Key], value: &str) -> Option<String> {
        self.edit(path, |tree, node, missing| match missing.split_first() {
            None => Some(vec![(node.span(), value.to_owned())]),
            Some((first, rest)) => self.append(tree, node, &entry(first, rest, value)?),
        })
    }

    /// With `word` added to the list at `path`.
    pub fn with_word(&self, path: &[Key], word: &str) -> Option<String> {
        let word = quoted(word);
        let to_existing = self.with_item(path, &word);
        to_existing.or_else(|| self.with_value(path, &format!("[{word}]")))
    }

    /// With `item` at the end of the list or struct at `path`, which must be there.
    pub fn with_item(&self, path: &[Key], item: &str) -> Option<String> {
        self.edit_existing(path, |tree, list| self.append(tree, list, item))
    }

    /// With `word` taken out of the list at `path`. `None` if it is not there.
    pub fn without_word(&self, path: &[Key], word: &str) -> Option<String> {
        self.edit_existing(path, |tree, list| {
            let found = Key::Word(word.to_owned()).find_in(list)?.span();
            let before = &self.0[..found.start];
            Some(match comma_in(tree, found.end..list.span().end - 1) {
                Some(comma) => vec![
                    (found, String::new()),
                    (
                        comma..comma + 1 + usize::from(self.0[comma + 1..].starts_with(' ')),
                        String::new(),
                    ),
                ],
                None => vec![(
                    found.start - if before.ends_with(", ") { 2 } else { 0 }..found.end,
                    String::new(),
                )],
            })
        })
    }

    /// With `entry` added to the list at `path`, which is a field of the outermost struct. Each
    /// entry gets a line.
    pub fn with_entry(&self, list: &'static str, entry: &str) -> Option<String> {
        let path = [Key::Field(list)];
        let to_existing = self.edit_existing(&path, |tree, list| {
            list.children().next().and(self.append(tree, list, entry))
        });
        to_existing.or_else(|| self.with_value(&path, &self.lines([entry])))
    }

    /// A list, as a field of the outermost struct would be laid out.
    pub fn lines(&self, entries: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        let (indent, newline) = self.layout();
        let entries: String = entries
            .into_iter()
            .map(|entry| format!("{indent}{indent}{entry},{newline}"))
            .collect();
        format!("[{newline}{entries}{indent}]")
    }

    /// Without the field or entry at `path`, its comma, and its line if it had one to itself.
    pub fn without(&self, path: &[Key]) -> Option<String> {
        let (last, outer) = path.split_last()?;
        self.edit(outer, |tree, group, missing| {
            let found = last.find_in(group).filter(|_| missing.is_empty());
            Some(Vec::from_iter(found.map(|found| {
                (self.span_to_remove(tree, group, found), String::new())
            })))
        })
    }

    fn span_to_remove(&self, tree: &Tree, group: Node, child: Node) -> Range<usize> {
        let text = self.0;
        let Range { start, end } = child.whole();
        let Some(comma) = comma_in(tree, end..group.span().end - 1) else {
            // The last entry takes the comma before it along, unless a comment stands between.
            let earlier = group
                .children()
                .map(|other| other.whole().end)
                .take_while(|&end| end <= start)
                .last();
            let comma = earlier.and_then(|earlier| comma_in(tree, earlier..start));
            return comma
                .filter(|&comma| text[comma + 1..start].trim().is_empty())
                .unwrap_or(start)..end;
        };
        let before = text[..start].trim_end_matches([' ', '\t']);
        let after = text[comma + 1..].trim_start_matches([' ', '\t', '\r']);
        if before.ends_with('\n') && after.starts_with('\n') {
            before.len()..text.len() - after.len() + 1
        } else {
            start..text.len() - text[comma + 1..].trim_start_matches(' ').len()
        }
    }

    /// With `value` for `key` in the map at `path`.
    pub fn with_pair(&self, path: &[Key], key: &str, value: &str) -> Option<String> {
        let pair = format!("{}: {value}", quoted(key));
        let to_existing = self.edit_existing(path, |tree, map| {
            let pairs = map
                .children()
                .step_by(2)
                .zip(map.children().skip(1).step_by(2));
            match pairs
                .filter(|&(own, _)| Key::Word(key.to_owned()).find_in(own).is_some())
                .last()
            {
                Some((_, old)) => Some(vec![(old.span(), value.to_owned())]),
                None => self.append(tree, map, &pair),
            }
        });
        to_existing.or_else(|| self.with_value(path, &format!("{{{pair}}}")))
    }

    /// One level of indentation, and the end of a line, as the file has them.
    fn layout(&self) -> (&'static str, &'static str) {
        (
            if self.0.contains("\n\t") {
                "\t"
            } else {
                "    "
            },
            if self.0.contains("\r\n") {
                "\r\n"
            } else {
                "\n"
            },
        )
    }

    /// `change` gets the deepest value on `path` and the keys that are missing below it.
    fn edit(
        &self,
        path: &[Key],
        change: impl FnOnce(&Tree, Node, &[Key]) -> Option<Replacements>,
    ) -> Option<String> {
        let tree = Some(Tree::parse(self.0)).filter(Tree::is_intact)?;
        let mut node = tree.root();
        let mut missing = path;
        while let Some(next) = missing
            .first()
            .and_then(|key| key.find_in(node))
            .filter(|next| !next.is_none() || missing.len() == 1)
        {
            node = next;
            missing = &missing[1..];
        }
        let mut text = self.0.to_owned();
        // A field on the way that is `None` is removed, and then written as a missing one is.
        if let Some(none) = missing.first().and_then(|key| key.find_in(node)) {
            text.replace_range(self.span_to_remove(&tree, node, none), "");
            return RonText(&text).edit(path, change);
        }
        for (range, new) in change(&tree, node, missing)?.into_iter().rev() {
            text.replace_range(range, &new);
        }
        Some(text)
    }

    /// As `edit`, for a list or a map that must be there.
    fn edit_existing(
        &self,
        path: &[Key],
        change: impl FnOnce(&Tree, Node) -> Option<Replacements>,
    ) -> Option<String> {
        self.edit(path, |tree, node, missing| {
            change(
                tree,
                (missing.is_empty() && !node.is_none()).then_some(node)?,
            )
        })
    }

    /// Adds `item` at the end of a struct or list: on a line of its own if the closing bracket has
    /// one.
    fn append(&self, tree: &Tree, group: Node, item: &str) -> Option<Replacements> {
        let text = self.0;
        let close = group.span().end - 1;
        let last = group.children().last().map(|last| last.whole().end);
        let end = last.map(|last| comma_in(tree, last..close).map_or(last, |comma| comma + 1));
        let comma = if end.is_none_or(|end| text[..end].ends_with(',')) {
            ""
        } else {
            ","
        };
        let end = end.unwrap_or(close);
        let line_start = text[..close].rfind('\n').map_or(0, |at| at + 1);
        if line_start < end || !text[line_start..close].trim().is_empty() {
            return Some(vec![(
                end..end,
                format!("{comma}{}{item}", if last.is_some() { " " } else { "" }),
            )]);
        }
        let outer = &text[line_start..close];
        let (inner, newline) = self.layout();
        Some(vec![
            (end..end, comma.to_owned()),
            (
                line_start..line_start,
                format!("{outer}{inner}{item},{newline}"),
            ),
        ])
    }
}

/// Where the first token in `range` starts, if it is a comma.
fn comma_in(tree: &Tree, range: Range<usize>) -> Option<usize> {
    let first: Token = tree
        .tokens(range)
        .find(|token| token.kind != TokenKind::Trivia)?;
    (first.kind == TokenKind::Comma).then_some(first.start)
}

/// The text of what `key` names, holding `value` at the end of `rest`.
fn entry(key: &Key, rest: &[Key], value: &str) -> Option<String> {
    let Some((next, rest)) = rest.split_first() else {
        return Some(match key {
            Key::Named(_) => value.to_owned(),
            _ => format!("{}: {value}", key.field_name()?),
        });
    };
    let inner = entry(next, rest, value)?;
    Some(match (key, next.field_name()) {
        (Key::Named(name), _) => format!("(name: {}, {inner})", quoted(name)),
        (_, Some(_)) => format!("{}: ({inner})", key.field_name()?),
        (_, None) => format!("{}: [{inner}]", key.field_name()?),
    })
}

/// A RON string. Rust's own escapes are RON's too.
pub fn quoted(text: &str) -> String {
    format!("{text:?}")
}
