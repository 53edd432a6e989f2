//! Amounts of resources, as written and as compiled.

use std::fmt;

use ironwill_mind::{Mistake, Names};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ids::ResourceId;
use crate::text::Faults;

/// Amounts of resources.
pub type Amounts = Vec<(ResourceId, u32)>;

/// Amounts by resource name, in the order written and with any repeats, so that those can be reported.
#[derive(Clone, Debug, Default)]
pub(crate) struct AmountsSpec(pub Vec<(String, u32)>);

impl<'de> Deserialize<'de> for AmountsSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs;
        impl<'de> Visitor<'de> for Pairs {
            type Value = AmountsSpec;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("amounts such as {\"gold\": 10}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<AmountsSpec, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(AmountsSpec)
            }
        }
        deserializer.deserialize_map(Pairs)
    }
}

impl Serialize for AmountsSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, amount)| (name, amount)))
    }
}

impl AmountsSpec {
    pub fn compile(&self, field: &'static str, resources: &Names<ResourceId>, faults: &mut Faults) -> Amounts {
        let mut amounts = Amounts::new();
        for (name, amount) in &self.0 {
            let Some(resource) = faults.keep(field, resources.find(name)) else { continue };
            if amounts.iter().any(|&(earlier, _)| earlier == resource) {
                faults.report(Mistake::new(format!("{name:?} is given twice"), "keep one").word(name).field(field));
            } else {
                amounts.push((resource, *amount));
            }
        }
        amounts
    }
}

pub(crate) fn amount_of(amounts: &Amounts, resource: ResourceId) -> Option<u32> {
    amounts.iter().find(|entry| entry.0 == resource).map(|entry| entry.1)
}
