//! What a unit knows of being hit.

use serde::{Deserialize, Serialize};

use crate::ids::Thing;
use crate::time::Tick;

part!(Wounds(WoundsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WoundsFields {
    pub last_hit: Option<Tick>,
    /// Who has hit the unit since it last sensed.
    #[deprecated(note = "rename:attacker")]
    pub pain: Option<Thing>,
}

impl Wounds {
    #[deprecated(note = "rename:record_hit")]
    pub fn suffer(&mut self, by: Option<Thing>, now: Tick) {
        self.0.last_hit = Some(now);
        self.0.pain = by.or(self.pain);
    }

    #[deprecated(note = "rename:take_attacker")]
    pub fn take_pain(&mut self) -> Option<Thing> {
        self.0.pain.take()
    }
}
