//! A spatial index: what is near a position.

use bevy_math::{Vec2, Vec4};

/// Items sorted into squares of the map. Within a square they keep the order in which they were given.
#[derive(Clone, Debug)]
pub(crate) struct SpatialHash<T> {
    per_cell: f32,
    columns: usize,
    /// The last column and row, twice.
    last: Vec4,
    /// Where each square's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<(Vec2, T)>,
    /// Each with its square.
    added: Vec<(u32, (Vec2, T))>,
}

impl<T: Copy> SpatialHash<T> {
    /// An empty index over a map of `size` cells, in squares of `side` cells.
    pub fn new(size: Vec2, side: f32) -> Self {
        let columns = (size.x / side) as usize + 2;
        let rows = (size.y / side) as usize + 2;
        let last = Vec4::from_array([columns, rows, columns, rows].map(|count| (count - 1) as f32));
        Self {
            per_cell: 1.0 / side,
            columns,
            last,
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

    /// It is found only after [`SpatialHash::settle`].
    #[inline]
    pub fn add(&mut self, at: Vec2, item: T) {
        let [column, row, ..] = self.squares_of(at, at);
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
            let [left, top, right, bottom] = self.squares_of(centre - radius, centre + radius);
            near.next = top * self.columns + left;
            near.end = (bottom + 1) * self.columns;
            near.width = (right + 1).saturating_sub(left);
        }
        near
    }

    /// The column and row of each.
    #[inline]
    fn squares_of(&self, first: Vec2, second: Vec2) -> [usize; 4] {
        /// Adding this leaves the nearest whole number in the low bits of a float, which spares four checked casts.
        const SHIFT: f32 = (1 << 23) as f32;
        let scaled = Vec4::new(first.x, first.y, second.x, second.y) * self.per_cell;
        let on_the_map = Vec4::select(scaled.cmpgt(Vec4::ZERO), scaled, Vec4::ZERO).min(self.last);
        (on_the_map + SHIFT).to_array().map(|shifted| usize::from(shifted.to_bits() as u16))
    }
}

/// Written out, since the compiler makes slow loops of `flat_map`, and every unit runs this in every tick.
pub(crate) struct Near<'a, T> {
    buckets: &'a SpatialHash<T>,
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
            let SpatialHash { starts, items, columns, .. } = self.buckets;
            self.row = items[starts[self.next] as usize..starts[self.next + self.width] as usize].iter();
            self.next += columns;
        }
    }
}
