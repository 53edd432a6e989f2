//! A bit for each cell, line by line, so that many cells are read at once.

/// The lines lie inside a border of clear bits: one line on each side, and 64 cells at each end.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    words: Vec<u64>,
    words_per_line: usize,
}

impl Lines {
    pub fn new(length: i32, count: i32) -> Self {
        let words_per_line = (length as usize).div_ceil(64) + 3;
        Self { words: vec![0; words_per_line * (count as usize + 2)], words_per_line }
    }

    #[inline]
    fn place(&self, line: i32, at: i32) -> (usize, u32) {
        ((line + 1) as usize * self.words_per_line + (at + 64) as usize / 64, (at + 64) as u32 % 64)
    }

    #[inline]
    pub fn get(&self, line: i32, at: i32) -> bool {
        let (word, bit) = self.place(line, at);
        self.words[word] >> bit & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, line: i32, at: i32, on: bool) {
        let (word, bit) = self.place(line, at);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(on) << bit;
    }

    /// The 64 cells of `line` from `at` on, the first in the lowest bit.
    #[inline]
    pub fn from(&self, line: i32, at: i32) -> u64 {
        let (word, bit) = self.place(line, at);
        ((u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word])) >> bit) as u64
    }

    /// The same of the line before, of `line` itself and of the one after.
    #[inline]
    pub fn three_from(&self, line: i32, at: i32) -> [u64; 3] {
        let (word, bit) = self.place(line - 1, at);
        let words = &self.words[word..word + 2 * self.words_per_line + 2];
        let read = |word: usize| ((u128::from(words[word + 1]) << 64 | u128::from(words[word])) >> bit) as u64;
        [read(0), read(self.words_per_line), read(2 * self.words_per_line)]
    }

    /// Whether every bit is set from the first line and place to the last. False too if that is wider than a word.
    #[inline]
    pub fn is_full(&self, first: (i32, i32), last: (i32, i32)) -> bool {
        let Some(wanted) = u64::MAX.checked_shr((63 - (last.1 - first.1)) as u32) else { return false };
        (first.0..last.0 + 1).all(|line| self.from(line, first.1) & wanted == wanted)
    }

    /// Those that are set, and have all the eight round them set too.
    pub fn inner(&self) -> Self {
        let step = self.words_per_line;
        let upright = |at: usize| self.words[at - step] & self.words[at] & self.words[at + step];
        let mut words = vec![0; self.words.len()];
        for (at, word) in words.iter_mut().enumerate().take(self.words.len() - step - 1).skip(step + 1) {
            *word =
                upright(at) & (upright(at) << 1 | upright(at - 1) >> 63) & (upright(at) >> 1 | upright(at + 1) << 63);
        }
        Self { words, words_per_line: step }
    }

    /// The three by three cells round one, line by line from the lowest bit.
    #[inline]
    pub fn around(&self, line: i32, at: i32) -> usize {
        let [before, here, after] = self.three_from(line, at - 1);
        (before & 7 | (here & 7) << 3 | (after & 7) << 6) as usize
    }
}
