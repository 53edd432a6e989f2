//! The level and the seed of a game.

use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::ids::Thing;
use crate::level::Level;
use crate::time::Tick;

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
    /// The level, in a form that leaves `world` free to be changed.
    pub fn level_of(world: &World) -> Arc<Level> {
        world.resource::<Self>().level.clone()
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
