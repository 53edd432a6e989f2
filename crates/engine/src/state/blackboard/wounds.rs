//! What a unit knows of being hit.

use ironwill_rules::{Thing, Tick};
use serde::{Deserialize, Serialize};

part!(Wounds(WoundsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WoundsFields {
    pub last_hit: Option<Tick>,
    /// Who has hit the unit since it last sensed.
    pub attacker: Option<Thing>,
}

impl Wounds {
    pub fn record_hit(&mut self, by: Option<Thing>, now: Tick) {
        self.0.last_hit = Some(now);
        self.0.attacker = by.or(self.attacker);
    }

    pub fn take_attacker(&mut self) -> Option<Thing> {
        self.0.attacker.take()
    }
}
