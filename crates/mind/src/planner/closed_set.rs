//! The closed set of A*: every state that a search has generated, each stored once.

const EMPTY: u32 = u32::MAX;
const INITIAL_SLOTS: usize = 64;

/// An open-addressed hash set of packed states. Ids count up in the order that states were added.
#[derive(Clone, Debug, Default)]
pub(super) struct ClosedSet {
    words: Vec<u64>,
    slots: Vec<u32>,
    count: usize,
}

impl ClosedSet {
    /// Removes every state and keeps the allocations.
    pub fn clear(&mut self) {
        self.words.clear();
        self.slots.resize(INITIAL_SLOTS, EMPTY);
        self.slots[..INITIAL_SLOTS].fill(EMPTY);
        self.count = 0;
    }

    #[inline]
    pub fn state(&self, id: usize, width: usize) -> &[u64] {
        &self.words[id * width..][..width]
    }

    /// The id of `state`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, state: &[u64]) -> usize {
        let slot = self.slot_of(state);
        if self.slots[slot] != EMPTY {
            return self.slots[slot] as usize;
        }
        self.slots[slot] = self.count as u32;
        self.words.extend_from_slice(state);
        self.count += 1;
        if self.count * 2 > self.slots.len() {
            self.grow(state.len());
        }
        self.count - 1
    }

    #[inline(always)]
    fn slot_of(&self, state: &[u64]) -> usize {
        let hash = state.iter().fold(0u64, |hash, word| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        let mut slot = (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize;
        while self.slots[slot] != EMPTY
            && self
                .state(self.slots[slot] as usize, state.len())
                .iter()
                .ne(state)
        {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[cold]
    fn grow(&mut self, width: usize) {
        let size = self.slots.len() * 4;
        self.slots.clear();
        self.slots.resize(size, EMPTY);
        for id in 0..self.count {
            let slot = self.slot_of(self.state(id, width));
            self.slots[slot] = id as u32;
        }
    }
}
