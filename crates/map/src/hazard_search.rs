//! Paths that keep clear of enemies. This is plain A*, cell by cell, since jump point search is only
//! valid where every step costs the same. It keeps a node for each cell, where a general search
//! would hash, and so prices each cell only once.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::jump_point_search::{DIAGONAL, GoalArea, STRAIGHT};
use crate::{Cell, Ground, Hazards};

/// How many steps of detour are worth one step at the edge of a hazard. It doubles toward the
/// middle.
const HAZARD_STEPS: f32 = 8.0;

/// What a step onto `cell` costs beyond its length.
fn hazard_cost(hazards: Hazards, cell: Cell) -> u32 {
    let position = cell.centre();
    let steps = hazards
        .covering(position)
        .map(|source| HAZARD_STEPS * (1.0 - source.clearance(position) / source.radius));
    steps.fold(0.0, f32::max) as u32 * STRAIGHT
}

struct Node {
    cell: Cell,
    parent: u32,
    hazard_cost: u32,
    cost: u64,
}

/// A search's scratch memory. No result depends on what it held before.
#[derive(Default)]
struct Frontier {
    nodes: Vec<Node>,
    /// For each cell of the map, the index of its node. An index that leads to no node of that cell
    /// is left from an earlier search.
    node_of: Vec<u32>,
    /// Each entry has the estimated total, what of that is still to go, and a node.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

thread_local! {
    static FRONTIER: RefCell<Frontier> = RefCell::default();
}

impl Ground {
    /// Every cell of the cheapest path from `start` to `goal`.
    pub(super) fn search_around_hazards(
        &self,
        start: Cell,
        goal: GoalArea,
        hazards: Hazards,
    ) -> Option<Vec<Cell>> {
        let (width, height) = self.size();
        FRONTIER.with_borrow_mut(
            |Frontier {
                 nodes,
                 node_of,
                 open,
             }| {
                if node_of.len() < (width * height) as usize {
                    *node_of = vec![0; (width * height) as usize];
                }
                nodes.clear();
                open.clear();
                nodes.push(Node {
                    cell: start,
                    parent: 0,
                    hazard_cost: 0,
                    cost: 0,
                });
                if self.contains(start) {
                    node_of[(start.y * width + start.x) as usize] = 0;
                }
                open.push(Reverse((
                    goal.distance(start).into(),
                    goal.distance(start),
                    0,
                )));
                loop {
                    let Reverse((total, left, index)) = open.pop()?;
                    let Node { cell, cost, .. } = nodes[index as usize];
                    if left == 0 {
                        return Some(path_to(index, nodes));
                    }
                    if total > cost + u64::from(left) {
                        continue;
                    }
                    for (next, is_diagonal) in self.neighbours(cell) {
                        let slot = &mut node_of[(next.y * width + next.x) as usize];
                        if nodes
                            .get(*slot as usize)
                            .is_none_or(|node| node.cell != next)
                        {
                            *slot = nodes.len() as u32;
                            let hazard_cost = hazard_cost(hazards, next);
                            nodes.push(Node {
                                cell: next,
                                parent: index,
                                hazard_cost,
                                cost: u64::MAX,
                            });
                        }
                        let node = &mut nodes[*slot as usize];
                        let step = if is_diagonal { DIAGONAL } else { STRAIGHT } + node.hazard_cost;
                        if cost + u64::from(step) < node.cost {
                            (node.cost, node.parent) = (cost + u64::from(step), index);
                            let left = goal.distance(next);
                            open.push(Reverse((node.cost + u64::from(left), left, *slot)));
                        }
                    }
                }
            },
        )
    }
}

fn path_to(last: u32, nodes: &[Node]) -> Vec<Cell> {
    let back = std::iter::successors(Some(last), |&at| {
        (at != 0).then(|| nodes[at as usize].parent)
    });
    let mut cells = Vec::from_iter(back.map(|at| nodes[at as usize].cell));
    cells.reverse();
    cells
}

#[cfg(test)]
mod tests {
    use pathfinding::prelude::dijkstra;

    use super::*;
    use crate::{Grid, Hazard, Map, Terrain};

    #[test]
    fn the_path_is_as_cheap_as_any() {
        let terrain = |at| {
            if at % 11 == 5 {
                Terrain::Wall
            } else {
                Terrain::Ground
            }
        };
        let map = Map::new(
            Grid {
                width: 30,
                height: 20,
                values: (0..600).map(terrain).collect(),
            },
            &[],
        );
        let ground = map.bare_ground();
        for y in 0..20 {
            let sources = &[Hazard {
                at: Cell::new(15, y).centre(),
                radius: 6.0,
            }];
            let hazards = Hazards { map: &map, sources };
            let price = |to, is_diagonal| if is_diagonal { DIAGONAL } else { STRAIGHT } + hazard_cost(hazards, to);
            let (start, end) = (Cell::new(1, 10), Cell::new(28, 9));
            let steps = |&cell: &Cell| {
                ground
                    .neighbours(cell)
                    .map(|(to, is_diagonal)| (to, price(to, is_diagonal)))
            };
            let (_, least) = dijkstra(&start, steps, |&cell| cell == end).unwrap();
            let path = ground
                .search_around_hazards(start, GoalArea(end, end), hazards)
                .unwrap();
            let cost = |pair: &[Cell]| steps(&pair[0]).find(|step| step.0 == pair[1]).unwrap().1;
            assert_eq!((path[0], path.windows(2).map(cost).sum()), (start, least));
        }
    }
}
