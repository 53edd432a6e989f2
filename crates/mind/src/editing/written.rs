//! Rules as entries whose fields are still text.

use std::collections::BTreeMap;

use ironwill_syntax::{Bracket, Node, Tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{EditStep, RuleEdit};
use crate::Key;
use crate::query::default_costs;

/// The lists that `add_…` adds to.
const ADDED_TO: [&str; 3] = ["factors", "tests", "costs"];

/// Names one entry of the rules, such as the goal `flee`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryId {
    /// The part of the file that holds its list, in a game that has several kinds of mind.
    pub section: Option<String>,
    /// Its list, such as `goals`.
    pub list: String,
    /// Its name, in lower case.
    pub name: String,
}

impl EntryId {
    /// The entry of `list` that is called `name`, in any letter case.
    pub fn new(section: Option<&str>, list: &str, name: &str) -> Self {
        Self {
            section: section.map(str::to_owned),
            list: list.to_owned(),
            name: name.to_lowercase(),
        }
    }

    /// The edit that gives its `field` this `value`, which is RON.
    pub fn set(&self, field: &str, value: impl Into<String>) -> RuleEdit {
        EditStep::Set(self.clone(), field.to_owned(), Some(value.into())).into()
    }

    /// The path to it from the top of the rules.
    pub fn keys(&self) -> Vec<Key> {
        let lists = self.section.iter().chain([&self.list]).cloned();
        let entry = Key::Named(self.name.clone());
        lists.map(Key::Label).chain([entry]).collect()
    }

    /// The field that has `list` among its arguments, if the entry does not have it directly.
    pub(super) fn holder_of(&self, list: &str) -> Option<&'static str> {
        match (&*self.list, list) {
            ("targets", _) => Some("find"),
            (_, "roles") => Some("verb"),
            _ => None,
        }
    }
}

pub(super) type Fields = BTreeMap<String, String>;

/// The entries of a rule file, each with the text of its fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenRules {
    pub(super) order: Vec<EntryId>,
    pub(super) entries: BTreeMap<EntryId, Fields>,
}

impl WrittenRules {
    /// Reads `text`. A goal or a query that is `like` another has that one's fields, and what is
    /// added to a list is part of it.
    pub fn parse(text: &str) -> Self {
        let mut rules = Self::parse_as_written(text);
        for id in &rules.order {
            let own = rules.entries[id].clone();
            let like = own.get("like").and_then(|like| read::<String>(like));
            let inherits = ["goals", "actions", "queries"].contains(&&*id.list);
            let parent = like.filter(|_| inherits).and_then(|like| {
                let parent = EntryId::new(id.section.as_deref(), &id.list, &like);
                rules.entries.get(&parent).cloned()
            });
            let mut fields = parent.unwrap_or_default();
            fields.extend(own);
            for list in ADDED_TO {
                if let Some(added) = fields.remove(&format!("add_{list}")) {
                    let earlier = items_or_default(id, list, fields.get(list));
                    fields.insert(
                        list.to_owned(),
                        list_of(&[earlier, items_of(&added)].concat()),
                    );
                }
            }
            rules.entries.insert(id.clone(), fields);
        }
        rules
    }

    pub(super) fn parse_as_written(text: &str) -> Self {
        let mut rules = Self::default();
        let tree = Tree::parse(text);
        for part in tree.root().children() {
            if part.is_in(Bracket::Round) {
                part.children()
                    .for_each(|list| rules.add_list(Some(part.label()), list));
            } else {
                rules.add_list(None, part);
            }
        }
        rules
    }

    fn add_list(&mut self, section: Option<&str>, list: Node) {
        for entry in list.children() {
            let Some(name) = entry.field("name").and_then(Node::string) else {
                continue;
            };
            let id = EntryId::new(section, list.label(), &name);
            if !self.has(&id) {
                self.order.push(id.clone());
            }
            let given = entry
                .children()
                .filter(|value| value.label() != "name" && !value.is_none());
            let fields = given.map(|value| (value.label().to_owned(), value.canonical()));
            self.entries.entry(id).or_default().extend(fields);
        }
    }

    /// Every entry, in the order of the text.
    pub fn entries(&self) -> &[EntryId] {
        &self.order
    }

    /// The entries of one list.
    pub fn list<'a>(
        &'a self,
        section: Option<&'a str>,
        list: &'a str,
    ) -> impl Iterator<Item = &'a EntryId> {
        let all = self.order.iter();
        all.filter(move |id| id.list == list && id.section.as_deref() == section)
    }

    /// Whether there is such an entry.
    pub fn has(&self, entry: &EntryId) -> bool {
        self.entries.contains_key(entry)
    }

    /// Each field of `entry` with its text.
    pub fn fields(&self, entry: &EntryId) -> impl Iterator<Item = (&str, &str)> {
        let fields = self.entries.get(entry).into_iter().flatten();
        fields.map(|(field, text)| (field.as_str(), text.as_str()))
    }

    /// The text of one field.
    pub fn field(&self, entry: &EntryId, field: &str) -> Option<&str> {
        Some(self.entries.get(entry)?.get(field)?)
    }

    /// The value of one field, if it is given and is a `T`.
    pub fn value<T: DeserializeOwned>(&self, entry: &EntryId, field: &str) -> Option<T> {
        read(self.field(entry, field)?)
    }

    /// The text of each item of a list. A target has the `tests`, `factors` and `costs` of its
    /// query, and an action the `roles` of its verb.
    pub fn items(&self, entry: &EntryId, list: &str) -> Vec<String> {
        let Some(holder) = entry.holder_of(list) else {
            return items_or_default(entry, list, self.field(entry, list));
        };
        let call = self.field(entry, holder).unwrap_or_default();
        let tree = Tree::parse(call);
        let like = argument(call, "like").and_then(|like| read::<String>(&like));
        let name = like.unwrap_or_else(|| tree.root().word().to_owned());
        let mut named = [entry.section.as_deref(), None].into_iter();
        let inherited = || {
            let query = named.find_map(|section| {
                Some(EntryId::new(section, "queries", &name)).filter(|query| self.has(query))
            })?;
            self.field(&query, list).map(str::to_owned)
        };
        let own = items_or_default(entry, list, argument(call, list).or_else(inherited));
        let added = argument(call, &format!("add_{list}")).map(|added| items_of(&added));
        [own, added.unwrap_or_default()].concat()
    }

    /// The edit that makes `items` the whole of that list.
    pub fn with_items(&self, entry: &EntryId, list: &str, items: &[String]) -> RuleEdit {
        let Some(holder) = entry.holder_of(list) else {
            return entry.set(list, list_of(items));
        };
        let call = self.field(entry, holder).unwrap_or_default();
        let call = with_argument(call, &format!("add_{list}"), None);
        entry.set(holder, with_argument(&call, list, Some(&list_of(items))))
    }

    /// The edit that gives `entry` all the fields that it has here.
    pub fn definition(&self, entry: &EntryId) -> RuleEdit {
        self.copy(entry, &entry.name)
    }

    /// The edit that makes an entry called `name` with the fields of `entry`.
    pub fn copy(&self, entry: &EntryId, name: &str) -> RuleEdit {
        let copy = EntryId::new(entry.section.as_deref(), &entry.list, name);
        let fields = self.fields(entry).filter(|(field, _)| *field != "like");
        let start = RuleEdit::from(EditStep::Add(copy.clone()));
        fields.fold(start, |edit, (field, text)| {
            edit.then(copy.set(field, text))
        })
    }

    pub(super) fn parent(&self, entry: &EntryId) -> Option<EntryId> {
        let name: String = self.value(entry, "like")?;
        Some(EntryId::new(entry.section.as_deref(), &entry.list, &name))
    }

    /// `entry`, then the entry that it is `like`, and so on.
    pub fn lineage(&self, entry: &EntryId) -> impl Iterator<Item = EntryId> + use<'_> {
        // A file may go round in a circle.
        std::iter::successors(Some(entry.clone()), |entry| self.parent(entry))
            .take(self.order.len() + 1)
    }

    /// Whether `owner`, such as a kind of unit, has the entry called `name` in its `goals` or its
    /// `actions`. It has all actions unless it lists some.
    pub fn owner_has(&self, owner: &EntryId, set: &str, name: &str) -> bool {
        let lists = |field: &str| {
            let names = self.value::<Vec<String>>(owner, field)?;
            Some(
                names
                    .iter()
                    .any(|own| own.to_lowercase() == name.to_lowercase()),
            )
        };
        lists(&format!("remove_{set}")) != Some(true)
            && (lists(set).unwrap_or(set == "actions")
                || lists(&format!("add_{set}")) == Some(true))
    }

    /// Whether these rules are as `edit` would leave them.
    pub fn reflect(&self, edit: &RuleEdit) -> bool {
        edit.steps.iter().all(|step| match step {
            EditStep::Add(entry) => self.has(entry),
            EditStep::Remove(entry) | EditStep::Rename(entry, _) => !self.has(entry),
            // What is added to a list cannot be told from the rest of it.
            EditStep::Set(entry, field, Some(value)) if !field.starts_with("add_") => {
                self.field(entry, field) == Some(&Tree::parse(value).root().canonical())
            }
            EditStep::Set(entry, field, None) => self.field(entry, field).is_none(),
            EditStep::Set(..) => true,
            EditStep::Give {
                owner,
                set,
                name,
                on,
            } => self.owner_has(owner, set, name) == *on,
        })
    }
}

/// The value that `text` holds, if it is a `T`.
pub fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    ron::from_str(text).ok()
}

/// The text of the argument `name` in `call`, such as `within` in `Best(within: 6)`.
pub fn argument(call: &str, name: &str) -> Option<String> {
    Some(Tree::parse(call).root().field(name)?.canonical())
}

/// `call` with another `value` for its argument `name`, or with `None` without that argument.
pub fn with_argument(call: &str, name: &str, value: Option<&str>) -> String {
    let tree = Tree::parse(call);
    let new = value.map(|value| format!("{name}: {value}"));
    let is_missing = tree.root().field(name).is_none();
    let kept = tree.root().children().filter_map(|own| {
        if own.label() == name {
            new.clone()
        } else {
            Some(call[own.whole()].to_owned())
        }
    });
    let all = Vec::from_iter(kept.chain(new.clone().filter(|_| is_missing)));
    format!("{}({})", tree.root().word(), all.join(", "))
}

fn items_of(list: &str) -> Vec<String> {
    Tree::parse(list)
        .root()
        .children()
        .map(Node::canonical)
        .collect()
}

fn items_or_default(entry: &EntryId, list: &str, text: Option<impl AsRef<str>>) -> Vec<String> {
    match text {
        Some(text) => items_of(text.as_ref()),
        None if list == "costs" && entry.list != "posts" => {
            items_of(&format!("{:?}", default_costs()))
        }
        None => Vec::new(),
    }
}

fn list_of(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}
