//! Some files that are layered together, and the names in them.

use std::collections::BTreeMap;
use std::ops::Range;

use ironwill_rules::MindKind;
use ironwill_syntax::{Node, Tree};
use ironwill_text::Source;

use crate::measures::FORMULA_WORDS;
use crate::place::{Place, inside_quotes, word_span};
use crate::roles::{Role, who_lists};
use crate::{FileKind, Language, List, Name, Occurrence};

/// A file, with what it defines and includes.
pub struct File {
    pub source: Source,
    pub kind: FileKind,
    pub definitions: Vec<Occurrence>,
    pub includes: Vec<Include>,
    /// The text without a quote that is never closed, which would turn the rest inside out.
    readable: Source,
}

/// The path of another file, as it is written.
pub struct Include {
    pub path: String,
    pub span: Range<usize>,
    /// The team whose own rules include it.
    pub team: Option<String>,
}

impl File {
    pub fn new(source: Source, kind: FileKind) -> Self {
        let tree = source.tree();
        let mended = without_open_quote(&source, &tree);
        let tree = mended.as_ref().map_or(tree, Source::tree);
        let (mut definitions, mut includes) = (Vec::new(), Vec::new());
        Place::for_each(&tree, kind, &mut |place| {
            let Some(span) = inside_quotes(place.node()) else {
                return;
            };
            let text = || place.node().string().unwrap_or_default();
            match place.role() {
                Some(Role::Definition(list)) => definitions.push(Occurrence {
                    name: Name::new(list, &text()),
                    span,
                    is_definition: true,
                }),
                Some(Role::File) => includes.push(Include {
                    path: text(),
                    span,
                    team: place.team(),
                }),
                _ => {}
            }
        });
        Self {
            readable: mended.unwrap_or_else(|| source.clone()),
            source,
            kind,
            definitions,
            includes,
        }
    }

    /// Whether an order `Rules`, which holds rules as text, has `name` in it.
    pub fn has_in_an_order(&self, name: &Name) -> bool {
        let tree = self.tree();
        let mut orders = tree
            .nodes()
            .filter(|node| node.label() == "order" && node.word() == "Rules");
        orders.any(|order| order.text().to_lowercase().contains(&name.key))
    }

    pub(crate) fn tree(&self) -> Tree<'_> {
        self.readable.tree()
    }
}

fn without_open_quote(source: &Source, tree: &Tree) -> Option<Source> {
    let error = tree
        .errors()
        .iter()
        .find(|error| error.cause.contains("no closing quote"))?;
    let (before, after) = source.text().split_at(error.span.start);
    Some(Source::new(
        source.name(),
        &format!("{before} {}", after.strip_prefix('"')?),
    ))
}

/// The names that some files give each other.
pub struct Scope<'a> {
    pub(crate) language: &'a Language,
    /// Each as it is first spelt.
    names: BTreeMap<Name, &'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(language: &'a Language, files: impl IntoIterator<Item = &'a File>) -> Self {
        let given = language.given.iter();
        let mut names =
            BTreeMap::from_iter(given.map(|(name, (spelt, _))| (name.clone(), spelt.as_str())));
        for file in files {
            for Occurrence { name, span, .. } in &file.definitions {
                names
                    .entry(name.clone())
                    .or_insert(&file.source.text()[span.clone()]);
            }
        }
        Self { language, names }
    }

    /// The entry called `text` in the first of `lists` that has one.
    pub(crate) fn find(&self, lists: &[List], text: &str) -> Option<Name> {
        let mut names = lists.iter().map(|&list| Name::new(list, text));
        names.find(|name| self.names.contains_key(name))
    }

    pub(crate) fn names_in(&self, list: List) -> impl Iterator<Item = &'a str> {
        let from_first = self.names.range(Name::new(list, "")..);
        from_first
            .take_while(move |(name, _)| name.list == list)
            .map(|(_, spelt)| *spelt)
    }

    /// The lists that have an entry called `text`.
    pub fn lists_with(&self, text: &str) -> impl Iterator<Item = List> {
        let key = text.to_lowercase();
        self.names
            .keys()
            .filter(move |name| name.key == key)
            .map(|name| name.list)
    }

    /// Whether `text` is a measure that the game itself has, or a word of formulas.
    pub fn is_standard_measure(&self, text: &str) -> bool {
        let mut patterns = self.language.measures.of_minds.0.iter().flatten();
        FORMULA_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
            || patterns.any(|pattern| {
                pattern
                    .text
                    .trim_start_matches("it.")
                    .eq_ignore_ascii_case(text)
            })
    }

    /// Every known name in `file`, in the order of the text.
    pub fn occurrences(&self, file: &File) -> Vec<Occurrence> {
        let mut all = Vec::new();
        Place::for_each(&file.tree(), file.kind, &mut |place| {
            all.extend(self.occurrences_in(place))
        });
        all
    }

    /// The name that holds, or ends at, the byte `offset` of `file`.
    pub fn occurrence_at(&self, file: &File, offset: usize) -> Option<Occurrence> {
        let tree = file.tree();
        let own = self.occurrences_in(&Place::at(&tree, file.kind, offset));
        // A formula has a word for each measure, and the cursor can be anywhere in a path.
        let quote = usize::from(own.len() == 1);
        own.into_iter()
            .find(|own| (own.span.start - quote..=own.span.end + quote).contains(&offset))
    }

    /// The names in the value at `place`.
    pub(crate) fn occurrences_in(&self, place: &Place) -> Vec<Occurrence> {
        let Some(role) = place.role() else {
            return Vec::new();
        };
        let (text, span) = written(place.node());
        let whole = |lists: &[List]| {
            // Only the whole of a string can be read through its escapes.
            let said = place.node().string();
            Some((
                self.find(lists, said.as_deref().unwrap_or(text))?,
                0..text.len(),
            ))
        };
        let in_measures = || {
            self.measures_in(text, &role)
                .into_iter()
                .filter_map(|found| found.subject)
                .collect()
        };
        let found: Vec<(Name, Range<usize>)> = match &role {
            Role::Definition(list) => whole(&[*list]).into_iter().collect(),
            Role::Name(lists) => whole(lists).into_iter().collect(),
            Role::Who => whole(&who_lists())
                .or_else(|| self.who(text))
                .into_iter()
                .collect(),
            Role::Fact(mind) => whole(List::of("facts", *mind).as_slice())
                .map_or_else(in_measures, |fact| vec![fact]),
            Role::NumberPath => self.names_in_path(text),
            Role::File => Vec::new(),
            _ => in_measures(),
        };
        let occurrence = |(name, inside): (Name, Range<usize>)| Occurrence {
            name,
            span: span.start + inside.start..span.start + inside.end,
            is_definition: matches!(role, Role::Definition(_)),
        };
        found.into_iter().map(occurrence).collect()
    }

    /// The name in `"squad alpha"`, or in `"alpha-2"`, which is one of several units.
    fn who(&self, text: &str) -> Option<(Name, Range<usize>)> {
        let is_noun = |word: &str| MindKind::ALL.iter().any(|mind| mind.noun() == word);
        let start = text
            .split_once(' ')
            .filter(|(noun, _)| is_noun(noun))
            .map_or(0, |(noun, _)| noun.len() + 1);
        let numbered = text
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u32>().is_ok());
        let ends = [text.len()]
            .into_iter()
            .chain(numbered.map(|(stem, _)| stem.len()));
        ends.filter(|&end| start < end)
            .find_map(|end| Some((self.find(&who_lists(), &text[start..end])?, start..end)))
    }

    /// The entry that a path such as `squads.goals.flank.weight` leads into, and the names after its field.
    fn names_in_path(&self, path: &str) -> Vec<(Name, Range<usize>)> {
        let mut parts = path
            .split('.')
            .scan(0, |start, part| {
                let span = *start..*start + part.len();
                *start = span.end + 1;
                Some((part, span))
            })
            .peekable();
        let mind = MindKind::ALL.into_iter().find(|mind| {
            parts
                .next_if(|(part, _)| mind.section() == Some(part))
                .is_some()
        });
        let mind = mind.unwrap_or(MindKind::Unit);
        let (Some((list, _)), Some((name, span))) = (parts.next(), parts.next()) else {
            return Vec::new();
        };
        let mut found = Vec::from_iter(
            self.find(List::of(list, mind).as_slice(), name)
                .map(|name| (name, span)),
        );
        let key_list = match parts.next().map(|(field, _)| field) {
            Some("cost" | "needs" | "holds" | "does") => "resources",
            Some("weights") => "goals",
            _ => "vars",
        };
        let lists = crate::roles::lists(
            &[
                key_list,
                "vars",
                "measures",
                "targets",
                "kinds",
                "buildings",
            ],
            &[mind],
        );
        found.extend(
            parts
                .next()
                .and_then(|(key, span)| Some((self.find(&lists, key)?, span))),
        );
        found
    }
}

/// The text of a string without its quotes, or else of a word, with its bytes.
pub(crate) fn written(node: Node<'_>) -> (&str, Range<usize>) {
    let span = inside_quotes(node).unwrap_or_else(|| word_span(node));
    let start = node.span().start;
    (&node.text()[span.start - start..span.end - start], span)
}
