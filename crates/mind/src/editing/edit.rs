//! An edit of the rules, and the rule file that says the same.

use std::collections::BTreeMap;

use ironwill_syntax::{Bracket, Node, Tree};
use serde::{Deserialize, Serialize};

use super::{EntryId, WrittenRules, quoted, read};
use crate::Mistake;

/// A change to the rules that is made whole or not at all. It goes by names, so it can be made in
/// other rules too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleEdit {
    /// Its parts, in order.
    pub steps: Vec<EditStep>,
}

/// One part of a [`RuleEdit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EditStep {
    /// Makes the entry, if it is not there.
    Add(EntryId),
    /// Gives a field of the entry a value in RON, or with `None` takes the field out.
    Set(EntryId, String, Option<String>),
    /// Takes the entry out of the file. A goal also leaves the lists that name it.
    Remove(EntryId),
    /// Gives a goal another name, wherever the file names it.
    Rename(EntryId, String),
    /// Gives a goal or an action to an owner, or takes it away.
    Give {
        /// An entry that has goals, such as a kind of unit.
        owner: EntryId,
        /// `goals` or `actions`.
        set: String,
        /// The goal or the action.
        name: String,
        /// Whether the owner is to have it.
        on: bool,
    },
}

impl EditStep {
    /// The entry whose text it changes.
    pub fn entry(&self) -> &EntryId {
        match self {
            Self::Add(entry)
            | Self::Set(entry, ..)
            | Self::Remove(entry)
            | Self::Rename(entry, _)
            | Self::Give { owner: entry, .. } => entry,
        }
    }
}

impl From<EditStep> for RuleEdit {
    fn from(step: EditStep) -> Self {
        Self { steps: vec![step] }
    }
}

impl FromIterator<EditStep> for RuleEdit {
    fn from_iter<I: IntoIterator<Item = EditStep>>(steps: I) -> Self {
        let steps = steps.into_iter().collect();
        Self { steps }
    }
}

impl RuleEdit {
    /// This edit followed by `next`.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.steps.extend(next.into().steps);
        self
    }

    /// Whether each sets one field, and it is the same.
    pub fn sets_same_field_as(&self, other: &Self) -> bool {
        matches!(
            (&self.steps[..], &other.steps[..]),
            ([EditStep::Set(entry, field, _)], [EditStep::Set(theirs, other, _)])
                if (entry, field) == (theirs, other)
        )
    }

    /// Whether it renames an entry.
    pub fn renames(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, EditStep::Rename(..)))
    }

    /// The edit that lays a rule file over other rules. The file can hold only lists of entries.
    pub fn from_file(text: &str) -> Result<Self, Mistake> {
        let tree = Tree::parse(text);
        if let Some(error) = tree.errors().first() {
            return Err(Mistake::new(error.cause.clone(), error.fix.clone()));
        }
        let has_entries = |list: Node| {
            list.is_in(Bracket::Square)
                && list.children().all(|entry| entry.field("name").is_some())
        };
        let is_section =
            |part: Node| part.is_in(Bracket::Round) && part.children().all(has_entries);
        let mut parts = tree.root().children();
        let other =
            parts.find(|&part| part.label() != "format" && !has_entries(part) && !is_section(part));
        if let Some(other) = other.or(Some(tree.root()).filter(|root| !root.is_in(Bracket::Round)))
        {
            let what = Some(other.label()).filter(|label| !label.is_empty());
            return Err(Mistake::new(
                format!(
                    "{} is not a list of entries with names",
                    what.unwrap_or("the text")
                ),
                "write only such lists here, as in (goals: [(name: \"eat\", weight: 2)])",
            ));
        }
        let written = WrittenRules::parse_as_written(text);
        let mut steps = Vec::new();
        for entry in written.entries() {
            steps.push(EditStep::Add(entry.clone()));
            for (field, value) in written.fields(entry) {
                let set = || {
                    vec![EditStep::Set(
                        entry.clone(),
                        field.to_owned(),
                        Some(value.to_owned()),
                    )]
                };
                steps.extend(gifts(entry, field, value).unwrap_or_else(set));
            }
        }
        // A list must be there before it is added to, and a goal before it is given.
        steps.sort_by_key(|step| match step {
            EditStep::Set(_, field, _) => u8::from(field.starts_with("add_")),
            EditStep::Give { .. } => 2,
            _ => 0,
        });
        Ok(Self { steps })
    }

    /// The rule file that adds, sets and gives what this edit does, with an entry on each line.
    pub fn to_file(&self) -> String {
        let mut entries: Vec<(&EntryId, Vec<(String, Vec<String>)>)> = Vec::new();
        for step in &self.steps {
            if entries.iter().all(|(own, _)| *own != step.entry()) {
                entries.push((step.entry(), Vec::new()));
            }
            let (field, value) = match step {
                EditStep::Set(_, field, Some(value)) => (field.clone(), value.clone()),
                EditStep::Give { set, name, on, .. } => (set_field(set, *on), quoted(name)),
                _ => continue,
            };
            for (_, fields) in entries.iter_mut().filter(|(own, _)| *own == step.entry()) {
                match fields.iter_mut().find(|(own, _)| *own == field) {
                    Some((_, values)) => values.push(value.clone()),
                    None => fields.push((field.clone(), vec![value.clone()])),
                }
            }
        }
        let mut sections: BTreeMap<_, BTreeMap<&str, Vec<String>>> = BTreeMap::new();
        for (entry, fields) in entries {
            let fields = fields.iter().map(|(field, values)| match set_of(field) {
                Some(_) => format!(", {field}: [{}]", values.join(", ")),
                None => format!(", {field}: {}", values[values.len() - 1]),
            });
            let line = format!(
                "(name: {}{})",
                quoted(&entry.name),
                String::from_iter(fields)
            );
            let lists = sections.entry(entry.section.as_deref()).or_default();
            lists.entry(&entry.list).or_default().push(line);
        }
        let mut parts = vec!["format: 1".to_owned()];
        for (section, lists) in sections {
            let lists = lists
                .iter()
                .map(|(list, lines)| format!("{list}: [\n{}]", indented(lines)));
            match section {
                Some(name) => {
                    parts.push(format!("{name}: (\n{})", indented(&Vec::from_iter(lists))))
                }
                None => parts.extend(lists),
            }
        }
        format!("(\n{})\n", indented(&parts))
    }
}

/// The field that gives or takes away members of `set`.
pub(super) fn set_field(set: &str, on: bool) -> String {
    format!("{}_{set}", if on { "add" } else { "remove" })
}

/// The set that `field` changes, and whether it adds to it.
fn set_of(field: &str) -> Option<(&str, bool)> {
    let (change, set) = field.split_once('_')?;
    let is_set = ["goals", "actions"].contains(&set) && ["add", "remove"].contains(&change);
    is_set.then_some((set, change == "add"))
}

/// The steps of a field such as `add_goals`.
fn gifts(owner: &EntryId, field: &str, value: &str) -> Option<Vec<EditStep>> {
    let (set, on) = set_of(field)?;
    let give = |name| EditStep::Give {
        owner: owner.clone(),
        set: set.to_owned(),
        name,
        on,
    };
    Some(read::<Vec<String>>(value)?.into_iter().map(give).collect())
}

/// Each of `items` one level deeper, with a comma after it.
fn indented(items: &[String]) -> String {
    let deeper = |item: &String| format!("    {},\n", item.replace('\n', "\n    "));
    items.iter().map(deeper).collect()
}
