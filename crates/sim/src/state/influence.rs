//! A commander's influence map: where its team has seen enemies, spread over the ground and fading with time.

use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::ids::Thing;
use crate::time::Tick;

/// Cells at which an enemy's influence has fallen to nothing.
const RADIUS: f32 = 18.0;

/// What a commander expects of the enemy at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// The strength of fighters and towers.
    pub threat: f32,
    /// The number of workers.
    pub prey: f32,
}

/// It is kept as the sightings that it is made of, so its size does not go by that of the map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct InfluenceMap {
    /// In the order of their things.
    pub traces: Vec<InfluenceSource>,
}

/// Where a unit or a tower was last seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct InfluenceSource {
    pub thing: Thing,
    pub at: Vec2,
    pub seen: Tick,
    /// 0 for a worker.
    pub strength: f32,
}

impl InfluenceSource {
    /// Seconds in which that of a unit fades away.
    pub const LASTS: f32 = 120.0;
}

impl InfluenceMap {
    pub fn note(&mut self, trace: InfluenceSource) {
        match self.traces.binary_search_by_key(&trace.thing, |known| known.thing) {
            Ok(at) => self.traces[at] = trace,
            Err(at) => self.traces.insert(at, trace),
        }
    }

    pub fn at(&self, place: Vec2, now: Tick) -> Influence {
        let mut sum = Influence::default();
        for trace in &self.traces {
            let age = if trace.thing.unit().is_some() { now.since(trace.seen) } else { 0.0 };
            let nearness = 1.0 - trace.at.distance_squared(place) / (RADIUS * RADIUS);
            let weight = nearness.max(0.0) * (1.0 - age / InfluenceSource::LASTS).max(0.0);
            sum.threat += weight * trace.strength;
            sum.prey += if trace.strength == 0.0 { weight } else { 0.0 };
        }
        sum
    }
}
