//! The level and the seed of a game.

use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_map::TieBreak;
use ironwill_mind::Id;
use ironwill_rules::{Thing, Tick, UnitId};
use rand::SeedableRng;
use rand_pcg::Pcg32;

/// The level being played, and the seed that it is played with.
#[derive(Resource, Clone)]
pub(crate) struct GameConfig {
    pub level: Arc<Level>,
    pub seed: u64,
    /// The mask that turns ids into ranks.
    rank_mask: u32,
}

impl Deref for GameConfig {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.level
    }
}

impl GameConfig {
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        let config = Self {
            level,
            seed,
            rank_mask: 0,
        };
        Self {
            rank_mask: config.seeded_hash(u32::MAX),
            ..config
        }
    }

    /// The level, in a form that leaves `world` free to be changed.
    pub fn level_of(world: &World) -> Arc<Level> {
        world.resource::<Self>().level.clone()
    }

    pub fn tie_break(&self) -> TieBreak {
        TieBreak::of(self.seed)
    }

    /// The staggered clock of the `index`th of those who take a turn once in every `period` ticks.
    /// The turns are spread evenly, and the seed decides who goes first.
    #[inline]
    pub fn staggered_clock(&self, now: Tick, index: usize, period: u32) -> u32 {
        let index = index as u32;
        let draw = self.seeded_hash(index / period);
        let offset = if draw & 1 == 0 {
            index % period
        } else {
            period - index % period
        };
        now.0.wrapping_add(offset + (draw >> 8) % period)
    }

    #[inline]
    pub fn is_due(&self, now: Tick, index: usize, period: u32) -> bool {
        self.staggered_clock(now, index, period)
            .is_multiple_of(period)
    }

    /// The one index that is due, of the `period` from `first` on, which is a multiple of `period`.
    /// This is quicker than testing each.
    pub fn due_among(&self, now: Tick, first: usize, period: u32) -> usize {
        let draw = self.seeded_hash(first as u32 / period);
        let phase = now.0.wrapping_add((draw >> 8) % period) % period;
        let offset = if draw & 1 == 0 {
            (period - phase) % period
        } else {
            phase
        };
        let due = first + offset as usize;
        debug_assert!(
            self.is_due(now, due, period),
            "this inverts `staggered_clock`"
        );
        due
    }

    /// The order in which units are processed one by one, lowest rank first. Of any two units, each
    /// goes first with half of all seeds.
    #[inline]
    pub fn rank(&self, unit: UnitId) -> u32 {
        unit.index() as u32 ^ self.rank_mask
    }

    /// A hash of `number` and the seed: a random number that is the same throughout a game.
    #[inline]
    pub fn seeded_hash(&self, number: u32) -> u32 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed) as u32
    }

    /// A random number generator for one unit or building at one tick. Nothing is stored, so the
    /// order of draws between units does not matter.
    pub fn rng(&self, thing: Thing, now: Tick) -> Pcg32 {
        let number = match thing {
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
