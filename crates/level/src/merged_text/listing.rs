//! Merged rules for people and programs to read, with the file and line of each value.

use std::fmt;

use ironwill_mind::Mistake;
use ironwill_text::{printable, quoted};
use serde::Serialize;

use super::numbers::suggest_path;
use super::{Entry, Field, Item, MergedText, Origin, SECTIONS};

/// The column at which the origin of a line starts, if the line leaves room.
const ORIGIN_COLUMN: usize = 64;

/// The rules that a team plays by, after all their layers. It prints as a rule file, with each
/// origin as a comment.
pub struct MergedRules(MergedText);

/// One value of merged rules. A list has one for each of its items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RuleValue {
    /// Its field, such as `kinds.attacker.goals`.
    pub path: String,
    /// As RON.
    pub value: String,
    /// The file that gives it.
    pub file: String,
    /// The line in that file.
    pub line: usize,
}

impl MergedText {
    /// Has the entry at `path` list just the goals or actions that it ends up with. `list` is which
    /// of the two, and `has` says whether it has the one of some name.
    pub fn resolve_set(
        &mut self,
        path: &str,
        list: &str,
        has: impl Fn(&str) -> bool,
    ) -> Option<()> {
        let entry = self.entries.iter_mut().find(|entry| entry.path() == path)?;
        let name = |item: &Item| {
            ron::from_str::<String>(&item.text)
                .unwrap_or_default()
                .to_lowercase()
        };
        let (added, removed) = (format!("add_{list}"), format!("remove_{list}"));
        // Only actions start as all that there are, so only their edits can be all that there is to
        // show.
        if entry.fields.contains_key(list) || list == "goals" {
            entry.fields.remove(&removed);
            if let Some(added) = entry.fields.remove(&added) {
                entry.extend(list.to_owned(), added);
            }
        }
        for (field, holds) in [(list, true), (&added, true), (&removed, false)] {
            let Some(Field { items, .. }) = entry.fields.get_mut(field) else {
                continue;
            };
            let names = Vec::from_iter(items.iter().map(name));
            let mut stands = (0..names.len())
                .map(|at| has(&names[at]) == holds && !names[at + 1..].contains(&names[at]));
            items.retain(|_| stands.next() == Some(true));
        }
        Some(())
    }

    /// What lies under `path`, or the field that `path` leads into. With an empty path, all of it.
    pub fn listing(&self, path: &str) -> Result<MergedRules, Mistake> {
        let wanted = format!("{}.", path.trim_end_matches('.').to_lowercase());
        let is_meant = |own: String| {
            let own = format!("{}.", own.to_lowercase());
            path.is_empty() || own.starts_with(&wanted) || wanted.starts_with(&own)
        };
        let mut entries = self.entries.clone();
        entries.retain_mut(|entry| {
            let own = entry.path();
            entry.fields.retain(|name, _| {
                let list = name
                    .trim_start_matches("add_")
                    .trim_start_matches("remove_");
                is_meant(format!("{own}.{name}")) || is_meant(format!("{own}.{list}"))
            });
            !entry.fields.is_empty()
                || path.is_empty()
                || format!("{own}.").to_lowercase().starts_with(&wanted)
        });
        if entries.is_empty() {
            let fields = |entry: &Entry| {
                Vec::from_iter(
                    entry
                        .fields
                        .keys()
                        .map(|name| format!("{}.{name}", entry.path())),
                )
            };
            let cause = format!("no file gives {path:?}, so it is misspelt or left at its default");
            return Err(Mistake::new(
                cause,
                suggest_path(path, self.entries.iter().flat_map(fields)),
            ));
        }
        Ok(MergedRules(Self { entries }))
    }
}

impl MergedRules {
    /// As a rule file, without origins.
    pub(crate) fn text(&self) -> String {
        self.0.text()
    }

    /// Every value, entry by entry.
    pub fn values(&self) -> Vec<RuleValue> {
        self.map_values(|path, text, origin| RuleValue {
            path,
            value: text.to_owned(),
            file: origin.source.name().to_owned(),
            line: origin.line(),
        })
    }

    /// The path and the text of every value.
    pub fn without_origins(&self) -> Vec<(String, String)> {
        self.map_values(|path, text, _| (path, text.to_owned()))
    }

    fn map_values<T>(&self, convert: impl Fn(String, &str, &Origin) -> T) -> Vec<T> {
        let mut values = Vec::new();
        for entry in &self.0.entries {
            for (name, field) in &entry.fields {
                let value = |text: &str, origin: &Origin| {
                    convert(format!("{}.{name}", entry.path()), text, origin)
                };
                values.extend(
                    field
                        .items
                        .iter()
                        .map(|item| value(&item.text, &item.origin)),
                );
                values.extend(field.items.is_empty().then(|| value("[]", &field.origin)));
            }
        }
        values
    }
}

/// Writes lines at some depth of brackets.
struct Lines<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    depth: usize,
}

impl Lines<'_, '_> {
    fn plain(&mut self, text: &str) -> fmt::Result {
        writeln!(self.out, "{}{}", "    ".repeat(self.depth), printable(text))
    }

    fn traced(&mut self, text: &str, origin: &Origin) -> fmt::Result {
        let width = ORIGIN_COLUMN.saturating_sub(4 * self.depth + 1);
        self.plain(&format!(
            "{text:width$} // {}:{}",
            origin.source.name(),
            origin.line()
        ))
    }

    fn inside(
        &mut self,
        open: &str,
        close: &str,
        write: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.plain(open)?;
        self.depth += 1;
        write(self)?;
        self.depth -= 1;
        self.plain(close)
    }

    fn lists(&mut self, rules: &MergedText, section: Option<&str>) -> fmt::Result {
        rules
            .lists(section)
            .into_iter()
            .try_for_each(|(list, entries)| match entries[0].name {
                None => self.inside(&format!("{list}: ("), "),", |lines| lines.entry(entries[0])),
                Some(_) => self.inside(&format!("{list}: ["), "],", |lines| {
                    entries
                        .iter()
                        .try_for_each(|entry| lines.inside("(", "),", |lines| lines.entry(entry)))
                }),
            })
    }

    fn entry(&mut self, entry: &Entry) -> fmt::Result {
        if let Some(name) = &entry.name {
            self.traced(&format!("name: {},", quoted(name)), &entry.origin)?;
        }
        entry
            .fields
            .iter()
            .try_for_each(|(name, field)| self.field(name, field))
    }

    fn field(&mut self, name: &str, field: &Field) -> fmt::Result {
        let first = field
            .items
            .first()
            .map_or(&field.origin, |item| &item.origin);
        let is_beside_it =
            |item: &Item| item.origin.source == first.source && item.origin.line() == first.line();
        let whole = format!("{name}: {},", field.text());
        if field.items.len() < 2
            || whole.len() + 4 * self.depth < ORIGIN_COLUMN && field.items.iter().all(is_beside_it)
        {
            return self.traced(&whole, first);
        }
        self.inside(&format!("{name}: ["), "],", |lines| {
            field
                .items
                .iter()
                .try_for_each(|item| lines.traced(&format!("{},", item.text), &item.origin))
        })
    }
}

impl fmt::Display for MergedRules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Lines { out, depth: 0 }.inside("(", ")", |lines| {
            lines.lists(&self.0, None)?;
            let mut sections = SECTIONS
                .into_iter()
                .filter(|&section| !self.0.lists(Some(section)).is_empty());
            sections.try_for_each(|section| {
                lines.inside(&format!("{section}: ("), "),", |lines| {
                    lines.lists(&self.0, Some(section))
                })
            })
        })
    }
}
