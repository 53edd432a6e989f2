//! Posts: the places to which a role sends its members.

use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, Ground, Map};
use ironwill_mind::GoalId;
use ironwill_rules::{Post, PostQuery, Role};

use super::{Member, origin_of, shortest_range};
use crate::state::{SharedState, SquadBoard};

/// Cells from the step's target within which a role's cover is searched for.
const COVER_RADIUS: f32 = 4.5;
/// How many cells around a place are searched for posts.
const MAX_CELLS_SEARCHED: usize = 220;
/// Cells by which the walk to cover may exceed the straight line.
const MAX_DETOUR: f32 = 12.0;

/// Finds the posts for the roles of one step.
pub(super) struct PostFinder<'a> {
    pub world: &'a SharedState<'a>,
    pub ground: &'a Ground,
    pub board: &'a SquadBoard,
    pub members: &'a [Member<'a>],
    /// The place of the step's target.
    pub target: Vec2,
    /// Where the squad was when it chose its goal.
    pub start: Vec2,
    /// Cells that earlier roles have taken.
    pub taken: Vec<Cell>,
}

impl PostFinder<'_> {
    /// Finds `count` posts for `role`, or returns `None` if the ground has no such places. A
    /// formation's posts move, so the march provides them instead.
    pub fn posts(&mut self, role: &Role<GoalId>, count: usize) -> Option<Vec<Vec2>> {
        let cells = match role.post {
            Post::Queried(query) => self.queried(
                &self.world.rules(self.members[0].unit.team).posts[query],
                count,
            )?,
            Post::Target | Post::Formation | Post::Best(_) => {
                return Some(vec![self.target; count]);
            }
            Post::Stay => return Some(self.in_place(count)),
            Post::Cover => self.in_cover(count),
            Post::Line => self.in_line(count)?,
            Post::FiringLine => self.in_firing_line(role, count),
            Post::Flank => self.on_flank(count),
            Post::Door => self.at_door(role, count)?,
            Post::Inside => self.inside_room(count)?,
            Post::Around => self.around_target(count),
        };
        self.taken.extend(&cells);
        (cells.len() == count).then(|| cells.into_iter().map(Cell::centre).collect())
    }

    /// Posts for members that stay where the squad is.
    pub fn in_place(&self, count: usize) -> Vec<Vec2> {
        vec![self.board.group_beliefs.at; count]
    }

    /// The position of the squad's main enemy.
    fn enemy(&self) -> Option<Vec2> {
        self.board.foe.map(|main_enemy| main_enemy.place.centre)
    }

    fn is_sheltered(&self, cell: Cell) -> bool {
        self.enemy()
            .is_some_and(|enemy| self.world.map().has_cover_from(cell.centre(), enemy))
    }

    /// Cover near the target. Open cells near the target make up any shortfall.
    fn in_cover(&mut self, count: usize) -> Vec<Cell> {
        let target = self.target;
        let origin = origin_of(self.members, self.board.group_beliefs.at);
        let max = count + self.taken.len();
        let mut cells = cover_near(
            self.world.map(),
            self.ground,
            origin,
            target,
            COVER_RADIUS,
            self.enemy(),
            max,
        );
        cells.retain(|cell| !self.taken.contains(cell));
        cells.truncate(count);
        self.taken.extend(&cells);
        cells.extend(self.best(target, count - cells.len(), |cell| {
            Some(cell.centre().distance(target))
        }));
        cells
    }

    /// Cells near the squad that are all about as far from the enemy as the squad is.
    fn in_line(&self, count: usize) -> Option<Vec<Cell>> {
        let enemy = self.enemy()?;
        Some(self.best(self.board.group_beliefs.at, count, |cell| {
            Some(self.line_cost(cell, enemy))
        }))
    }

    fn line_cost(&self, cell: Cell, enemy: Vec2) -> f32 {
        let at = self.board.group_beliefs.at;
        let out_of_line = (cell.centre().distance(enemy) - at.distance(enemy)).abs();
        let blind = !self.world.map().has_line_of_sight(cell.centre(), enemy);
        out_of_line * 1.5
            + cell.centre().distance(at)
            + f32::from(blind) * 3.0
            + f32::from(!self.is_sheltered(cell)) * 3.0
    }

    /// Cells from which `role` can hit the enemy, or else the target.
    fn in_firing_line(&self, role: &Role<GoalId>, count: usize) -> Vec<Cell> {
        let map = self.world.map();
        let at = self.board.group_beliefs.at;
        let (min, max) = self.range_limits(role);
        let target = self.enemy().unwrap_or(self.target);
        self.best(at, count, |cell| {
            let distance = cell.centre().distance(target);
            let can_hit =
                (min..=max).contains(&distance) && map.has_line_of_sight(cell.centre(), target);
            can_hit.then(|| {
                cell.centre().distance(at) + if self.is_sheltered(cell) { 0.0 } else { 6.0 }
            })
        })
    }

    fn on_flank(&self, count: usize) -> Vec<Cell> {
        self.best(self.target, count, |cell| Some(self.flank_cost(cell)))
    }

    fn flank_cost(&self, cell: Cell) -> f32 {
        let map = self.world.map();
        let useless = self.enemy().is_some_and(|enemy| {
            map.has_cover_from(enemy, cell.centre()) || !map.has_line_of_sight(cell.centre(), enemy)
        });
        cell.centre().distance(self.target)
            + f32::from(useless) * 4.0
            + f32::from(!self.is_sheltered(cell))
    }

    /// Cells outside the room's door. A grenadier prefers to see into the room, and the others
    /// prefer not to be seen.
    fn at_door(&self, role: &Role<GoalId>, count: usize) -> Option<Vec<Cell>> {
        let room = self.board.room.as_ref()?;
        let door = room.door.centre();
        Some(self.best(door, count, |cell| {
            let watched = self
                .world
                .map()
                .has_line_of_sight(cell.centre(), room.centre.centre());
            let penalty = if watched == role.grenadier { 0.0 } else { 8.0 };
            (!room.cells.contains(&cell)).then(|| cell.centre().distance(door) + penalty)
        }))
    }

    fn inside_room(&self, count: usize) -> Option<Vec<Cell>> {
        let room = self.board.room.as_ref()?;
        Some(self.best(room.centre.centre(), count, |cell| {
            Some(
                cell.centre().distance(room.centre.centre())
                    + f32::from(!room.cells.contains(&cell)) * 20.0,
            )
        }))
    }

    fn around_target(&self, count: usize) -> Vec<Cell> {
        let at = self.board.group_beliefs.at;
        self.best(self.target, count, |cell| {
            Some(
                (cell.centre().distance(self.target) - 2.5).abs() * 3.0
                    + cell.centre().distance(at) * 0.3,
            )
        })
    }

    /// The minimum and maximum distance from which `role` can shoot or throw at something.
    fn range_limits(&self, role: &Role<GoalId>) -> (f32, f32) {
        let grenade = self
            .members
            .iter()
            .find_map(|member| member.kind.grenade)
            .map(|id| self.world.rules(self.members[0].unit.team).weapon(id));
        match grenade.filter(|_| role.grenadier) {
            Some(grenade) => (grenade.blast + 1.5, grenade.range - 0.5),
            None => {
                let range = shortest_range(self.members);
                (range * 0.5, range - 0.6)
            }
        }
    }

    fn queried(&self, query: &PostQuery, count: usize) -> Option<Vec<Cell>> {
        let cells = self
            .cells_around(self.place(query.around)?)
            .take_while(|&(_, steps)| steps <= query.within);
        let with_costs = cells.filter_map(|(cell, _)| {
            let read = |measure| self.measure(measure, cell.centre());
            query
                .tests
                .all_pass(&read)
                .then(|| (query.costs.values(&read).sum(), cell))
        });
        let mut candidates: Vec<(f32, Cell)> = with_costs.collect();
        self.taken.iter().for_each(|&post| {
            penalise_crowding(&mut candidates, post, query.apart, query.crowding)
        });
        Some(cheapest(candidates, count, query.apart, query.crowding))
    }

    /// The `count` cheapest free cells around `centre`, spread out where that costs little.
    fn best(&self, centre: Vec2, count: usize, cost: impl Fn(Cell) -> Option<f32>) -> Vec<Cell> {
        if count == 0 {
            return Vec::new();
        }
        let cells = self
            .cells_around(centre)
            .take(MAX_CELLS_SEARCHED.max(count * 2));
        cheapest(
            cells
                .filter_map(|(cell, _)| Some((cost(cell)?, cell)))
                .collect(),
            count,
            1.5,
            1.0,
        )
    }

    /// The free cells that the squad can reach, each with its number of steps from `centre`.
    fn cells_around(&self, centre: Vec2) -> impl Iterator<Item = (Cell, u32)> {
        let ground = self.ground;
        let origin = origin_of(self.members, self.board.group_beliefs.at);
        let start = ground.nearest_reachable(
            Cell::of(origin),
            self.world.map().clamp(ground.tie_break.cell(centre)),
        );
        ground
            .flood_fill(start)
            .filter(|(cell, _)| !self.taken.contains(cell))
    }
}

/// Picks up to `count` of the cheapest `candidates`. Each pick raises the cost of the candidates
/// near it.
fn cheapest(
    mut candidates: Vec<(f32, Cell)>,
    count: usize,
    apart: f32,
    crowding: f32,
) -> Vec<Cell> {
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some(best) =
            (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))
    {
        let (_, cell) = candidates.remove(best);
        penalise_crowding(&mut candidates, cell, apart, crowding);
        chosen.push(cell);
    }
    chosen
}

fn penalise_crowding(candidates: &mut [(f32, Cell)], post: Cell, apart: f32, crowding: f32) {
    let near = candidates
        .iter_mut()
        .filter(|(_, other)| other.centre().distance(post.centre()) < apart);
    near.for_each(|(cost, _)| *cost += crowding);
}

/// Up to `max` cells with cover against `enemy`, nearest to `centre` first, that a unit at `origin`
/// can reach without a long detour.
pub(super) fn cover_near(
    map: &Map,
    ground: &Ground,
    origin: Vec2,
    centre: Vec2,
    radius: f32,
    enemy: Option<Vec2>,
    max: usize,
) -> Vec<Cell> {
    let spots = map
        .spots_near(centre, radius)
        .map(|spot| spot.at)
        .filter(|&cell| ground.connects(Cell::of(origin), cell));
    let mut cells: Vec<Cell> = spots
        .filter(|cell| enemy.is_none_or(|enemy| map.has_cover_from(cell.centre(), enemy)))
        .collect();
    cells.sort_by_cached_key(|&cell| {
        let blind = enemy.is_some_and(|enemy| !map.has_line_of_sight(cell.centre(), enemy));
        (
            FloatOrd(ground.tie_break.distance(centre, cell.centre()) + f32::from(blind) * 4.0),
            cell,
        )
    });
    cells.dedup();
    let is_near = |cell: &Cell| {
        ground
            .detour(map, origin, Footprint::point(cell.centre()))
            .is_some_and(|detour| detour < MAX_DETOUR)
    };
    cells.into_iter().filter(is_near).take(max).collect()
}
