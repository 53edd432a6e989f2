//! Rules as their layers leave them, still in text, so that any number in them can be named and changed.

use std::collections::BTreeMap;
use std::ops::Range;

use ironwill_mind::{Key, Mistake, did_you_mean};

use super::normalise::Normal;
use super::outline::Outline;
use super::{Source, quoted};

/// The parts of a rule file that hold lists of their own.
const SECTIONS: [&str; 2] = ["squads", "command"];
/// The lists that a later layer adds to with `add_…`.
const ADDED_TO: [&str; 4] = ["factors", "tests", "costs", "routines"];

#[derive(Default)]
pub(crate) struct Written {
    entries: Vec<Entry>,
}

/// One entry of a list, or the tuning.
#[derive(Clone)]
struct Entry {
    section: Option<String>,
    list: String,
    name: Option<String>,
    fields: BTreeMap<String, String>,
}

/// A number in the text of a field.
struct Place {
    path: String,
    entry: usize,
    field: String,
    span: Range<usize>,
}

impl Entry {
    fn path(&self) -> String {
        Vec::from_iter(self.section.iter().chain([&self.list]).chain(&self.name).map(String::as_str)).join(".")
    }

    fn overlay(&mut self, field: &str, text: &str) {
        let added = format!("add_{field}");
        if ADDED_TO.contains(&field) {
            self.fields.remove(&added);
        }
        let adds = field.strip_prefix("add_").is_some_and(|list| ADDED_TO.contains(&list));
        let before = self.fields.get(field).filter(|_| adds);
        self.fields.insert(field.to_owned(), before.map_or_else(|| text.to_owned(), |before| joined(before, text)));
    }

    fn text(&self) -> String {
        let name = self.name.iter().map(|name| format!("name: {}", quoted(name)));
        let fields = self.fields.iter().map(|(field, text)| format!("{field}: {text}"));
        format!("({})", Vec::from_iter(name.chain(fields)).join(", "))
    }
}

impl Written {
    /// Lays the rules that are at `top` in `source` over those so far.
    pub fn lay(&mut self, source: &Source, top: &[Key]) -> Option<()> {
        let normal = Normal::of(source).ok()?.text;
        let tree = Outline::of(&normal)?;
        for part in &top.iter().try_fold(&tree, Outline::step)?.children {
            if SECTIONS.contains(&part.field) {
                part.children.iter().for_each(|list| self.lay_list(Some(part.field), list));
            } else if part.field == "tuning" {
                self.lay_entry(None, part.field, None, part);
            } else {
                self.lay_list(None, part);
            }
        }
        Some(())
    }

    fn lay_list(&mut self, section: Option<&str>, list: &Outline) {
        for entry in &list.children {
            if let Some(name) = entry.field("name").and_then(Outline::string) {
                self.lay_entry(section, list.field, Some(name), entry);
            }
        }
    }

    fn lay_entry(&mut self, section: Option<&str>, list: &str, name: Option<String>, written: &Outline) {
        let new = Entry { section: section.map(str::to_owned), list: list.to_owned(), name, fields: BTreeMap::new() };
        let index = self.position(&new).unwrap_or_else(|| {
            self.entries.push(new);
            self.entries.len() - 1
        });
        for value in written.children.iter().filter(|value| value.field != "name") {
            self.entries[index].overlay(value.field, value.text);
        }
    }

    fn position(&self, like: &Entry) -> Option<usize> {
        let name = |entry: &Entry| entry.name.as_deref().map(str::to_lowercase);
        let is_in_its_list = |entry: &Entry| (&entry.section, &entry.list) == (&like.section, &like.list);
        self.entries.iter().position(|entry| is_in_its_list(entry) && name(entry) == name(like))
    }

    /// With every `like` followed, and what is added to a list made part of it.
    pub fn settled(mut self) -> Self {
        for index in 0..self.entries.len() {
            let own = self.entries[index].clone();
            let parent = own.fields.get("like").and_then(|like| ron::from_str(like).ok());
            let parent = parent.and_then(|name| self.position(&Entry { name: Some(name), ..own.clone() }));
            let mut fields = parent.map(|parent| self.entries[parent].fields.clone()).unwrap_or_default();
            fields.extend(own.fields);
            for list in ADDED_TO {
                if let Some(added) = fields.remove(&format!("add_{list}")) {
                    let whole = joined(fields.get(list).map_or("[]", String::as_str), &added);
                    fields.insert(list.to_owned(), whole);
                }
            }
            self.entries[index].fields = fields;
        }
        self
    }

    /// The `find` of a target, with these `costs` in place of any that it has or adds.
    pub fn find_with_costs(&self, target: &str, costs: &str) -> Option<String> {
        let like =
            Entry { section: None, list: "targets".to_owned(), name: Some(target.to_owned()), fields: BTreeMap::new() };
        let call = Outline::of(self.entries[self.position(&like)?].fields.get("find")?)?;
        let kept = call.children.iter().filter(|argument| !["costs", "add_costs"].contains(&argument.field));
        let kept: String = kept.map(|argument| format!("{}: {}, ", argument.field, argument.text)).collect();
        Some(format!("{}({kept}costs: [{costs}])", call.text.split('(').next()?.trim()))
    }

    fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            for (field, text) in &entry.fields {
                let mut found = Vec::new();
                if let Some(value) = Outline::of(text) {
                    find_numbers(&value, format!("{}.{field}", entry.path()), &mut found);
                }
                for (at, (path, span)) in found.iter().enumerate() {
                    let namesakes = |among: &[(String, _)]| among.iter().filter(|(other, _)| other == path).count();
                    let path = match namesakes(&found) {
                        1 => path.clone(),
                        _ => format!("{path}.{}", namesakes(&found[..=at])),
                    };
                    places.push(Place { path, entry: index, field: field.clone(), span: span.clone() });
                }
            }
        }
        places
    }

    pub fn numbers(&self) -> Vec<(String, f64)> {
        let read =
            |place: Place| Some((place.path, self.entries[place.entry].fields[&place.field][place.span].parse().ok()?));
        self.places().into_iter().filter_map(read).collect()
    }

    /// The text of a rule file that gives each path its number, and changes nothing else.
    pub fn file_setting(&self, numbers: &[(String, f64)]) -> Result<String, Mistake> {
        let places = self.places();
        // By entry and field, then by where the number starts. A field that is not written has no place for one.
        let mut changes: BTreeMap<(usize, String), BTreeMap<usize, (usize, f64)>> = BTreeMap::new();
        for (path, value) in numbers {
            let (entry, field, span) =
                match places.iter().find(|place| place.path.to_lowercase() == path.to_lowercase()) {
                    Some(place) => (place.entry, place.field.clone(), place.span.clone()),
                    None => self
                        .unwritten(path)
                        .map(|(entry, field)| (entry, field, 0..0))
                        .ok_or_else(|| self.unknown(path, &places))?,
                };
            changes.entry((entry, field)).or_default().insert(span.start, (span.end, *value));
        }
        let mut entries: BTreeMap<usize, Entry> = BTreeMap::new();
        for ((index, field), numbers) in changes {
            let entry = &self.entries[index];
            let mut text = entry.fields.get(&field).cloned().unwrap_or_default();
            for (start, (end, value)) in numbers.into_iter().rev() {
                text.replace_range(start..end, &value.to_string());
            }
            entries
                .entry(index)
                .or_insert_with(|| Entry { fields: BTreeMap::new(), ..entry.clone() })
                .fields
                .insert(field, text);
        }
        Ok(file_of(&Vec::from_iter(entries.into_values())))
    }

    /// A field that an entry leaves at its default. Whether there is such a field is for the parser to say.
    fn unwritten(&self, path: &str) -> Option<(usize, String)> {
        let path = path.to_lowercase();
        let (owner, field) = path.rsplit_once('.')?;
        let index = self.entries.iter().position(|entry| entry.path().to_lowercase() == owner)?;
        let is_a_word = !field.is_empty() && field.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        let is_free = field != "name" && !self.entries[index].fields.contains_key(field);
        (is_a_word && is_free).then(|| (index, field.to_owned()))
    }

    /// Follows `path` as far as it leads anywhere, and offers what could come next.
    fn unknown(&self, path: &str, places: &[Place]) -> Mistake {
        let known = places.iter().map(|place| place.path.clone()).chain(self.entries.iter().map(Entry::path));
        let known = Vec::from_iter(known.map(|path| path.to_lowercase()));
        let wanted = path.to_lowercase();
        let parts = Vec::from_iter(wanted.split('.'));
        let below = |depth: usize| {
            let start: String = parts[..depth].iter().map(|part| format!("{part}.")).collect();
            let mut next =
                Vec::from_iter(known.iter().filter_map(|other| other.strip_prefix(&start)?.split('.').next()));
            next.sort_unstable();
            next.dedup();
            (!next.is_empty()).then_some((start, next, parts.get(depth).copied().unwrap_or_default()))
        };
        let (start, next, part) = (0..=parts.len()).rev().find_map(below).unwrap_or_default();
        let after = if start.is_empty() { String::new() } else { format!("after {start:?}, ") };
        Mistake::new(
            format!("no number in the rules is called {path:?}"),
            format!("{after}{}", did_you_mean(part, next)),
        )
    }
}

/// Two lists as one.
fn joined(first: &str, second: &str) -> String {
    let items =
        |list| Outline::of(list).map(|list| list.children).unwrap_or_default().into_iter().map(|item| item.text);
    format!("[{}]", Vec::from_iter(items(first).chain(items(second))).join(", "))
}

/// The path of a number has the names on the way to it: of fields, of keys, and the text that a tuple starts with.
fn find_numbers(value: &Outline, path: String, found: &mut Vec<(String, Range<usize>)>) {
    if value.text.parse::<f64>().is_ok_and(f64::is_finite) {
        return found.push((path, value.span()));
    }
    let is_map = value.text.starts_with('{');
    let first = value.children.first().filter(|first| first.field.is_empty() && value.text.ends_with(')'));
    let title = value.field("name").or(first).and_then(Outline::string);
    for (index, child) in value.children.iter().enumerate() {
        let key = (is_map && index % 2 == 1).then(|| value.children[index - 1].string()).flatten();
        let names =
            [title.as_deref(), key.as_deref(), Some(child.field)].into_iter().flatten().filter(|name| !name.is_empty());
        find_numbers(child, names.fold(path.clone(), |path, name| format!("{path}.{name}")), found);
    }
}

fn file_of(entries: &[Entry]) -> String {
    let lists = |section: Option<&str>, indent: &str| -> String {
        let mut lists: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in entries.iter().filter(|entry| entry.section.as_deref() == section) {
            lists.entry(&entry.list).or_default().push(entry);
        }
        let write = |(list, entries): (&str, Vec<&Entry>)| match entries[0].name {
            None => format!("{indent}{list}: {},\n", entries[0].text()),
            Some(_) => {
                let lines: String = entries.iter().map(|entry| format!("{indent}    {},\n", entry.text())).collect();
                format!("{indent}{list}: [\n{lines}{indent}],\n")
            }
        };
        lists.into_iter().map(write).collect()
    };
    let sections = SECTIONS.map(|section| (section, lists(Some(section), "        ")));
    let sections: String = sections
        .iter()
        .filter(|(_, lists)| !lists.is_empty())
        .map(|(section, lists)| format!("    {section}: (\n{lists}    ),\n"))
        .collect();
    format!("(\n    format: {},\n{}{sections})\n", super::FORMAT, lists(None, "    "))
}
