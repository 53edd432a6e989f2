//! How far things are on foot, and choosing by that with as few searches as will do.

use bevy_math::Vec2;
use smallvec::SmallVec;

use super::{Cell, Footprint, Ground, Hazards, Map, PathRequest, legs};

/// The radius of the unit for which walks are measured.
const USUAL_RADIUS: f32 = 0.33;
/// Cells by which a walk round must exceed the straight line before a nearer place to fire from is looked for.
const LONG_WAY_ROUND: f32 = 4.0;
/// How many places to fire from are measured by the walk.
const MOST_SPOTS: usize = 4;

/// A way to get something within range.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// Where to fire from. `None` if the best way is to walk at the target until it is in range.
    pub spot: Option<Vec2>,
    pub walk: f32,
}

impl Ground {
    /// The corners of the shortest path, last first.
    pub fn shortest_path(&self, map: &Map, from: Vec2, goal: Footprint) -> Vec<Vec2> {
        self.path(&PathRequest { from, goal, radius: USUAL_RADIUS, hazards: Hazards::none(map) })
    }

    /// `position`, or if nobody can stand there, the nearest place where one can.
    #[inline]
    pub fn footing(&self, position: Vec2) -> Vec2 {
        if self.is_open(Cell::of(position)) { position } else { self.push_out(position, USUAL_RADIUS) }
    }

    /// `place`, or for a point on which nobody can stand, such as a building's middle, the ground beside it.
    pub fn beside(&self, place: Footprint) -> Footprint {
        if place.half > 0.0 { place } else { Footprint::point(self.footing(place.centre)) }
    }

    /// The cells that it takes to walk to `goal`, which is never less than the straight line. `None` if there is no way.
    pub fn walk(&self, map: &Map, from: Vec2, goal: Footprint) -> Option<f32> {
        let start = self.footing(from);
        let end = self.beside(goal);
        self.can_reach(start, end).then(|| {
            let straight = [self.end_of_path(start, end, USUAL_RADIUS)];
            let request = PathRequest { from: start, goal: end, radius: USUAL_RADIUS, hazards: Hazards::none(map) };
            let round =
                (!self.can_walk(start, straight[0], USUAL_RADIUS)).then(|| self.path_round(&request, straight[0]));
            let corners = round.as_deref().unwrap_or(&straight);
            let length: f32 = legs(start, corners).map(|(from, to)| from.distance(to)).sum();
            let left = goal.distance(corners.first().copied().unwrap_or(start));
            (from.distance(start) + length + left).max(goal.distance(from))
        })
    }

    /// By how much the walk to `goal` exceeds the straight line.
    pub fn detour(&self, map: &Map, from: Vec2, goal: Footprint) -> Option<f32> {
        Some(self.walk(map, from, goal)? - goal.distance(from))
    }

    /// The shortest way to have `target` within `range`, be it round an obstacle or from this side of it.
    pub fn approach(&self, map: &Map, from: Vec2, target: Footprint, range: f32) -> Option<Approach> {
        let mark = target.nearest(from);
        let gap = (mark.distance(from) - range).max(0.0);
        let ahead = from.move_towards(mark, gap);
        let bears = |spot: Vec2| map.has_line_of_sight(spot, target.nearest(spot).lerp(target.centre, 0.3));
        if self.can_walk(from, ahead, USUAL_RADIUS) && bears(ahead) {
            return Some(Approach { spot: Some(ahead), walk: gap });
        }
        let round = self.walk(map, from, target).map(|walk| Approach { spot: None, walk: (walk - range).max(gap) });
        if round.is_some_and(|round| round.walk < gap + LONG_WAY_ROUND) {
            return round;
        }
        let here = Cell::of(self.footing(from));
        let cells = target.cells(range as i32 + 1).filter(|&cell| self.connects(here, cell));
        let spots = cells.map(Cell::centre).filter(|&spot| target.distance(spot) <= range);
        let mut spots: Vec<(f32, Vec2)> = spots.map(|spot| (self.lean.distance(from, spot), spot)).collect();
        spots.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = spots.into_iter().filter(|&(_, spot)| bears(spot)).take(MOST_SPOTS);
        let best = cheapest_with(nearest, |&spot| self.detour(map, from, Footprint::point(spot)));
        let bank = best.map(|(walk, spot)| Approach { spot: Some(spot), walk });
        round.into_iter().chain(bank).min_by(|a, b| a.walk.total_cmp(&b.walk))
    }
}

/// The candidate of least cost, with that cost, once an `extra` is added that is never negative and is costly to work
/// out, such as a detour. It is asked only of those that could still win, and `None` rules one out.
pub(crate) fn cheapest_with<T>(
    candidates: impl Iterator<Item = (f32, T)>,
    mut extra: impl FnMut(&T) -> Option<f32>,
) -> Option<(f32, T)> {
    let mut candidates: SmallVec<[(f32, T); 8]> = candidates.collect();
    // The likeliest mostly wins, and then the others need no sorting.
    let likeliest = (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))?;
    let (least, first) = candidates.remove(likeliest);
    let mut best = extra(&first).map(|extra| (least + extra, first)).filter(|(cost, _)| *cost < f32::INFINITY);
    candidates.retain(|(least, _)| best.as_ref().is_none_or(|(cost, _)| *least < *cost));
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (least, candidate) in candidates {
        let to_beat = best.as_ref().map_or(f32::INFINITY, |best| best.0);
        if least >= to_beat {
            break;
        }
        if let Some(cost) = extra(&candidate).map(|extra| least + extra).filter(|&cost| cost < to_beat) {
            best = Some((cost, candidate));
        }
    }
    best
}
