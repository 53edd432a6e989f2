//! What can be written for a type, as its `Deserialize` tells it.

mod probe;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::probe::Outline;

/// Deeper than any file needs. It ends types that nest without a name to know them by.
const MAX_DEPTH: usize = 24;

/// The form of a value. An editor completes fields and words from it.
///
/// ```
/// use ironwill_syntax::Shape;
///
/// #[derive(serde::Deserialize)]
/// enum Verb { Rest, Walk { speed: f32, quietly: Option<bool> } }
///
/// let verbs = Shape::of::<Verb>();
/// let walk = verbs.variant("Walk").expect("it is a verb");
/// assert_eq!(walk.field("speed"), Some(&Shape::Number));
/// assert_eq!(walk.to_string(), "(speed: number, quietly: true or false)");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// The type does not say.
    Any,
    /// What follows a word that has no brackets.
    Nothing,
    /// `true` or `false`.
    Bool,
    /// A whole number that fits in so many bits.
    Integer {
        /// Whether it can be negative.
        signed: bool,
        /// From 8 to 64.
        bits: u32,
    },
    /// Any number.
    Number,
    /// Text in quotes.
    Text,
    /// A value, or `None`.
    Optional(Box<Shape>),
    /// Values in square brackets.
    List(Box<Shape>),
    /// Keys and values in curly brackets.
    Map(Box<Shape>, Box<Shape>),
    /// Values in round brackets, in order.
    Tuple(Vec<Shape>),
    /// Fields in round brackets, after the name of their type or variant.
    Struct(String, Vec<Field>),
    /// One of these words with what follows it, after the name of their type.
    Enum(String, Vec<(String, Shape)>),
    /// The nearest enclosing type of this name, again.
    Recursive(String),
}

/// A field of a [`Shape::Struct`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// The form of its value.
    pub shape: Shape,
    /// Whether it must be given.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
}

impl Shape {
    /// The shape of `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        Tracer {
            outline: probe::outline::<T>,
            required: probe::required_fields::<T>,
            path: Vec::new(),
            enclosing: Vec::new(),
        }
        .trace()
    }

    /// The shape of the value, if it may be left out, and otherwise itself.
    pub fn given(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner.given(),
            other => other,
        }
    }

    /// The shape of its field `name`, if it is a struct that has one.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let found = self.fields().iter().find(|field| field.name == name);
        found.map(|field| &field.shape)
    }

    /// Its fields, if it is a struct.
    pub fn fields(&self) -> &[Field] {
        match self.given() {
            Self::Struct(_, fields) => fields,
            _ => &[],
        }
    }

    /// What follows `word`, if it is an enum that has that word.
    pub fn variant(&self, word: &str) -> Option<&Self> {
        let found = self.variants().iter().find(|(own, _)| own == word);
        found.map(|(_, shape)| shape)
    }

    /// Its words, if it is an enum.
    pub fn variants(&self) -> &[(String, Self)] {
        match self.given() {
            Self::Enum(_, variants) => variants,
            _ => &[],
        }
    }

    /// The name of its type, if it is a struct or an enum.
    pub fn type_name(&self) -> Option<&str> {
        match self.given() {
            Self::Struct(name, _) | Self::Enum(name, _) => Some(name),
            _ => None,
        }
    }

    /// A short form for inside another shape's brackets.
    fn brief(&self) -> String {
        match self.given() {
            Self::Struct(..) => "(…)".to_owned(),
            Self::Enum(_, variants) if variants.iter().any(|(_, own)| *own != Self::Nothing) => {
                "…".to_owned()
            }
            other => other.to_string(),
        }
    }
}

/// A sketch of how it is written.
impl std::fmt::Display for Shape {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Any | Self::Recursive(_) => out.write_str("…"),
            Self::Nothing => Ok(()),
            Self::Bool => out.write_str("true or false"),
            Self::Integer { .. } => out.write_str("whole number"),
            Self::Number => out.write_str("number"),
            Self::Text => out.write_str("text"),
            Self::Optional(inner) => inner.fmt(out),
            Self::List(item) => write!(out, "[{}]", item.brief()),
            Self::Map(key, value) => write!(out, "{{{}: {}}}", key.brief(), value.brief()),
            Self::Tuple(parts) => {
                write!(out, "({})", joined(parts.iter().map(Self::brief).collect()))
            }
            Self::Struct(_, fields) => {
                let field = |field: &Field| format!("{}: {}", field.name, field.shape.brief());
                write!(out, "({})", joined(fields.iter().map(field).collect()))
            }
            Self::Enum(_, variants) => {
                let words = Vec::from_iter(variants.iter().map(|(word, _)| word.as_str()));
                out.write_str(&words.join(" | "))
            }
        }
    }
}

/// Builds a shape from outlines, since serde tells of only one path through a type at a time.
struct Tracer {
    outline: fn(&[usize]) -> Outline,
    required: fn(&[usize]) -> Vec<&'static str>,
    path: Vec<usize>,
    enclosing: Vec<(&'static str, &'static [&'static str])>,
}

impl Tracer {
    fn trace(&mut self) -> Shape {
        if self.path.len() > MAX_DEPTH {
            return Shape::Any;
        }
        match (self.outline)(&self.path) {
            Outline::Plain(shape) => shape,
            Outline::Optional => Shape::Optional(self.part(0).into()),
            Outline::List => Shape::List(self.part(0).into()),
            Outline::Map => Shape::Map(self.part(0).into(), self.part(1).into()),
            Outline::Tuple(length) => Shape::Tuple((0..length).map(|at| self.part(at)).collect()),
            Outline::Struct(name, members) | Outline::Enum(name, members)
                if self.enclosing.contains(&(name, members)) =>
            {
                Shape::Recursive(name.to_owned())
            }
            Outline::Struct(name, fields) => {
                let required = (self.required)(&self.path);
                let field = |(name, shape): (String, Shape)| Field {
                    required: required.contains(&name.as_str()),
                    name,
                    shape,
                };
                let fields = self.members(name, fields).into_iter().map(field);
                Shape::Struct(name.to_owned(), fields.collect())
            }
            Outline::Enum(name, words) => Shape::Enum(name.to_owned(), self.members(name, words)),
        }
    }

    fn part(&mut self, index: usize) -> Shape {
        self.path.push(index);
        let shape = self.trace();
        self.path.pop();
        shape
    }

    fn members(
        &mut self,
        name: &'static str,
        members: &'static [&'static str],
    ) -> Vec<(String, Shape)> {
        self.enclosing.push((name, members));
        let traced = members.iter().enumerate();
        let traced = Vec::from_iter(traced.map(|(at, &own)| (own.to_owned(), self.part(at))));
        self.enclosing.pop();
        traced
    }
}

#[cfg(test)]
#[expect(dead_code, reason = "the types are only traced")]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Deserialize)]
    enum Test {
        Not(Box<Test>),
        Above(String, f32),
        Never,
    }

    #[derive(Deserialize)]
    struct Goal {
        name: String,
        #[serde(default)]
        cost: u32,
        when: Option<Vec<Test>>,
        weights: BTreeMap<String, (u8, bool)>,
    }

    #[test]
    fn a_struct_has_its_fields_and_knows_which_must_be_given() {
        let goal = Shape::of::<Goal>();
        assert_eq!(
            goal.to_string(),
            "(name: text, cost: whole number, when: […], weights: {text: (whole number, true or false)})"
        );
        let required = goal.fields().iter().filter(|field| field.required);
        assert_eq!(
            Vec::from_iter(required.map(|field| &field.name)),
            ["name", "weights"]
        );
    }

    #[test]
    fn a_type_that_holds_itself_first_ends() {
        let tests = Shape::of::<(Test, Test)>();
        let Shape::Tuple(parts) = &tests else {
            panic!("{tests:?}")
        };
        let again = Shape::Tuple(vec![Shape::Recursive("Test".to_owned())]);
        assert_eq!(parts[0].variant("Not"), Some(&again));
        assert_eq!(parts[0].variant("Never"), Some(&Shape::Nothing));
    }
}
