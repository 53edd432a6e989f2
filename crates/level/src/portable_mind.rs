//! Taking a mind out of one level as a rule file, and into another.

use std::collections::BTreeSet;

use ironwill_mind::Mistake;
use ironwill_mind::editing::{EditStep, EntryId, RuleEdit, WrittenRules, quoted, read};
use ironwill_rules::TeamId;

use crate::Level;

/// The lists that say how minds think.
const MIND_LISTS: [&str; 8] = [
    "goals", "actions", "facts", "targets", "queries", "measures", "memories", "posts",
];
/// The other lists that those can name.
const NAMED_LISTS: [&str; 4] = ["vars", "resources", "signals", "fields"];
/// The lists whose entries have goals.
const OWNER_LISTS: [&str; 2] = ["kinds", "commanders"];

impl Level {
    /// A rule file with the changes to the player's minds since `base`. It also has whatever those
    /// need of this level's own rules, so that it stands on the standard rules alone.
    pub fn mind_file(&self, base: &WrittenRules) -> Option<String> {
        let rules = self.rule_entries(Some(TeamId::PLAYER));
        let mut changes = rules.edit_from(base);
        changes.steps.retain(|step| match step {
            EditStep::Add(entry) | EditStep::Set(entry, _, Some(_)) => {
                MIND_LISTS.contains(&&*entry.list)
            }
            EditStep::Give { owner, .. } => OWNER_LISTS.contains(&&*owner.list),
            _ => false,
        });
        changes.steps.first()?;
        let is_standard = self.is_standard();
        let own = rules.entries().iter().filter(|entry| !is_standard(entry));
        let mut file = RuleEdit::default();
        for entry in needed_by(&changes, own.collect(), &rules) {
            file = file.then(rules.definition(entry));
        }
        for step in &changes.steps {
            if let EditStep::Give { owner, .. } = step
                && let Some(like) = rules.lineage(owner).skip(1).find(|like| is_standard(like))
                && !is_standard(owner)
            {
                file = file.then(owner.set("like", quoted(&like.name)));
            }
        }
        Some(file.then(changes).to_file())
    }

    /// The edit that gives the player's team the mind in the rule file `text`. What the file gives
    /// to a kind that this level lacks goes to the kind that it is `like`.
    pub fn mind_edit(&self, text: &str) -> Result<RuleEdit, Mistake> {
        let (rules, file) = (
            self.rule_entries(Some(TeamId::PLAYER)),
            WrittenRules::parse(text),
        );
        let mut edit = RuleEdit::from_file(text)?;
        let (is_standard, written) = (self.is_standard(), std::mem::take(&mut edit.steps));
        for step in &written {
            match step {
                EditStep::Give {
                    owner,
                    set,
                    name,
                    on,
                } => {
                    let known = file
                        .lineage(owner)
                        .find(|kind| rules.has(kind))
                        .ok_or_else(|| {
                            Mistake::new(
                                format!("this level has no {}", owner.name),
                                "take it into one that has",
                            )
                        })?;
                    let give = |on| EditStep::Give {
                        owner: known.clone(),
                        set: set.clone(),
                        name: name.clone(),
                        on,
                    };
                    // A kind that is not here cannot overrule what is said of one that is.
                    edit.steps.extend(
                        (known == *owner || !written.contains(&give(!on))).then(|| give(*on)),
                    );
                }
                EditStep::Add(entry) if OWNER_LISTS.contains(&&*entry.list) => {}
                EditStep::Set(entry, field, _)
                    if OWNER_LISTS.contains(&&*entry.list) && field == "like" => {}
                // A goal that the file defines takes the place of one of that name, and does not mix with it.
                EditStep::Add(goal)
                    if rules.has(goal)
                        && !is_standard(goal)
                        && file.field(goal, "wants").is_some() =>
                {
                    let others = rules
                        .fields(goal)
                        .filter(|(field, _)| file.field(goal, field).is_none() && *field != "like");
                    edit.steps.extend(
                        others
                            .map(|(field, _)| EditStep::Set(goal.clone(), field.to_owned(), None)),
                    );
                }
                EditStep::Set(_, field, _) if field.starts_with("add_") => {
                    edit.steps.push(step.clone())
                }
                _ if rules.reflect(&step.clone().into()) => {}
                _ => edit.steps.push(step.clone()),
            }
        }
        match edit
            .steps
            .iter()
            .find(|step| self.puzzle.is_some() && changes_what_is_possible(step))
        {
            Some(step) => Err(Mistake::new(
                format!(
                    "it changes {} under {}, which a puzzle does not allow",
                    step.entry().name,
                    step.entry().list
                ),
                "take it into another level",
            )),
            None => Ok(edit),
        }
    }

    /// Tells whether the standard rules have an entry.
    fn is_standard(&self) -> impl Fn(&EntryId) -> bool + use<> {
        let layers = Vec::from_iter(
            self.files
                .standard
                .iter()
                .map(|source| WrittenRules::parse(source.text())),
        );
        move |entry| layers.iter().any(|rules| rules.has(entry))
    }
}

/// Whether `step` changes what units are or can do, and not only what they choose.
fn changes_what_is_possible(step: &EditStep) -> bool {
    let EntryId { section, list, .. } = step.entry();
    let is_deed = matches!(step, EditStep::Set(_, field, _) if field == "does");
    let is_choice = MIND_LISTS.contains(&&**list)
        && (list != "actions" || section.as_deref() == Some("squads"));
    !matches!(step, EditStep::Give { .. }) && (is_deed || !is_choice)
}

/// Those of `entries` that `changes` name, directly or not, and the actions that bring about the
/// facts among them. They keep their order.
fn needed_by<'a>(
    changes: &RuleEdit,
    mut entries: Vec<&'a EntryId>,
    rules: &WrittenRules,
) -> Vec<&'a EntryId> {
    let mut named = BTreeSet::new();
    for step in &changes.steps {
        named.insert(step.entry().name.clone());
        match step {
            EditStep::Set(_, field, Some(value)) => named.extend(names_in(field, value)),
            EditStep::Give { name, .. } => drop(named.insert(name.to_lowercase())),
            _ => {}
        }
    }
    entries.retain(|entry| {
        MIND_LISTS
            .iter()
            .chain(&NAMED_LISTS)
            .any(|list| *list == entry.list)
    });
    let mut needed = BTreeSet::new();
    loop {
        let is_needed = |entry: &EntryId| {
            let effects = ["effects", "does"]
                .into_iter()
                .filter_map(|field| rules.field(entry, field));
            let mut changed = effects.flat_map(|text| names_in("effects", text));
            named.contains(&entry.name)
                || changed.any(|name| needed.iter().any(|own: &&EntryId| own.name == name))
        };
        let Some(&next) = entries
            .iter()
            .find(|entry| !needed.contains(*entry) && is_needed(entry))
        else {
            break;
        };
        needed.insert(next);
        named.extend(
            rules
                .fields(next)
                .flat_map(|(field, text)| names_in(field, text)),
        );
    }
    entries.retain(|entry| needed.contains(entry));
    entries
}

/// The words of a field that may be names. Those of a sentence for people are not.
fn names_in(field: &str, text: &str) -> Vec<String> {
    let is_sentence = ["about", "says"].contains(&field) && read::<String>(text).is_some();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
    words
        .filter(|word| !word.is_empty() && !is_sentence)
        .map(str::to_lowercase)
        .collect()
}
