//! A grid of bits, packed line by line so that many cells can be read at once.

/// A line is a row or a column. The lines are padded with clear bits: one line on each side, and 64
/// cells at each end.
#[derive(Clone, Debug)]
pub(super) struct BitGrid {
    words: Vec<u64>,
    words_per_line: usize,
}

impl BitGrid {
    pub fn new(length: i32, count: i32) -> Self {
        let words_per_line = (length as usize).div_ceil(64) + 3;
        Self {
            words: vec![0; words_per_line * (count as usize + 2)],
            words_per_line,
        }
    }

    #[inline]
    fn locate(&self, line: i32, at: i32) -> (usize, u32) {
        (
            (line + 1) as usize * self.words_per_line + (at + 64) as usize / 64,
            (at + 64) as u32 % 64,
        )
    }

    #[inline]
    pub fn get(&self, line: i32, at: i32) -> bool {
        let (word, bit) = self.locate(line, at);
        self.words[word] >> bit & 1 == 1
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

    /// Whether every bit is set in the rectangle from `first` to `last`, each a line and a position
    /// in it. The result is also false if the rectangle is wider than a word.
    #[inline]
    pub fn is_full(&self, first: (i32, i32), last: (i32, i32)) -> bool {
        let Some(mask) = u64::MAX.checked_shr((63 - (last.1 - first.1)) as u32) else {
            return false;
        };
        (first.0..last.0 + 1).all(|line| self.word_at(line, first.1) & mask == mask)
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
        Self {
            words,
            words_per_line: stride,
        }
    }

    /// The 3×3 cells around one cell, line by line from the lowest bit.
    #[inline]
    pub fn around(&self, line: i32, at: i32) -> usize {
        let [before, here, after] = self.three_words_at(line, at - 1);
        (before & 7 | (here & 7) << 3 | (after & 7) << 6) as usize
    }
}
