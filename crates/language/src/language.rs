//! The words that a game gives its files, each with its form and its sentence.

use std::collections::BTreeMap;

use ironwill_level::Level;
use ironwill_mind::{GameVocabulary, ProblemSpec, RulesSpec, TypeSentences};
use ironwill_rules::{MindKind, PerMind, QuerySpec, Registrations, Registry, RuleFile, Tag};
use ironwill_syntax::{Bracket, Node, Shape};
use ironwill_text::Source;
use serde::de::IgnoredAny;

use crate::measures::Measures;
use crate::place::Place;
use crate::{FileKind, List, Name};

/// The words that start a query.
const QUERY_WORDS: [&str; 3] = ["Best", "Count", "Middle"];

/// What can be written for Ironwill, or for the characters of another game.
pub struct Language {
    pub(crate) level: Shape,
    pub(crate) rules: Shape,
    problem: Shape,
    query: Shape,
    pub(crate) calls: PerMind<Calls>,
    pub(crate) measures: Measures,
    /// The names that no file defines, each as it is spelt and with its sentence.
    pub(crate) given: BTreeMap<Name, (String, String)>,
    sentences: Sentences,
}

/// The words that one kind of mind takes from the game and not from a type. Each is an enum.
pub(crate) struct Calls {
    pub verbs: Shape,
    pub sensors: Shape,
    pub generators: Shape,
}

/// By the name of a type, and then by that of one of its fields or words.
#[derive(Default)]
struct Sentences(BTreeMap<String, BTreeMap<String, String>>);

impl Sentences {
    fn add(&mut self, owner: &str, member: &str, sentence: &str) {
        let one_line = Vec::from_iter(sentence.split_whitespace()).join(" ");
        self.0
            .entry(owner.to_owned())
            .or_default()
            .insert(member.to_owned(), one_line);
    }

    fn add_types(&mut self, types: Vec<TypeSentences>) {
        for TypeSentences { name, members } in types {
            for (member, sentence) in members {
                self.add(name, member.trim_start_matches('_'), sentence);
            }
        }
    }

    /// Adds the sentences of verbs or sensors, and returns their words with their arguments.
    fn add_calls(&mut self, owner: &str, calls: &Registrations) -> Vec<(String, Shape)> {
        let add = |((word, traits), mut shape): ((&str, &ironwill_rules::CallTraits), Shape)| {
            self.add(owner, word, traits.about);
            match &mut shape {
                Shape::Struct(name, _) => *name = format!("{owner} {word}"),
                Shape::Tuple(values) if values.is_empty() => shape = Shape::Nothing,
                _ => {}
            }
            for (argument, sentence) in traits.arguments {
                self.add(&format!("{owner} {word}"), argument, sentence);
            }
            (word.to_owned(), shape)
        };
        calls.iter().zip(calls.shapes()).map(add).collect()
    }

    /// Adds the words that start a query to `sensors`.
    fn add_queries(
        &mut self,
        owner: String,
        mut sensors: Vec<(String, Shape)>,
        query: &Shape,
    ) -> Shape {
        for word in QUERY_WORDS {
            let sentence = self
                .0
                .get("Gives")
                .and_then(|gives| gives.get(word))
                .cloned();
            self.add(&owner, word, &sentence.unwrap_or_default());
            sensors.push((word.to_owned(), query.clone()));
        }
        Shape::Enum(owner, sensors)
    }
}

impl Language {
    /// That of Ironwill with the plugins that made `registry`.
    pub fn of_ironwill(registry: &Registry) -> Self {
        let mut sentences = Sentences::default();
        // The game's own types replace those of the same name.
        sentences.add_types(ironwill_mind::sentences());
        sentences.add_types(ironwill_rules::sentences());
        sentences.add_types(Level::sentences());
        let query = Shape::of::<QuerySpec>();
        let calls = PerMind(MindKind::ALL.map(|mind| {
            let own = &registry.minds[mind];
            let [verb, sensor, generator] =
                ["verb", "sensor", "generator"].map(|sort| format!("{} {sort}", mind.noun()));
            let verbs = sentences.add_calls(&verb, &own.verbs);
            let sensors = sentences.add_calls(&sensor, &own.sensors);
            let generators = own.generators.iter().map(|(word, traits)| {
                sentences.add(&generator, word, traits.about);
                (word.to_owned(), Shape::Nothing)
            });
            let generators = Vec::from_iter(generators);
            Calls {
                verbs: Shape::Enum(verb, verbs),
                sensors: sentences.add_queries(sensor, sensors, &query),
                generators: Shape::Enum(generator, generators),
            }
        }));
        let orders = registry.orders.names().map(|name| ("orders", name, ""));
        let tags = Tag::sentences().map(|(name, sentence)| ("tags", name, sentence));
        Self {
            level: Level::shape(),
            rules: Shape::of::<RuleFile>(),
            problem: Shape::of::<ProblemSpec>(),
            query,
            calls,
            measures: Measures::of_ironwill(registry),
            given: given(orders.chain(tags)),
            sentences,
        }
    }

    /// That of the `.mind.ron` files of a game.
    pub fn of_game(vocabulary: &GameVocabulary) -> Self {
        let mut sentences = Sentences::default();
        sentences.add_types(ironwill_mind::sentences());
        for (verb, sentence) in &vocabulary.verb_descriptions {
            sentences.add(
                vocabulary.verbs.type_name().unwrap_or_default(),
                verb,
                sentence,
            );
        }
        let query = Shape::of::<ironwill_mind::QuerySpec>();
        let calls = PerMind(MindKind::ALL.map(|_| Calls {
            verbs: vocabulary.verbs.clone(),
            sensors: sentences.add_queries("sensor".to_owned(), Vec::new(), &query),
            generators: Shape::Any,
        }));
        let targets = vocabulary
            .targets
            .iter()
            .map(|(name, about)| ("targets", &**name, &**about));
        let facts = vocabulary
            .facts
            .iter()
            .map(|fact| ("facts", &*fact.name, "The game senses this fact."));
        Self {
            level: Shape::Any,
            rules: Shape::of::<RulesSpec<IgnoredAny>>(),
            problem: Shape::Any,
            query,
            calls,
            measures: Measures::of_game(vocabulary),
            given: given(targets.chain(facts)),
            sentences,
        }
    }

    /// The kind of a file, unless most of its fields show that it is some other program's RON.
    pub fn kind_of(&self, source: &Source) -> Option<FileKind> {
        let kind = FileKind::of(source)?;
        let tree = source.tree();
        let fields = tree
            .root()
            .children()
            .filter(|field| !field.label().is_empty());
        let fits = |field: &Node| match self.root(kind).field(field.label()).map(Shape::given) {
            Some(Shape::List(_)) => field.is_in(Bracket::Square),
            other => other.is_some(),
        };
        // After a missing bracket, the fields of an entry seem to be the file's.
        let is_plausible =
            !tree.is_intact() || 2 * fields.clone().filter(fits).count() >= fields.count();
        Some(kind)
            .filter(|kind| is_plausible || matches!(kind, FileKind::Mind | FileKind::Vocabulary))
    }

    /// Whether the game, and no file, defines `name`.
    pub fn gives(&self, name: &Name) -> bool {
        self.given.contains_key(name)
    }

    fn root(&self, kind: FileKind) -> &Shape {
        match kind {
            FileKind::Level => &self.level,
            FileKind::Problem => &self.problem,
            FileKind::Rules | FileKind::Mind => &self.rules,
            FileKind::Vocabulary => &Shape::Any,
        }
    }

    /// What the field or the word `member` of the struct or the enum `owner` means.
    pub(crate) fn sentence(&self, owner: &Shape, member: &str) -> Option<&str> {
        let sentence = self.sentences.0.get(owner.type_name()?)?.get(member)?;
        Some(sentence.as_str()).filter(|sentence| !sentence.is_empty())
    }

    /// The shape that the value at `place` should have, and that of the inside of its group.
    pub(crate) fn shapes(&self, place: &Place) -> Shapes<'_> {
        let calls = &self.calls[place.entry().map_or(MindKind::Unit, |entry| entry.mind)];
        let root = self.root(place.kind);
        let mut enclosing = vec![root];
        let mut shapes = Shapes {
            group: None,
            value: Some(root),
        };
        for &[(group, _), (node, index)] in place.steps.array_windows() {
            shapes.group = shapes.value.and_then(|shape| match shape {
                // Any other word is the name of a query.
                Shape::Enum(..) if group.label() == "find" => {
                    shape.variant(group.word()).or(Some(&self.query))
                }
                Shape::Enum(..) => shape.variant(group.word()),
                other => Some(other),
            });
            let value = shapes.group.and_then(|shape| match shape {
                Shape::Struct(..) => shape.field(node.label()),
                Shape::Tuple(values) => values.get(index),
                Shape::List(item) if group.is_in(Bracket::Square) => Some(item),
                Shape::Map(key, value) => Some(if index % 2 == 0 { key } else { value }),
                _ => None,
            });
            shapes.value = value.and_then(|shape| match (shape.given(), node.label()) {
                (Shape::Recursive(name), _) => enclosing
                    .iter()
                    .rfind(|outer| outer.type_name() == Some(name))
                    .copied(),
                (Shape::Any, "verb") => Some(&calls.verbs),
                (Shape::Any, "of") => Some(&calls.generators),
                (_, "find") => Some(&calls.sensors),
                (other, _) => Some(other),
            });
            enclosing.extend(shapes.value);
        }
        shapes
    }
}

/// Either is `None` where the text has left the known forms.
pub(crate) struct Shapes<'a> {
    pub group: Option<&'a Shape>,
    pub value: Option<&'a Shape>,
}

/// Each of `names` has the field of its list, itself and its sentence.
fn given<'a>(
    names: impl Iterator<Item = (&'a str, &'a str, &'a str)>,
) -> BTreeMap<Name, (String, String)> {
    let entry = |(list, name, sentence): (&str, &str, &str)| {
        let list = List::of(list, MindKind::Unit)?;
        Some((
            Name::new(list, name),
            (name.to_owned(), sentence.to_owned()),
        ))
    };
    names.filter_map(entry).collect()
}
