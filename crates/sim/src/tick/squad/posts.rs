//! Posts: the places to which a role sends its members.

use bevy_math::{FloatOrd, Vec2};

use super::{Member, foot_of, shortest_range};
use crate::map::Cell;
use crate::map::{Footprint, Ground, Map};
use crate::rules::{Post, PostQuery};
use crate::state::{SharedState, SquadBoard};

/// Cells from its target within which a role's cover is looked for.
const COVER_WITHIN: f32 = 4.5;
/// How many cells round a place are looked at for posts.
const CELLS_SEARCHED: usize = 220;
/// Cells by which the walk to cover may exceed the straight line.
const LONGEST_DETOUR: f32 = 12.0;

/// What a role needs posts for.
pub(super) struct Posting<'a> {
    pub world: &'a SharedState<'a>,
    pub ground: &'a Ground,
    pub board: &'a SquadBoard,
    pub members: &'a [Member<'a>],
    /// The place of the step's target.
    pub target: Vec2,
    /// Where the squad was when it took up its goal.
    pub start: Vec2,
    /// Cells that earlier roles have taken.
    pub taken: Vec<Cell>,
}

impl Posting<'_> {
    /// `count` posts, or `None` if the ground has no such places. A formation's are not fixed, so they come from elsewhere.
    pub fn posts(&mut self, post: &Post, count: usize, grenadier: bool) -> Option<Vec<Vec2>> {
        let map = self.world.map();
        let target = self.target;
        let enemy = self.board.foe.map(|foe| foe.place.centre);
        let sheltered = |cell: Cell| enemy.is_some_and(|enemy| map.shelters(cell.centre(), enemy));
        let cells = match *post {
            Post::Queried(query) => self.queried(&self.world.rules(self.members[0].unit.team).posts[query], count)?,
            Post::Target | Post::Formation | Post::Best(_) => return Some(vec![target; count]),
            Post::Stay => return Some(vec![self.board.overview.at; count]),
            Post::Cover => {
                let mut cells = cover_near(
                    map,
                    self.ground,
                    foot_of(self.members, self.board.overview.at),
                    target,
                    COVER_WITHIN,
                    enemy,
                    count + self.taken.len(),
                );
                cells.retain(|cell| !self.taken.contains(cell));
                cells.truncate(count);
                self.taken.extend(&cells);
                cells.extend(self.best(target, count - cells.len(), |cell| Some(cell.centre().distance(target))));
                cells
            }
            Post::Line => {
                let at = self.board.overview.at;
                let enemy = enemy?;
                self.best(at, count, |cell| {
                    let out_of_line = (cell.centre().distance(enemy) - at.distance(enemy)).abs();
                    let blind = !map.has_line_of_sight(cell.centre(), enemy);
                    Some(
                        out_of_line * 1.5
                            + cell.centre().distance(at)
                            + f32::from(blind) * 3.0
                            + f32::from(!sheltered(cell)) * 3.0,
                    )
                })
            }
            Post::FiringLine => {
                let (nearest, furthest) = self.reach(grenadier);
                let target = enemy.unwrap_or(target);
                self.best(self.board.overview.at, count, |cell| {
                    let distance = cell.centre().distance(target);
                    let bears =
                        (nearest..=furthest).contains(&distance) && map.has_line_of_sight(cell.centre(), target);
                    bears.then(|| {
                        cell.centre().distance(self.board.overview.at) + if sheltered(cell) { 0.0 } else { 6.0 }
                    })
                })
            }
            Post::Flank => self.best(target, count, |cell| {
                let useless = enemy.is_some_and(|enemy| {
                    map.shelters(enemy, cell.centre()) || !map.has_line_of_sight(cell.centre(), enemy)
                });
                Some(cell.centre().distance(target) + f32::from(useless) * 4.0 + f32::from(!sheltered(cell)))
            }),
            Post::Door => {
                let room = self.board.room.as_ref()?;
                self.best(room.door.centre(), count, |cell| {
                    let watched = map.has_line_of_sight(cell.centre(), room.heart.centre());
                    (!room.cells.contains(&cell)).then(|| {
                        cell.centre().distance(room.door.centre()) + if watched == grenadier { 0.0 } else { 8.0 }
                    })
                })
            }
            Post::Inside => {
                let room = self.board.room.as_ref()?;
                self.best(room.heart.centre(), count, |cell| {
                    Some(cell.centre().distance(room.heart.centre()) + f32::from(!room.cells.contains(&cell)) * 20.0)
                })
            }
            Post::Around => self.best(target, count, |cell| {
                Some(
                    (cell.centre().distance(target) - 2.5).abs() * 3.0
                        + cell.centre().distance(self.board.overview.at) * 0.3,
                )
            }),
        };
        self.taken.extend(&cells);
        (cells.len() == count).then(|| cells.into_iter().map(Cell::centre).collect())
    }

    /// The least and most distance from which the squad can shoot at something, or throw at it.
    fn reach(&self, grenadier: bool) -> (f32, f32) {
        let grenade = self
            .members
            .iter()
            .find_map(|member| member.kind.grenade)
            .map(|id| self.world.rules(self.members[0].unit.team).weapon(id));
        match grenade.filter(|_| grenadier) {
            Some(grenade) => (grenade.blast + 1.5, grenade.range - 0.5),
            None => {
                let range = shortest_range(self.members);
                (range * 0.5, range - 0.6)
            }
        }
    }

    fn queried(&self, query: &PostQuery, count: usize) -> Option<Vec<Cell>> {
        let cells = self.cells_round(self.place(query.around)?).take_while(|&(_, steps)| steps <= query.within);
        let priced = cells.filter_map(|(cell, _)| {
            let read = |measure| self.measure(measure, cell.centre());
            query.tests.allow(&read).then(|| (query.costs.values(&read).sum(), cell))
        });
        let mut candidates: Vec<(f32, Cell)> = priced.collect();
        self.taken.iter().for_each(|&post| crowd(&mut candidates, post, query.apart, query.crowding));
        Some(cheapest(candidates, count, query.apart, query.crowding))
    }

    /// The `count` free cells round `centre` of least cost, spread out where that costs little.
    fn best(&self, centre: Vec2, count: usize, cost: impl Fn(Cell) -> Option<f32>) -> Vec<Cell> {
        if count == 0 {
            return Vec::new();
        }
        let cells = self.cells_round(centre).take(CELLS_SEARCHED.max(count * 2));
        cheapest(cells.filter_map(|(cell, _)| Some((cost(cell)?, cell))).collect(), count, 1.5, 1.0)
    }

    /// The free cells that the squad can get to, each with its steps from `centre`.
    fn cells_round(&self, centre: Vec2) -> impl Iterator<Item = (Cell, u32)> {
        let ground = self.ground;
        let foot = foot_of(self.members, self.board.overview.at);
        let start = ground.nearest_reachable(Cell::of(foot), self.world.map().clamp(ground.lean.cell(centre)));
        ground.spread(start).filter(|(cell, _)| !self.taken.contains(cell))
    }
}

/// Up to `count` of the `candidates`, one after another, each of which crowds those near it.
fn cheapest(mut candidates: Vec<(f32, Cell)>, count: usize, apart: f32, crowding: f32) -> Vec<Cell> {
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some(best) = (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))
    {
        let (_, cell) = candidates.remove(best);
        crowd(&mut candidates, cell, apart, crowding);
        chosen.push(cell);
    }
    chosen
}

fn crowd(candidates: &mut [(f32, Cell)], post: Cell, apart: f32, crowding: f32) {
    let near = candidates.iter_mut().filter(|(_, other)| other.centre().distance(post.centre()) < apart);
    near.for_each(|(cost, _)| *cost += crowding);
}

/// Up to `most` cells with cover against `enemy`, nearest to `centre` first, that someone at `foot` can walk to
/// without going far round.
pub(super) fn cover_near(
    map: &Map,
    ground: &Ground,
    foot: Vec2,
    centre: Vec2,
    radius: f32,
    enemy: Option<Vec2>,
    most: usize,
) -> Vec<Cell> {
    let spots =
        map.spots_near(centre, radius).map(|spot| spot.at).filter(|&cell| ground.connects(Cell::of(foot), cell));
    let mut cells: Vec<Cell> =
        spots.filter(|cell| enemy.is_none_or(|enemy| map.shelters(cell.centre(), enemy))).collect();
    cells.sort_by_cached_key(|&cell| {
        let blind = enemy.is_some_and(|enemy| !map.has_line_of_sight(cell.centre(), enemy));
        (FloatOrd(ground.lean.distance(centre, cell.centre()) + f32::from(blind) * 4.0), cell)
    });
    cells.dedup();
    let is_near = |cell: &Cell| {
        ground.detour(map, foot, Footprint::point(cell.centre())).is_some_and(|detour| detour < LONGEST_DETOUR)
    };
    cells.into_iter().filter(is_near).take(most).collect()
}
