//! Spreading out from a cell, a step at a time.

use super::lines::Lines;
use super::{Cell, Ground};

/// Cells to each side of its start within which a spread needs no record as large as the map.
const NEAR: i32 = 31;

/// The cells that a spread has met.
#[expect(clippy::large_enum_variant, reason = "the common case is kept on the stack, to spare an allocation")]
enum Met {
    /// Round its start, which is in the middle.
    Near([u64; 64]),
    Anywhere(Lines),
}

struct Spread<'a, F> {
    ground: &'a Ground,
    allowed: F,
    met: Met,
    /// Those that have been met and allowed. The first is the start.
    cells: Vec<(Cell, u32)>,
    given: usize,
}

impl<F: Fn(Cell, u32) -> bool> Spread<'_, F> {
    /// Marks `cells` of those round `cell` as met, and returns the ones that were not before.
    #[inline]
    fn meet(&mut self, cell: Cell, cells: usize) -> usize {
        let start = self.cells[0].0;
        let x = cell.x - start.x + NEAR;
        let y = cell.y - start.y + NEAR;
        match &mut self.met {
            Met::Near(rows) if (1..63).contains(&x) && (1..63).contains(&y) => {
                let mut before = 0;
                for (line, row) in rows[y as usize - 1..][..3].iter_mut().enumerate() {
                    before |= ((*row >> (x - 1)) as usize & 7) << (3 * line);
                    *row |= (cells as u64 >> (3 * line) & 7) << (x - 1);
                }
                cells & !before
            }
            _ => self.meet_far_off(cell, cells),
        }
    }

    #[cold]
    fn meet_far_off(&mut self, cell: Cell, cells: usize) -> usize {
        match &mut self.met {
            Met::Near(rows) => {
                let (width, height) = self.ground.size();
                let mut lines = Lines::new(width, height);
                let corner = self.cells[0].0.offset(-NEAR, -NEAR);
                for (y, row) in (corner.y..).zip(rows) {
                    (0..64).filter(|x| *row >> x & 1 == 1).for_each(|x| lines.set(y, corner.x + x, true));
                }
                self.met = Met::Anywhere(lines);
                self.meet_far_off(cell, cells)
            }
            Met::Anywhere(lines) => {
                let new = cells & !lines.around(cell.y, cell.x);
                (0..9)
                    .filter(|bit| new >> bit & 1 == 1)
                    .for_each(|bit| lines.set(cell.y + bit / 3 - 1, cell.x + bit % 3 - 1, true));
                new
            }
        }
    }
}

impl<F: Fn(Cell, u32) -> bool> Iterator for Spread<'_, F> {
    type Item = (Cell, u32);

    #[inline]
    fn next(&mut self) -> Option<(Cell, u32)> {
        let (cell, steps) = *self.cells.get(self.given)?;
        self.given += 1;
        let ground = self.ground;
        for (_, (dx, dy)) in ground.step_order.steps_to(self.meet(cell, ground.one_step_from(cell))) {
            if (self.allowed)(cell.offset(dx, dy), steps + 1) {
                self.cells.push((cell.offset(dx, dy), steps + 1));
            }
        }
        Some((cell, steps))
    }
}

impl Ground {
    /// The cells that can be walked to from `start`, each with its number of steps, fewest first.
    pub fn spread(&self, start: Cell) -> impl Iterator<Item = (Cell, u32)> + '_ {
        self.spread_where(start, |_, _| true)
    }

    /// As [`Ground::spread`], through only the cells that are `allowed` after so many steps.
    pub fn spread_where(&self, start: Cell, allowed: impl Fn(Cell, u32) -> bool) -> impl Iterator<Item = (Cell, u32)> {
        let mut near = [0; 64];
        near[NEAR as usize] = 1 << NEAR;
        let mut cells = Vec::with_capacity(400);
        cells.push((start, 0));
        Spread { ground: self, allowed, met: Met::Near(near), cells, given: 0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Grid, Map, Terrain, TieBreak};
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// The map is wider than what counts as near.
        #[test]
        fn a_spread_meets_a_whole_region_in_the_order_of_a_plain_search(
            walls in proptest::collection::btree_set(0..900usize, 0..300),
            start in (0..90, 0..10),
            seed in 0..8u64,
        ) {
            let values = (0..900).map(|at| if walls.contains(&at) { Terrain::Wall } else { Terrain::Ground }).collect();
            let terrain = Grid { width: 90, height: 10, values };
            let ground = Ground::new(&Map::new(terrain.clone(), &[]), [], TieBreak::of(seed));
            let start = ground.nearest(start.into(), |_| true).unwrap();
            let plain = pathfinding::prelude::bfs_reach(start, |&cell| ground.neighbours(cell).map(|(next, _)| next));
            let spread = Vec::from_iter(ground.spread(start).map(|(cell, _)| cell));
            prop_assert_eq!(&spread, &Vec::from_iter(plain));
            prop_assert_eq!(spread.len(), terrain.cells().filter(|&cell| ground.connects(start, cell)).count());
        }
    }
}
