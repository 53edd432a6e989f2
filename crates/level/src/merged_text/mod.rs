//! Rules as their layers leave them, still in text, so that any value in them can be named, traced
//! and changed.

mod listing;
mod numbers;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::Key;
use ironwill_syntax::{Bracket, Node, Tree};
use ironwill_text::{Source, find_value, quoted};

pub use self::listing::{MergedRules, RuleValue};

/// The parts of a rule file that hold lists of their own.
const SECTIONS: [&str; 3] = ["squads", "command", "structures"];
/// The lists that a later layer adds to with `add_…`, and cannot take from.
const ADDED_TO: [&str; 4] = ["factors", "tests", "costs", "routines"];

#[derive(Clone, Default)]
pub(crate) struct MergedText {
    entries: Vec<Entry>,
}

/// One entry of a list, or the tuning.
#[derive(Clone)]
struct Entry {
    section: Option<String>,
    list: String,
    name: Option<String>,
    /// Where it is first written.
    origin: Origin,
    fields: BTreeMap<String, Field>,
}

#[derive(Clone)]
struct Field {
    /// A list has one for each of its items, since layers can add to it. Any other value has one.
    items: Vec<Item>,
    is_list: bool,
    origin: Origin,
}

#[derive(Clone)]
struct Item {
    text: String,
    origin: Origin,
}

/// Where a value is written.
#[derive(Clone)]
pub(crate) struct Origin {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

/// A field that other rules give another value.
pub(crate) struct Difference {
    pub path: String,
    pub own: Origin,
    pub other: Origin,
}

impl Origin {
    pub fn line(&self) -> usize {
        self.source.line_of(self.span.start)
    }
}

impl Field {
    fn of(value: Node, source: &Arc<Source>) -> Self {
        let origin = |value: Node| Origin {
            source: source.clone(),
            span: value.span(),
        };
        let item = |value: Node| Item {
            text: value.canonical(),
            origin: origin(value),
        };
        let is_list = value.is_in(Bracket::Square);
        let items = if is_list {
            value.children().map(item).collect()
        } else {
            vec![item(value)]
        };
        Self {
            items,
            is_list,
            origin: origin(value),
        }
    }

    fn text(&self) -> String {
        let items = Vec::from_iter(self.items.iter().map(|item| item.text.as_str())).join(", ");
        if self.is_list {
            format!("[{items}]")
        } else {
            items
        }
    }

    /// Its first item that `other` does not have in the same place, with where `other` says
    /// otherwise.
    fn replaced_in(&self, other: &Self) -> Option<(Origin, Origin)> {
        let is_kept = |at: usize| {
            other
                .items
                .get(at)
                .is_some_and(|item| item.text == self.items[at].text)
        };
        let at = (0..self.items.len()).find(|&at| !is_kept(at))?;
        Some((
            self.items[at].origin.clone(),
            other
                .items
                .get(at)
                .map_or(&other.origin, |item| &item.origin)
                .clone(),
        ))
    }
}

/// Whether a field changes the list that earlier layers left, rather than replacing it.
fn is_an_edit(field: &str) -> bool {
    field.starts_with("add_") || field.starts_with("remove_")
}

impl Entry {
    fn path(&self) -> String {
        Vec::from_iter(
            self.section
                .iter()
                .chain([&self.list])
                .chain(&self.name)
                .map(String::as_str),
        )
        .join(".")
    }

    fn without_fields(&self) -> Self {
        let Self {
            section,
            list,
            name,
            origin,
            ..
        } = self;
        Self {
            section: section.clone(),
            list: list.clone(),
            name: name.clone(),
            origin: origin.clone(),
            fields: BTreeMap::new(),
        }
    }

    fn is_called(&self, like: &Self, name: Option<&str>) -> bool {
        (&self.section, &self.list) == (&like.section, &like.list)
            && self.name.as_deref().map(str::to_lowercase) == name.map(str::to_lowercase)
    }

    fn overlay(&mut self, later: BTreeMap<String, Field>) {
        let (edits, values): (Vec<_>, Vec<_>) =
            later.into_iter().partition(|(name, _)| is_an_edit(name));
        for (name, field) in values {
            self.fields.remove(&format!("add_{name}"));
            self.fields.remove(&format!("remove_{name}"));
            self.fields.insert(name, field);
        }
        for (name, field) in edits {
            self.extend(name, field);
        }
    }

    fn extend(&mut self, name: String, field: Field) {
        match self.fields.get_mut(&name) {
            Some(earlier) => earlier.items.extend(field.items),
            None => drop(self.fields.insert(name, field)),
        }
    }

    fn text(&self) -> String {
        let name = self
            .name
            .iter()
            .map(|name| format!("name: {}", quoted(name)));
        let fields = self
            .fields
            .iter()
            .map(|(name, field)| format!("{name}: {}", field.text()));
        format!("({})", Vec::from_iter(name.chain(fields)).join(", "))
    }
}

impl MergedText {
    /// Lays the rules that are at `top` in `source` over those so far.
    pub fn overlay_file(&mut self, source: &Source, top: &[Key]) -> Option<()> {
        let tree = Some(source.tree()).filter(Tree::is_intact)?;
        let source = Arc::new(source.clone());
        for part in find_value(tree.root(), top)?.children() {
            if SECTIONS.contains(&part.label()) {
                part.children()
                    .for_each(|list| self.overlay_list(Some(part.label()), list, &source));
            } else if part.label() == "tuning" {
                self.overlay_entry(entry_of(None, part.label(), None, part, &source));
            } else {
                self.overlay_list(None, part, &source);
            }
        }
        Some(())
    }

    /// What a file of rules says, less what it would add a second time if it were laid again.
    /// `None` if it adds nothing.
    pub fn without_additions(source: &Source) -> Option<Self> {
        let mut written = Self::default();
        written.overlay_file(source, &[])?;
        let mut adds = false;
        for (entry, list) in
            (0..written.entries.len()).flat_map(|entry| ADDED_TO.map(|list| (entry, list)))
        {
            let fields = &mut written.entries[entry].fields;
            adds |= !fields.contains_key(list) && fields.remove(&format!("add_{list}")).is_some();
        }
        adds.then_some(written)
    }

    /// Lays `later` over these.
    pub fn overlay(&mut self, later: &Self) {
        later
            .entries
            .iter()
            .for_each(|entry| self.overlay_entry(entry.clone()));
    }

    fn overlay_list(&mut self, section: Option<&str>, list: Node, source: &Arc<Source>) {
        for entry in list.children() {
            if let Some(name) = entry.field("name").and_then(Node::string) {
                self.overlay_entry(entry_of(section, list.label(), Some(name), entry, source));
            }
        }
    }

    fn overlay_entry(&mut self, later: Entry) {
        match self
            .entries
            .iter_mut()
            .find(|entry| entry.is_called(&later, later.name.as_deref()))
        {
            Some(earlier) => earlier.overlay(later.fields),
            None => self.entries.push(later),
        }
    }

    fn same_entry(&self, other: &Entry) -> Option<&Entry> {
        self.entries
            .iter()
            .find(|entry| entry.is_called(other, other.name.as_deref()))
    }

    /// With every `like` followed, and what is added to a list made part of it. A query that only
    /// adds costs adds them to the `usual_costs`, which is the text of a list.
    pub fn resolved(mut self, usual_costs: &str) -> Self {
        let usual = Arc::new(Source::new("the default", usual_costs));
        for index in 0..self.entries.len() {
            let mut entry = self.entries[index].without_fields();
            let own = std::mem::take(&mut self.entries[index].fields);
            let like: Option<String> = own
                .get("like")
                .and_then(|like| ron::from_str(&like.text()).ok());
            if let Some(parent) = like.and_then(|like| {
                self.entries
                    .iter()
                    .find(|other| other.is_called(&entry, Some(&like)))
            }) {
                entry.fields = parent.fields.clone();
                // A kind's words are its own.
                entry
                    .fields
                    .retain(|name, _| name != "about" || parent.list != "kinds");
            }
            entry.overlay(own);
            if entry.list != "posts"
                && entry.fields.contains_key("add_costs")
                && !entry.fields.contains_key("costs")
            {
                entry
                    .fields
                    .insert("costs".to_owned(), Field::of(usual.tree().root(), &usual));
            }
            for list in ADDED_TO {
                if let Some(added) = entry.fields.remove(&format!("add_{list}")) {
                    entry.extend(list.to_owned(), added);
                }
            }
            self.entries[index] = entry;
        }
        self
    }

    /// The fields of the entries of `list` that are not so in `base`.
    pub fn changes_to(&self, base: &Self, list: &str) -> Self {
        let changed = |entry: &Entry| {
            let before = base.same_entry(entry);
            let mut entry = entry.clone();
            entry.fields.retain(|name, field| {
                before
                    .and_then(|before| before.fields.get(name))
                    .map(Field::text)
                    != Some(field.text())
            });
            entry
        };
        let entries = self
            .entries
            .iter()
            .filter(|entry| entry.list == list)
            .map(changed);
        Self {
            entries: entries.filter(|entry| !entry.fields.is_empty()).collect(),
        }
    }

    /// Its fields that `other` gives too, and does more to than add.
    pub fn replaced_in(&self, other: &Self) -> Vec<Difference> {
        let mut differences = Vec::new();
        for (entry, same_entry) in self
            .entries
            .iter()
            .filter_map(|entry| Some((entry, other.same_entry(entry)?)))
        {
            for (name, field) in &entry.fields {
                if let Some((own, other)) = same_entry
                    .fields
                    .get(name)
                    .and_then(|theirs| field.replaced_in(theirs))
                {
                    differences.push(Difference {
                        path: format!("{}.{name}", entry.path()),
                        own,
                        other,
                    });
                }
            }
        }
        differences
    }

    /// The `find` of a target, with these `costs` in place of any that it has or adds.
    pub fn find_with_costs(&self, target: &str, costs: &str) -> Option<String> {
        let path = format!("targets.{target}").to_lowercase();
        let find = self
            .entries
            .iter()
            .find(|entry| entry.path().to_lowercase() == path)?
            .fields
            .get("find")?
            .text();
        let tree = Tree::parse(&find);
        let kept = tree
            .root()
            .children()
            .filter(|argument| !["costs", "add_costs"].contains(&argument.label()));
        let kept: String = kept
            .map(|argument| format!("{}, ", &find[argument.whole()]))
            .collect();
        Some(format!("{}({kept}costs: [{costs}])", tree.root().word()))
    }

    /// The entries of each list of a `section`, or of the top of the file.
    fn lists(&self, section: Option<&str>) -> BTreeMap<&str, Vec<&Entry>> {
        let mut lists: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in self
            .entries
            .iter()
            .filter(|entry| entry.section.as_deref() == section)
        {
            lists.entry(&entry.list).or_default().push(entry);
        }
        lists
    }

    /// Where the value is written that is at the byte `at` of its [text](MergedText::text), or else
    /// the first of its entry.
    pub fn origin_at(&self, at: usize) -> Option<&Origin> {
        let text = self.text();
        let starts = self
            .entries
            .iter()
            .filter_map(|entry| Some((text.find(&entry.text())?, entry)));
        let (start, entry) = starts
            .filter(|(start, _)| *start <= at)
            .max_by_key(|(start, _)| *start)?;
        let mut found = None;
        let mut read = start;
        for (name, field) in &entry.fields {
            read += text[read..].find(&format!("{name}: "))?;
            let mut from = read;
            read += name.len();
            for item in &field.items {
                if found.is_none() || from <= at {
                    found = Some(&item.origin);
                }
                read += text[read..].find(&item.text)? + item.text.len();
                from = read;
            }
        }
        found
    }

    /// As a rule file, with an entry on each line.
    pub fn text(&self) -> String {
        let lists = |section: Option<&str>| -> String {
            let write = |(list, entries): (&str, Vec<&Entry>)| match entries[0].name {
                None => format!("{list}: {},\n", entries[0].text()),
                Some(_) => {
                    let lines: String = entries
                        .iter()
                        .map(|entry| format!("    {},\n", entry.text()))
                        .collect();
                    format!("{list}: [\n{lines}],\n")
                }
            };
            self.lists(section).into_iter().map(write).collect()
        };
        let sections =
            SECTIONS.map(|section| format!("{section}: (\n{}),\n", lists(Some(section))));
        format!("(\n{}{})\n", lists(None), sections.concat())
    }
}

fn entry_of(
    section: Option<&str>,
    list: &str,
    name: Option<String>,
    written: Node,
    source: &Arc<Source>,
) -> Entry {
    let values = written
        .children()
        .filter(|value| value.label() != "name" && !value.is_none());
    Entry {
        section: section.map(str::to_owned),
        list: list.to_owned(),
        name,
        origin: Origin {
            source: source.clone(),
            span: written.span(),
        },
        fields: values
            .map(|value| (value.label().to_owned(), Field::of(value, source)))
            .collect(),
    }
}
