//! Flood fill: a breadth-first walk over the ground from one cell.

use super::bit_grid::BitGrid;
use super::{Cell, Ground};

/// Within this many cells of its start, a flood fill needs no visited set as large as the map.
const NEAR_RADIUS: i32 = 31;

/// The cells that a flood fill has visited.
#[expect(
    clippy::large_enum_variant,
    reason = "the common case is kept on the stack, to spare an allocation"
)]
enum Visited {
    /// A window of 64×64 cells, centred on the start.
    Near([u64; 64]),
    Anywhere(BitGrid),
}

struct FloodFill<'a, F> {
    ground: &'a Ground,
    allowed: F,
    visited: Visited,
    /// The queue: the cells that have been visited and allowed. The first is the start.
    cells: Vec<(Cell, u32)>,
    next_index: usize,
}

impl<F: Fn(Cell, u32) -> bool> FloodFill<'_, F> {
    /// Marks `cells`, a 3×3 bit mask around `cell`, as visited. Returns those that had not been
    /// visited before.
    #[inline]
    fn visit(&mut self, cell: Cell, cells: usize) -> usize {
        let start = self.cells[0].0;
        let x = cell.x - start.x + NEAR_RADIUS;
        let y = cell.y - start.y + NEAR_RADIUS;
        match &mut self.visited {
            Visited::Near(rows) if (1..63).contains(&x) && (1..63).contains(&y) => {
                let mut before = 0;
                for (line, row) in rows[y as usize - 1..][..3].iter_mut().enumerate() {
                    before |= ((*row >> (x - 1)) as usize & 7) << (3 * line);
                    *row |= (cells as u64 >> (3 * line) & 7) << (x - 1);
                }
                cells & !before
            }
            _ => self.visit_far(cell, cells),
        }
    }

    #[cold]
    fn visit_far(&mut self, cell: Cell, cells: usize) -> usize {
        match &mut self.visited {
            Visited::Near(rows) => {
                let (width, height) = self.ground.size();
                let mut lines = BitGrid::new(width, height);
                let corner = self.cells[0].0.offset(-NEAR_RADIUS, -NEAR_RADIUS);
                for (y, row) in (corner.y..).zip(rows) {
                    (0..64)
                        .filter(|x| *row >> x & 1 == 1)
                        .for_each(|x| lines.set(y, corner.x + x, true));
                }
                self.visited = Visited::Anywhere(lines);
                self.visit_far(cell, cells)
            }
            Visited::Anywhere(lines) => {
                let new = cells & !lines.around(cell.y, cell.x);
                (0..9)
                    .filter(|bit| new >> bit & 1 == 1)
                    .for_each(|bit| lines.set(cell.y + bit / 3 - 1, cell.x + bit % 3 - 1, true));
                new
            }
        }
    }
}

impl<F: Fn(Cell, u32) -> bool> Iterator for FloodFill<'_, F> {
    type Item = (Cell, u32);

    #[inline]
    fn next(&mut self) -> Option<(Cell, u32)> {
        let (cell, steps) = *self.cells.get(self.next_index)?;
        self.next_index += 1;
        let ground = self.ground;
        for (_, (dx, dy)) in ground
            .step_order
            .steps_to(self.visit(cell, ground.neighbour_mask(cell)))
        {
            if (self.allowed)(cell.offset(dx, dy), steps + 1) {
                self.cells.push((cell.offset(dx, dy), steps + 1));
            }
        }
        Some((cell, steps))
    }
}

impl Ground {
    /// The cells that can be walked to from `start`, each with its number of steps, fewest first.
    pub fn flood_fill(&self, start: Cell) -> impl Iterator<Item = (Cell, u32)> + '_ {
        self.flood_fill_where(start, |_, _| true)
    }

    /// As [`Ground::flood_fill`], but only through cells that are `allowed`, given the number of
    /// steps to them.
    pub fn flood_fill_where(
        &self,
        start: Cell,
        allowed: impl Fn(Cell, u32) -> bool,
    ) -> impl Iterator<Item = (Cell, u32)> {
        let mut near = [0; 64];
        near[NEAR_RADIUS as usize] = 1 << NEAR_RADIUS;
        let mut cells = Vec::with_capacity(400);
        cells.push((start, 0));
        FloodFill {
            ground: self,
            allowed,
            visited: Visited::Near(near),
            cells,
            next_index: 0,
        }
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

        /// The map is wider than the near window.
        #[test]
        fn flood_fill_visits_a_whole_region_in_breadth_first_order(
            walls in proptest::collection::btree_set(0..900usize, 0..300),
            start in (0..90, 0..10),
            seed in 0..8u64,
        ) {
            let values = (0..900).map(|at| if walls.contains(&at) { Terrain::Wall } else { Terrain::Ground }).collect();
            let terrain = Grid { width: 90, height: 10, values };
            let ground = Ground::new(&Map::new(terrain.clone(), &[]), [], TieBreak::of(seed));
            let start = ground.nearest(start.into(), |_| true).unwrap();
            let plain = pathfinding::prelude::bfs_reach(start, |&cell| ground.neighbours(cell).map(|(next, _)| next));
            let spread = Vec::from_iter(ground.flood_fill(start).map(|(cell, _)| cell));
            prop_assert_eq!(&spread, &Vec::from_iter(plain));
            prop_assert_eq!(spread.len(), terrain.cells().filter(|&cell| ground.connects(start, cell)).count());
        }
    }
}
