//! What a unit knows of being hit.

use serde::{Deserialize, Serialize};

use crate::ids::Thing;
use crate::time::Tick;

part!(Wounds(WoundsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WoundsFields {
    pub last_hit: Option<Tick>,
    /// Who has hit it since it last sensed.
    pub pain: Option<Thing>,
}

impl Wounds {
    pub fn suffer(&mut self, by: Option<Thing>, now: Tick) {
        self.0.last_hit = Some(now);
        self.0.pain = by.or(self.pain);
    }

    pub fn take_pain(&mut self) -> Option<Thing> {
        self.0.pain.take()
    }
}
