//! The level and the seed of a game.

use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::ids::Thing;
use crate::ids::UnitId;
use crate::level::Level;
use crate::map::TieBreak;
use crate::time::Tick;

/// The level being played, and the seed that it is played with.
#[derive(Resource, Clone)]
pub(crate) struct Setting {
    pub level: Arc<Level>,
    pub seed: u64,
    /// What turns ids into ranks.
    shuffle: u32,
}

impl Deref for Setting {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.level
    }
}

impl Setting {
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        let setting = Self { level, seed, shuffle: 0 };
        Self { shuffle: setting.draw(u32::MAX), ..setting }
    }

    /// The level, in a form that leaves `world` free to be changed.
    pub fn level_of(world: &World) -> Arc<Level> {
        world.resource::<Self>().level.clone()
    }

    pub fn lean(&self) -> TieBreak {
        TieBreak::of(self.seed)
    }

    /// The clock of the `index`th of those who take turns, once in every `period` ticks. The turns are spread evenly,
    /// and the seed says who goes first.
    #[inline]
    pub fn clock(&self, now: Tick, index: usize, period: u32) -> u32 {
        let index = index as u32;
        let draw = self.draw(index / period);
        let place = if draw & 1 == 0 { index % period } else { period - index % period };
        now.0.wrapping_add(place + (draw >> 8) % period)
    }

    #[inline]
    pub fn is_due(&self, now: Tick, index: usize, period: u32) -> bool {
        self.clock(now, index, period).is_multiple_of(period)
    }

    /// Those of the first `count` who are due, lowest first. It is quicker than asking of each.
    pub fn all_due(&self, now: Tick, count: usize, period: u32) -> impl Iterator<Item = usize> {
        let due_among = move |first: usize| {
            let draw = self.draw(first as u32 / period);
            let late = now.0.wrapping_add((draw >> 8) % period) % period;
            first + if draw & 1 == 0 { (period - late) % period } else { late } as usize
        };
        (0..count).step_by(period as usize).map(due_among).filter(move |&index| index < count)
    }

    /// Where units must be taken one by one, the lowest rank goes first. Of any two, each does with half of all seeds.
    #[inline]
    pub fn rank(&self, unit: UnitId) -> u32 {
        unit.index() as u32 ^ self.shuffle
    }

    /// A random number that is the same all through a game.
    #[inline]
    pub fn draw(&self, number: u32) -> u32 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed) as u32
    }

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
