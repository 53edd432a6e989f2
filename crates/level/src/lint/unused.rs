//! Warnings about entries that nothing uses. A misspelt name adds such an entry instead of changing
//! the intended one.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use ironwill_mind::{Key, Mistake, Rules, nearest_name};
use ironwill_rules::{MindKind, OTHER_TEAM_FACT, Rulebook};
use ironwill_text::{Source, Syntax};

use crate::{Files, builtin};

/// The maximum length of a mention. Longer text is a row of a map, or a message for the player.
const MAX_MENTION_LENGTH: usize = 402;

/// The names that some files mention, in lower case.
#[derive(Default)]
struct Mentions {
    /// The names that follow `name:`.
    defined: BTreeSet<String>,
    used: BTreeSet<String>,
}

impl Mentions {
    fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> Self {
        let mut mentions = Self::default();
        for source in sources {
            let mut field = "";
            for (range, syntax) in source
                .syntax()
                .into_iter()
                .filter(|(range, _)| range.len() <= MAX_MENTION_LENGTH)
            {
                match syntax {
                    Syntax::Field => field = &source.text()[range],
                    // The rows of a map are most of a large level.
                    Syntax::Text if field == "map" => {}
                    Syntax::Text | Syntax::Word => mentions.note(field, &source.text()[range]),
                    _ => {}
                }
            }
        }
        mentions
    }

    fn note(&mut self, field: &str, text: &str) {
        let text = ron::from_str(text)
            .unwrap_or_else(|_| text.to_owned())
            .to_lowercase();
        match field {
            "name" => drop(self.defined.insert(text)),
            "about" | "say" | "says" => {}
            _ => {
                // A name can be part of a measure, which in turn can be part of a formula.
                let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                for word in words.chain(text.split('.')).chain([&*text]) {
                    if !self.used.contains(word) {
                        self.used.insert(word.to_owned());
                    }
                }
            }
        }
    }
}

fn unused_actions<V>(rules: &Rules<V>) -> Vec<&str> {
    let is_unused = |action| {
        rules
            .goals()
            .iter()
            .all(|(goal, _)| !rules.actions_for(goal).contains(&action))
    };
    rules
        .actions()
        .iter()
        .filter(|&(action, _)| is_unused(action))
        .map(|(_, name)| name)
        .collect()
}

/// Whether the player or a command-line flag can bring the entry into a game, without any file
/// referring to it.
fn is_selectable(list: &[&str], name: &str, rules: &Rulebook) -> bool {
    match list {
        ["buildings"] => rules
            .names
            .buildings
            .get(name)
            .is_some_and(|kind| !rules.building(kind).needs.is_empty()),
        ["tasks"] => rules
            .names
            .tasks
            .get(name)
            .is_some_and(|kind| !rules.task(kind).about.is_empty()),
        ["upgrades" | "commanders"] => true,
        _ => false,
    }
}

/// Everything that the `own` sources define should be used by this level. Other files may hold more
/// than the level needs, so only their likely typos are reported.
pub(crate) fn warnings(rulebooks: &[&Rulebook], files: &Files, own: &[&Source]) -> Vec<Mistake> {
    let included = files
        .others
        .iter()
        .filter(|(path, _)| path.to_lowercase().ends_with(".ron"))
        .map(|(_, source)| source);
    let all = included
        .chain([&files.level])
        .chain(files.overrides.iter().map(|over| &over.source));
    // Most entries are standard or used, and then neither needs to be read.
    let used = LazyCell::new(|| Mentions::of(all).used);
    let own = LazyCell::new(|| Mentions::of(own.iter().copied()).defined);
    let Some(standard) = builtin::STANDARD.as_ref() else {
        return Vec::new();
    };
    let unused_in_all = |kind| {
        let lists = Vec::from_iter(rulebooks.iter().map(|rules| unused_actions(rules.of(kind))));
        Vec::from_iter(
            lists[0]
                .iter()
                .copied()
                .filter(|name| lists.iter().all(|list| list.contains(name))),
        )
    };
    let idle = MindKind::ALL.map(unused_in_all);

    let mut warnings = Vec::new();
    for rules in rulebooks {
        for ((list, names), (_, standard)) in rules.spec.lists().into_iter().zip(standard.lists()) {
            let list = &list[..];
            let is_unused = |name: &str| match list {
                ["actions"] => idle[0].contains(&name),
                ["squads", "actions"] => idle[1].contains(&name),
                ["command", "actions"] => idle[2].contains(&name),
                ["structures", "actions"] => idle[3].contains(&name),
                // Every squad has every goal, nothing names a modifier, and variables have a warning
                // of their own.
                ["squads", "goals"] | ["vars" | "modifiers"] => false,
                ["goals"]
                    if [rules.goals.obey, rules.goals.idle]
                        .iter()
                        .any(|&goal| &rules.mind.goals()[goal] == name) =>
                {
                    false
                }
                _ => !used.contains(&name.to_lowercase()) && name != OTHER_TEAM_FACT,
            };
            let (unused, others): (Vec<&str>, _) = names
                .into_iter()
                .partition(|name| !standard.contains(name) && is_unused(name));
            for name in unused {
                let meant = nearest_name(name, others.iter().copied());
                let is_selectable = is_selectable(list, name, rules);
                let is_typo =
                    meant.is_some_and(|meant| !is_selectable || is_one_edit_from(name, meant));
                if is_typo || own.contains(&name.to_lowercase()) && !is_selectable {
                    let warning = warning(list, name, meant)
                        .within(list.iter().map(|field| Key::Field(field)));
                    warnings.extend((!warnings.contains(&warning)).then_some(warning));
                }
            }
        }
    }
    warnings
}

/// Whether the names differ by one letter that is added, removed, changed or swapped with the next.
fn is_one_edit_from(name: &str, other: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()) == 1
}

fn warning(list: &[&str], name: &str, meant: Option<&str>) -> Mistake {
    let cause = match list.last() {
        Some(&"actions") => {
            format!("{name:?} is a new action, and no goal has a use for its effects")
        }
        _ => format!(
            "{name:?} is a new entry of {}, and nothing uses it",
            list.join(".")
        ),
    };
    let fix = meant.map_or("use it, or take it out".to_owned(), |meant| {
        format!("did you mean to change {meant:?}?")
    });
    Mistake::new(cause, fix).within([Key::Named(name.to_owned()), Key::Field("name")])
}
