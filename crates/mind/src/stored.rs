//! Serde for a type that has gained fields since users began to store it.

/// Implements `Serialize` and `Deserialize` for a type that derives both with
/// `#[serde(remote = "Self")]`.
///
/// A format with field names gives a missing field its default. One without names cannot show that
/// a field is missing, so there the type's `mark` changes an older field to say that the newer ones
/// follow, and its `unmark` undoes that and returns whether there was a mark.
macro_rules! serde_with_newer_fields {
    ($type:ident { $($older:ident),* } + { $($newer:ident),* }) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    return Self::serialize(self, serializer);
                }
                let mut marked = self.clone();
                marked.mark();
                Self::serialize(&marked, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};

                struct Fields;

                impl<'de> Visitor<'de> for Fields {
                    type Value = $type;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str(stringify!($type))
                    }

                    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<$type, A::Error> {
                        let mut value = $type::deserialize(MapAccessDeserializer::new(fields))?;
                        value.unmark();
                        Ok(value)
                    }

                    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$type, A::Error> {
                        let mut value = $type::default();
                        $(value.$older = fields.next_element()?.ok_or_else(|| A::Error::missing_field(stringify!($older)))?;)*
                        if value.unmark() {
                            $(value.$newer = fields.next_element()?.ok_or_else(|| A::Error::missing_field(stringify!($newer)))?;)*
                        }
                        Ok(value)
                    }
                }

                let names = &[$(stringify!($older),)* $(stringify!($newer)),*];
                deserializer.deserialize_struct(stringify!($type), names, Fields)
            }
        }
    };
}

pub(crate) use serde_with_newer_fields;
