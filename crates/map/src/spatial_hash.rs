//! A spatial hash, for finding what is near a position.

use std::ops::Range;

use bevy_math::{BVec4A, Vec2, Vec4};

use crate::cone::{Cone, Offsets};

const LANES: usize = 4;

/// Items sorted into square buckets. Within a bucket they keep the order in which they were added.
#[derive(Clone, Debug)]
pub struct SpatialHash<T> {
    buckets_per_cell: f32,
    columns: usize,
    /// The last column and row, twice, for clamping two positions at once.
    last: Vec4,
    /// The index in `items` at which each bucket starts, followed by the end of the last bucket.
    starts: Vec<u32>,
    items: Vec<T>,
    /// The items' coordinates, apart so that [`LANES`] of them can be tested at once. Each list is
    /// padded for that.
    xs: Vec<f32>,
    ys: Vec<f32>,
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
            xs: Vec::new(),
            ys: Vec::new(),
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
        let Some(&(_, (_, any))) = self.pending.first() else {
            return self.items.clear();
        };
        self.items.resize(self.pending.len(), any);
        self.xs.resize(self.pending.len() + LANES, 0.0);
        self.ys.resize(self.pending.len() + LANES, 0.0);
        self.starts.fill(0);
        for &(bucket, _) in &self.pending {
            self.starts[bucket as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (bucket, (at, item)) in self.pending.drain(..).rev() {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            let index = *start as usize;
            (self.xs[index], self.ys[index], self.items[index]) = (at.x, at.y, item);
        }
    }

    /// The items within `radius` of `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (Vec2, T)> {
        self.passing(centre, radius, move |offsets| offsets.are_within(radius))
    }

    /// The items in `cone`.
    #[inline]
    pub fn in_cone(&self, cone: Cone) -> impl Iterator<Item = (Vec2, T)> {
        self.passing(cone.apex, cone.range, move |offsets| {
            offsets.are_within(cone.range) & cone.faces(offsets)
        })
    }

    /// The items that pass `test`, of those in the buckets within `radius` of `centre`.
    #[inline]
    fn passing<F>(&self, centre: Vec2, radius: f32, test: F) -> Passing<'_, T, F>
    where
        F: Fn(Offsets) -> BVec4A,
    {
        let mut passing = Passing {
            hash: self,
            passed: 0,
            tested: 0,
            row: 0..0,
            next: 0,
            end: 0,
            width: 0,
            centre,
            test,
        };
        if !self.items.is_empty() {
            let [left, top, right, bottom] = self.buckets_of(centre - radius, centre + radius);
            passing.next = top * self.columns + left;
            passing.end = (bottom + 1) * self.columns;
            passing.width = (right + 1).saturating_sub(left);
        }
        passing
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

/// The items that pass a test. It is written by hand because `flat_map` compiles to slow loops, and
/// every unit runs this in every tick.
struct Passing<'a, T, F> {
    hash: &'a SpatialHash<T>,
    /// A bit for each item that has passed and is yet to be given, counted from the one at `tested`.
    passed: u32,
    tested: usize,
    /// The items of this row that are yet to be tested.
    row: Range<usize>,
    /// The first bucket of the next row, and the bucket at which the rows end.
    next: usize,
    end: usize,
    width: usize,
    centre: Vec2,
    test: F,
}

impl<T: Copy, F: Fn(Offsets) -> BVec4A> Iterator for Passing<'_, T, F> {
    type Item = (Vec2, T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let SpatialHash {
            starts,
            items,
            xs,
            ys,
            columns,
            ..
        } = self.hash;
        while self.passed == 0 {
            while self.row.is_empty() {
                if self.next >= self.end {
                    return None;
                }
                self.row = starts[self.next] as usize..starts[self.next + self.width] as usize;
                self.next += columns;
            }
            self.tested = self.row.start;
            let lanes = |all: &[f32]| Vec4::from_slice(&all[self.tested..self.tested + LANES]);
            let passed = (self.test)(Offsets::of(lanes(xs), lanes(ys), self.centre));
            self.passed = passed.bitmask() & ((1 << (self.row.end - self.tested).min(LANES)) - 1);
            self.row.start += LANES;
        }
        let index = self.tested + self.passed.trailing_zeros() as usize;
        self.passed &= self.passed - 1;
        Some((Vec2::new(xs[index], ys[index]), items[index]))
    }
}
