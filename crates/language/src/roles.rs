//! What the text at a place stands for. A test renames every name of the built-in levels, which
//! fails if a place is missing here.

use ironwill_rules::MindKind;
use ironwill_syntax::{Bracket, Node, NodeKind};

use crate::place::{Entry, Place};
use crate::{FileKind, List};

pub(crate) enum Role {
    /// The name of a new entry, or of one that this layer changes.
    Definition(List),
    /// A name from the first of these lists that has it.
    Name(Vec<List>),
    /// A unit, a squad, a building, a kind or a team.
    Who,
    /// A measure or a formula, as the first of these minds that can would read it.
    Formula(Vec<MindKind>),
    /// A fact of this mind, or else a measure that serves as a counter.
    Fact(MindKind),
    /// A formula of a party's bid for a task.
    TaskFormula,
    /// A formula of the fields on a cell.
    FieldFormula,
    /// The path of a number, such as `goals.attack.weight`.
    NumberPath,
    /// The path of a file.
    File,
}

const THINGS: &[&str] = &["kinds", "buildings"];
const ANY_KIND: &[&str] = &["kinds", "buildings", "resources", "pickups", "signals"];
/// What the verb or the sensor of a plugin can take by name.
const ARGUMENTS: &[&str] = &[
    "kinds",
    "buildings",
    "pickups",
    "resources",
    "tasks",
    "upgrades",
];
const FORMULA_FIELDS: &str = "is measure rate value amount out_of needs speed sight damage_taken range damage cooldown accuracy stealth detection";
/// The lists of tuples that start with a formula.
const SCORING_FIELDS: &str = "factors add_factors costs add_costs extra_costs rates bid";

impl Place<'_> {
    /// `None` for prose, and for what is no name.
    pub(crate) fn role(&self) -> Option<Role> {
        let node = self.node();
        let is_effect = || self.fields().any(|field| field == "does");
        match (node.kind(), self.entry()) {
            (NodeKind::String, Some(entry)) => self.role_in_rules(entry),
            // A trigger's effects are those of a unit, a building or a team.
            (NodeKind::String, None) if is_effect() => {
                self.role_of_value(&[MindKind::Unit, MindKind::Building], "")
            }
            (NodeKind::String, None) => self.role_in_level(),
            (_, Some(entry)) if !node.word().is_empty() => match node.label() {
                "find" => Some(names(&["queries"], &[entry.mind, MindKind::Unit])),
                "of" if self.kind == FileKind::Mind => Some(names(&["targets"], &[entry.mind])),
                _ => None,
            },
            _ => None,
        }
    }

    fn role_in_rules(&self, entry: Entry) -> Option<Role> {
        let field = self.field();
        if field == "name" {
            let list = List::of(entry.list, entry.mind).filter(|_| entry.depth == 1);
            return list.map(Role::Definition);
        }
        if self.is_in(Bracket::Curly) {
            return self.role_of_key();
        }
        let minds = minds_of(entry);
        if self.is_in(Bracket::Round) && self.node().label().is_empty() {
            return self.role_of_value(&minds, entry.list);
        }
        let units = &[MindKind::Unit];
        Some(
            match field
                .trim_start_matches("add_")
                .trim_start_matches("remove_")
            {
                "include" => Role::File,
                "like" if entry.depth == 1 => names(&[entry.list], &[entry.mind]),
                "like" => names(&["queries"], &[entry.mind, MindKind::Unit]),
                "goals" if entry.list == "commanders" => names(&["goals"], &[MindKind::Commander]),
                "goals" | "inhibits" | "part_of" => names(&["goals"], &minds[..1]),
                "goal" => names(&["goals"], units),
                "actions" | "plan" => names(&["actions"], &minds[..1]),
                "target" | "for_each" | "around" | "of" => names(&["targets"], &minds),
                "kinds" if entry.list == "upgrades" => names(&["kinds"], units),
                "kinds"
                    if ["vars", "modifiers"].contains(&entry.list)
                        && minds[0] == MindKind::Building =>
                {
                    names(&["buildings"], units)
                }
                "kinds" => names(self.kinds_of_query(), units),
                "trains" | "avoided_by" => names(&["kinds"], units),
                "weapons" | "weapon" | "melee" | "grenade" | "smoke" => names(&["weapons"], units),
                "personality" => names(&["personalities"], units),
                "resource" | "uses" => names(&["resources"], units),
                "calls_for" | "pairs_with" => names(&["tasks"], units),
                "tags" => names(&["tags"], units),
                _ if is_among(field, FORMULA_FIELDS) => formula(&minds, entry.list),
                _ => return None,
            },
        )
    }

    /// A pickup is often called after the resource that it holds, so the query's `of` must decide.
    fn kinds_of_query(&self) -> &'static [&'static str] {
        let of = self
            .steps
            .iter()
            .rev()
            .find_map(|(node, _)| node.field("of"));
        match of.map_or("", Node::word) {
            "Pickups" => &["pickups"],
            "Deposits" | "Workings" => &["resources"],
            "Signals" => &["signals"],
            _ => ANY_KIND,
        }
    }

    fn role_of_key(&self) -> Option<Role> {
        let list = match self.field() {
            "set" => return Some(Role::NumberPath),
            "weights" => "goals",
            "vars" => "vars",
            _ => "resources",
        };
        Some(names(&[list], &[MindKind::Unit]))
    }

    /// For one of the values in order of a test, a condition, an effect, a verb or a plain tuple.
    fn role_of_value(&self, minds: &[MindKind], list: &str) -> Option<Role> {
        let field = self.field();
        let word = self.group()?.word();
        let name = |lists: &[&str]| Some(names(lists, minds));
        if self.kind == FileKind::Mind && self.fields().any(|field| field == "verb") {
            return None;
        }
        match (word, self.index()) {
            ("Equals" | "Differs" | "Put", 1) => None,
            ("", 0) if field == "against" => name(THINGS),
            ("", 0) if field == "is" => None,
            ("", 0)
                if is_among(field, SCORING_FIELDS)
                    || field == "does"
                    || field.starts_with("on_") =>
            {
                Some(formula(minds, list))
            }
            ("", _) => None,
            ("Below", 0) if ["wants", "needs", "goal"].contains(&field) => {
                Some(Role::Fact(minds[0]))
            }
            (
                "Is" | "Not" | "AtLeast" | "Equals" | "Differs" | "Set" | "Clear" | "Add" | "Put",
                0,
            ) => Some(Role::Fact(minds[0])),
            ("Above" | "Below" | "Count" | "Harm" | "Heal" | "Chance", 0) | (_, 1..) => {
                Some(formula(minds, list))
            }
            ("Known" | "Unknown" | "Remember" | "Forget" | "On" | "Each", _) => name(&["targets"]),
            ("Change" | "SetTo" | "Spend" | "SetFor", _) => name(&["vars"]),
            ("Carry" | "Take" | "Give" | "Stock" | "Plant" | "Want", _) => name(&["resources"]),
            ("Spawn", _) => name(&["kinds", "buildings", "pickups"]),
            ("Become", _) => name(THINGS),
            ("Drop" | "Toss" | "Pickup", _) => name(&["pickups"]),
            ("Signal", _) => name(&["signals"]),
            ("Mark" | "MarkAround", _) => name(&["fields"]),
            ("Best", _) => name(&["posts"]),
            _ => name(ordered_lists(word).unwrap_or(ARGUMENTS)),
        }
    }

    fn role_in_level(&self) -> Option<Role> {
        let units = &[MindKind::Unit];
        if self.is_in(Bracket::Curly) {
            return self.role_of_key();
        }
        if self.is_in(Bracket::Round) && self.node().label().is_empty() {
            return self.role_of_level_value();
        }
        let mut fields = self.fields().rev();
        let (field, list) = (fields.next()?, fields.next().unwrap_or_default());
        let define = |list| List::of(list, MindKind::Unit).map(Role::Definition);
        Some(
            match (
                field
                    .trim_start_matches("add_")
                    .trim_start_matches("remove_"),
                list,
            ) {
                ("name", "teams") => return define("teams"),
                ("name", "triggers" | "solution") => return define("triggers"),
                ("name", "units" | "buildings") | ("squad", _) => return define("units"),
                ("kind", "buildings" | "pickups") => names(&[list], units),
                ("kind", _) => names(THINGS, units),
                ("team" | "allies", _) => names(&["teams"], units),
                ("commander", _) => names(&["commanders"], units),
                ("resource", _) => names(&["resources"], units),
                ("personality", _) => names(&["personalities"], units),
                ("to" | "who", _) => Role::Who,
                ("goals", _) => names(&["goals"], units),
                ("actions", _) => names(&["actions"], units),
                ("goal", _) => names(&["goals"], &expected_minds(self.group()?)),
                ("action" | "using", _) => names(&["actions"], &expected_minds(self.group()?)),
                _ => return None,
            },
        )
    }

    /// For one of the values of a condition or an order.
    fn role_of_level_value(&self) -> Option<Role> {
        let word = self.group()?.word();
        let name = |lists: &[&str]| Some(names(lists, &[MindKind::Unit]));
        match (word, self.index()) {
            ("File", _) => Some(Role::File),
            ("AtLeast" | "Below", 1) | ("Outscores", 2) => {
                Some(Role::Formula(vec![MindKind::Unit, MindKind::Building]))
            }
            ("Pursues" | "HasGoal" | "KindGoal", 1) | ("SetGoal" | "Weight" | "Curve", _) => {
                name(&["goals"])
            }
            ("KindAction", 1) => name(&["actions"]),
            (
                "Near" | "Dead" | "Attack" | "Pursues" | "HasGoal" | "AtLeast" | "Below"
                | "Outscores",
                _,
            ) => Some(Role::Who),
            ("SquadWeight", _) => Some(names(&["goals"], &[MindKind::Squad])),
            ("KindGoal" | "KindAction", _) => name(&["kinds"]),
            ("QueryCost", _) => name(&["queries", "targets"]),
            ("Stock" | "Wants" | "Want", _) => name(&["resources"]),
            ("Built", _) => name(&["buildings"]),
            ("Lost" | "Have", _) => name(THINGS),
            ("Eliminate" | "Sees" | "Of", _) => name(&["teams"]),
            ("After", _) => name(&["triggers"]),
            ("Named", _) => name(&["orders"]),
            _ => name(ordered_lists(word)?),
        }
    }
}

/// For the words that are both a level's orders and a commander's verbs.
fn ordered_lists(word: &str) -> Option<&'static [&'static str]> {
    Some(match word {
        "Train" => &["kinds"],
        "Place" => &["buildings"],
        "Task" | "CallOff" => &["tasks"],
        "Upgrade" => &["upgrades"],
        _ => return None,
    })
}

/// The minds whose measures and targets an entry may read, the likeliest first.
fn minds_of(entry: Entry) -> Vec<MindKind> {
    let holder = entry.node.and_then(|node| node.field("of")).map(Node::word);
    match (entry.list, holder) {
        ("buildings", _) | ("vars" | "modifiers", Some("Building" | "Team")) => {
            vec![MindKind::Building]
        }
        ("posts", _) | ("vars", Some("Squad")) => vec![MindKind::Squad],
        ("weapons" | "vars" | "modifiers", _) => vec![MindKind::Unit, MindKind::Building],
        _ => vec![entry.mind],
    }
}

/// The minds that an expectation may be about, the likeliest first.
fn expected_minds(expectation: Node) -> Vec<MindKind> {
    let who = expectation
        .field("who")
        .and_then(Node::string)
        .unwrap_or_default();
    let is_named = |mind: &MindKind| {
        who.split_once(' ')
            .is_some_and(|(noun, _)| noun == mind.noun())
    };
    MindKind::ALL
        .into_iter()
        .find(is_named)
        .map_or(MindKind::ALL.to_vec(), |mind| vec![mind])
}

fn formula(minds: &[MindKind], list: &str) -> Role {
    match list {
        "tasks" => Role::TaskFormula,
        "fields" => Role::FieldFormula,
        _ => Role::Formula(minds.to_vec()),
    }
}

fn names(fields: &[&str], minds: &[MindKind]) -> Role {
    Role::Name(lists(fields, minds))
}

/// Each of `fields` for each of `minds`, without repeats.
pub(crate) fn lists(fields: &[&str], minds: &[MindKind]) -> Vec<List> {
    let mut lists = Vec::new();
    for &mind in minds {
        for list in fields.iter().filter_map(|field| List::of(field, mind)) {
            if !lists.contains(&list) {
                lists.push(list);
            }
        }
    }
    lists
}

/// The lists that [`Role::Who`] takes a name from.
pub(crate) fn who_lists() -> Vec<List> {
    lists(&["units", "kinds", "teams", "buildings"], &[MindKind::Unit])
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}
