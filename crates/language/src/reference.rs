//! The manual's reference, made from the same sentences that an editor shows.

use std::fmt::Write;

use ironwill_rules::MindKind;
use ironwill_syntax::Shape;

use crate::completion::{signature, sketch};
use crate::measures::Pattern;
use crate::{Language, List};

/// A title, and the fields that lead from the top of a file to the type that it describes. A word
/// among them leads into that word's values.
type Section = (&'static str, &'static str);

const LEVELS: &[Section] = &[
    ("A level", ""),
    ("Maps", "map"),
    ("Teams", "teams"),
    ("Units", "units"),
    ("Buildings", "buildings"),
    ("Deposits", "deposits"),
    ("Pickups", "pickups"),
    ("Waves", "waves"),
    ("Timed orders", "orders"),
    ("Orders", "orders order"),
    ("Triggers", "triggers"),
    ("Lazy ways", "lazy"),
    ("Conditions", "win"),
    ("Puzzles", "puzzle"),
    ("Expectations", "expect"),
];

const RULES: &[Section] = &[
    ("A rule file", ""),
    ("The rules of squads, commanders and buildings", "command"),
    ("Goals", "goals"),
    ("Kinds of goal", "goals kind"),
    ("Curves", "goals factors"),
    ("Facts", "facts"),
    ("How a fact is sensed", "facts is"),
    ("Tests", "actions checks"),
    ("Conditions of plans", "actions needs"),
    ("Effects in plans", "actions effects"),
    ("Actions", "actions"),
    ("Claims", "actions claims"),
    ("Targets", "targets"),
    ("Queries", "queries"),
    ("Memories", "memories"),
    ("Derived measures", "measures"),
    ("Variables", "vars"),
    ("Kinds of unit", "kinds"),
    ("Routines", "kinds routines"),
    ("Zones", "kinds zones"),
    ("Kinds of building", "buildings"),
    ("Weapons", "weapons"),
    ("Resources", "resources"),
    ("Pickups", "pickups"),
    ("Signals", "signals"),
    ("Modifiers", "modifiers"),
    ("Fields", "fields"),
    ("Sources of fields", "fields source"),
    ("Personalities", "personalities"),
    ("Posts", "posts"),
    ("Centres of posts", "posts around"),
    ("Tasks", "tasks"),
    ("What a task fights", "tasks fights"),
    ("Upgrades", "upgrades"),
    ("Commanders", "commanders"),
    ("Tuning", "tuning"),
];

const TACTICS: &[Section] = &[
    ("Tactics", "squads actions verb"),
    ("Roles", "squads actions verb roles"),
    ("Where a role stands", "squads actions verb roles post"),
    ("What ends a step", "squads actions verb until"),
];

const EFFECTS: &str = "These can stand in any list of effects, such as an action's `does`. [The rule language](../language.md#effects) says \
    who the doer, the target and the subject are. An amount is a number, or a formula in quotes.";
const PLACEHOLDERS: &str = "A word in capitals stands for a name from your rules, so `stock.RESOURCE` is written as `stock.gold`.";

/// The name and the Markdown of each page.
pub fn reference(language: &Language) -> Vec<(&'static str, String)> {
    let page = |title: &str, opening: &str| Page {
        language,
        text: format!(
            "<!-- `ironwill reference` writes this page from the sentences in the source. -->\n# {title}\n\n{opening}\n"
        ),
    };
    let mut levels = page(
        "Levels",
        "These are the fields and words of a level. [Levels](../levels.md) has examples.",
    );
    levels.sections(&language.level, LEVELS);
    let mut rules = page(
        "Rule files",
        "These are the fields and words of a rule file, and of a level's `rules`. [Rules](../rules.md) has examples.",
    );
    rules.sections(&language.rules, RULES);
    let mut effects = page("Effects", EFFECTS);
    effects.members(find(&language.rules, "actions does"));
    let mut pages = vec![
        ("levels.md", levels),
        ("rules.md", rules),
        ("effects.md", effects),
    ];
    let minds = [
        ("units.md", "Units"),
        ("squads.md", "Squads"),
        ("commanders.md", "Commanders"),
        ("buildings.md", "Buildings"),
    ];
    for ((name, title), mind) in minds.into_iter().zip(MindKind::ALL) {
        let rules = mind
            .section()
            .map_or("at the top of a rule file".to_owned(), |section| {
                format!("in `{section}`")
            });
        let mut page = page(
            title,
            &format!(
                "These are the words for the rules of a {}, which stand {rules}. {PLACEHOLDERS}",
                mind.noun()
            ),
        );
        page.mind(mind);
        pages.push((name, page));
    }
    pages
        .into_iter()
        .map(|(name, page)| (name, page.text))
        .collect()
}

/// The struct or the enum to which `path` leads, through any lists and tuples.
fn find<'a>(top: &'a Shape, path: &str) -> &'a Shape {
    fn named(shape: &Shape) -> Option<&Shape> {
        match shape.given() {
            Shape::List(item) => named(item),
            Shape::Tuple(values) => values.iter().find_map(named),
            other => other.type_name().map(|_| other),
        }
    }
    let step = |shape: &'a Shape, name| {
        shape
            .field(name)
            .or(shape.variant(name))
            .map(|inner| named(inner).unwrap_or(inner))
    };
    path.split_whitespace()
        .try_fold(top, step)
        .unwrap_or(&Shape::Any)
}

struct Page<'a> {
    language: &'a Language,
    text: String,
}

impl Page<'_> {
    fn heading(&mut self, title: &str, opening: &str) {
        writeln!(self.text, "\n## {title}\n\n{opening}").ok();
    }

    fn sections(&mut self, top: &Shape, sections: &[Section]) {
        for (title, path) in sections {
            let shape = find(top, path);
            let opening = match (path.rsplit(' ').next().unwrap_or_default(), shape.fields()) {
                ("", _) => "These fields stand at the top of the file.".to_owned(),
                ("command", _) => {
                    "These lists stand in `squads`, in `command` and in `structures`.".to_owned()
                }
                (field, []) => format!(
                    "These words are written in `{field}`, and wherever else one of their sort is."
                ),
                (field, _) => format!("These fields are written in `{field}`."),
            };
            self.heading(title, &opening);
            self.members(shape);
        }
    }

    fn members(&mut self, shape: &Shape) {
        self.text.push('\n');
        self.fields(shape, "");
        for (word, values) in shape.variants() {
            let sentence = self.language.sentence(shape, word).unwrap_or_default();
            let has_own_fields = values
                .fields()
                .iter()
                .any(|field| self.language.sentence(values, &field.name).is_some());
            let is_query = values.type_name() == Some("QuerySpec");
            match sentence
                .strip_prefix('`')
                .and_then(|rest| rest.split_once('`'))
                .filter(|(example, _)| example.starts_with(word))
            {
                Some((example, rest)) => writeln!(self.text, "- **`{example}`**{rest}"),
                None if is_query => writeln!(
                    self.text,
                    "- **`{word}(…)`**, with [the fields of a query](rules.md#queries). {sentence}"
                ),
                None if has_own_fields => writeln!(self.text, "- **`{word}(…)`**. {sentence}"),
                None => writeln!(self.text, "- **`{}`**. {sentence}", signature(word, values)),
            }
            .ok();
            if has_own_fields && !is_query {
                self.fields(values, "  ");
            }
        }
    }

    fn fields(&mut self, shape: &Shape, indent: &str) {
        for field in shape.fields() {
            let sentence = self
                .language
                .sentence(shape, &field.name)
                .unwrap_or_default();
            let is_said = ["required", "must be given"]
                .iter()
                .any(|words| sentence.contains(words));
            let required = (field.required && !is_said).then(|| "required".to_owned());
            let notes = Vec::from_iter(short_form(&field.shape).into_iter().chain(required));
            let notes = if notes.is_empty() {
                String::new()
            } else {
                format!(" *({})*", notes.join("; "))
            };
            writeln!(
                self.text,
                "{indent}- **`{}`**{notes}. {sentence}",
                field.name
            )
            .ok();
            // A verb's argument can be a word that has no section of its own.
            for (word, _) in field.shape.variants().iter().filter(|_| !indent.is_empty()) {
                if let Some(sentence) = self.language.sentence(&field.shape, word) {
                    writeln!(self.text, "{indent}  - **`{word}`**. {sentence}").ok();
                }
            }
        }
    }

    fn mind(&mut self, mind: MindKind) {
        let language = self.language;
        let calls = &language.calls[mind];
        if mind == MindKind::Squad {
            self.sections(&language.rules, TACTICS);
        }
        let words = [
            ("Verbs", "An action's `verb` is one of these.", &calls.verbs),
            (
                "Sensors",
                "A target's `find` is one of these, or the name of a query.",
                &calls.sensors,
            ),
            (
                "Candidates",
                "A query's `of` is one of these.",
                &calls.generators,
            ),
        ];
        for (title, opening, shape) in words
            .into_iter()
            .filter(|(.., shape)| !shape.variants().is_empty())
        {
            self.heading(title, opening);
            self.members(shape);
        }
        let (of_candidates, own) = language.measures.of_minds[mind]
            .iter()
            .partition(|pattern| pattern.is_of_candidate());
        self.measures("Measures", "Factors, tests and formulas read these.", own);
        self.measures(
            "Measures of a candidate",
            "A query reads these, beside the measures above.",
            of_candidates,
        );
        if mind == MindKind::Squad {
            let of_tasks = language.measures.of_tasks.iter().collect();
            self.measures(
                "Measures of a bid",
                "The formulas of a task read these. A party is a squad, or a fighter alone.",
                of_tasks,
            );
        }
    }

    fn measures(&mut self, title: &str, opening: &str, mut patterns: Vec<&Pattern>) {
        self.heading(title, &format!("{opening}\n"));
        patterns.retain(|pattern| !pattern.sentence.is_empty());
        patterns.sort_by_key(|pattern| &pattern.text);
        for pattern in patterns {
            let name = pattern.text.replace(
                "{}",
                &pattern
                    .subjects
                    .first()
                    .map(placeholder)
                    .unwrap_or_default(),
            );
            writeln!(self.text, "- **`{name}`**. {}", pattern.sentence).ok();
        }
    }
}

/// Such as `TARGET`.
fn placeholder(list: &List) -> String {
    let noun = list.noun();
    let last = noun.rsplit(' ').next().unwrap_or_default();
    if last == "unit" {
        "KIND".to_owned()
    } else {
        last.to_uppercase()
    }
}

/// How a value is written, unless it has a section of its own.
fn short_form(shape: &Shape) -> Option<String> {
    let has_values = shape
        .variants()
        .iter()
        .any(|(_, values)| *values != Shape::Nothing);
    let form = sketch(shape).replace(" | ", ", ");
    let is_short =
        !has_values && shape.fields().is_empty() && !form.contains('…') && form != "a word";
    is_short.then_some(form)
}
