//! The ground round a runner: which ways lead on into the open, and which into a dead end.

use bevy_math::{Vec2, Vec4};

use super::{Cell, Ground};

/// Steps that it looks ahead.
const HORIZON: i32 = 16;
const SIDE: usize = 2 * HORIZON as usize + 1;
/// Steps from the runner at which the ways part. Those that meet again further on are one way.
const FORK: u32 = 4;
/// Cells to each side in which the ground is sampled, and between two samples.
const SURVEYED: i32 = 32;
const SAMPLE_EVERY: i32 = 4;

pub(crate) struct Outlook {
    centre: Cell,
    /// Samples of the ground that the runner can get to, four at a time.
    samples: Vec<Samples>,
    /// For each cell, the size of the greatest way that it leads into.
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
    /// Of the cells that are `allowed` after so many steps.
    pub fn new(ground: &Ground, centre: Cell, allowed: impl Fn(Cell, u32) -> bool) -> Self {
        let offsets = || (-SURVEYED..=SURVEYED).step_by(SAMPLE_EVERY as usize);
        let lattice = offsets().flat_map(|dy| offsets().map(move |dx| centre.offset(dx, dy)));
        let reachable = Vec::from_iter(lattice.filter(|&cell| ground.connects(centre, cell)));
        let samples = reachable.chunks(4).map(Samples::of).collect();
        let mut outlook = Self { centre, samples, room: [[0; SIDE]; SIDE], most_room: 1 };
        let cells: Vec<(Cell, u32)> =
            ground.spread_where(centre, allowed).take_while(|&(_, steps)| steps < HORIZON as u32).collect();
        let mut steps_to = [[u32::MAX; SIDE]; SIDE];
        for &(cell, steps) in &cells {
            let (x, y) = outlook.place(cell);

            steps_to[y][x] = steps;
        }
        let (near, far) = cells.split_at(cells.partition_point(|&(_, steps)| steps < FORK));
        for &(cell, _) in far {
            outlook.measure_way(cell, |(x, y)| (FORK..u32::MAX).contains(&steps_to[y][x]));
        }
        for &(cell, steps) in near.iter().rev() {
            let neighbours = ground.neighbours(cell).map(|(next, _)| outlook.place(next));
            let onward = neighbours.filter(|&(x, y)| steps_to[y][x] == steps + 1);
            let room = onward.map(|(x, y)| outlook.room[y][x]).max().unwrap_or(0);
            let (x, y) = outlook.place(cell);
            outlook.room[y][x] = room;
        }
        outlook
    }

    /// Gives every cell of the way that `first` is in the size of that way, unless it has one already.
    fn measure_way(&mut self, first: Cell, belongs: impl Fn((usize, usize)) -> bool) {
        let (x, y) = self.place(first);
        if self.room[y][x] > 0 {
            return;
        }
        self.room[y][x] = 1;
        let mut way = vec![(x, y)];
        let mut done = 0;
        while let Some(&(x, y)) = way.get(done) {
            done += 1;
            for (x, y) in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if belongs((x, y)) && self.room[y][x] == 0 {
                    self.room[y][x] = 1;
                    way.push((x, y));
                }
            }
        }
        for &(x, y) in &way {
            self.room[y][x] = way.len() as u16;
        }
        self.most_room = self.most_room.max(way.len() as u16);
    }

    fn place(&self, cell: Cell) -> (usize, usize) {
        ((cell.x - self.centre.x + HORIZON) as usize, (cell.y - self.centre.y + HORIZON) as usize)
    }

    /// 1 if `cell` leads into a way with at least half the room of the best, and less in a dead end.
    pub fn way_on(&self, cell: Cell) -> f32 {
        let (x, y) = self.place(cell);
        let room = self.room.get(y).and_then(|row| row.get(x)).copied().unwrap_or(0);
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
