//! Making an edit in the text of a file.

use ironwill_syntax::{Bracket, Node, NodeKind, Tree};

use super::edit::set_field;
use super::{EditStep, EntryId, RonText, RuleEdit, quoted};
use crate::Key;

impl RuleEdit {
    /// `text`, which is a rule file, with this edit. `None` if its brackets do not match.
    pub fn apply(&self, text: &str) -> Option<String> {
        let mut steps = self.steps.iter();
        steps.try_fold(text.to_owned(), |text, step| step.apply_within(&text, &[]))
    }
}

impl EditStep {
    /// Makes this step in the rules that lie at `top` in `text`.
    #[doc(hidden)]
    pub fn apply_within(&self, text: &str, top: &[Key]) -> Option<String> {
        let entry = [top, &self.entry().keys()].concat();
        let field = |name: &str| [&entry[..], &[Key::Label(name.to_owned())]].concat();
        match self {
            Self::Add(_) if has(text, &entry) => Some(text.to_owned()),
            Self::Add(id) => {
                RonText(text).with_value(&entry, &format!("(name: {})", quoted(&id.name)))
            }
            Self::Set(_, name, Some(list))
                if name.starts_with("add_") && has(text, &field(name)) =>
            {
                let tree = Tree::parse(list);
                let mut items = tree.root().children();
                items.try_fold(text.to_owned(), |text, item| {
                    let tree = Tree::parse(&text);
                    let is_there = node_at(&tree, &field(name))?
                        .children()
                        .any(|own| own.canonical() == item.canonical());
                    if is_there {
                        Some(text.clone())
                    } else {
                        RonText(&text).with_item(&field(name), item.text())
                    }
                })
            }
            Self::Set(_, name, value) => {
                // The whole list includes what this file had added to it.
                let text = RonText(text).without(&field(&format!("add_{name}")))?;
                match value {
                    Some(value) => patched(text, &field(name), Tree::parse(value).root()),
                    None => Some(
                        RonText(&RonText(&text).without(&field(name))?).pruned(top, self.entry()),
                    ),
                }
            }
            Self::Give { set, name, on, .. } => {
                let opposed = RonText(text).without_word(&field(&set_field(set, !on)), name);
                opposed.or_else(|| RonText(text).with_word(&field(&set_field(set, *on)), name))
            }
            Self::Rename(goal, name) => {
                let tree = Some(Tree::parse(text)).filter(Tree::is_intact)?;
                let uses =
                    Vec::from_iter(tree.nodes().filter(|&node| mention(node, goal).is_some()));
                Some(uses.iter().rev().fold(text.to_owned(), |mut text, node| {
                    text.replace_range(node.span(), &quoted(name));
                    text
                }))
            }
            Self::Remove(id) => {
                let mut text = text.to_owned();
                while let Some(path) = next_to_remove(&text, id) {
                    text = RonText(&text).without(&path)?;
                    text = without_empty(text, &path[..path.len() - 1]);
                }
                Some(text)
            }
        }
    }
}

impl RonText<'_> {
    /// Without whatever is left empty of `entry` in the rules at `top`, and round it.
    pub fn pruned(&self, top: &[Key], entry: &EntryId) -> String {
        let entry = [top, &entry.keys()].concat();
        let sets = ["add_goals", "remove_goals", "add_actions", "remove_actions"];
        let paths = sets.map(|set| [&entry[..], &[Key::Field(set)]].concat());
        let paths = paths.iter().chain([&entry]);
        paths.fold(self.0.to_owned(), |text, path| without_empty(text, path))
    }
}

fn node_at<'a>(tree: &'a Tree, path: &[Key]) -> Option<Node<'a>> {
    path.iter()
        .try_fold(tree.root(), |node, key| key.find_in(node))
}

fn has(text: &str, path: &[Key]) -> bool {
    node_at(&Tree::parse(text), path).is_some()
}

/// `text` with `new` at `path`. Only the parts that differ are written, so that the comments and
/// the layout of the rest are kept.
fn patched(text: String, path: &[Key], new: Node) -> Option<String> {
    let tree = Tree::parse(&text);
    let is_alike = |old: &Node| {
        (old.kind(), old.word()) == (new.kind(), new.word())
            && matches!(new.kind(), NodeKind::Group(_))
    };
    let Some(old) = node_at(&tree, path).filter(is_alike) else {
        return RonText(&text).with_value(path, new.text());
    };
    let [before, after] = [old, new].map(|node| {
        Vec::from_iter(
            node.children()
                .map(|child| (child.label(), child.canonical())),
        )
    });
    let first = before
        .iter()
        .zip(&after)
        .take_while(|(old, new)| old == new)
        .count();
    let child = |index| [path, &[Key::Index(index)]].concat();
    if before
        .iter()
        .map(|part| part.0)
        .eq(after.iter().map(|part| part.0))
    {
        let mut changed = new
            .children()
            .enumerate()
            .filter(|(index, _)| before[*index] != after[*index]);
        changed.try_fold(text.clone(), |text, (index, new)| {
            patched(text, &child(index), new)
        })
    } else if before.get(first + 1..) == Some(&after[first..]) {
        RonText(&text).without(&child(first))
    } else if after.get(first + 1..) == Some(&before[first..]) {
        let (label, value) = &after[first];
        let item = if label.is_empty() {
            value.clone()
        } else {
            format!("{label}: {value}")
        };
        match old.children().nth(first).map(|next| next.whole().start) {
            Some(at) => Some(format!("{}{item}, {}", &text[..at], &text[at..])),
            None => RonText(&text).with_item(path, &item),
        }
    } else {
        RonText(&text).with_value(path, new.text())
    }
}

/// Removes the value at `path` if leaving it out means the same, and so on outward.
fn without_empty(text: String, path: &[Key]) -> String {
    let says_nothing = |node: Node| {
        let list = node.parent().map_or("", Node::label);
        let is_bare = node.children().all(|child| child.label() == "name");
        let is_rule = !["facts", "teams", "units"].contains(&list);
        // An empty list of an entry replaces the one of an earlier layer.
        let replaces = node.is_in(Bracket::Square)
            && node
                .parent()
                .is_some_and(|entry| entry.field("name").is_some())
            && !node.label().starts_with("add_")
            && !node.label().starts_with("remove_");
        let has_comment = node.text().contains("//") || node.text().contains("/*");
        is_bare && is_rule && !replaces && !has_comment
    };
    let is_empty = !path.is_empty() && node_at(&Tree::parse(&text), path).is_some_and(says_nothing);
    match RonText(&text).without(path).filter(|_| is_empty) {
        Some(shorter) => without_empty(shorter, &path[..path.len() - 1]),
        None => text,
    }
}

/// How a string names an entry.
enum Mention {
    /// It is the entry's own name.
    Name,
    InList,
    InField,
}

fn mention(node: Node, entry: &EntryId) -> Option<Mention> {
    let is_named = node.text().len() <= entry.name.len() * 2 + 2
        && node
            .string()
            .is_some_and(|name| name.to_lowercase() == entry.name);
    let parent = node.parent().filter(|_| is_named)?;
    let outer =
        Vec::from_iter(std::iter::successors(Some(parent), |node| node.parent()).map(Node::label));
    let is_under = |label: &str| outer.contains(&label);
    let section = ["squads", "command", "structures"]
        .into_iter()
        .find(|section| is_under(section));
    let is_in_list = outer.get(1) == Some(&&*entry.list) && section == entry.section.as_deref();
    // A list of goals is of the kind of mind that its owner has.
    let owners = [("commanders", "command"), ("buildings", "structures")];
    let owners_section = owners
        .into_iter()
        .find(|(list, _)| is_under(list))
        .map(|owner| owner.1);
    match (node.label(), parent.label()) {
        ("name", _) if is_in_list => Some(Mention::Name),
        _ if entry.list != "goals" => None,
        ("like" | "part_of", _) if is_in_list => Some(Mention::InField),
        ("goal", _) if is_under("roles") && entry.section.is_none() => Some(Mention::InField),
        ("", "inhibits") if section == entry.section.as_deref() => Some(Mention::InList),
        ("", "goals" | "add_goals" | "remove_goals")
            if owners_section == entry.section.as_deref() =>
        {
            Some(Mention::InList)
        }
        _ => None,
    }
}

/// The path of the first definition of `entry`, or of its first place in a list.
fn next_to_remove(text: &str, entry: &EntryId) -> Option<Vec<Key>> {
    let tree = Tree::parse(text);
    let found = tree.nodes().find_map(|node| match mention(node, entry)? {
        Mention::Name => node.parent(),
        Mention::InList => Some(node),
        Mention::InField => None,
    })?;
    let outward = std::iter::successors(Some(found), |node| node.parent());
    let position = |node: Node| {
        node.parent()?
            .children()
            .position(|child| child.id() == node.id())
    };
    let mut path = Vec::from_iter(outward.filter_map(position).map(Key::Index));
    path.reverse();
    Some(path)
}
