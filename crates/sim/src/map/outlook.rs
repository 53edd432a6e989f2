//! The ground round a runner: which ways lead on into the open, and which into a dead end.

use bevy_math::{Vec2, Vec4};

use super::{Cell, Chasers, Ground};

/// Steps that it looks ahead.
const HORIZON: i32 = 16;
const SIDE: usize = 2 * HORIZON as usize + 1;
/// Steps from the runner at which the ways part. Those that meet again further on are one way.
const FORK: usize = 4;
/// Cells to each side in which the ground is sampled, and between two samples.
const SURVEYED: i32 = 32;
const SAMPLE_EVERY: i32 = 4;

/// A bit for each cell within the horizon, row by row.
type Patch = [u64; SIDE];

pub(crate) struct Outlook {
    centre: Cell,
    /// Samples of the ground that the runner can get to, four at a time.
    samples: Vec<Samples>,
    /// The ways beyond the fork, each with its size.
    ways: Vec<(Patch, u16)>,
    /// For each cell before the fork, the size of the greatest way that it leads into.
    room: [[u16; SIDE]; SIDE],
    most_room: u16,
}

#[derive(Default)]
struct Samples {
    x: Vec4,
    y: Vec4,
    /// 0 for a lane that holds none.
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

impl Outlook {
    /// Of the cells that the runner gets to before its `chasers`.
    pub fn new(ground: &Ground, centre: Cell, chasers: &Chasers) -> Self {
        let mut outlook =
            Self { centre, samples: survey(ground, centre), ways: Vec::new(), room: [[0; SIDE]; SIDE], most_room: 1 };
        let corner = centre.offset(-HORIZON, -HORIZON);
        let open: Patch = std::array::from_fn(|y| {
            let row = Cell::new(centre.x, corner.y + y as i32);
            if ground.contains(row) { ground.jumps.rows.from(row.y, corner.x) } else { 0 }
        });
        let mut front = [0; SIDE];
        front[HORIZON as usize] = 1 << HORIZON;
        let mut met = front;
        let mut near = [front; FORK + 1];
        let mut far = [0; SIDE];
        for steps in 1..HORIZON as usize {
            front = one_step_on(&front, &open);
            for y in HORIZON as usize - steps..HORIZON as usize + steps + 1 {
                front[y] &= !met[y];
                met[y] |= front[y];
                for x in bits(front[y])
                    .filter(|&x| !chasers.are_too_late_for(corner.offset(x as i32, y as i32), steps as u32))
                {
                    front[y] &= !(1 << x);
                }
                far[y] |= if steps >= FORK { front[y] } else { 0 };
            }
            if let Some(kept) = near.get_mut(steps) {
                *kept = front;
            }
        }
        while let Some(way) = take_one_way(&mut far) {
            let size = way.iter().map(|row| row.count_ones() as u16).sum();
            outlook.ways.push((way, size));
            outlook.most_room = outlook.most_room.max(size);
        }
        for steps in (0..FORK).rev() {
            for (x, y) in cells_of(&near[steps]) {
                let neighbours =
                    ground.neighbours(corner.offset(x as i32, y as i32)).map(|(next, _)| outlook.place(next));
                let onward = neighbours.filter(|&(x, y)| near[steps + 1][y] >> x & 1 == 1);
                outlook.room[y][x] = onward.map(|(x, y)| outlook.room_at(x, y)).max().unwrap_or(0);
            }
        }
        outlook
    }

    fn room_at(&self, x: usize, y: usize) -> u16 {
        self.ways.iter().find(|(way, _)| way[y] >> x & 1 == 1).map_or(self.room[y][x], |&(_, size)| size)
    }

    fn place(&self, cell: Cell) -> (usize, usize) {
        ((cell.x - self.centre.x + HORIZON) as usize, (cell.y - self.centre.y + HORIZON) as usize)
    }

    /// 1 if `cell` leads into a way with at least half the room of the best, and less in a dead end.
    pub fn way_on(&self, cell: Cell) -> f32 {
        let (x, y) = self.place(cell);
        let room = if x < SIDE && y < SIDE { self.room_at(x, y) } else { 0 };
        (2.0 * f32::from(room) / f32::from(self.most_room)).min(1.0)
    }

    /// The side of a square as large as the ground that a runner at `position` gets to before a `chaser`. It shrinks
    /// toward a corner, long before the runner is in it.
    pub fn territory(&self, position: Vec2, chaser: Vec2) -> f32 {
        let away = (position - chaser).normalize_or_zero();
        let border = position.midpoint(chaser).dot(away);
        let share = |four: &Samples| {
            let beyond = four.x * away.x + four.y * away.y - border;
            (beyond / SAMPLE_EVERY as f32 + 0.5).clamp(Vec4::ZERO, four.weight)
        };
        // The lanes are added in a fixed order, which `element_sum` does not promise.
        let lanes = self.samples.iter().map(share).sum::<Vec4>().to_array();
        lanes.iter().sum::<f32>().sqrt() * SAMPLE_EVERY as f32
    }
}

fn survey(ground: &Ground, centre: Cell) -> Vec<Samples> {
    const EACH_WAY: i32 = SURVEYED / SAMPLE_EVERY;
    let region = ground.region_at(centre.centre());
    let mut reachable = Vec::with_capacity((2 * EACH_WAY as usize + 1).pow(2));
    for dy in -EACH_WAY..EACH_WAY + 1 {
        let row = (-EACH_WAY..EACH_WAY + 1).map(|dx| centre.offset(dx * SAMPLE_EVERY, dy * SAMPLE_EVERY));
        reachable.extend(row.filter(|&cell| ground.is_in(cell, region)));
    }
    reachable.chunks(4).map(Samples::of).collect()
}

/// The `open` cells that one step leads to from those of `front`, without cutting a corner.
fn one_step_on(front: &Patch, open: &Patch) -> Patch {
    let beside = |row: u64| row << 1 | row >> 1;
    let mut next = [0; SIDE];
    for y in 1..SIDE - 1 {
        let from_row = |other: usize| front[other] | beside(front[other] & open[y]) & open[other];
        next[y] = (beside(front[y]) | from_row(y - 1) | from_row(y + 1)) & open[y];
    }
    next
}

/// Takes cells that touch side to side out of `patch`, unless it is empty.
fn take_one_way(patch: &mut Patch) -> Option<Patch> {
    let (x, first) = cells_of(patch).next()?;
    let mut way = [0; SIDE];
    way[first] = 1 << x;
    loop {
        let before = way;
        for y in (first..SIDE - 1).chain((first..SIDE - 1).rev()) {
            let widened = |row: u64| (row | row << 1 | row >> 1) & patch[y];
            way[y] = (way[y] | way[y - 1] | way[y + 1]) & patch[y];
            while widened(way[y]) != way[y] {
                way[y] = widened(way[y]);
            }
        }
        if way == before {
            patch.iter_mut().zip(way).for_each(|(row, taken)| *row &= !taken);
            return Some(way);
        }
    }
}

fn cells_of(patch: &Patch) -> impl Iterator<Item = (usize, usize)> {
    patch.iter().enumerate().flat_map(|(y, &row)| bits(row).map(move |x| (x, y)))
}

/// The positions of those that are set.
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
