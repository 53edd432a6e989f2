//! A table of values of one type, indexed by id.

use std::ops::{Index, IndexMut};

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use serde::{Deserialize, Serialize};

/// Values of one type, indexed by id. Nothing is ever removed.
#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<I: Send + Sync + 'static, T: Send + Sync + 'static> {
    entries: Vec<T>,
    /// It rises whenever an entry may have changed.
    #[serde(skip)]
    revision: u64,
    #[serde(skip)]
    id: std::marker::PhantomData<I>,
}

impl<I: Id + Send + Sync, T: Send + Sync> Table<I, T> {
    /// The entry with this id, if there is one.
    pub fn get(&self, id: I) -> Option<&T> {
        self.entries.get(id.index())
    }

    /// Every entry with its id, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator + Clone {
        self.entries
            .iter()
            .enumerate()
            .map(|(index, entry)| (I::from_index(index), entry))
    }

    /// A number that stays the same for as long as the entries do.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.revision += 1;
        self.entries
            .iter_mut()
            .enumerate()
            .map(|(index, entry)| (I::from_index(index), entry))
    }

    pub(crate) fn push(&mut self, entry: T) -> I {
        self.revision += 1;
        self.entries.push(entry);
        I::from_index(self.entries.len() - 1)
    }
}

impl<I: Send + Sync, T: Send + Sync> From<Vec<T>> for Table<I, T> {
    fn from(entries: Vec<T>) -> Self {
        Self {
            entries,
            revision: 0,
            id: std::marker::PhantomData,
        }
    }
}

impl<I: Id + Send + Sync, T: Send + Sync> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}

impl<I: Id + Send + Sync, T: Send + Sync> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        self.revision += 1;
        &mut self.entries[id.index()]
    }
}
