//! The numbers in rules, each by its path, such as `goals.attack.weight`.

use std::collections::BTreeMap;
use std::ops::Range;

use ironwill_mind::editing::{find_numbers, number_repeats};
use ironwill_mind::{Mistake, did_you_mean};
use ironwill_syntax::Tree;

use super::{Entry, Field, Item, MergedText, Origin};

/// A number in the text of a field.
struct Number<'a> {
    path: String,
    field: &'a str,
    /// The position of the field's item that it is in, and its place in the text of that.
    item: usize,
    span: Range<usize>,
}

impl Entry {
    fn numbers(&self) -> Vec<Number<'_>> {
        let mut numbers = Vec::new();
        for (name, field) in &self.fields {
            let mut found = Vec::new();
            for (item, Item { text, .. }) in field.items.iter().enumerate() {
                let mut inside = Vec::new();
                find_numbers(
                    Tree::parse(text).root(),
                    format!("{}.{name}", self.path()),
                    &mut inside,
                );
                found.extend(inside.into_iter().map(|(path, span)| Number {
                    path,
                    field: name,
                    item,
                    span,
                }));
            }
            number_repeats(found.iter_mut().map(|number| &mut number.path));
            numbers.extend(found);
        }
        numbers
    }

    /// The number at `path`, which is in lower case. A field that is left at its default has an
    /// empty span: whether there is such a field is for the parser to say.
    fn number<'a>(&'a self, path: &'a str) -> Option<Number<'a>> {
        let rest = path
            .strip_prefix(&self.path().to_lowercase())?
            .strip_prefix('.')?;
        let is_a_word = !rest.is_empty()
            && rest
                .chars()
                .all(|letter| letter.is_ascii_lowercase() || letter == '_');
        if is_a_word && rest != "name" && !self.fields.contains_key(rest) {
            return Some(Number {
                path: path.to_owned(),
                field: rest,
                item: 0,
                span: 0..0,
            });
        }
        self.numbers()
            .into_iter()
            .find(|number| number.path.to_lowercase() == path)
    }
}

impl MergedText {
    pub fn numbers(&self) -> Vec<(String, f64)> {
        let of_entry = |entry: &Entry| {
            let read = |Number {
                            path,
                            field,
                            item,
                            span,
                        }| {
                Some((
                    path,
                    entry.fields[field].items[item].text[span].parse().ok()?,
                ))
            };
            Vec::from_iter(entry.numbers().into_iter().filter_map(read))
        };
        self.entries.iter().flat_map(of_entry).collect()
    }

    /// Whether a number can be set at `path`.
    pub fn has_number(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        self.entries
            .iter()
            .any(|entry| entry.number(&path).is_some())
    }

    /// The fields that give each path its number and change nothing else. A path that leads nowhere
    /// is passed over.
    pub fn setting(&self, numbers: &[(String, f64, Origin)]) -> Self {
        let paths = Vec::from_iter(numbers.iter().map(|(path, ..)| path.to_lowercase()));
        let mut entries = Vec::new();
        for entry in &self.entries {
            // In the order of the text, so that changing them from the last leaves the others'
            // places as they are.
            let mut changes = BTreeMap::new();
            for (path, (_, value, origin)) in paths.iter().zip(numbers) {
                if let Some(Number {
                    field, item, span, ..
                }) = entry.number(path)
                {
                    changes.insert((field, item, span.start), (span.end, value, origin));
                }
            }
            if changes.is_empty() {
                continue;
            }
            let mut changed = entry.without_fields();
            for ((name, item, start), (end, value, origin)) in changes.into_iter().rev() {
                let unwritten = || {
                    let items = vec![Item {
                        text: String::new(),
                        origin: origin.clone(),
                    }];
                    Field {
                        items,
                        is_list: false,
                        origin: origin.clone(),
                    }
                };
                let whole = || entry.fields.get(name).cloned().unwrap_or_else(unwritten);
                let item = &mut changed
                    .fields
                    .entry(name.to_owned())
                    .or_insert_with(whole)
                    .items[item];
                item.text.replace_range(start..end, &value.to_string());
                item.origin = origin.clone();
            }
            entries.push(changed);
        }
        Self { entries }
    }

    pub fn unknown_number(&self, path: &str) -> Mistake {
        let known = self
            .numbers()
            .into_iter()
            .map(|(path, _)| path)
            .chain(self.entries.iter().map(Entry::path));
        Mistake::new(
            format!("no number in the rules is called {path:?}"),
            suggest_path(path, known),
        )
    }
}

/// Follows `path` as far as it leads among the `known` ones, and offers what could come next.
pub(super) fn suggest_path(path: &str, known: impl Iterator<Item = String>) -> String {
    let known = Vec::from_iter(known.map(|path| path.to_lowercase()));
    let wanted = path.to_lowercase();
    let parts = Vec::from_iter(wanted.split('.'));
    let below = |depth: usize| {
        let start: String = parts[..depth]
            .iter()
            .map(|part| format!("{part}."))
            .collect();
        let mut next = Vec::from_iter(
            known
                .iter()
                .filter_map(|other| other.strip_prefix(&start)?.split('.').next()),
        );
        next.sort_unstable();
        next.dedup();
        (!next.is_empty()).then_some((start, next, parts.get(depth).copied().unwrap_or_default()))
    };
    let (start, next, part) = (0..=parts.len()).rev().find_map(below).unwrap_or_default();
    let after = if start.is_empty() {
        String::new()
    } else {
        format!("after {start:?}, ")
    };
    format!("{after}{}", did_you_mean(part, next))
}
