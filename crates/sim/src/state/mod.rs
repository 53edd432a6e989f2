//! What the world holds. All of it can be cloned, stored and hashed, apart from the [`Census`].

mod agency;
mod blackboard;
mod census;
mod fixtures;
mod gunfire;
mod knowledge;
mod surroundings;
mod team;
mod unit;

use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

pub use self::agency::{Agency, Drive, Thoughts};
pub use self::blackboard::{Aim, Blackboard, Mindset, StandingOrder, Suggestion};
pub(crate) use self::blackboard::{FAR, Lead, Queue, Slot, StepEnd};
pub(crate) use self::census::{Census, take_census};
pub use self::fixtures::{Building, Deposit, Pickup};
pub(crate) use self::fixtures::{Buildings, Deposits, Fixtures, Pickups, survey};
pub use self::gunfire::{Blast, Grenade, Gunfire, Shot};
pub use self::knowledge::{Contact, Knowledge};
pub(crate) use self::surroundings::{Surroundings, sighting};
pub use self::team::Team;
pub(crate) use self::team::Teams;
pub use self::unit::{Arms, Body, Gun, Unit};
pub(crate) use self::unit::{Brain, Dead, Roster, UnitParts, living_units};
use crate::{Level, Thing, Tick};

/// The level being played, and the seed that it is played with.
#[derive(Resource, Clone)]
pub(crate) struct Setting {
    pub level: Arc<Level>,
    pub seed: u64,
}

impl Deref for Setting {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.level
    }
}

impl Setting {
    /// Random numbers for one unit or building at one tick. Nothing is stored, so no order of drawing matters.
    pub fn dice(&self, thrower: Thing, now: Tick) -> Pcg32 {
        let number = match thrower {
            Thing::Unit(id) => id.index() as u32,
            Thing::Building(id) => !(id.index() as u32),
            _ => 0,
        };
        let mut bytes = [0; 8];
        bytes[..4].copy_from_slice(&number.to_le_bytes());
        bytes[4..].copy_from_slice(&now.0.to_le_bytes());
        Pcg32::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, self.seed))
    }
}

/// Things of one sort, by id. Nothing is ever taken out.
#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<I: Send + Sync + 'static, T: Send + Sync + 'static> {
    entries: Vec<T>,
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
        self.entries.iter().enumerate().map(|(index, entry)| (I::from_index(index), entry))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.entries.iter_mut().enumerate().map(|(index, entry)| (I::from_index(index), entry))
    }

    pub(crate) fn push(&mut self, entry: T) -> I {
        self.entries.push(entry);
        I::from_index(self.entries.len() - 1)
    }
}

impl<I: Send + Sync, T: Send + Sync> From<Vec<T>> for Table<I, T> {
    fn from(entries: Vec<T>) -> Self {
        Self { entries, id: std::marker::PhantomData }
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
        &mut self.entries[id.index()]
    }
}
