//! A spatial index: what is near a position.

use bevy_math::Vec2;

use super::cell::floor;

/// Items sorted into squares of the map. Within a square they keep the order in which they were given.
#[derive(Clone, Debug)]
pub(crate) struct Buckets<T> {
    per_cell: f32,
    columns: usize,
    rows: usize,
    /// Where each square's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<(Vec2, T)>,
    /// Each with its square.
    added: Vec<(u32, (Vec2, T))>,
}

impl<T: Copy> Buckets<T> {
    /// An empty index over a map of `size` cells, in squares of `side` cells.
    pub fn new(size: Vec2, side: f32) -> Self {
        let columns = (size.x / side) as usize + 1;
        let rows = (size.y / side) as usize + 1;
        Self {
            per_cell: 1.0 / side,
            columns,
            rows,
            starts: vec![0; columns * rows + 1],
            items: Vec::new(),
            added: Vec::new(),
        }
    }

    /// Replaces the contents.
    pub fn fill(&mut self, items: impl Iterator<Item = (Vec2, T)>) {
        items.for_each(|(at, item)| self.add(at, item));
        self.settle();
    }

    /// It is found only after [`Buckets::settle`].
    #[inline]
    pub fn add(&mut self, at: Vec2, item: T) {
        let (column, row) = self.column_and_row(at);
        self.added.push(((row * self.columns + column) as u32, (at, item)));
    }

    /// Replaces the contents with what has been added since the last time.
    pub fn settle(&mut self) {
        let Some(&(_, any)) = self.added.first() else { return self.items.clear() };
        self.items.resize(self.added.len(), any);
        self.starts.fill(0);
        for &(square, _) in &self.added {
            self.starts[square as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (square, item) in self.added.drain(..).rev() {
            let start = &mut self.starts[square as usize];
            *start -= 1;
            self.items[*start as usize] = item;
        }
    }

    /// The items within `radius` of `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, radius: f32) -> Near<'_, T> {
        let mut near = Near { buckets: self, row: [].iter(), next: 0, end: 0, width: 0, centre, radius };
        if !self.items.is_empty() {
            let (left, top) = self.column_and_row(centre - radius);
            let (right, bottom) = self.column_and_row(centre + radius);
            near.next = top * self.columns + left;
            near.end = (bottom + 1) * self.columns;
            near.width = (right + 1).saturating_sub(left);
        }
        near
    }

    #[inline]
    fn column_and_row(&self, position: Vec2) -> (usize, usize) {
        let scaled = position * self.per_cell;
        (
            floor(scaled.x).min(self.columns as i32 - 1).max(0) as usize,
            floor(scaled.y).min(self.rows as i32 - 1).max(0) as usize,
        )
    }
}

/// Written out, since the compiler makes slow loops of `flat_map`, and every unit runs this in every tick.
pub(crate) struct Near<'a, T> {
    buckets: &'a Buckets<T>,
    row: std::slice::Iter<'a, (Vec2, T)>,
    /// The first square of the next row, and the one at which there are no more rows.
    next: usize,
    end: usize,
    width: usize,
    centre: Vec2,
    radius: f32,
}

impl<T: Copy> Iterator for Near<'_, T> {
    type Item = (Vec2, T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            for item in &mut self.row {
                if item.0.distance_squared(self.centre) <= self.radius * self.radius {
                    return Some(*item);
                }
            }
            if self.next >= self.end {
                return None;
            }
            let Buckets { starts, items, columns, .. } = self.buckets;
            self.row = items[starts[self.next] as usize..starts[self.next + self.width] as usize].iter();
            self.next += columns;
        }
    }
}
