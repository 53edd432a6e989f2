//! A spatial hash, for finding what is near a position.

use bevy_math::{Vec2, Vec4};

/// Items sorted into square buckets. Within a bucket they keep the order in which they were added.
#[derive(Clone, Debug)]
pub struct SpatialHash<T> {
    buckets_per_cell: f32,
    columns: usize,
    /// The last column and row, twice, for clamping two positions at once.
    last: Vec4,
    /// The index in `items` at which each bucket starts, followed by the end of the last bucket.
    starts: Vec<u32>,
    items: Vec<(Vec2, T)>,
    /// The items that have been added since the last rebuild, each with its bucket.
    pending: Vec<(u32, (Vec2, T))>,
}

impl<T: Copy> SpatialHash<T> {
    /// An empty hash over a map of `size` cells, with buckets that are `bucket_size` cells wide.
    pub fn new(size: Vec2, bucket_size: f32) -> Self {
        let columns = (size.x / bucket_size) as usize + 2;
        let rows = (size.y / bucket_size) as usize + 2;
        let last = Vec4::from_array([columns, rows, columns, rows].map(|count| (count - 1) as f32));
        Self {
            buckets_per_cell: 1.0 / bucket_size,
            columns,
            last,
            starts: vec![0; columns * rows + 1],
            items: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Replaces the contents.
    pub fn fill(&mut self, items: impl Iterator<Item = (Vec2, T)>) {
        items.for_each(|(at, item)| self.add(at, item));
        self.rebuild();
    }

    /// Adds an item, which can be found only after [`SpatialHash::rebuild`].
    #[inline]
    pub fn add(&mut self, at: Vec2, item: T) {
        let [column, row, ..] = self.buckets_of(at, at);
        self.pending
            .push(((row * self.columns + column) as u32, (at, item)));
    }

    /// Replaces the contents with the items that have been added since the last rebuild.
    pub fn rebuild(&mut self) {
        let Some(&(_, any)) = self.pending.first() else {
            return self.items.clear();
        };
        self.items.resize(self.pending.len(), any);
        self.starts.fill(0);
        for &(bucket, _) in &self.pending {
            self.starts[bucket as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (bucket, item) in self.pending.drain(..).rev() {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.items[*start as usize] = item;
        }
    }

    /// The items within `radius` of `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, radius: f32) -> Near<'_, T> {
        let mut near = Near {
            hash: self,
            row: [].iter(),
            next: 0,
            end: 0,
            width: 0,
            centre,
            radius,
        };
        if !self.items.is_empty() {
            let [left, top, right, bottom] = self.buckets_of(centre - radius, centre + radius);
            near.next = top * self.columns + left;
            near.end = (bottom + 1) * self.columns;
            near.width = (right + 1).saturating_sub(left);
        }
        near
    }

    /// The bucket column and row of each of two positions.
    #[inline]
    fn buckets_of(&self, first: Vec2, second: Vec2) -> [usize; 4] {
        /// Adding this leaves the nearest whole number in the low bits of a float, which spares
        /// four checked casts.
        const SHIFT: f32 = (1 << 23) as f32;
        let scaled = Vec4::new(first.x, first.y, second.x, second.y) * self.buckets_per_cell;
        let clamped = Vec4::select(scaled.cmpgt(Vec4::ZERO), scaled, Vec4::ZERO).min(self.last);
        (clamped + SHIFT)
            .to_array()
            .map(|shifted| usize::from(shifted.to_bits() as u16))
    }
}

/// The iterator of [`SpatialHash::near`]. It is written by hand because `flat_map` compiles to slow
/// loops, and every unit runs this in every tick.
pub struct Near<'a, T> {
    hash: &'a SpatialHash<T>,
    row: std::slice::Iter<'a, (Vec2, T)>,
    /// The first bucket of the next row, and the bucket at which the rows end.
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
            let SpatialHash {
                starts,
                items,
                columns,
                ..
            } = self.hash;
            self.row =
                items[starts[self.next] as usize..starts[self.next + self.width] as usize].iter();
            self.next += columns;
        }
    }
}
