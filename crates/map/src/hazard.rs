//! Enemies to keep away from, or out of sight of.

use bevy_math::Vec2;

use crate::{Cell, Map, Terrain};

/// The ground that one enemy makes unsafe: all that it has a line of sight to, within a radius.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub at: Vec2,
    pub radius: f32,
}

impl Hazard {
    /// How far `position` is outside the hazard's radius. The result is negative inside.
    #[inline]
    pub fn clearance(&self, position: Vec2) -> f32 {
        self.at.distance(position) - self.radius
    }

    #[inline]
    pub fn covers(&self, position: Vec2, map: &Map) -> bool {
        self.at.distance_squared(position) < self.radius * self.radius
            && map.has_line_of_sight(self.at, position)
    }

    /// How many cells of a walk between two positions the hazard covers. The walk is straight, or
    /// swings wide at the end if there is room and that is less exposed.
    pub fn exposure(&self, from: Vec2, to: Vec2, map: &Map) -> f32 {
        const SWING_OUT: f32 = 3.0;
        let leg = |from: Vec2, to: Vec2| self.covered_length(from, to, map);
        let wide = to + (to - self.at).normalize_or_zero() * SWING_OUT;
        let has_room = |share: f32| map.terrain(Cell::of(to.lerp(wide, share))) == Terrain::Ground;
        let detour = [0.33, 0.67, 1.0]
            .into_iter()
            .all(has_room)
            .then(|| leg(from, wide) + leg(wide, to));
        leg(from, to).min(detour.unwrap_or(f32::INFINITY))
    }

    /// How many cells of the straight line between two positions the hazard covers.
    fn covered_length(&self, from: Vec2, to: Vec2, map: &Map) -> f32 {
        let points = (0..from.distance(to) as u32).map(|cells| from.move_towards(to, cells as f32));
        points.filter(|&point| self.covers(point, map)).count() as f32
    }
}

/// A set of hazards, with the map that decides their lines of sight.
#[derive(Clone, Copy)]
pub struct Hazards<'a> {
    pub map: &'a Map,
    pub sources: &'a [Hazard],
}

impl<'a> Hazards<'a> {
    pub fn none(map: &'a Map) -> Self {
        Self { map, sources: &[] }
    }

    pub fn covering(&self, position: Vec2) -> impl Iterator<Item = &Hazard> {
        self.sources
            .iter()
            .filter(move |source| source.covers(position, self.map))
    }

    pub fn any_covers(&self, position: Vec2) -> bool {
        self.covering(position).next().is_some()
    }

    /// How far `position` is inside the hazard that it is deepest in, or 0 if it is in none.
    pub fn depth(&self, position: Vec2) -> f32 {
        self.covering(position)
            .map(|source| -source.clearance(position))
            .fold(0.0, f32::max)
    }

    /// The greatest [`Hazards::depth`] along the line between two positions.
    pub fn depth_along(&self, from: Vec2, to: Vec2) -> f32 {
        if self.sources.is_empty() {
            return 0.0;
        }
        let samples = from.distance(to) as u32 + 1;
        (1..=samples)
            .map(|at| self.depth(from.lerp(to, at as f32 / samples as f32)))
            .fold(0.0, f32::max)
    }
}
