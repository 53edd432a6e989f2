//! The names that files define, and the places where they stand.

use std::ops::Range;

use ironwill_rules::MindKind;

/// A list of named things. Each kind of mind has its own goals, actions, facts, targets, measures
/// and queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct List {
    /// Its field in a file.
    pub field: &'static str,
    pub section: Option<&'static str>,
}

/// Each list's field, what one of its entries is called, and whether each kind of mind has its own.
const LISTS: [(&str, &str, bool); 25] = [
    ("goals", "goal", true),
    ("actions", "action", true),
    ("facts", "fact", true),
    ("targets", "target", true),
    ("measures", "measure", true),
    ("queries", "query", true),
    ("vars", "variable", false),
    ("kinds", "kind of unit", false),
    ("buildings", "kind of building", false),
    ("resources", "resource", false),
    ("weapons", "weapon", false),
    ("pickups", "kind of pickup", false),
    ("signals", "signal", false),
    ("fields", "field", false),
    ("modifiers", "modifier", false),
    ("personalities", "personality", false),
    ("posts", "post", false),
    ("tasks", "kind of task", false),
    ("upgrades", "upgrade", false),
    ("commanders", "kind of commander", false),
    ("teams", "team", false),
    ("triggers", "trigger", false),
    // The units, squads and buildings that a level gives names to.
    ("units", "name in this level", false),
    ("orders", "order", false),
    ("tags", "tag", false),
];

/// The groups of lists whose names can stand in the same places, and so must differ.
const RIVALS: [&[&str]; 3] = [
    &["kinds", "buildings", "teams", "units"],
    &["kinds", "buildings", "resources", "pickups", "signals"],
    &["vars", "measures"],
];

impl List {
    /// The list in `field`, as `mind` sees it. A memory is a target.
    pub(crate) fn of(field: &str, mind: MindKind) -> Option<Self> {
        let field = if field == "memories" {
            "targets"
        } else {
            field
        };
        let &(field, _, is_own) = LISTS.iter().find(|list| list.0 == field)?;
        Some(Self {
            field,
            section: mind.section().filter(|_| is_own),
        })
    }

    /// Such as "squad's goal".
    pub fn noun(self) -> String {
        let noun = LISTS
            .iter()
            .find(|list| list.0 == self.field)
            .map_or("", |list| list.1);
        let mut minds = MindKind::ALL.into_iter();
        match minds.find(|mind| self.section.is_some() && mind.section() == self.section) {
            Some(mind) => format!("{}'s {noun}", mind.noun()),
            None => noun.to_owned(),
        }
    }

    /// Whether one name in both lists could be taken for the other.
    pub fn clashes_with(self, other: Self) -> bool {
        let has_both =
            |group: &&[&str]| group.contains(&self.field) && group.contains(&other.field);
        self == other || self.field != other.field && RIVALS.iter().any(has_both)
    }
}

/// An entry of a list, whichever layers write it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub list: List,
    /// In lower case, since letter case does not matter.
    pub key: String,
}

impl Name {
    pub fn new(list: List, name: &str) -> Self {
        Self {
            list,
            key: name.to_lowercase(),
        }
    }
}

/// A place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub name: Name,
    /// The bytes of just the name, without quotes or the rest of a formula.
    pub span: Range<usize>,
    /// Whether an entry is given this name here.
    pub is_definition: bool,
}
