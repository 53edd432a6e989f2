//! Posts: the places to which a role sends its members.

use bevy_math::{FloatOrd, Vec2};

use super::Member;
use super::foot_of;
use crate::map::Cell;
use crate::map::{Footprint, Ground, Map};
use crate::rules::Post;
use crate::state::{SquadBoard, Surroundings};

/// Cells from its target within which a role's cover is looked for.
const COVER_WITHIN: f32 = 4.5;
/// How many cells round a place are looked at for posts.
const CELLS_SEARCHED: usize = 220;
/// Cells by which the walk to cover may exceed the straight line.
const LONGEST_DETOUR: f32 = 12.0;

/// What a role needs posts for.
pub(super) struct Posting<'a> {
    pub world: &'a Surroundings<'a>,
    pub ground: &'a Ground,
    pub board: &'a SquadBoard,
    pub members: &'a [Member<'a>],
    /// The place of the step's target.
    pub target: Vec2,
    /// Cells that earlier roles have taken.
    pub taken: Vec<Cell>,
}

impl Posting<'_> {
    /// `count` posts, or `None` if the ground has no such places. A formation's are not fixed, so they come from elsewhere.
    pub fn posts(&mut self, post: Post, count: usize, grenadier: bool) -> Option<Vec<Vec2>> {
        let map = self.world.map();
        let target = self.target;
        let enemy = self.board.foe.map(|foe| foe.place.centre);
        let sheltered = |cell: Cell| enemy.is_some_and(|enemy| map.shelters(cell.centre(), enemy));
        let cells = match post {
            Post::Target | Post::Formation => return Some(vec![target; count]),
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
                let range = self.members.iter().map(|member| member.range).fold(f32::MAX, f32::min);
                (range * 0.5, range - 0.6)
            }
        }
    }

    /// The `count` free cells round `centre` of least cost, spread out where that costs little.
    fn best(&self, centre: Vec2, count: usize, cost: impl Fn(Cell) -> Option<f32>) -> Vec<Cell> {
        if count == 0 {
            return Vec::new();
        }
        let ground = self.ground;
        let foot = foot_of(self.members, self.board.overview.at);
        let start = ground.nearest_reachable(Cell::of(foot), self.world.map().clamp(ground.lean.cell(centre)));
        let free =
            ground.spread(start).take(CELLS_SEARCHED.max(count * 2)).filter(|(cell, _)| !self.taken.contains(cell));
        let mut candidates: Vec<(f32, Cell)> = free.filter_map(|(cell, _)| Some((cost(cell)?, cell))).collect();
        let mut chosen = Vec::new();
        while chosen.len() < count
            && let Some(best) = (0..candidates.len()).min_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0))
        {
            let (_, cell) = candidates.remove(best);
            candidates
                .iter_mut()
                .filter(|(_, other)| other.centre().distance(cell.centre()) < 1.5)
                .for_each(|crowded| crowded.0 += 1.0);
            chosen.push(cell);
        }
        chosen
    }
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
