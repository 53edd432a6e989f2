//! Paths: searched for over cells, then pulled straight.

use bevy_math::Vec2;
use pathfinding::prelude::astar;

use super::jump::{DIAGONAL, Goal, STRAIGHT};
use super::{Cell, Footprint, Ground, Map};

/// How many steps of detour are worth one step at the edge of a hazard. It doubles toward the middle.
const HAZARD_STEPS: f32 = 8.0;

/// Enemies to keep away from, or out of sight of.
#[derive(Clone, Copy)]
pub(crate) struct Hazards<'a> {
    pub map: &'a Map,
    pub sources: &'a [Vec2],
    pub radius: f32,
}

impl<'a> Hazards<'a> {
    pub fn none(map: &'a Map) -> Self {
        Self { map, sources: &[], radius: 0.0 }
    }

    /// How far the nearest source is that has `position` in range and in line of sight.
    pub fn exposure(&self, position: Vec2) -> Option<f32> {
        let in_range =
            self.sources.iter().filter(|source| source.distance_squared(position) < self.radius * self.radius);
        let watching = in_range.filter(|&&source| self.map.has_line_of_sight(source, position));
        watching.map(|source| source.distance(position)).min_by(f32::total_cmp)
    }

    /// The least [`Hazards::exposure`] along the line between two positions.
    pub fn exposure_along(&self, from: Vec2, to: Vec2) -> Option<f32> {
        if self.sources.is_empty() {
            return None;
        }
        let samples = from.distance(to) as u32 + 1;
        (1..=samples).filter_map(|at| self.exposure(from.lerp(to, at as f32 / samples as f32))).min_by(f32::total_cmp)
    }

    fn toll(&self, cell: Cell) -> u32 {
        self.exposure(cell.centre())
            .map_or(0, |distance| (HAZARD_STEPS * (2.0 - distance / self.radius)) as u32 * STRAIGHT)
    }
}

pub(crate) struct PathRequest<'a> {
    pub from: Vec2,
    pub goal: Footprint,
    /// The radius of the unit.
    pub radius: f32,
    pub hazards: Hazards<'a>,
}

impl Ground {
    /// The corners of a path, last first. It ends at a point or beside a square, or else as near as it can get.
    pub fn path(&self, request: &PathRequest) -> Vec<Vec2> {
        let PathRequest { from, mut goal, radius, hazards } = *request;
        let start = Cell::of(from);
        if !self.can_reach(from, goal) {
            goal = Footprint::point(self.nearest_reachable(start, hazards.map.clamp(Cell::of(goal.centre))).centre());
        }
        let is_point = goal.half == 0.0;
        let edge = goal.nearest(from);
        let end = if is_point {
            self.push_out(edge, radius)
        } else {
            edge + (from - edge).normalize_or_zero() * (radius + 0.1)
        };
        if self.can_walk(from, end, radius) && hazards.exposure_along(from, end).is_none() {
            return vec![end];
        }

        let corner = |sign: f32| Cell::of(goal.centre + sign * if is_point { 0.0 } else { goal.half + 0.5 });
        let area = Goal(corner(-1.0), corner(1.0));
        let Some(cells) = self.jumps.search(start, area) else { return vec![from] };
        let exposed = |pair: &[Cell]| hazards.exposure_along(pair[0].centre(), pair[1].centre()).is_some();
        // Jumps hold only where every step costs the same, so a way past enemies is searched for cell by cell.
        let steps = |&cell: &Cell| {
            self.neighbours(cell).map(move |(next, diagonal)| {
                (next, u64::from(if diagonal { DIAGONAL } else { STRAIGHT } + hazards.toll(next)))
            })
        };
        let wary = || {
            astar(&start, steps, |&cell| area.distance(cell).into(), |&cell| area.distance(cell) == 0)
                .map(|(cells, _)| cells)
        };
        let cells = cells.windows(2).any(exposed).then(wary).flatten().unwrap_or(cells);
        let mut points: Vec<Vec2> = cells.into_iter().map(Cell::centre).collect();
        points.extend(is_point.then_some(end));
        self.straighten(request, &points)
    }

    /// Drops every point that can be walked past, unless the short cut is more exposed than the path was.
    fn straighten(&self, request: &PathRequest, points: &[Vec2]) -> Vec<Vec2> {
        let hazards = request.hazards;
        let exposure = |nearest: Option<f32>| nearest.unwrap_or(f32::MAX);
        let mut corners = Vec::new();
        let mut anchor = request.from;
        let mut worst = f32::MAX;
        for pair in points.windows(2) {
            let here = exposure(hazards.exposure(pair[1]));
            worst = worst.min(here);
            if !self.can_walk(anchor, pair[1], request.radius)
                || exposure(hazards.exposure_along(anchor, pair[1])) < worst - 0.3
            {
                corners.push(pair[0]);
                anchor = pair[0];
                worst = here;
            }
        }
        corners.extend(points.last());
        corners.reverse();
        corners
    }
}

/// The straight stretches from `start` through `corners`, which are last first.
pub(crate) fn legs(start: Vec2, corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().rev().scan(start, |from, &to| Some((std::mem::replace(from, to), to)))
}
