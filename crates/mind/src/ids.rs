//! Small integers that stand for names, and sets of them.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A position in a table, typed so that tables cannot be mixed up.
pub trait Id: Copy {
    /// The id of the entry at `index`.
    fn from_index(index: usize) -> Self;
    /// Where the entry stands in its table.
    fn index(self) -> usize;
}

/// Declares a type that implements [`Id`]. The calling crate must depend on `serde`.
#[doc(hidden)]
#[macro_export]
macro_rules! id_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident($integer:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        $visibility struct $name($integer);

        impl $crate::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as $integer)
            }
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id_type! {
    /// A goal of some [`Rules`](crate::Rules).
    pub GoalId(u16)
}
id_type! {
    /// An action of some [`Rules`](crate::Rules).
    pub ActionId(u16)
}
id_type! {
    /// A fact of some [`Rules`](crate::Rules).
    pub FactId(u16)
}
id_type! {
    /// A measure of a [`Vocabulary`](crate::Vocabulary).
    pub MeasureId(u16)
}
id_type! {
    /// A target of a [`Vocabulary`](crate::Vocabulary).
    pub TargetId(u16)
}

/// The most entries that a table with 16-bit ids can hold.
pub(crate) const MAX_IDS: usize = u16::MAX as usize;

/// A set of ids, iterated in rising order. It allocates only for ids above 127.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdSet<I> {
    words: SmallVec<[u64; 2]>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I> Default for IdSet<I> {
    fn default() -> Self {
        Self {
            words: SmallVec::new(),
            id: PhantomData,
        }
    }
}

impl<I: Id> IdSet<I> {
    /// Whether `id` is in the set.
    #[inline]
    pub fn contains(&self, id: I) -> bool {
        self.words
            .get(id.index() / 64)
            .is_some_and(|word| word >> (id.index() % 64) & 1 == 1)
    }

    /// Adds `id`.
    #[inline]
    pub fn insert(&mut self, id: I) {
        self.set(id, true);
    }

    /// Adds `id` if `present`, and takes it out if not.
    #[inline]
    pub fn set(&mut self, id: I, present: bool) {
        let word = id.index() / 64;
        let bit = id.index() % 64;
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(present) << bit;
    }

    /// The ids, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = I> + '_ {
        let mut word = 0;
        let mut rest = self.words.first().copied().unwrap_or(0);
        std::iter::from_fn(move || {
            while rest == 0 {
                word += 1;
                rest = *self.words.get(word)?;
            }
            let lowest = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(I::from_index(word * 64 + lowest))
        })
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<T: IntoIterator<Item = I>>(&mut self, ids: T) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl<I: Id> FromIterator<I> for IdSet<I> {
    fn from_iter<T: IntoIterator<Item = I>>(ids: T) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}
