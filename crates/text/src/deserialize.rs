//! A serde deserializer over the syntax tree. It reads what `ron` reads with `implicit_some`, and
//! leaves numbers and strings to that crate. It also takes `30.0` for `30`, and a struct's name
//! where that only repeats its field's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use ironwill_syntax::{Bracket, Node, NodeId, NodeKind, Tree};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

/// A newtype of this name is given its value's text, unread.
const RAW: &str = "$ironwill::Raw";

type Fields = &'static [&'static str];

/// What is read otherwise than it is written, so that reading can go on past a mistake.
#[derive(Default)]
pub(super) struct Corrections {
    /// The likely spelling of a value's field, and of a value's word.
    pub labels: BTreeMap<NodeId, &'static str>,
    pub words: BTreeMap<NodeId, &'static str>,
    pub skipped: BTreeSet<NodeId>,
    /// Fields that are not options, each with all of its struct's. `None` for one of these means to
    /// leave it out.
    pub not_options: BTreeSet<(String, Fields)>,
}

#[derive(Debug)]
pub(super) struct Error {
    pub problem: ReadProblem,
    /// The innermost value that could not be read.
    pub node: Option<NodeId>,
}

#[derive(Debug)]
pub(super) enum ReadProblem {
    /// One that serde or `ron` has found.
    Ron(ron::Error),
    /// The value is invalid, and the tree has an error for it.
    Syntax,
    /// The value is `None`, and its field, which is one of these, is not an option.
    NotAnOption(Fields),
    NotWhole,
    NotRound,
    Unnamed,
    Named,
    TakesNoValues,
    ValueCount(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    tree: &'a Tree<'a>,
    node: Node<'a>,
    corrections: &'a Corrections,
    /// Whether the word before its brackets has been read already.
    is_past_word: bool,
}

impl<'a> Reader<'a> {
    pub fn of_file(tree: &'a Tree<'a>, corrections: &'a Corrections) -> Self {
        Self {
            tree,
            node: tree.root(),
            corrections,
            is_past_word: true,
        }
    }

    fn read<S: DeserializeSeed<'a>>(self, node: Node<'a>, seed: S) -> Result<S::Value, Error> {
        let reader = Self {
            node,
            is_past_word: false,
            ..self
        };
        if node.kind() == NodeKind::Invalid {
            return reader.fail(ReadProblem::Syntax);
        }
        seed.deserialize(reader).map_err(|error| error.at(node))
    }

    fn fail<T>(self, problem: ReadProblem) -> Result<T, Error> {
        Err(Error::from(problem).at(self.node))
    }

    fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.node
            .children()
            .filter(move |child| !self.corrections.skipped.contains(&child.id()))
    }

    fn scalar<T>(
        self,
        read: impl FnOnce(&mut ron::Deserializer<'a>) -> ron::Result<T>,
    ) -> Result<T, Error> {
        let mut ron =
            ron::Deserializer::from_str(self.node.literal()).map_err(|error| error.code)?;
        let value = read(&mut ron)?;
        Ok(ron.end().map(|()| value)?)
    }

    fn integer<T>(
        self,
        read: impl FnOnce(&mut ron::Deserializer<'a>) -> ron::Result<T>,
    ) -> Result<T, Error> {
        let literal = self.node.literal();
        if self.node.kind() == NodeKind::Number
            && literal.contains(['.', 'e', 'E'])
            && !literal.contains('x')
        {
            return self.fail(ReadProblem::NotWhole);
        }
        self.scalar(read)
    }

    /// Checks that it is in round brackets. A word before them must be the type's `name`, or say
    /// what its place says, as in `rules: Rules(…)` or `units: [Unit(…)]`.
    fn round(self, name: &str) -> Result<Self, Error> {
        let word = self.node.word();
        let item_name = || {
            self.node
                .parent()
                .and_then(|list| list.label().strip_suffix('s'))
        };
        let fits = self.is_past_word
            || ["", name].contains(&word)
            || word.eq_ignore_ascii_case(self.node.label())
            || item_name().is_some_and(|item| word.eq_ignore_ascii_case(item));
        if fits && self.node.is_in(Bracket::Round) {
            Ok(self)
        } else {
            self.fail(ReadProblem::NotRound)
        }
    }

    fn tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.check_tuple(length)?;
        visitor
            .visit_seq(Values {
                reader: self,
                rest: self.children(),
            })
            .map_err(|error| match error {
                Error {
                    problem: ReadProblem::Ron(ron::Error::ExpectedDifferentLength { .. }),
                    node: None,
                } => ReadProblem::ValueCount(length).into(),
                other => other,
            })
    }

    fn check_tuple(self, length: usize) -> Result<(), Error> {
        if let Some(named) = self.children().find(|child| !child.label().is_empty()) {
            return Err(Error::from(ReadProblem::Named).at(named));
        }
        if self.children().count() > length {
            self.fail(ReadProblem::ValueCount(length))
        } else {
            Ok(())
        }
    }

    fn only_child(self) -> Result<Node<'a>, Error> {
        self.check_tuple(1)?;
        self.children()
            .next()
            .ok_or(ReadProblem::ValueCount(1).into())
    }

    fn fields<V: Visitor<'a>>(self, fields: Fields, visitor: V) -> Result<V::Value, Error> {
        let is_left_out = move |child: &Node| {
            child.is_none()
                && self
                    .corrections
                    .not_options
                    .contains(&(self.label_of(*child).to_owned(), fields))
        };
        let rest = self.children().filter(|child| !is_left_out(child));
        visitor.visit_map(FieldValues {
            reader: self,
            fields,
            rest,
            value: self.node,
        })
    }

    fn label_of(self, node: Node<'a>) -> &'a str {
        self.corrections
            .labels
            .get(&node.id())
            .copied()
            .unwrap_or(node.label())
    }
}

fn has_invalid(node: Node) -> bool {
    node.kind() == NodeKind::Invalid || node.children().any(has_invalid)
}

macro_rules! by_ron {
    ($reader:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
            self.$reader(|ron| ron.$method(visitor))
        }
    )*};
}

impl<'a> de::Deserializer<'a> for Reader<'a> {
    type Error = Error;

    by_ron!(integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    by_ron!(integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    by_ron!(scalar: deserialize_bool deserialize_f32 deserialize_f64 deserialize_char deserialize_str);
    by_ron!(scalar: deserialize_string deserialize_bytes deserialize_byte_buf deserialize_identifier);

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let NodeKind::Group(bracket) = self.node.kind() else {
            return self.scalar(|ron| ron.deserialize_any(visitor));
        };
        match (bracket, self.children().next()) {
            (Bracket::Curly, _) => self.deserialize_map(visitor),
            (Bracket::Round, None) => visitor.visit_unit(),
            (Bracket::Round, Some(first)) if !first.label().is_empty() => self.fields(&[], visitor),
            _ => visitor.visit_seq(Values {
                reader: self,
                rest: self.children(),
            }),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_none() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.round("")?.children().next().is_none() {
            visitor.visit_unit()
        } else {
            self.fail(ReadProblem::TakesNoValues)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.node.text() == name {
            visitor.visit_unit()
        } else {
            self.deserialize_unit(visitor)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name == RAW {
            if has_invalid(self.node) {
                return self.fail(ReadProblem::Syntax);
            }
            return visitor.visit_newtype_struct(StrDeserializer::new(self.node.text()));
        }
        let node = if self.tree.enables("unwrap_newtypes") {
            self.node
        } else {
            self.round(name)?.only_child()?
        };
        visitor.visit_newtype_struct(Self {
            node,
            is_past_word: false,
            ..self
        })
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if !self.node.is_in(Bracket::Square) {
            return Err(ron::Error::ExpectedArray.into());
        }
        visitor.visit_seq(Values {
            reader: self,
            rest: self.children(),
        })
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node.kind() {
            NodeKind::Group(Bracket::Curly) => visitor.visit_map(Values {
                reader: self,
                rest: self.children(),
            }),
            _ => Err(ron::Error::ExpectedMap.into()),
        }
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.round("")?.tuple(length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.round(name)?.tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.round(name)?.fields(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: Fields,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.node.word().is_empty() {
            Err(ron::Error::ExpectedIdentifier.into())
        } else {
            visitor.visit_enum(self)
        }
    }
}

impl<'a> de::EnumAccess<'a> for Reader<'a> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let word = self
            .corrections
            .words
            .get(&self.node.id())
            .copied()
            .unwrap_or(self.node.word());
        Ok((
            seed.deserialize(StrDeserializer::<Error>::new(word))?,
            Self {
                is_past_word: true,
                ..self
            },
        ))
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if self.node.kind() == NodeKind::Word {
            Ok(())
        } else {
            self.fail(ReadProblem::TakesNoValues)
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Error> {
        if self.only_child().is_err() && self.tree.enables("unwrap_variant_newtypes") {
            return seed.deserialize(self);
        }
        self.read(self.only_child()?, seed)
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, fields: Fields, visitor: V) -> Result<V::Value, Error> {
        self.fields(fields, visitor)
    }
}

/// The values of a list or a tuple, or the keys and values of a map.
struct Values<'a, I> {
    reader: Reader<'a>,
    rest: I,
}

impl<'a, I: Iterator<Item = Node<'a>>> de::SeqAccess<'a> for Values<'a, I> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.rest
            .next()
            .map(|node| self.reader.read(node, seed))
            .transpose()
    }
}

impl<'a, I: Iterator<Item = Node<'a>>> de::MapAccess<'a> for Values<'a, I> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        de::SeqAccess::next_element_seed(self, seed)?.ok_or(ReadProblem::Syntax.into())
    }
}

struct FieldValues<'a, I> {
    reader: Reader<'a>,
    fields: Fields,
    rest: I,
    /// The value of the field whose name was read last.
    value: Node<'a>,
}

impl<'a, I: Iterator<Item = Node<'a>>> de::MapAccess<'a> for FieldValues<'a, I> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(value) = self.rest.next() else {
            return Ok(None);
        };
        self.value = value;
        let name = match (self.reader.label_of(value), value.kind()) {
            ("", NodeKind::Invalid) => Err(ReadProblem::Syntax.into()),
            ("", _) => Err(ReadProblem::Unnamed.into()),
            (label, _) => seed.deserialize(StrDeserializer::<Error>::new(label)),
        };
        name.map(Some).map_err(|error| error.at(value))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let value = self.reader.read(self.value, seed);
        value.map_err(|error| {
            if self.value.is_none() {
                Error {
                    problem: ReadProblem::NotAnOption(self.fields),
                    ..error
                }
            } else {
                error
            }
        })
    }
}

impl Error {
    fn at(self, node: Node) -> Self {
        Self {
            node: self.node.or(Some(node.id())),
            ..self
        }
    }
}

impl From<ReadProblem> for Error {
    fn from(problem: ReadProblem) -> Self {
        Self {
            problem,
            node: None,
        }
    }
}

impl From<ron::Error> for Error {
    fn from(error: ron::Error) -> Self {
        ReadProblem::Ron(error).into()
    }
}

macro_rules! as_ron_words_it {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method($($argument: $type),*) -> Self {
            ron::Error::$method($($argument),*).into()
        }
    )*};
}

impl de::Error for Error {
    as_ron_words_it! {
        invalid_type(found: de::Unexpected, expected: &dyn de::Expected);
        invalid_value(found: de::Unexpected, expected: &dyn de::Expected);
        invalid_length(length: usize, expected: &dyn de::Expected);
        unknown_variant(word: &str, expected: Fields);
        unknown_field(field: &str, expected: Fields);
        missing_field(field: &'static str);
        duplicate_field(field: &'static str);
    }

    fn custom<T: fmt::Display>(message: T) -> Self {
        ron::Error::custom(message).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.problem, formatter)
    }
}

impl std::error::Error for Error {}
