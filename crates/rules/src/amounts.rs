//! Amounts by name, such as those of resources, as written and as compiled.

use std::fmt;
use std::marker::PhantomData;

use ironwill_mind::{Checker, Id, Mistake, Names};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ResourceId;

/// Amounts of resources.
pub type Amounts = Vec<(ResourceId, u32)>;

/// Amounts by name, in the order written. Duplicates are kept so that they can be reported.
#[derive(Clone, Debug, Default)]
pub struct AmountsSpec<T = u32>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for AmountsSpec<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Pairs<T> {
            type Value = AmountsSpec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("amounts such as {\"gold\": 10}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(AmountsSpec)
            }
        }
        deserializer.deserialize_map(Pairs(PhantomData))
    }
}

impl<T: Serialize> Serialize for AmountsSpec<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, amount)| (name, amount)))
    }
}

impl<T: Copy> AmountsSpec<T> {
    pub fn compile<I: Id + PartialEq>(
        &self,
        field: &'static str,
        names: &Names<I>,
        checker: &mut Checker,
    ) -> Vec<(I, T)> {
        let mut amounts = Vec::new();
        for (name, amount) in &self.0 {
            let Some(id) = checker.keep(field, names.find(name)) else {
                continue;
            };
            if amounts.iter().any(|&(earlier, _)| earlier == id) {
                checker.report(
                    Mistake::new(format!("{name:?} is given twice"), "keep one")
                        .word(name)
                        .field(field),
                );
            } else {
                amounts.push((id, *amount));
            }
        }
        amounts
    }
}

/// The amount that `entries` hold for `id`.
pub fn amount_of<I: PartialEq, T: Copy>(entries: &[(I, T)], id: I) -> Option<T> {
    entries
        .iter()
        .find(|entry| entry.0 == id)
        .map(|entry| entry.1)
}

/// Sets the amount for `id` in `entries`, or removes it for `None`.
pub fn set_amount<I: PartialEq, T>(entries: &mut Vec<(I, T)>, id: I, value: Option<T>) {
    match (entries.iter().position(|entry| entry.0 == id), value) {
        (Some(at), Some(value)) => entries[at].1 = value,
        (Some(at), None) => drop(entries.remove(at)),
        (None, value) => entries.extend(value.map(|value| (id, value))),
    }
}
