//! Pathfinding: a search over cells, followed by string pulling.

use bevy_math::Vec2;
use smallvec::SmallVec;

use crate::jump_point_search::GoalArea;
use crate::{Cell, Footprint, Ground, Hazards};

/// Finds the cells at which a shortest path turns.
type Search = fn(&Ground, Cell, GoalArea) -> Option<Vec<Cell>>;

pub struct PathRequest<'a> {
    pub from: Vec2,
    pub goal: Footprint,
    /// The radius of the unit.
    pub radius: f32,
    pub hazards: Hazards<'a>,
}

impl Ground {
    /// The corners of a path, last first. The path ends at a point or beside a square, or else as
    /// near as it can get.
    pub fn find_path(&self, request: &PathRequest) -> Vec<Vec2> {
        self.find_path_by(request, Self::search)
    }

    /// As [`Ground::find_path`], for a path that is asked for again and again.
    pub fn find_path_cached(&self, request: &PathRequest) -> Vec<Vec2> {
        self.find_path_by(request, Self::search_cached)
    }

    fn find_path_by(&self, request: &PathRequest, search: Search) -> Vec<Vec2> {
        let PathRequest {
            from,
            mut goal,
            hazards,
            ..
        } = *request;
        if !self.can_reach(from, goal) {
            goal = Footprint::point(
                self.nearest_reachable(
                    Cell::of(from),
                    hazards.map.clamp(self.tie_break.cell(goal.centre)),
                )
                .centre(),
            );
        }
        self.path_to_reachable(&PathRequest { goal, ..*request }, search)
            .into_vec()
    }

    /// As [`Ground::find_path`], for a goal that is known to be reachable. A straight path needs no
    /// allocation.
    #[inline]
    pub(super) fn path_to_reachable(
        &self,
        request: &PathRequest,
        search: Search,
    ) -> SmallVec<[Vec2; 1]> {
        let PathRequest {
            from,
            goal,
            radius,
            hazards,
        } = *request;
        let end = self.end_of_path(from, goal, radius);
        if self.can_walk(from, end, radius) && hazards.depth_along(from, end) == 0.0 {
            return SmallVec::from_buf([end]);
        }
        SmallVec::from_vec(self.search_path(request, end, search))
    }

    /// Where a unit that walked straight to `goal` would stop.
    fn end_of_path(&self, from: Vec2, goal: Footprint, radius: f32) -> Vec2 {
        let edge = goal.nearest(from);
        if goal.half == 0.0 {
            self.push_out(edge, radius)
        } else {
            edge + (from - edge).normalize_or_zero() * (radius + 0.1)
        }
    }

    /// Searches for a path to a goal that is reachable, though not by walking straight to `end`.
    fn search_path(&self, request: &PathRequest, end: Vec2, search: Search) -> Vec<Vec2> {
        let PathRequest {
            from,
            goal,
            hazards,
            ..
        } = *request;
        let start = Cell::of(from);
        let is_point = goal.half == 0.0;
        let corner =
            |sign: f32| Cell::of(goal.centre + sign * if is_point { 0.0 } else { goal.half + 0.5 });
        let area = GoalArea(corner(-1.0), corner(1.0));
        let Some(cells) = search(self, start, area) else {
            return vec![from];
        };
        let exposed = |pair: &[Cell]| hazards.depth_along(pair[0].centre(), pair[1].centre()) > 0.0;
        let is_exposed = !hazards.sources.is_empty() && cells.windows(2).any(exposed);
        let cells = is_exposed
            .then(|| self.search_around_hazards(start, area, hazards))
            .flatten()
            .unwrap_or(cells);
        let mut points: SmallVec<[Vec2; 16]> = cells.into_iter().map(Cell::centre).collect();
        points.extend(is_point.then_some(end));
        self.smooth(request, &points)
    }

    /// Drops every point that can be walked past, unless the short cut is more exposed than the
    /// path was.
    fn smooth(&self, request: &PathRequest, points: &[Vec2]) -> Vec<Vec2> {
        let hazards = request.hazards;

        let mut corners = Vec::new();
        let mut anchor = request.from;
        let mut worst = 0.0f32;
        for pair in points.windows(2) {
            let here = hazards.depth(pair[1]);
            worst = worst.max(here);
            if !self.can_walk(anchor, pair[1], request.radius)
                || hazards.depth_along(anchor, pair[1]) > worst + 0.3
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

/// The straight segments from `start` through `corners`, which are last first.
pub fn path_segments(start: Vec2, corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners
        .iter()
        .rev()
        .scan(start, |from, &to| Some((std::mem::replace(from, to), to)))
}
