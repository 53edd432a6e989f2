//! What a unit read of itself when it last sensed.

use bevy_math::Vec2;
use ironwill_rules::{ResourceId, Tick};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

part!(Readings(ReadingsFields));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ReadingsFields {
    pub sensed: Tick,
    pub at: Vec2,
    pub load: Option<(ResourceId, u32)>,
    /// Whether the unit's order keeps it where it is.
    pub must_stay: bool,
    /// The gauges, in the order of the registry. The list is empty until the unit first senses.
    pub gauges: SmallVec<[f32; 22]>,
}

impl Readings {
    pub fn begin(&mut self, at: Vec2, now: Tick) {
        self.0.at = at;
        self.0.sensed = now;
    }

    pub fn set_gauges(&mut self, gauges: SmallVec<[f32; 22]>, must_stay: bool) {
        self.0.gauges = gauges;
        self.0.must_stay = must_stay;
    }

    /// Records the load. This comes last, so that sensors can tell whether the load has changed.
    pub fn finish(&mut self, load: Option<(ResourceId, u32)>) {
        self.0.load = load;
    }

    #[inline]
    pub fn gauge(&self, index: usize) -> f32 {
        self.gauges.get(index).copied().unwrap_or(0.0)
    }
}
