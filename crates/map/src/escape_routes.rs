//! The escape routes of a fleeing unit: which lead into the open, and which into a dead end.

use bevy_math::{Vec2, Vec4};

use crate::{Cell, Ground, Pursuers, set_bits};

/// How many steps the search looks ahead.
const HORIZON: i32 = 16;
const SIDE: usize = 2 * HORIZON as usize + 1;
/// The number of steps from the unit at which routes divide. Routes that meet again further on
/// count as one.
const FORK_STEPS: usize = 4;
/// How many cells to each side the ground is sampled, and the distance between two samples.
const SAMPLE_RADIUS: i32 = 32;
const SAMPLE_SPACING: i32 = 4;

/// A bit for each cell within the horizon, row by row.
type Patch = [u64; SIDE];

pub struct EscapeRoutes {
    centre: Cell,
    /// Samples of the ground that the unit can reach, four to a SIMD vector.
    samples: Vec<Samples>,
    /// The routes beyond the fork, each with its size in cells.
    routes: Vec<(Patch, u16)>,
    /// For each cell before the fork, the size of the largest route that it leads into.
    room: [[u16; SIDE]; SIDE],
    max_room: u16,
}

#[derive(Default)]
struct Samples {
    x: Vec4,
    y: Vec4,
    /// 0 for a lane that holds no sample.
    weight: Vec4,
}

impl Samples {
    fn of(cells: &[Cell]) -> Self {
        let mut four = Self::default();
        for (lane, cell) in cells.iter().enumerate() {
            (four.x[lane], four.y[lane], four.weight[lane]) = (cell.x as f32, cell.y as f32, 1.0);
        }
        four
    }
}

impl EscapeRoutes {
    /// Finds the routes through the cells that a unit at `centre` reaches before its `pursuers`.
    pub fn new(ground: &Ground, centre: Cell, pursuers: &Pursuers) -> Self {
        let mut escape_routes = Self {
            centre,
            samples: sample_ground(ground, centre),
            routes: Vec::new(),
            room: [[0; SIDE]; SIDE],
            max_room: 1,
        };
        let corner = centre.offset(-HORIZON, -HORIZON);
        let open: Patch = std::array::from_fn(|y| {
            let row = Cell::new(centre.x, corner.y + y as i32);
            if ground.contains(row) {
                ground.jumps.rows.word_at(row.y, corner.x)
            } else {
                0
            }
        });
        let mut frontier = [0; SIDE];
        frontier[HORIZON as usize] = 1 << HORIZON;
        let mut visited = frontier;
        let mut near = [frontier; FORK_STEPS + 1];
        let mut far = [0; SIDE];
        for steps in 1..HORIZON as usize {
            frontier = expand(&frontier, &open);
            for y in HORIZON as usize - steps..HORIZON as usize + steps + 1 {
                frontier[y] &= !visited[y];
                visited[y] |= frontier[y];
                for x in set_bits(frontier[y]).filter(|&x| {
                    !pursuers.cannot_intercept(corner.offset(x as i32, y as i32), steps as u32)
                }) {
                    frontier[y] &= !(1 << x);
                }
                far[y] |= if steps >= FORK_STEPS { frontier[y] } else { 0 };
            }
            if let Some(kept) = near.get_mut(steps) {
                *kept = frontier;
            }
        }
        while let Some(route) = take_component(&mut far) {
            let size = route.iter().map(|row| row.count_ones() as u16).sum();
            escape_routes.routes.push((route, size));
            escape_routes.max_room = escape_routes.max_room.max(size);
        }
        for steps in (0..FORK_STEPS).rev() {
            for (x, y) in cells_of(&near[steps]) {
                let neighbours = ground
                    .neighbours(corner.offset(x as i32, y as i32))
                    .map(|(next, _)| escape_routes.patch_position(next));
                let onward = neighbours.filter(|&(x, y)| near[steps + 1][y] >> x & 1 == 1);
                escape_routes.room[y][x] = onward
                    .map(|(x, y)| escape_routes.room_at(x, y))
                    .max()
                    .unwrap_or(0);
            }
        }
        escape_routes
    }

    fn room_at(&self, x: usize, y: usize) -> u16 {
        self.routes
            .iter()
            .find(|(route, _)| route[y] >> x & 1 == 1)
            .map_or(self.room[y][x], |&(_, size)| size)
    }

    fn patch_position(&self, cell: Cell) -> (usize, usize) {
        (
            (cell.x - self.centre.x + HORIZON) as usize,
            (cell.y - self.centre.y + HORIZON) as usize,
        )
    }

    /// 1 if `cell` leads into a route with at least half the room of the best, and less in a dead
    /// end.
    pub fn openness(&self, cell: Cell) -> f32 {
        let (x, y) = self.patch_position(cell);
        let room = if x < SIDE && y < SIDE {
            self.room_at(x, y)
        } else {
            0
        };
        (2.0 * f32::from(room) / f32::from(self.max_room)).min(1.0)
    }

    /// The square root of the area that a unit at `position` reaches before `pursuer`. It shrinks
    /// toward a corner, long before the unit is in it.
    pub fn territory(&self, position: Vec2, pursuer: Vec2) -> f32 {
        let away = (position - pursuer).normalize_or_zero();
        let border = position.midpoint(pursuer).dot(away);
        let share = |four: &Samples| {
            let past_border = four.x * away.x + four.y * away.y - border;
            (past_border / SAMPLE_SPACING as f32 + 0.5).clamp(Vec4::ZERO, four.weight)
        };
        // The lanes are added in a fixed order, which `element_sum` does not promise.
        let lanes = self.samples.iter().map(share).sum::<Vec4>().to_array();
        lanes.iter().sum::<f32>().sqrt() * SAMPLE_SPACING as f32
    }
}

fn sample_ground(ground: &Ground, centre: Cell) -> Vec<Samples> {
    const EACH_WAY: i32 = SAMPLE_RADIUS / SAMPLE_SPACING;
    let region = ground.region_at(centre.centre());
    let mut reachable = Vec::with_capacity((2 * EACH_WAY as usize + 1).pow(2));
    for dy in -EACH_WAY..EACH_WAY + 1 {
        let row = (-EACH_WAY..EACH_WAY + 1)
            .map(|dx| centre.offset(dx * SAMPLE_SPACING, dy * SAMPLE_SPACING));
        reachable.extend(row.filter(|&cell| ground.is_in(cell, region)));
    }
    reachable.chunks(4).map(Samples::of).collect()
}

/// The `open` cells that are one step from `frontier`, without cutting a corner.
fn expand(frontier: &Patch, open: &Patch) -> Patch {
    let beside = |row: u64| row << 1 | row >> 1;
    let mut next = [0; SIDE];
    for y in 1..SIDE - 1 {
        let from_row =
            |other: usize| frontier[other] | beside(frontier[other] & open[y]) & open[other];
        next[y] = (beside(frontier[y]) | from_row(y - 1) | from_row(y + 1)) & open[y];
    }
    next
}

/// Removes one 4-connected component from `patch` and returns it. `None` if the patch is empty.
fn take_component(patch: &mut Patch) -> Option<Patch> {
    let (x, first) = cells_of(patch).next()?;
    let mut route = [0; SIDE];
    route[first] = 1 << x;
    loop {
        let before = route;
        for y in (first..SIDE - 1).chain((first..SIDE - 1).rev()) {
            let widened = |row: u64| (row | row << 1 | row >> 1) & patch[y];
            route[y] = (route[y] | route[y - 1] | route[y + 1]) & patch[y];
            while widened(route[y]) != route[y] {
                route[y] = widened(route[y]);
            }
        }
        if route == before {
            patch
                .iter_mut()
                .zip(route)
                .for_each(|(row, taken)| *row &= !taken);
            return Some(route);
        }
    }
}

fn cells_of(patch: &Patch) -> impl Iterator<Item = (usize, usize)> {
    patch
        .iter()
        .enumerate()
        .flat_map(|(y, &row)| set_bits(row).map(move |x| (x, y)))
}
