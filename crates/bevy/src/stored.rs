//! A brain as it is serialised.
//!
//! A format without field names cannot show that a field is missing, and older brains end before
//! `pending`. In such a format, a minus sign on `seconds` says that `pending` follows.

use std::fmt;
use std::sync::Arc;

use bevy_asset::{AssetPath, Handle};
use ironwill_mind::{Blackboard, Legend, Mind};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::link::{Outcome, StepLink, UnreportedEnd};
use crate::{Brain, Verbs};

const FIELDS: [&str; 7] = [
    "seconds",
    "mind",
    "board",
    "path",
    "legend",
    "personality",
    "pending",
];

#[derive(Deserialize)]
struct StoredBrain {
    seconds: f64,
    mind: Mind,
    board: Blackboard,
    path: Option<Arc<AssetPath<'static>>>,
    legend: Option<Arc<Legend>>,
    personality: Option<String>,
    #[serde(default)]
    pending: Pending,
}

/// What has happened since the last thought.
#[derive(Default, Serialize, Deserialize)]
struct Pending {
    seconds: f64,
    outcome: Option<Outcome>,
    untold: Option<UnreportedEnd>,
}

impl<V: Verbs> Serialize for Brain<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let seconds = if serializer.is_human_readable() {
            self.seconds
        } else {
            -self.seconds
        };
        let StepLink {
            outcome,
            unreported,
            ..
        } = self.link.clone();
        let mut fields = serializer.serialize_struct("Brain", FIELDS.len())?;
        fields.serialize_field("seconds", &seconds)?;
        fields.serialize_field("mind", &self.mind)?;
        fields.serialize_field("board", &self.board)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("legend", &self.legend)?;
        fields.serialize_field("personality", &self.personality)?;
        fields.serialize_field(
            "pending",
            &Pending {
                seconds: self.since_thought,
                outcome,
                untold: unreported,
            },
        )?;
        fields.end()
    }
}

impl<'de, V: Verbs> Deserialize<'de> for Brain<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredBrain {
            seconds,
            mind,
            board,
            path,
            legend,
            personality,
            pending,
        } = deserializer.deserialize_struct("Brain", &FIELDS, StoredVisitor)?;
        Ok(Self {
            seconds: seconds.abs(),
            since_thought: pending.seconds,
            link: StepLink {
                outcome: pending.outcome,
                unreported: pending.untold,
                ..StepLink::default()
            },
            mind,
            board,
            path,
            legend,
            personality,
            ..Self::new(Handle::default())
        })
    }
}

struct StoredVisitor;

impl<'de> Visitor<'de> for StoredVisitor {
    type Value = StoredBrain;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a brain")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<StoredBrain, A::Error> {
        StoredBrain::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<StoredBrain, A::Error> {
        let seconds: f64 = next(&mut fields)?;
        Ok(StoredBrain {
            seconds,
            mind: next(&mut fields)?,
            board: next(&mut fields)?,
            path: next(&mut fields)?,
            legend: next(&mut fields)?,
            personality: next(&mut fields)?,
            pending: if seconds.is_sign_negative() {
                next(&mut fields)?
            } else {
                Pending::default()
            },
        })
    }
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields
        .next_element()?
        .ok_or_else(|| A::Error::custom("the brain is cut short"))
}
