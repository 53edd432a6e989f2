//! A spatial index: what is near a position.

use bevy_math::Vec2;

/// Items sorted into squares of the map. Within a square they keep the order in which they were given.
#[derive(Clone, Debug)]
pub(crate) struct Buckets<T> {
    per_cell: f32,
    columns: usize,
    rows: usize,
    /// Where each square's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<(Vec2, T)>,
}

impl<T: Copy> Buckets<T> {
    /// An empty index over a map of `size` cells, in squares of `side` cells.
    pub fn new(size: Vec2, side: f32) -> Self {
        let columns = (size.x / side) as usize + 1;
        let rows = (size.y / side) as usize + 1;
        Self { per_cell: 1.0 / side, columns, rows, starts: vec![0; columns * rows + 1], items: Vec::new() }
    }

    /// Replaces the contents.
    pub fn fill(&mut self, items: impl DoubleEndedIterator<Item = (Vec2, T)> + Clone) {
        let was_empty = self.items.is_empty();
        self.items.clear();
        self.items.extend(items.clone());
        if was_empty && self.items.is_empty() {
            return;
        }
        self.starts.fill(0);
        for index in 0..self.items.len() {
            let square = self.square(self.items[index].0);
            self.starts[square] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for item in items.rev() {
            let square = self.square(item.0);
            self.starts[square] -= 1;
            self.items[self.starts[square] as usize] = item;
        }
    }

    /// The items within `radius` of `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (Vec2, T)> + '_ {
        let (left, top) = self.column_and_row(centre - radius);
        let (right, bottom) = self.column_and_row(centre + radius);
        let rows = if self.items.is_empty() { 0..0 } else { top..bottom + 1 };
        rows.flat_map(move |row| {
            let first = row * self.columns;
            &self.items[self.starts[first + left] as usize..self.starts[first + right + 1] as usize]
        })
        .filter(move |item| item.0.distance_squared(centre) <= radius * radius)
        .copied()
    }

    #[inline]
    fn column_and_row(&self, position: Vec2) -> (usize, usize) {
        let scaled = position * self.per_cell;
        (
            (scaled.x as i32).clamp(0, self.columns as i32 - 1) as usize,
            (scaled.y as i32).clamp(0, self.rows as i32 - 1) as usize,
        )
    }

    #[inline]
    fn square(&self, position: Vec2) -> usize {
        let (column, row) = self.column_and_row(position);
        row * self.columns + column
    }
}
