//! Path lengths, and choosing by them with as few searches as possible.

use bevy_math::Vec2;
use smallvec::SmallVec;

use crate::{Cell, Footprint, Ground, Hazards, Map, PathRequest, path_segments};

/// The radius of the unit for which walks are measured.
const TYPICAL_RADIUS: f32 = 0.33;
/// Cells by which a path must exceed the straight line before a nearer place to fire from is looked
/// for.
const LONG_DETOUR: f32 = 4.0;
/// How many places to fire from have their path length measured.
const MAX_SPOTS: usize = 4;

/// A way to get something within range.
#[derive(Clone, Copy)]
pub struct Approach {
    /// Where to fire from. `None` if the best way is to walk at the target until it is in range.
    pub spot: Option<Vec2>,
    pub distance: f32,
}

impl Ground {
    /// The corners of the shortest path, last first.
    pub fn shortest_path(&self, map: &Map, from: Vec2, goal: Footprint) -> Vec<Vec2> {
        self.find_path(&PathRequest {
            from,
            goal,
            radius: TYPICAL_RADIUS,
            hazards: Hazards::none(map),
        })
    }

    /// `position`, or if nobody can stand there, the nearest place where one can.
    #[inline]
    pub fn nearest_standable(&self, position: Vec2) -> Vec2 {
        if self.is_open(Cell::of(position)) {
            position
        } else {
            self.push_out(position, TYPICAL_RADIUS)
        }
    }

    /// Whether there is no way to `place` for one at `position`, even if it has been pushed into
    /// the edge of an obstacle.
    pub fn is_cut_off(&self, position: Vec2, place: Footprint) -> bool {
        !self.can_reach(self.nearest_standable(position), place)
    }

    /// `place`, or for a point on which nobody can stand, such as a building's middle, the ground
    /// beside it.
    pub fn standable_goal(&self, place: Footprint) -> Footprint {
        if place.half > 0.0 {
            place
        } else {
            Footprint::point(self.nearest_standable(place.centre))
        }
    }

    /// The length of the path to `goal`, which is never less than the straight line. `None` if
    /// there is no path.
    pub fn path_length(&self, map: &Map, from: Vec2, goal: Footprint) -> Option<f32> {
        let start = self.nearest_standable(from);
        let end = self.standable_goal(goal);
        if !self.can_reach(start, end) {
            return None;
        }
        let request = PathRequest {
            from: start,
            goal: end,
            radius: TYPICAL_RADIUS,
            hazards: Hazards::none(map),
        };
        let corners = self.path_to_reachable(&request, Self::search_cached);
        let length: f32 = path_segments(start, &corners)
            .map(|(from, to)| from.distance(to))
            .sum();
        let remaining = goal.distance(corners.first().copied().unwrap_or(start));
        Some((from.distance(start) + length + remaining).max(goal.distance(from)))
    }

    /// By how much the walk to `goal` exceeds the straight line.
    pub fn detour(&self, map: &Map, from: Vec2, goal: Footprint) -> Option<f32> {
        Some(self.path_length(map, from, goal)? - goal.distance(from))
    }

    /// The shortest way to get `target` within `range`, either by going round an obstacle or by
    /// firing across it.
    pub fn approach(
        &self,
        map: &Map,
        from: Vec2,
        target: Footprint,
        range: f32,
    ) -> Option<Approach> {
        let aim_point = target.nearest(from);
        let gap = (aim_point.distance(from) - range).max(0.0);
        let ahead = from.move_towards(aim_point, gap);
        let has_line_of_fire =
            |spot: Vec2| map.has_line_of_sight(spot, target.nearest(spot).lerp(target.centre, 0.3));
        if self.can_walk(from, ahead, TYPICAL_RADIUS) && has_line_of_fire(ahead) {
            return Some(Approach {
                spot: Some(ahead),
                distance: gap,
            });
        }
        let along_path = self.path_length(map, from, target).map(|walk| Approach {
            spot: None,
            distance: (walk - range).max(gap),
        });
        if along_path.is_some_and(|along_path| along_path.distance < gap + LONG_DETOUR) {
            return along_path;
        }
        let here = Cell::of(self.nearest_standable(from));
        let cells = target
            .cells(range as i32 + 1)
            .filter(|&cell| self.connects(here, cell));
        let spots = cells
            .map(Cell::centre)
            .filter(|&spot| target.distance(spot) <= range);
        let mut spots: Vec<(f32, Vec2)> = spots
            .map(|spot| (self.tie_break.distance(from, spot), spot))
            .collect();
        spots.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = spots
            .into_iter()
            .filter(|&(_, spot)| has_line_of_fire(spot))
            .take(MAX_SPOTS);
        let best = min_by_lazy_cost(nearest, |&spot| {
            self.detour(map, from, Footprint::point(spot))
        });
        let from_spot = best.map(|(walk, spot)| Approach {
            spot: Some(spot),
            distance: walk,
        });
        along_path
            .into_iter()
            .chain(from_spot)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// The candidate of least total cost, with that cost. Each comes with a lower bound, to which
/// `extra` adds a term that is never negative and is costly to compute, such as a detour. `extra`
/// is called only for candidates that could still win, and rules one out by returning `None`.
pub fn min_by_lazy_cost<T>(
    candidates: impl Iterator<Item = (f32, T)>,
    mut extra: impl FnMut(&T) -> Option<f32>,
) -> Option<(f32, T)> {
    let mut candidates: SmallVec<[(f32, T); 8]> = candidates.collect();
    // The candidate with the lowest bound usually wins, and then the others need no sorting.
    let most_promising =
        (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))?;
    let (lower_bound, first) = candidates.remove(most_promising);
    let mut best = extra(&first)
        .map(|extra| (lower_bound + extra, first))
        .filter(|(cost, _)| *cost < f32::INFINITY);
    candidates
        .retain(|(lower_bound, _)| best.as_ref().is_none_or(|(cost, _)| *lower_bound < *cost));
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (lower_bound, candidate) in candidates {
        let to_beat = best.as_ref().map_or(f32::INFINITY, |best| best.0);
        if lower_bound >= to_beat {
            break;
        }
        if let Some(cost) = extra(&candidate)
            .map(|extra| lower_bound + extra)
            .filter(|&cost| cost < to_beat)
        {
            best = Some((cost, candidate));
        }
    }
    best
}
