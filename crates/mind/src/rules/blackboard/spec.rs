//! Queries and the targets that they find, as they are written.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{EnumAccess, Error, MapAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::query::Gives;

crate::query_spec! {
    /// A query over the candidates that a [`Blackboard`](crate::Blackboard) is offered.
    pub struct QuerySpec {
        /// The game's target whose candidates it looks at.
        of: TargetName,
        /// The target from which `within` is measured, and the character itself unless given.
        around: String,
    }
}

crate::layered! {
    /// A target that a query finds.
    pub struct TargetSpec {
        /// What the target is, in a sentence.
        about: String,
        /// `Best(…)`, `Count(…)` or `Middle(…)` with a query's fields, or the name of one of
        /// the `queries` with any fields that differ.
        find: Find,
    }
}

/// The name of a target, with or without quotes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct TargetName(pub String);

impl<'de> Deserialize<'de> for TargetName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // RON hands a bare word over as text only to an untagged enum.
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected the name of a target")]
        enum Word {
            Text(String),
        }

        let Word::Text(name) = Word::deserialize(deserializer)?;
        Ok(Self(name))
    }
}

/// A query as a target writes it. The word before the brackets is its `gives`, or else its `like`.
#[derive(Clone, Debug)]
pub struct Find(pub QuerySpec);

/// The word before the brackets.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum Head {
    Best,
    Count,
    Middle,
    /// A whole query follows. Serde can write no word that is known only at run time.
    Inline,
    Named(String),
}

impl Serialize for Find {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("Find", Self::INLINE, "Inline", &self.0)
    }
}

impl Find {
    /// The position of [`Head::Inline`].
    const INLINE: u32 = 3;
}

impl<'de> Deserialize<'de> for Find {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const HEADS: &[&str] = &["Best", "Count", "Middle", "Inline"];
        deserializer.deserialize_enum("Find", HEADS, FindVisitor)
    }
}

struct FindVisitor;

impl<'de> Visitor<'de> for FindVisitor {
    type Value = Find;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Best(…), Count(…), Middle(…), or the name of a query")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, call: A) -> Result<Find, A::Error> {
        let (head, rest) = call.variant::<Head>()?;
        let (gives, like) = match head {
            Head::Best => (Some(Gives::Best), None),
            Head::Count => (Some(Gives::Count), None),
            Head::Middle => (Some(Gives::Middle), None),
            Head::Named(name) => (None, Some(name)),
            Head::Inline => return rest.newtype_variant().map(Find),
        };
        // Serde cannot look ahead, so a word without brackets shows only as an error before them.
        let mut has_brackets = false;
        let fields = rest.struct_variant(&[], FieldsVisitor(&mut has_brackets));
        let mut query = if has_brackets {
            fields?
        } else {
            QuerySpec::default()
        };
        if like.is_some() && query.like.is_some() {
            return Err(A::Error::custom(
                "the word before the brackets says already which query this is like",
            ));
        }
        query.gives = query.gives.or(gives);
        query.like = like.or(query.like.take());
        Ok(Find(query))
    }
}

/// Reads the fields between the brackets, and notes that there were brackets.
struct FieldsVisitor<'a>(&'a mut bool);

impl<'de> Visitor<'de> for FieldsVisitor<'_> {
    type Value = QuerySpec;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the fields of a query")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<QuerySpec, A::Error> {
        *self.0 = true;
        QuerySpec::deserialize(MapAccessDeserializer::new(fields))
    }
}
