//! What can be written at the cursor.

use std::collections::BTreeSet;
use std::ops::Range;

use ironwill_syntax::{NodeKind, Shape, TokenKind, Tree};

use crate::measures::{FORMULA_WORDS, Pattern, is_in_word};
use crate::place::{Place, inside_quotes};
use crate::roles::{Role, who_lists};
use crate::{File, FileKind, List, Name, Scope};

/// Stands for what is yet to be typed, so that the tree has a value at the cursor.
const PLACEHOLDER: &str = "x";

#[derive(Debug, Default)]
pub struct Completions {
    /// The bytes of the text that any of them replaces. They end at the cursor.
    pub span: Range<usize>,
    /// The likeliest first. They are not narrowed to what has been typed.
    pub items: Vec<Completion>,
}

#[derive(Debug)]
pub struct Completion {
    /// The name or the word.
    pub label: String,
    /// What is written for it, with the colon of a field or the quotes of a name.
    pub text: String,
    pub kind: CompletionKind,
    /// What it is, or how it is written, in a few words.
    pub detail: String,
    pub sentence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Field,
    Word,
    Name,
    Measure,
}

impl Completion {
    fn new(label: &str, kind: CompletionKind, detail: impl ToString, sentence: &str) -> Self {
        Self {
            label: label.to_owned(),
            text: label.to_owned(),
            kind,
            detail: detail.to_string(),
            sentence: sentence.to_owned(),
        }
    }
}

impl Scope<'_> {
    /// Only the text before the `cursor` decides the place, since that is all that is sure to be
    /// written yet.
    pub fn complete(&self, file: &File, cursor: usize) -> Completions {
        let text = file.source.text();
        let Some(before) = text.get(..cursor) else {
            return Completions::default();
        };
        let typed = format!("{before}{PLACEHOLDER}");
        let last = Tree::parse(&typed)
            .tokens(0..typed.len())
            .last()
            .map(|token| (token.kind, token.start));
        let mut completions = match last {
            Some((TokenKind::String, _)) => self.in_string(file, &format!("{typed}\""), cursor),
            Some((TokenKind::Word, start)) => Completions {
                span: start..cursor,
                items: self.outside_strings(file, before, start),
            },
            _ => Completions::default(),
        };
        let mut seen = BTreeSet::new();
        completions
            .items
            .retain(|item| seen.insert(item.label.to_lowercase()));
        completions
    }

    fn in_string(&self, file: &File, closed: &str, cursor: usize) -> Completions {
        let tree = Tree::parse(closed);
        let place = Place::at(&tree, file.kind, cursor);
        let (Some(role), Some(inside)) = (place.role(), inside_quotes(place.node())) else {
            return Completions::default();
        };
        let typed = closed.get(inside.start..cursor).unwrap_or_default();
        let is_formula = matches!(
            role,
            Role::Formula(_) | Role::TaskFormula | Role::FieldFormula
        );
        let start = if is_formula {
            typed.trim_end_matches(is_in_word).len()
        } else {
            0
        };
        let mut items = self.for_role(&place, &role);
        if let Role::Definition(list) = role {
            // Naming an entry of an earlier layer changes it.
            let is_here = |item: &Completion| {
                file.definitions
                    .iter()
                    .any(|own| own.name == Name::new(list, &item.label))
            };
            items.retain(|item| !is_here(item));
        }
        if is_formula {
            items.extend(
                FORMULA_WORDS
                    .map(|word| Completion::new(word, CompletionKind::Word, "in formulas", "")),
            );
        }
        Completions {
            span: inside.start + start..cursor,
            items,
        }
    }

    fn for_role(&self, place: &Place, role: &Role) -> Vec<Completion> {
        let lists = match role {
            Role::Definition(list) if place.entry().is_some() => vec![*list],
            Role::Name(lists) => lists.clone(),
            Role::Who => who_lists(),
            Role::Fact(mind) => Vec::from_iter(List::of("facts", *mind)),
            _ => Vec::new(),
        };
        let mut items = Vec::from_iter(lists.into_iter().flat_map(|list| self.names(list)));
        let is_counter = || {
            place
                .group()
                .is_some_and(|call| ["AtLeast", "Below", "Add"].contains(&call.word()))
        };
        if !matches!(role, Role::Fact(_)) || is_counter() {
            let has_candidate = place
                .fields()
                .any(|field| ["find", "queries", "posts"].contains(&field));
            let mut patterns = self.language.measures.of(role);
            patterns.retain(|pattern| has_candidate || !pattern.is_of_candidate());
            patterns.sort_by_key(|pattern| {
                (
                    !pattern.is_of_candidate(),
                    pattern.text.trim_start_matches("it.").contains('.'),
                    &pattern.text,
                )
            });
            items.extend(
                patterns
                    .into_iter()
                    .flat_map(|pattern| self.measures(pattern)),
            );
        }
        items
    }

    fn names(&self, list: List) -> Vec<Completion> {
        let item = |name| {
            let given = self.language.given.get(&Name::new(list, name));
            Completion::new(
                name,
                CompletionKind::Name,
                list.noun(),
                given.map_or("", |(_, sentence)| sentence),
            )
        };
        self.names_in(list).map(item).collect()
    }

    fn measures(&self, pattern: &Pattern) -> Vec<Completion> {
        let item = |subject: &str| {
            let [name, sentence] =
                [&pattern.text, &pattern.sentence].map(|text| text.replace("{}", subject));
            Completion::new(&name, CompletionKind::Measure, "measure", &sentence)
        };
        match pattern.subjects[..] {
            [] => vec![item("")],
            _ => pattern
                .subjects
                .iter()
                .flat_map(|&list| self.names_in(list))
                .map(item)
                .collect(),
        }
    }

    /// For the word that starts at the byte `start` of `before`, and may have no letter yet.
    fn outside_strings(&self, file: &File, before: &str, start: usize) -> Vec<Completion> {
        let typed = format!("{before}{PLACEHOLDER}");
        let tree = Tree::parse(&typed);
        let place = Place::at(&tree, file.kind, typed.len());
        if place.node().kind() != NodeKind::Word {
            return Vec::new();
        }
        let shapes = self.language.shapes(&place);
        if let Some(group @ Shape::Struct(..)) =
            shapes.group.filter(|_| place.node().label().is_empty())
        {
            return self.fields(file, &place, group, before.len());
        }
        let mut items = shapes.value.map_or(Vec::new(), |shape| self.words(shape));
        if let Some(Role::Name(lists)) = place.role() {
            let is_bare = |item: &Completion| {
                !item
                    .label
                    .contains(|letter: char| !letter.is_alphanumeric() && letter != '_')
            };
            items.extend(
                lists
                    .into_iter()
                    .flat_map(|list| self.names(list))
                    .filter(is_bare),
            );
        }
        if items.is_empty() && matches!(shapes.value, Some(Shape::Text | Shape::Any)) {
            items = self.quoted(file.kind, &before[..start]);
        }
        items
    }

    /// The names that could follow `before`, each in its quotes.
    fn quoted(&self, kind: FileKind, before: &str) -> Vec<Completion> {
        let typed = format!("{before}\"{PLACEHOLDER}\"");
        let tree = Tree::parse(&typed);
        let place = Place::at(&tree, kind, typed.len());
        let role = place
            .role()
            .filter(|role| !matches!(role, Role::Definition(_)));
        let mut items = role.map_or(Vec::new(), |role| self.for_role(&place, &role));
        items
            .iter_mut()
            .for_each(|item| item.text = ironwill_text::quoted(&item.label));
        items
    }

    fn words(&self, shape: &Shape) -> Vec<Completion> {
        if *shape == Shape::Bool {
            return ["true", "false"]
                .map(|word| Completion::new(word, CompletionKind::Word, "", ""))
                .into();
        }
        let item = |(word, values): &(String, Shape)| {
            let sentence = self.language.sentence(shape, word).unwrap_or_default();
            Completion::new(
                word,
                CompletionKind::Word,
                signature(word, values),
                sentence,
            )
        };
        shape.variants().iter().map(item).collect()
    }

    /// The fields of `group` that it does not have yet, those that it needs first.
    fn fields(&self, file: &File, place: &Place, group: &Shape, cursor: usize) -> Vec<Completion> {
        let start = place.group().map(|group| group.span().start);
        let tree = file.tree();
        let whole = tree.nodes().find(|node| Some(node.span().start) == start);
        let is_given = |name: &str| {
            let mut others = whole.into_iter().flat_map(|whole| whole.children());
            others.any(|other| {
                other.label() == name
                    && !(other.label_span().start..=other.label_span().end).contains(&cursor)
            })
        };
        let after = file.source.text()[cursor..].trim_start_matches(is_in_word);
        let colon = if after.trim_start().starts_with(':') {
            ""
        } else {
            ": "
        };
        let mut fields =
            Vec::from_iter(group.fields().iter().filter(|field| !is_given(&field.name)));
        // A query inside a target has no name, and the word before its brackets says the rest.
        if place.field() == "find" {
            fields.retain(|field| !["name", "gives", "like"].contains(&&*field.name));
        }
        fields.sort_by_key(|field| !field.required);
        let item = |field: &ironwill_syntax::Field| Completion {
            text: format!("{}{colon}", field.name),
            ..Completion::new(
                &field.name,
                CompletionKind::Field,
                sketch(&field.shape),
                self.language
                    .sentence(group, &field.name)
                    .unwrap_or_default(),
            )
        };
        fields.into_iter().map(item).collect()
    }
}

/// Longer than this, a sketch says only that there are more values.
const MAX_SKETCH: usize = 110;

/// How a value of this shape is written, in a line.
pub(crate) fn sketch(shape: &Shape) -> String {
    match (shape.given(), shape.to_string()) {
        (_, text) if text.chars().count() <= MAX_SKETCH => text,
        (Shape::Enum(..), _) => "a word".to_owned(),
        _ => "(…)".to_owned(),
    }
}

/// How a word is written with its `values`.
pub(crate) fn signature(word: &str, values: &Shape) -> String {
    format!("{word}{}", sketch(values))
}
