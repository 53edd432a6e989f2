//! A grid of bits, packed line by line so that many cells can be read at once.

use crate::{Cell, Grid};

/// A line is a row or a column. The lines are padded with clear bits: one line on each side, and 64
/// cells at each end.
#[derive(Clone, Debug)]
pub(super) struct BitGrid {
    words: Vec<u64>,
    words_per_line: usize,
    /// With the padding.
    lines: usize,
}

impl BitGrid {
    pub fn new(length: i32, count: i32) -> Self {
        let words_per_line = (length as usize).div_ceil(64) + 3;
        Self {
            words: vec![0; words_per_line * (count as usize + 2)],
            words_per_line,
            lines: count as usize + 2,
        }
    }

    /// The rows of `grid`, with the bit set for each cell that `is_set`.
    pub fn of<T>(grid: &Grid<T>, is_set: impl Fn(&T) -> bool) -> Self {
        let mut bits = Self::new(grid.width, grid.height);
        let lines = bits.words.chunks_mut(bits.words_per_line).skip(1);
        for (line, row) in lines.zip(grid.values.chunks(grid.width.max(1) as usize)) {
            for (word, cells) in line[1..].iter_mut().zip(row.chunks(64)) {
                *word = cells
                    .iter()
                    .rev()
                    .fold(0, |word, cell| word << 1 | u64::from(is_set(cell)));
            }
        }
        bits
    }

    #[inline]
    pub fn bits_per_line(&self) -> usize {
        self.words_per_line * 64
    }

    /// The position of `cell` among all the bits of a grid of rows. `None` beyond the padding.
    #[inline]
    pub fn bit_of(&self, cell: Cell) -> Option<usize> {
        let (line, at) = (
            cell.y.wrapping_add(1) as u32 as usize,
            cell.x.wrapping_add(64) as u32 as usize,
        );
        (line < self.lines && at < self.bits_per_line()).then(|| line * self.bits_per_line() + at)
    }

    #[inline]
    pub fn bit(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    /// Whether `cell` is set in a grid of rows. No cell outside it is.
    #[inline]
    pub fn has(&self, cell: Cell) -> bool {
        self.bit_of(cell).is_some_and(|position| self.bit(position))
    }

    #[inline]
    fn locate(&self, line: i32, at: i32) -> (usize, u32) {
        (
            (line + 1) as usize * self.words_per_line + (at + 64) as usize / 64,
            (at + 64) as u32 % 64,
        )
    }

    #[inline]
    pub fn set(&mut self, line: i32, at: i32, on: bool) {
        let (word, bit) = self.locate(line, at);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(on) << bit;
    }

    /// The 64 cells of `line` from `at` on, the first in the lowest bit.
    #[inline]
    pub fn word_at(&self, line: i32, at: i32) -> u64 {
        let (word, bit) = self.locate(line, at);
        ((u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word])) >> bit) as u64
    }

    /// As [`BitGrid::word_at`], for the line before `line`, for `line` itself and for the line
    /// after.
    #[inline]
    pub fn three_words_at(&self, line: i32, at: i32) -> [u64; 3] {
        let (word, bit) = self.locate(line - 1, at);
        let words = &self.words[word..word + 2 * self.words_per_line + 2];
        let read = |word: usize| {
            ((u128::from(words[word + 1]) << 64 | u128::from(words[word])) >> bit) as u64
        };
        [
            read(0),
            read(self.words_per_line),
            read(2 * self.words_per_line),
        ]
    }

    /// The cells that are set, and whose eight neighbours are all set too.
    pub fn eroded(&self) -> Self {
        let stride = self.words_per_line;
        let column = |at: usize| self.words[at - stride] & self.words[at] & self.words[at + stride];
        let mut words = vec![0; self.words.len()];
        for (at, word) in words
            .iter_mut()
            .enumerate()
            .take(self.words.len() - stride - 1)
            .skip(stride + 1)
        {
            *word = column(at)
                & (column(at) << 1 | column(at - 1) >> 63)
                & (column(at) >> 1 | column(at + 1) << 63);
        }
        Self { words, ..*self }
    }

    /// The 3×3 cells around one cell, line by line from the lowest bit.
    #[inline]
    pub fn around(&self, line: i32, at: i32) -> usize {
        let [before, here, after] = self.three_words_at(line, at - 1);
        (before & 7 | (here & 7) << 3 | (after & 7) << 6) as usize
    }
}
