//! What an entry may say. Everything that is not listed here is refused, so a new field of the rule
//! language is closed to entries until it is added.

use ironwill_mind::editing::{EntryId, WrittenRules};
use ironwill_syntax::{Node, Tree};
use ironwill_text::{Diagnostic, Diagnostics, Source};

use super::{is_in_a_name, name_strings, words_in};
use crate::Arena;

/// The lists that any mind has.
const MIND_LISTS: [&str; 7] = [
    "goals", "actions", "facts", "targets", "queries", "measures", "memories",
];
const KIND_FIELDS: [&str; 11] = [
    "name",
    "about",
    "goals",
    "add_goals",
    "remove_goals",
    "actions",
    "add_actions",
    "remove_actions",
    "weights",
    "caution",
    "leash",
];
/// The verbs that do only what the unit's body and weapons can.
const VERBS: [&str; 15] = [
    "GoTo",
    "Follow",
    "Wait",
    "NextWaypoint",
    "Gather",
    "Unload",
    "Take",
    "Fire",
    "Suppress",
    "Reload",
    "SwitchWeapon",
    "Throw",
    "Melee",
    "Smoke",
    "Nothing",
];
const ONLY_MINDS: &str = "an entry can change only goals, actions, facts, targets, queries, measures, memories, vars, posts, squads, and which goals and actions the kinds have";

struct Checker<'a> {
    source: &'a Source,
    standard: &'a WrittenRules,
    own: WrittenRules,
    errors: Vec<Diagnostic>,
}

/// `standard` is what the entry lies over.
pub(super) fn check(source: &Source, standard: &WrittenRules) -> Result<(), Diagnostics> {
    let mut checker = Checker {
        source,
        standard,
        own: WrittenRules::parse(source.text()),
        errors: Vec::new(),
    };
    let tree = source.tree();
    for part in tree.root().children() {
        checker.part(part);
    }
    checker.names_of_the_match(&tree);
    if checker.errors.is_empty() {
        Ok(())
    } else {
        Err(checker.errors.into())
    }
}

fn name_of(entry: Node) -> String {
    let name = entry.field("name").and_then(Node::string);
    name.unwrap_or_default().to_lowercase()
}

impl Checker<'_> {
    fn refuse(&mut self, node: Node, cause: impl Into<String>, fix: &str) {
        self.errors
            .push(self.source.error(node.whole(), cause, fix));
    }

    fn part(&mut self, part: Node) {
        match part.label() {
            "format" | "last" | "posts" => {}
            "set" => part.children().step_by(2).for_each(|path| self.path(path)),
            "kinds" => part.children().for_each(|kind| self.kind(kind)),
            "vars" => part
                .children()
                .for_each(|var| self.measure_name(None, "vars", var)),
            "squads" => part
                .children()
                .for_each(|list| self.mind_list(Some("squads"), list)),
            "include" => self.refuse(part, "an entry is one file", "copy those rules into it"),
            _ => self.mind_list(None, part),
        }
    }

    fn mind_list(&mut self, section: Option<&str>, list: Node) {
        if !MIND_LISTS.contains(&list.label()) {
            let cause = format!("{:?} is not part of a mind", list.label());
            return self.refuse(list, cause, &format!("take it out: {ONLY_MINDS}"));
        }
        for entry in list.children() {
            match list.label() {
                "actions" => self.action(section, entry),
                "measures" => self.measure_name(section, "measures", entry),
                _ => {}
            }
        }
    }

    fn kind(&mut self, kind: Node) {
        if !self
            .standard
            .has(&EntryId::new(None, "kinds", &name_of(kind)))
        {
            let fix = "name one that is there: attacker, patroller, marksman or harvester";
            return self.refuse(kind, "an entry cannot add a kind of unit", fix);
        }
        for field in kind
            .children()
            .filter(|field| !KIND_FIELDS.contains(&field.label()))
        {
            let (reason, fix) = match field.label() {
                "vars" => (
                    "could set the match's own variables",
                    "give your variable a start",
                ),
                "personality" => ("is not open to an entry", "give the kind weights"),
                _ => (
                    "would change the unit's body, and not its mind",
                    "take it out: both sides have the same units",
                ),
            };
            self.refuse(field, format!("{:?} {reason}", field.label()), fix);
        }
    }

    /// A variable or a measure may be renamed for a match, so its name must mean nothing else.
    fn measure_name(&mut self, section: Option<&str>, list: &str, entry: Node) {
        let id = EntryId::new(section, list, &name_of(entry));
        let mut all = self.standard.entries().iter().chain(self.own.entries());
        if self.standard.has(&id) {
            if list == "vars" {
                let cause = format!("the match keeps {:?}", id.name);
                self.refuse(entry, cause, "read it, or make a variable of another name");
            }
        } else if let Some(other) = all.find(|other| other.name == id.name && **other != id) {
            let cause = format!("one of the {} is called {:?} too", other.list, id.name);
            self.refuse(entry, cause, "give it one word that nothing else is called");
        } else if !id.name.chars().all(is_in_a_name) {
            let cause = format!(
                "{:?} cannot be the name of a variable or a measure here",
                id.name
            );
            self.refuse(entry, cause, "use only letters, digits and _");
        }
    }

    fn action(&mut self, section: Option<&str>, action: Node) {
        for field in action.children().filter(|field| !field.is_none()) {
            match field.label() {
                // A squad's verb is a set of roles, which only suggest.
                "verb" if section.is_none() && !VERBS.contains(&field.word()) => {
                    let cause = format!("an entry cannot use the verb {}", field.word());
                    self.refuse(field, cause, &format!("use one of {}", VERBS.join(", ")));
                }
                "does" => field.children().for_each(|effect| self.effect(effect)),
                _ => {}
            }
        }
    }

    fn is_own_variable(&self, name: &str) -> bool {
        let var = EntryId::new(None, "vars", name);
        self.own.has(&var) && !self.standard.has(&var)
    }

    fn effect(&mut self, effect: Node) {
        let first = effect.children().next().and_then(Node::string);
        // A variable that nobody has is a mistake, which the compiler reports.
        let is_not_the_matchs = |var: &str| {
            !self
                .standard
                .has(&EntryId::new(None, "vars", &var.to_lowercase()))
        };
        let inner = || effect.children().skip(1).flat_map(Node::children);
        match effect.word() {
            "Remember" | "Forget" => {}
            "On" | "At" if inner().all(|inner| inner.word() == "Remember") => {}
            "Change" | "SetTo" | "SetFor" | "Spend"
                if first.as_deref().is_some_and(is_not_the_matchs) => {}
            "Else" => effect
                .children()
                .flat_map(Node::children)
                .for_each(|inner| self.effect(inner)),
            "OneOf" => {
                let choices = effect.children().flat_map(Node::children);
                let lists = choices.flat_map(|choice| choice.children().skip(1));
                lists
                    .flat_map(Node::children)
                    .for_each(|inner| self.effect(inner));
            }
            "If" | "Chance" => inner().for_each(|inner| self.effect(inner)),
            word => self.refuse(
                effect,
                format!("this {word} would change the world, and not only the mind"),
                "use effects only to change the entry's own variables and memories",
            ),
        }
    }

    /// A path of `set`, as `tune` writes them.
    fn path(&mut self, node: Node) {
        let path = node.string().unwrap_or_default().to_lowercase();
        let section = path.starts_with("squads.").then_some("squads");
        let parts = Vec::from_iter(path.split('.').skip(usize::from(section.is_some())));
        let is_allowed = match parts[..] {
            ["vars", name, ..] => self.is_own_variable(name),
            ["kinds", _, field, ..] => KIND_FIELDS.contains(&field),
            [list, name, ..] if list == "posts" || MIND_LISTS.contains(&list) => {
                let entry = EntryId::new(section, list, name);
                self.own.has(&entry) || self.standard.has(&entry)
            }
            _ => false,
        };
        if !is_allowed {
            let cause = format!("{path:?} is not a number of a mind");
            self.refuse(node, cause, &format!("take it out: {ONLY_MINDS}"));
        }
    }

    fn names_of_the_match(&mut self, tree: &Tree) {
        for (node, text) in name_strings(tree) {
            if let Some(name) = words_in(&text).find(|word| Arena::is_kept_by_the_match(word)) {
                let cause = format!("the match is scored by {name:?}");
                self.refuse(node, cause, "make a target of your own, with another name");
            }
        }
    }
}
