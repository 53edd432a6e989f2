//! What the plans of each side have claimed.

use bevy_ecs::prelude::*;
use ironwill_mind::ClaimTable;
use ironwill_rules::{Holder, Thing};
use serde::{Deserialize, Serialize};

/// A side and a thing. Allies respect each other's claims, and nobody else knows of them.
pub(crate) type Claimed = (usize, Thing);

type Listed = Vec<(Claimed, Holder, f32)>;

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Listed", into = "Listed")]
pub(crate) struct Reservations(pub ClaimTable<Holder, Claimed>);

impl From<Listed> for Reservations {
    fn from(list: Listed) -> Self {
        Self(list.into_iter().collect())
    }
}

impl From<Reservations> for Listed {
    fn from(all: Reservations) -> Self {
        all.0.iter().collect()
    }
}
