//! Serde for a type that has gained fields since users began to store it.

/// Implements `Serialize` and `Deserialize` for a struct. `field = "name"` gives a stored name that
/// differs from the field's.
///
/// A format with field names gives a newer field that is missing its default. One without names
/// cannot show that a field is missing, so there the type's `mark` changes an older field to say
/// how many groups of newer ones follow. Its `unmark` undoes that, and returns the number. A group
/// that has been released must stay as it is.
macro_rules! serde_with_newer_fields {
    ($type:ident { $($older:ident $(= $name:literal)?),* } $(+ { $($newer:ident),* })*) => { const _: () = {
        use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
        use serde::ser::SerializeStruct;

        const OLDER: &[&str] = &[$([$($name,)? stringify!($older)][0]),*];
        const ALL: &[&str] = &[$([$($name,)? stringify!($older)][0],)* $($(stringify!($newer),)*)*];

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut stored = std::borrow::Cow::Borrowed(self);
                if !serializer.is_human_readable() {
                    stored.to_mut().mark();
                }
                // The pattern has no `..`, so that no field can be forgotten.
                let $type { $($older,)* $($($newer,)*)* } = &*stored;
                let mut fields = serializer.serialize_struct(stringify!($type), ALL.len())?;
                $(fields.serialize_field([$($name,)? stringify!($older)][0], $older)?;)*
                $($(fields.serialize_field(stringify!($newer), $newer)?;)*)*
                fields.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_struct(stringify!($type), ALL, Fields)
            }
        }

        #[derive(Clone, Copy, serde::Deserialize)]
        #[serde(field_identifier)]
        #[allow(non_camel_case_types)]
        enum Key { $($(#[serde(rename = $name)])? $older,)* $($($newer,)*)* #[serde(other)] Other }

        struct Fields;

        impl<'de> Visitor<'de> for Fields {
            type Value = $type;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(stringify!($type))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<$type, A::Error> {
                let mut value = $type::default();
                let mut is_read = [false; ALL.len() + 1];
                while let Some(key) = fields.next_key::<Key>()? {
                    is_read[key as usize] = true;
                    match key {
                        $(Key::$older => value.$older = fields.next_value()?,)*
                        $($(Key::$newer => value.$newer = fields.next_value()?,)*)*
                        Key::Other => _ = fields.next_value::<IgnoredAny>()?,
                    }
                }
                if let Some((name, _)) = OLDER.iter().zip(is_read).find(|(_, is_read)| !is_read) {
                    return Err(A::Error::missing_field(name));
                }
                value.unmark();
                Ok(value)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$type, A::Error> {
                let cut_short = || A::Error::custom(concat!("the ", stringify!($type), " is cut short"));
                let mut value = $type::default();
                $(value.$older = fields.next_element()?.ok_or_else(cut_short)?;)*
                let mut groups = 0..value.unmark();
                $(if groups.next().is_some() {
                    $(value.$newer = fields.next_element()?.ok_or_else(cut_short)?;)*
                })*
                Ok(value)
            }
        }
    }; };
}

pub(crate) use serde_with_newer_fields;
