//! Shots, grenades, blasts and smoke, kept for long enough to be heard and drawn.

use bevy_ecs::prelude::Resource;
use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::ids::{TeamId, Thing, WeaponId};
use crate::time::Tick;

/// A round that was fired, or a blow that was struck.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Whose side it came from.
    pub team: TeamId,
    /// Where it started.
    pub from: Vec2,
    /// Where it ended.
    pub to: Vec2,
    /// Whether it did damage.
    pub hit: bool,
    /// Whether it was a blow, which makes no noise.
    pub melee: bool,
    /// When.
    pub tick: Tick,
}

/// A grenade or a shell that has not yet gone off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grenade {
    /// The unit that threw or fired it, or the building that fired it.
    pub thrower: Thing,
    /// From where.
    pub from: Vec2,
    /// Where it lands.
    pub to: Vec2,
    /// When it was thrown.
    pub thrown: Tick,
    /// When it goes off.
    pub(crate) bursts: Tick,
    /// Cells within which it hurts.
    pub blast: f32,
    pub(crate) weapon: WeaponId,
    /// Whether it was fired, and so spares the side that fired it.
    pub(crate) is_shell: bool,
}

impl Grenade {
    /// How long it is in the air.
    pub const FLIGHT_SECONDS: f32 = 0.7;
}

/// A grenade that has gone off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    /// Where.
    pub at: Vec2,
    /// Cells within which it hurt.
    pub radius: f32,
    /// When.
    pub tick: Tick,
}

/// Smoke, which spoils the aim of all who fire through it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloud {
    /// Where its canister was thrown from.
    pub from: Vec2,
    /// Its middle.
    pub at: Vec2,
    /// Cells.
    pub radius: f32,
    /// When its canister was thrown. That flies as long as a grenade.
    pub thrown: Tick,
    /// When it has blown away.
    pub until: Tick,
}

impl Cloud {
    /// Whether it hangs in the line between two points.
    pub(crate) fn veils(&self, from: Vec2, to: Vec2, now: Tick) -> bool {
        let along = ((self.at - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        from.lerp(to, along).distance_squared(self.at) < self.radius * self.radius
            && now.since(self.thrown) >= Grenade::FLIGHT_SECONDS
    }
}

/// The fighting of the last moments, oldest first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gunfire {
    /// Shots and blows.
    pub shots: Vec<Shot>,
    /// Live grenades.
    pub grenades: Vec<Grenade>,
    /// Blasts.
    pub blasts: Vec<Blast>,
    /// Smoke.
    #[serde(default)]
    pub clouds: Vec<Cloud>,
}
