//! Jump point search: A* that skips along open ground a word of cells at a time, and stops only where a path can turn.

use pathfinding::prelude::astar;

use super::Cell;
use super::lines::Lines;

pub(super) const STRAIGHT: u32 = 10_000;
pub(super) const DIAGONAL: u32 = 14_142;

/// The cells from the first to the last, both ways: where a path may end.
#[derive(Clone, Copy)]
pub(super) struct Goal(pub Cell, pub Cell);

impl Goal {
    /// The length of the shortest way there over open ground.
    pub fn distance(self, cell: Cell) -> u32 {
        let gap = |at: i32, first: i32, last: i32| (first - at).max(at - last).max(0) as u32;
        let across = gap(cell.x, self.0.x, self.1.x);
        let down = gap(cell.y, self.0.y, self.1.y);
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    }
}

impl Lines {
    /// How far it is from `from` to the next cell at which a way opens to the side, or that is in `goal`. `None` at a wall.
    #[inline]
    fn jump(&self, line: i32, from: i32, step: i32, goal: Option<(i32, i32)>) -> Option<i32> {
        let to_goal =
            goal.map(|(first, last)| if step > 0 { (first - from, last - from) } else { (from - last, from - first) });
        let to_goal = to_goal.filter(|&(_, far)| far > 0).map_or(i32::MAX, |(near, _)| near.max(1));
        let mut skipped = 0;
        loop {
            let [left, here, right] = [-1, 0, 1].map(|side| self.ahead(line + side, from + skipped * step, step));
            let opens = (left & !(left << 1) | right & !(right << 1)) & !1;
            let stop = (opens | !here).trailing_zeros().min(63) as i32;
            let blocked = here >> stop & 1 == 0;
            if to_goal <= skipped + stop - i32::from(blocked) {
                return Some(to_goal);
            }
            if blocked || opens >> stop & 1 == 1 {
                return (!blocked).then_some(skipped + stop);
            }
            skipped += 63;
        }
    }
}

/// The open cells, by row and by column.
#[derive(Clone, Debug)]
pub(super) struct Jumps {
    pub rows: Lines,
    columns: Lines,
}

type Direction = (i8, i8);

impl Jumps {
    /// With every cell blocked.
    pub fn new(width: i32, height: i32) -> Self {
        Self { rows: Lines::new(width, height), columns: Lines::new(height, width) }
    }

    pub fn set(&mut self, cell: Cell, open: bool) {
        self.rows.set(cell.y, cell.x, open);
        self.columns.set(cell.x, cell.y, open);
    }

    #[inline]
    fn is_open(&self, cell: Cell) -> bool {
        self.rows.get(cell.y, cell.x)
    }

    /// How many steps it is to the next cell worth stopping at.
    fn jump(&self, from: Cell, (dx, dy): (i32, i32), goal: Goal) -> Option<i32> {
        let Goal(first, last) = goal;
        let across = |cell: Cell| {
            self.rows.jump(cell.y, cell.x, dx, (first.y..=last.y).contains(&cell.y).then_some((first.x, last.x)))
        };
        let down = |cell: Cell| {
            self.columns.jump(cell.x, cell.y, dy, (first.x..=last.x).contains(&cell.x).then_some((first.y, last.y)))
        };
        if dx == 0 || dy == 0 {
            return if dy == 0 { across(from) } else { down(from) };
        }
        // A diagonal step needs the cells on both sides of it free.
        let can_step = |&steps: &i32| {
            [(0, 0), (-dx, 0), (0, -dy)].iter().all(|(x, y)| self.is_open(from.offset(dx * steps + x, dy * steps + y)))
        };
        (1..).take_while(can_step).find(|&steps| {
            let cell = from.offset(dx * steps, dy * steps);
            goal.distance(cell) == 0 || across(cell).is_some() || down(cell).is_some()
        })
    }

    /// Whether a shortest path that came to `cell` going `came` may go on toward `(dx, dy)`.
    fn may_turn(&self, cell: Cell, came: Direction, (dx, dy): (i32, i32)) -> bool {
        match (i32::from(came.0), i32::from(came.1)) {
            (0, 0) => true,
            (x, 0) => dx != -x && (dy == 0 || !self.is_open(cell.offset(-x, dy))),
            (0, y) => dy != -y && (dx == 0 || !self.is_open(cell.offset(dx, -y))),
            (x, y) => dx != -x && dy != -y,
        }
    }

    /// The cells at which a shortest path turns, from `start` to its end.
    pub fn search(&self, start: Cell, goal: Goal, directions: [(i32, i32); 8]) -> Option<Vec<Cell>> {
        let successors = |&(cell, came): &(Cell, Direction)| {
            directions.into_iter().filter(move |&direction| self.may_turn(cell, came, direction)).filter_map(
                move |(dx, dy)| {
                    let steps = self.jump(cell, (dx, dy), goal)?;
                    Some((
                        (cell.offset(dx * steps, dy * steps), (dx as i8, dy as i8)),
                        u64::from(if dx * dy == 0 { STRAIGHT } else { DIAGONAL }) * steps as u64,
                    ))
                },
            )
        };
        let (path, _) = astar(
            &(start, (0, 0)),
            successors,
            |node| goal.distance(node.0).into(),
            |node| goal.distance(node.0) == 0,
        )?;
        let turns = path.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[0].0);
        Some(turns.chain(path.last().map(|node| node.0)).collect())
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
            let goal = Goal(cell(ends[1]), cell(ends[1]).offset(size, size));
            let corner = cell((140, 7));
            let mut jumps = Jumps::new(corner.x, corner.y);
            (0..140).flat_map(|x| (0..7).map(move |y| (x, y))).for_each(|at| jumps.set(cell(at), !walls.contains(&at) || at == ends[0]));
            let steps = |&from: &Cell| {
                let free = |&to: &Cell| [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)].iter().all(|&cell| jumps.is_open(cell));
                from.ring(1).filter(free).map(|to| (to, Goal(to, to).distance(from))).collect::<Vec<_>>()
            };
            let shortest = pathfinding::prelude::dijkstra(&start, steps, |&cell| goal.distance(cell) == 0).map(|(_, length)| length);
            let length = |path: Vec<Cell>| path.windows(2).map(|pair| Goal(pair[1], pair[1]).distance(pair[0])).sum::<u32>();
            let directions = super::super::ground::STEPS.map(|step| super::super::Lean::of(seed).turn(step));
            prop_assert_eq!(jumps.search(start, goal, directions).map(length), shortest);
        }
    }
}
