//! A deserializer that has no text. It leads a type's `Deserialize` along a path, and stops with
//! what that asks for at the end.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::{MAX_DEPTH, Shape};

type Names = &'static [&'static str];

/// One level of a shape.
#[derive(Debug)]
pub(super) enum Outline {
    Plain(Shape),
    Optional,
    List,
    Map,
    Tuple(usize),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
}

/// What `T` has at `path`, each step of which is the position of a part.
pub(super) fn outline<T: DeserializeOwned>(path: &[usize]) -> Outline {
    match T::deserialize(Probe::Seeking { path, given: None }) {
        Err(Stop::Found(outline)) => outline,
        _ => Outline::Plain(Shape::Any),
    }
}

/// The fields that the struct at `path` cannot do without. Serde names one at a time.
pub(super) fn required_fields<T: DeserializeOwned>(path: &[usize]) -> Vec<&'static str> {
    let mut required = Vec::new();
    loop {
        let given = Some(&required[..]);
        match T::deserialize(Probe::Seeking { path, given }) {
            Err(Stop::Missing(field)) if !required.contains(&field) => required.push(field),
            _ => return required,
        }
    }
}

#[derive(Debug)]
enum Stop {
    Found(Outline),
    Missing(&'static str),
    Other,
}

#[derive(Clone, Copy)]
enum Probe<'a> {
    /// With `given`, the struct at the end of the path is read from just those fields.
    Seeking {
        path: &'a [usize],
        given: Option<&'a [&'static str]>,
    },
    /// Makes up a value that stands before the one on the path.
    Filling { depth: usize },
}

impl Probe<'_> {
    const FILLER: Self = Self::Filling { depth: 0 };

    /// The position of the next part on the path, and the probe for that part. Neither, for a value
    /// that is made up, which has a probe for all its parts.
    fn enter(self, outline: Outline) -> Result<(Option<usize>, Self), Stop> {
        match self {
            Self::Seeking { path: [], .. } => Err(Stop::Found(outline)),
            Self::Seeking {
                path: [index, path @ ..],
                given,
            } => Ok((Some(*index), Self::Seeking { path, given })),
            Self::Filling { depth: MAX_DEPTH.. } => Err(Stop::Other),
            Self::Filling { depth } => Ok((None, Self::Filling { depth: depth + 1 })),
        }
    }

    fn plain(self, shape: Shape) -> Result<(), Stop> {
        self.enter(Outline::Plain(shape)).map(drop)
    }

    fn tuple<'de, V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        let parts = match self.enter(Outline::Tuple(length))? {
            (Some(index), inner) => [vec![Self::FILLER; index], vec![inner]].concat(),
            (None, inner) => vec![inner; length],
        };
        visitor.visit_seq(Parts(parts.into_iter()))
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        if let Self::Seeking {
            path: [],
            given: Some(given),
        } = self
        {
            visitor.visit_map(Fields(given.iter(), Self::FILLER))?;
            return Err(Stop::Other);
        }
        match self.enter(Outline::Struct(name, fields))? {
            (Some(index), inner) => visitor.visit_map(Fields(fields[index..=index].iter(), inner)),
            (None, inner) => visitor.visit_map(Fields(fields.iter(), inner)),
        }
    }
}

macro_rules! plain {
    ($shape:ident, $visit:ident($value:expr): $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.plain(Shape::$shape)?;
            visitor.$visit($value)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.plain(Shape::Integer { signed: <$type>::MIN != 0, bits: <$type>::BITS })?;
            visitor.visit_u64(1)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Stop;

    plain!(Any, visit_u64(1): deserialize_any deserialize_ignored_any deserialize_identifier);
    plain!(Any, visit_char('a'): deserialize_char);
    plain!(Any, visit_bytes(&[]): deserialize_bytes deserialize_byte_buf);
    plain!(Bool, visit_bool(false): deserialize_bool);
    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64);
    plain!(Number, visit_f64(1.0): deserialize_f32 deserialize_f64);
    plain!(Text, visit_str(""): deserialize_str deserialize_string);

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.enter(Outline::Tuple(0))?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.plain(Shape::Any)?;
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.enter(Outline::Optional)? {
            (Some(_), inner) => visitor.visit_some(inner),
            (None, _) => visitor.visit_none(),
        }
    }

    /// How a newtype is written depends on the extensions that a file turns on.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let (_, inner) = self.enter(Outline::Plain(Shape::Any))?;
        visitor.visit_newtype_struct(inner)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let (index, inner) = self.enter(Outline::List)?;
        visitor.visit_seq(Parts(Vec::from_iter(index.map(|_| inner)).into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let parts = match self.enter(Outline::Map)? {
            (Some(0), key) => vec![key],
            (Some(_), value) => vec![Self::FILLER, value],
            (None, _) => Vec::new(),
        };
        visitor.visit_map(Parts(parts.into_iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.tuple(length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.fields(name, fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        words: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let (index, inner) = self.enter(Outline::Enum(name, words))?;
        let word = words.get(index.unwrap_or(0)).ok_or(Stop::Other)?;
        visitor.visit_enum(Variant(word, inner))
    }
}

struct Variant<'a>(&'static str, Probe<'a>);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Stop;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Stop> {
        Ok((
            seed.deserialize(StrDeserializer::<Stop>::new(self.0))?,
            self,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.1.plain(Shape::Nothing)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.1.enter(Outline::Tuple(1))?.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        self.1.tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Stop> {
        self.1.fields(self.0, fields, visitor)
    }
}

/// The values of a list or a tuple, or the keys and values of a map.
struct Parts<'a>(std::vec::IntoIter<Probe<'a>>);

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.0.next().map(|part| seed.deserialize(part)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        de::SeqAccess::next_element_seed(self, seed)?.ok_or(Stop::Other)
    }
}

/// Some fields of a struct, and the probe for each of their values.
struct Fields<'a>(std::slice::Iter<'a, &'static str>, Probe<'a>);

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let name = self.0.next();
        name.map(|name| seed.deserialize(StrDeserializer::new(name)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.1)
    }
}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Other
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl std::error::Error for Stop {}
