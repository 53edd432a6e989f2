//! A commander's influence map: where its team has seen enemies, spread over the ground and fading
//! with time.

use bevy_math::Vec2;
use ironwill_map::{Cell, Map};
use ironwill_rules::{Thing, Tick};
use serde::{Deserialize, Serialize};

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

/// The map is kept as a list of sources, so that its size does not depend on the size of the level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct InfluenceMap {
    /// Sorted by `thing`.
    pub sources: Vec<InfluenceSource>,
}

/// Where a unit or a tower was last seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct InfluenceSource {
    pub thing: Thing,
    pub at: Vec2,
    pub seen: Tick,
    /// The fighting strength, which is 0 for a worker.
    pub strength: f32,
}

impl InfluenceSource {
    /// Seconds in which a unit's influence fades away.
    pub const FADE_SECONDS: f32 = 120.0;
}

impl InfluenceMap {
    pub fn insert(&mut self, source: InfluenceSource) {
        match self
            .sources
            .binary_search_by_key(&source.thing, |known| known.thing)
        {
            Ok(at) => self.sources[at] = source,
            Err(at) => self.sources.insert(at, source),
        }
    }

    /// The cells of `map` that a source reaches, in order.
    pub fn cells(&self, map: &Map) -> Vec<Cell> {
        let reach = RADIUS.ceil() as i32;
        let centres = || self.sources.iter().map(|source| source.at);
        let (Some(least), Some(most)) = (centres().reduce(Vec2::min), centres().reduce(Vec2::max))
        else {
            return Vec::new();
        };
        let first = map.clamp(Cell::of(least).offset(-reach, -reach));
        let last = map.clamp(Cell::of(most).offset(reach, reach));
        let all = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Cell::new(x, y)));
        let is_reached =
            |cell: &Cell| centres().any(|at| at.distance_squared(cell.centre()) < RADIUS * RADIUS);
        let mut cells = Vec::from_iter(all.filter(is_reached));
        cells.sort_unstable();
        cells
    }

    pub fn at(&self, place: Vec2, now: Tick) -> Influence {
        let mut sum = Influence::default();
        for source in &self.sources {
            let age = if source.thing.unit().is_some() {
                now.since(source.seen)
            } else {
                0.0
            };
            let nearness = 1.0 - source.at.distance_squared(place) / (RADIUS * RADIUS);
            let weight = nearness.max(0.0) * (1.0 - age / InfluenceSource::FADE_SECONDS).max(0.0);
            sum.threat += weight * source.strength;
            sum.prey += if source.strength == 0.0 { weight } else { 0.0 };
        }
        sum
    }
}
