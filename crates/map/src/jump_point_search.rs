//! Jump point search: A* that skips along open ground a word of cells at a time, and stops only
//! where a path can turn.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Cell;
use super::bit_grid::BitGrid;
use super::steps::{StepOrder, without_cut_corners};

pub(super) const STRAIGHT: u32 = 10_000;
pub(super) const DIAGONAL: u32 = 14_142;
/// By how much a diagonal jump may lengthen the path before it stops. It resumes only if nothing
/// better is open.
const MAX_DIAGONAL_EXCESS: u32 = 4 * STRAIGHT;
/// After a search with more jump points than this, a thread frees its hash map.
const MAX_RETAINED_POINTS: usize = 256;

/// The rectangle in which a path may end, as its top left and bottom right cells.
#[derive(Clone, Copy)]
pub(super) struct GoalArea(pub Cell, pub Cell);

impl GoalArea {
    /// The octile distance from `cell` to the area.
    #[inline]
    pub fn distance(self, cell: Cell) -> u32 {
        let gap = |at: i32, first: i32, last: i32| (first - at).max(at - last).max(0) as u32;
        let across = gap(cell.x, self.0.x, self.1.x);
        let down = gap(cell.y, self.0.y, self.1.y);
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    }
}

impl BitGrid {
    /// The distance from `from` to the next cell that has a forced neighbour or is in `goal`.
    /// `None` if a wall comes first.
    #[inline]
    fn jump(&self, line: i32, from: i32, step: i32, goal: Option<(i32, i32)>) -> Option<i32> {
        let to_goal = goal.map(|(first, last)| {
            if step > 0 {
                (first - from, last - from)
            } else {
                (from - last, from - first)
            }
        });
        let to_goal = to_goal
            .filter(|&(_, far)| far > 0)
            .map_or(i32::MAX, |(near, _)| near.max(1));
        let mut skipped = 0;
        loop {
            let at = from + skipped * step;
            let [left, here, right] =
                self.three_words_at(line, if step > 0 { at } else { at - 63 });
            let (opens, stop, bit) = if step > 0 {
                let opens = (left & !(left << 1) | right & !(right << 1)) & !1;
                let stop = (opens | !here | 1 << 63).trailing_zeros();
                (opens, stop as i32, stop)
            } else {
                let opens = (left & !(left >> 1) | right & !(right >> 1)) & !(1 << 63);
                let stop = (opens | !here | 1).leading_zeros();
                (opens, stop as i32, 63 - stop)
            };
            let blocked = here >> bit & 1 == 0;
            if to_goal <= skipped + stop - i32::from(blocked) {
                return Some(to_goal);
            }
            if blocked || opens >> bit & 1 == 1 {
                return (!blocked).then_some(skipped + stop);
            }
            skipped += 63;
        }
    }
}

/// The open cells, by row and by column.
#[derive(Clone, Debug)]
pub(super) struct JumpGrid {
    pub rows: BitGrid,
    columns: BitGrid,
}

type Direction = (i32, i32);

/// A cell at which a path may turn.
#[derive(Clone, Copy)]
struct JumpPoint {
    cell: Cell,
    direction_in: Direction,
    length: u64,
    parent: usize,
}

/// A search's scratch memory. No result depends on what it held before.
#[derive(Default)]
struct Frontier {
    points: Vec<JumpPoint>,
    /// The least cost to each cell from each direction. The map is never iterated, so its order
    /// does not matter.
    shortest: FxHashMap<(u16, u16, u8), u64>,
    /// The open list, of jumps that are yet to be made. Each packs its estimated total cost, its
    /// heuristic, its jump point and its direction. Most are never made, since the goal is found
    /// first.
    jumps: BinaryHeap<Reverse<u128>>,
}

/// Takes the place of a direction, for a jump point that is in the goal.
const ARRIVAL: usize = 8;

thread_local! {
    static FRONTIER: RefCell<Frontier> = RefCell::default();
}

impl Frontier {
    #[inline]
    fn push_jump(&mut self, cost_so_far: u64, left: u32, direction: usize) {
        let jump = (self.points.len() - 1) << 4 | direction;
        self.jumps.push(Reverse(
            u128::from(cost_so_far + u64::from(left)) << 64
                | u128::from(u64::from(left) << 32 | jump as u64),
        ));
    }

    /// The cells at which the path to `last` turns.
    fn path_to(&self, last: JumpPoint) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(8);
        cells.push(last.cell);
        let mut point = last;
        while point.direction_in != (0, 0) {
            let before = self.points[point.parent];
            cells.extend((before.direction_in != point.direction_in).then_some(before.cell));
            point = before;
        }
        cells.reverse();
        cells
    }
}

fn step_length((dx, dy): Direction) -> u64 {
    u64::from(if dx * dy == 0 { STRAIGHT } else { DIAGONAL })
}

impl JumpGrid {
    /// A grid with every cell blocked.
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            rows: BitGrid::new(width, height),
            columns: BitGrid::new(height, width),
        }
    }

    pub fn set(&mut self, cell: Cell, open: bool) {
        self.rows.set(cell.y, cell.x, open);
        self.columns.set(cell.x, cell.y, open);
    }

    /// The number of steps to the next jump point.
    fn jump(&self, from: Cell, (dx, dy): (i32, i32), goal: GoalArea) -> Option<i32> {
        let GoalArea(first, last) = goal;
        let across = |cell: Cell| {
            self.rows.jump(
                cell.y,
                cell.x,
                dx,
                (first.y..=last.y)
                    .contains(&cell.y)
                    .then_some((first.x, last.x)),
            )
        };
        let down = |cell: Cell| {
            self.columns.jump(
                cell.x,
                cell.y,
                dy,
                (first.x..=last.x)
                    .contains(&cell.x)
                    .then_some((first.y, last.y)),
            )
        };
        if dx == 0 || dy == 0 {
            return if dy == 0 { across(from) } else { down(from) };
        }
        let limit = goal.distance(from) + MAX_DIAGONAL_EXCESS;
        let mut cell = from;
        let mut steps = 0;
        while self.can_step(cell, (dx, dy)) {
            cell = cell.offset(dx, dy);
            steps += 1;
            let left = goal.distance(cell);
            if left == 0
                || steps * DIAGONAL + left > limit
                || across(cell).is_some()
                || down(cell).is_some()
            {
                return Some(steps as i32);
            }
        }
        None
    }

    /// A diagonal step needs the cells on both sides of it free.
    #[inline]
    fn can_step(&self, from: Cell, (dx, dy): Direction) -> bool {
        let both = |y: i32| self.rows.word_at(y, from.x + dx.min(0)) & 3 == 3;
        both(from.y) && both(from.y + dy)
    }

    /// The directions in which a shortest path that entered `cell` going `direction_in` may
    /// continue, as a 3×3 bit mask.
    #[inline]
    fn pruned_directions(&self, cell: Cell, direction_in: Direction) -> usize {
        let open = self.rows.around(cell.y, cell.x);
        let column = |dx: i32| 0b001_001_001 << (dx + 1);
        let row = |dy: i32| 0b111 << (3 * (dy + 1));
        // A straight path turns only round the end of an obstacle.
        let past = |behind: usize, side: usize| if open & behind & side == 0 { side } else { 0 };
        without_cut_corners(open)
            & match direction_in {
                (0, 0) => usize::MAX,
                (x, 0) => {
                    !column(-x) & (row(0) | past(column(-x), row(-1)) | past(column(-x), row(1)))
                }
                (0, y) => {
                    !row(-y) & (column(0) | past(row(-y), column(-1)) | past(row(-y), column(1)))
                }
                (x, y) => !column(-x) & !row(-y),
            }
    }

    /// The cells at which a shortest path turns, from `start` to its end.
    pub fn search(&self, start: Cell, goal: GoalArea, order: &StepOrder) -> Option<Vec<Cell>> {
        FRONTIER.with_borrow_mut(|frontier| {
            if frontier.points.len() > MAX_RETAINED_POINTS {
                frontier.shortest = FxHashMap::default();
            }
            frontier.points.clear();
            frontier.shortest.clear();
            frontier.jumps.clear();
            self.expand(
                JumpPoint {
                    cell: start,
                    direction_in: (0, 0),
                    length: 0,
                    parent: 0,
                },
                goal,
                order,
                frontier,
            );
            loop {
                let jump = frontier.jumps.pop()?.0 as u32 as usize;
                let parent = jump >> 4;
                let from = frontier.points[parent];
                let Some(&direction_in) = order.steps.get(jump & 15) else {
                    return Some(frontier.path_to(from));
                };
                let Some(steps) = self.jump(from.cell, direction_in, goal) else {
                    continue;
                };
                let cell = from
                    .cell
                    .offset(direction_in.0 * steps, direction_in.1 * steps);
                let length = from.length + step_length(direction_in) * steps as u64;
                let shortest = frontier
                    .shortest
                    .entry((cell.x as u16, cell.y as u16, jump as u8 & 15))
                    .or_insert(u64::MAX);
                if length < *shortest {
                    *shortest = length;
                    self.expand(
                        JumpPoint {
                            cell,
                            direction_in,
                            length,
                            parent,
                        },
                        goal,
                        order,
                        frontier,
                    );
                }
            }
        })
    }

    fn expand(&self, point: JumpPoint, goal: GoalArea, order: &StepOrder, frontier: &mut Frontier) {
        frontier.points.push(point);
        if goal.distance(point.cell) == 0 {
            return frontier.push_jump(point.length, 0, ARRIVAL);
        }
        for (index, direction) in
            order.steps_to(self.pruned_directions(point.cell, point.direction_in))
        {
            let left = goal.distance(point.cell.offset(direction.0, direction.1));
            frontier.push_jump(point.length + step_length(direction), left, index);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// The map is wider than two words, so that jumps cross from one to the next.
        #[test]
        fn a_path_is_as_short_as_dijkstras(
            walls in proptest::collection::btree_set((0..140, 0..7), 0..260),
            ends in [(0..140, 0..7), (0..140, 0..7)],
            size in 0..3,
            upright: bool,
            seed in 0..8u64,
        ) {
            let cell = |(x, y): (i32, i32)| if upright { Cell::new(y, x) } else { Cell::new(x, y) };
            let start = cell(ends[0]);
            let goal = GoalArea(cell(ends[1]), cell(ends[1]).offset(size, size));
            let corner = cell((140, 7));
            let mut jumps = JumpGrid::new(corner.x, corner.y);
            (0..140).flat_map(|x| (0..7).map(move |y| (x, y))).for_each(|at| jumps.set(cell(at), !walls.contains(&at) || at == ends[0]));
            let steps = |&from: &Cell| {
                let free = |&to: &Cell| [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)].iter().all(|&cell| jumps.rows.has(cell));
                from.ring(1).filter(free).map(|to| (to, GoalArea(to, to).distance(from))).collect::<Vec<_>>()
            };
            let shortest = pathfinding::prelude::dijkstra(&start, steps, |&cell| goal.distance(cell) == 0).map(|(_, length)| length);
            let length = |path: Vec<Cell>| path.windows(2).map(|pair| GoalArea(pair[1], pair[1]).distance(pair[0])).sum::<u32>();
            let order = StepOrder::of(super::super::TieBreak::of(seed));
            prop_assert_eq!(jumps.search(start, goal, &order).map(length), shortest);
        }
    }
}
