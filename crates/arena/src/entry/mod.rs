//! An entry: one rule file, from a stranger, that changes only minds.

mod allowed;
mod work;

use std::collections::BTreeSet;

use ironwill_mind::Key;
use ironwill_mind::editing::{RonText, WrittenRules, quoted};
use ironwill_rules::{RuleFile, TeamId};
use ironwill_syntax::{Node, Tree};
use ironwill_text::{Diagnostic, Diagnostics, Source};

use crate::{Arena, MatchKind};

/// The most that an entry's file can hold, and the most without its comments and layout.
pub(crate) const MAX_BYTES: usize = 32_000;
const MAX_COMPACT_BYTES: usize = 8_000;
/// The lists whose names become measures, and are one namespace for both teams.
const MEASURE_LISTS: [&str; 2] = ["vars", "measures"];

/// A mind for one side of a match.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What it is called in a table or a list.
    pub name: String,
    rules: String,
}

impl Entry {
    /// The standard mind, unchanged.
    pub fn standard() -> Self {
        Self::trusted("standard", "()")
    }

    /// An entry that is not checked.
    pub(crate) fn trusted(name: &str, text: &str) -> Self {
        // These two say where a file lies among others, and an entry has only one place.
        let rules = ["format", "last"]
            .iter()
            .fold(text.to_owned(), |text, field| {
                RonText(&text).without(&[Key::Field(field)]).unwrap_or(text)
            });
        Self {
            name: name.to_owned(),
            rules: Tree::parse(&rules).root().text().to_owned(),
        }
    }

    /// Its rule file.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// Its rules on one line, without comments. Entries that give the same text play alike.
    pub fn compact(&self) -> String {
        Tree::parse(&self.rules).root().canonical()
    }

    /// Its rules, with another name for each variable or measure whose name `other` uses too.
    /// Otherwise one side could read the other's variable, or keep the level from loading.
    pub(crate) fn rules_beside(&self, other: &Self, standard: &WrittenRules) -> String {
        let [own, theirs] = [self, other].map(|entry| Tree::parse(&entry.rules));
        let taken = BTreeSet::from_iter([&own, &theirs].into_iter().flat_map(words_of));
        let theirs = words_of(&theirs);
        let written = WrittenRules::parse(&self.rules);
        let shared = written.entries().iter().filter(|entry| {
            MEASURE_LISTS.contains(&&*entry.list)
                && theirs.contains(&entry.name)
                && !standard.has(entry)
        });
        let names =
            BTreeSet::from_iter(shared.map(|entry| (entry.name.as_str(), entry.list == "vars")));
        names
            .into_iter()
            .fold(self.rules.clone(), |text, (name, is_variable)| {
                let mut numbered = (2..).map(|number| format!("{name}_{number}"));
                let new = numbered.find(|new| !taken.contains(new));
                renamed(&text, name, is_variable, &new.unwrap_or_default())
            })
    }
}

impl Arena {
    /// Whether `name` is one of the targets that decide a match, or a measure of one. They
    /// belong to the match, so an entry cannot use them.
    pub fn is_kept_by_the_match(name: &str) -> bool {
        ["the_middle", "point_underfoot", "enemy_at_hand"]
            .contains(&name.split('.').next().unwrap_or(name))
    }

    /// Checks `source`, and gives the reasons if it cannot be an entry.
    pub fn entry(&self, name: &str, source: &Source) -> Result<Entry, Diagnostics> {
        let too_large = |limit: &str| {
            let cause = format!("an entry can have {limit}, and this has more");
            Diagnostics::from(Diagnostic::of_file(
                source.name(),
                cause,
                "leave some rules out",
            ))
        };
        if source.text().len() > MAX_BYTES {
            return Err(too_large(&format!("{MAX_BYTES} bytes")));
        }
        let entry = Entry::trusted(name, source.text());
        if source.text().trim().is_empty() {
            let fix = "write () for the standard mind, and add your rules between the brackets";
            return Err(Diagnostic::of_file(source.name(), "it is empty", fix).into());
        }
        // A slip of the pen is told as one, and not as something that an entry may not do.
        source.parse::<RuleFile>()?;
        if entry.compact().len() > MAX_COMPACT_BYTES {
            return Err(too_large(&format!(
                "{MAX_COMPACT_BYTES} bytes without comments and layout"
            )));
        }
        allowed::check(source, &self.rules)?;
        let layer = (Some(TeamId::PLAYER), source.clone());
        let level = self.empty_level(MatchKind::Fight).overridden([layer])?;
        work::check(&level.rule_entries(Some(TeamId::PLAYER)), &self.rules)
            .map_err(|(cause, fix)| Diagnostic::of_file(source.name(), cause, fix))?;
        // It must also load as a team's own rules, and beside an entry with all the same names.
        self.level(MatchKind::Fight, &entry, &entry)
            .map_err(|errors| {
                let first = errors.0.into_iter().next();
                let (cause, fix) = first
                    .map(|error| (error.cause, error.fix))
                    .unwrap_or_default();
                Diagnostic::of_file(source.name(), cause, fix)
            })?;
        Ok(entry)
    }
}

/// The strings that can hold names. The others are sentences for people.
fn name_strings<'a>(tree: &'a Tree) -> impl Iterator<Item = (Node<'a>, String)> {
    let nodes = tree
        .nodes()
        .filter(|node| !["about", "says"].contains(&node.label()));
    nodes.filter_map(|node| Some((node, node.string()?.to_lowercase())))
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The names in a string. `enemy.distance < 5` has `enemy` and `distance`.
fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_a_name(letter))
        .filter(|word| word.starts_with(|letter: char| !letter.is_numeric()))
}

fn words_of(tree: &Tree) -> BTreeSet<String> {
    let words = |(_, text): (Node, String)| Vec::from_iter(words_in(&text).map(str::to_owned));
    name_strings(tree).flat_map(words).collect()
}

/// `text` with `new` for the variable or measure `name`, which no other entry is called.
fn renamed(text: &str, name: &str, is_variable: bool, new: &str) -> String {
    // A candidate has variables, but no derived measures.
    let owners: &[&str] = if is_variable {
        &["it", "vars"]
    } else {
        &["measures"]
    };
    let tree = Tree::parse(text);
    let mut result = text.to_owned();
    for (node, string) in Vec::from_iter(name_strings(&tree)).into_iter().rev() {
        let mut before = String::new();
        for piece in string.split_inclusive(|letter| !is_in_a_name(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_a_name(letter));
            // After any other word and a dot, it is one of that word's measures, as in `enemy.age`.
            let is_meant = !before.ends_with('.')
                || owners.contains(&words_in(&before).last().unwrap_or_default());
            before.push_str(if word == name && is_meant { new } else { word });
            before.push_str(&piece[word.len()..]);
        }
        if before != string {
            result.replace_range(node.span(), &quoted(&before));
        }
    }
    result
}
