//! The limit on what an entry can make a mind do in one thought. It is counted from the rules, so an
//! entry is refused before it plays, and never slowed in a match.

use ironwill_mind::editing::{EntryId, WrittenRules, argument, read};
use ironwill_syntax::Tree;

use super::{name_strings, words_in};

const MAX_NEW_ENTRIES: usize = 48;
/// In readings of a measure.
const MAX_WORK: u32 = 8_000;
/// How many candidates a query for units, buildings or things is taken to have.
const THINGS: u32 = 10;
/// A measure that takes a search for a path counts as so many readings.
const PATH_SEARCH: u32 = 20;
const PATH_MEASURES: [&str; 7] = [
    "walk",
    "walk_from",
    "detour",
    "steps",
    "reachable",
    "exposure",
    "territory",
];
const GROUND: [&str; 4] = ["Cells", "Cover", "Refuges", "Shelters"];
const DEFAULT_WITHIN: f32 = 6.0;

/// The error is a cause and a fix.
pub(super) fn check(rules: &WrittenRules, standard: &WrittenRules) -> Result<(), (String, String)> {
    let new = rules
        .entries()
        .iter()
        .filter(|entry| !standard.has(entry))
        .count();
    if new > MAX_NEW_ENTRIES {
        let cause =
            format!("it adds {new} goals, actions and other rules, and can add {MAX_NEW_ENTRIES}");
        return Err((cause, "leave some out".to_owned()));
    }
    let added = |entry: &EntryId| work(rules, entry).saturating_sub(work(standard, entry));
    let all = Vec::from_iter(rules.entries().iter().map(|entry| (added(entry), entry)));
    let total = all
        .iter()
        .fold(0, |sum: u32, (work, _)| sum.saturating_add(*work));
    match all
        .iter()
        .max_by_key(|(work, _)| *work)
        .filter(|_| total > MAX_WORK)
    {
        Some((most, entry)) => Err((
            format!("it adds {total} readings of measures to each thought, and can add {MAX_WORK}"),
            format!(
                "{:?} under {} has {most} of them; give it a smaller within, fewer measures, or none that needs a path",
                entry.name, entry.list
            ),
        )),
        None => Ok(()),
    }
}

fn work(rules: &WrittenRules, entry: &EntryId) -> u32 {
    let fields = match &*entry.list {
        "targets" => query_of(rules, entry),
        "posts" | "goals" | "actions" | "facts" | "vars" => fields_of(rules, entry),
        // Queries and measures count where they are used.
        _ => return 0,
    };
    // A goal that chooses for itself runs its target's query again, and is scored for each candidate.
    let chooses_among = value_in(&fields, "for_each")
        .and_then(read::<String>)
        .filter(|_| entry.list == "goals")
        .map(|name| EntryId::new(entry.section.as_deref(), "targets", &name.to_lowercase()));
    let (candidates, of_query) = match &chooses_among {
        Some(target) => (
            candidates(target, &query_of(rules, target)),
            work(rules, target),
        ),
        None => (candidates(entry, &fields), 0),
    };
    let named = fields
        .iter()
        .filter(|(field, _)| !["about", "says"].contains(&&**field));
    let readings = named.map(|(_, text)| readings(rules, entry, text));
    readings
        .fold(1, u32::saturating_add)
        .saturating_mul(candidates)
        .saturating_add(of_query)
}

fn value_in<'a>(fields: &'a [(String, String)], name: &str) -> Option<&'a str> {
    Some(&fields.iter().find(|(own, _)| own == name)?.1)
}

/// For how many candidates the measures in the `fields` of `entry` are read.
fn candidates(entry: &EntryId, fields: &[(String, String)]) -> u32 {
    let number = |name| value_in(fields, name).and_then(read::<f32>);
    if entry.list == "posts" || value_in(fields, "of").is_some_and(|of| GROUND.contains(&of)) {
        let side = 2.0 * number("within").unwrap_or(DEFAULT_WITHIN) + 1.0;
        (side * side).max(number("nearest").unwrap_or_default()) as u32
    } else if entry.list == "targets" {
        THINGS
    } else {
        1
    }
}

/// The fields of `entry`, and then those of the entries that it is `like`.
fn fields_of(rules: &WrittenRules, entry: &EntryId) -> Vec<(String, String)> {
    let own = |like: EntryId| {
        let fields = rules.fields(&like);
        Vec::from_iter(fields.map(|(field, text)| (field.to_owned(), text.to_owned())))
    };
    rules.lineage(entry).flat_map(own).collect()
}

/// The fields that a target gives its query, and then those of the named query that it starts from.
fn query_of(rules: &WrittenRules, target: &EntryId) -> Vec<(String, String)> {
    let call = rules.field(target, "find").unwrap_or_default();
    let tree = Tree::parse(call);
    let own = tree
        .root()
        .children()
        .map(|field| (field.label().to_owned(), field.canonical()));
    let like = argument(call, "like").and_then(|like| read::<String>(&like));
    let name = like.as_deref().unwrap_or(tree.root().word());
    let named =
        [target.section.as_deref(), None].map(|section| EntryId::new(section, "queries", name));
    own.chain(named.iter().flat_map(|query| fields_of(rules, query)))
        .collect()
}

/// How many measures the RON value `text` reads, with those behind each derived one.
fn readings(rules: &WrittenRules, user: &EntryId, text: &str) -> u32 {
    // A derived measure can use only those before it.
    let earlier = rules
        .list(user.section.as_deref(), "measures")
        .take_while(|measure| *measure != user);
    let earlier = Vec::from_iter(earlier);
    let of_word = |word: &str| match earlier.iter().find(|measure| measure.name == word) {
        Some(measure) => readings(
            rules,
            measure,
            rules.field(measure, "is").unwrap_or_default(),
        )
        .saturating_add(1),
        None if PATH_MEASURES.contains(&word) => PATH_SEARCH,
        None => u32::from(word != "it"),
    };
    let tree = Tree::parse(text);
    let of_string =
        |(_, string): (_, String)| words_in(&string).map(of_word).fold(0, u32::saturating_add);
    name_strings(&tree)
        .map(of_string)
        .fold(0, u32::saturating_add)
}
