//! Shots, grenades, blasts and smoke, kept for long enough to be heard and drawn.

use bevy_ecs::prelude::Resource;
use bevy_math::Vec2;
use ironwill_rules::{PickupKindId, TeamId, Thing, Tick, WeaponId};
use serde::{Deserialize, Serialize};

/// A round that was fired, or a melee attack.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The attacker's team.
    pub team: TeamId,
    /// Where the shot started.
    pub from: Vec2,
    /// Where the shot ended.
    pub to: Vec2,
    /// Whether the shot did damage.
    pub hit: bool,
    /// Whether this was a melee attack, which makes no noise.
    pub melee: bool,
    /// When the shot was fired.
    pub tick: Tick,
    /// Whether the shot takes time to arrive, as a [`Projectile`] or a [`Grenade`].
    pub is_slow: bool,
}

/// A shot without a blast, or a pickup that has been tossed, while it is in the air.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The unit or building that sent it.
    pub by: Thing,
    /// The sender's team.
    pub team: TeamId,
    /// Where it started.
    pub from: Vec2,
    /// Where it is aimed.
    pub to: Vec2,
    /// When it started.
    pub sent: Tick,
    /// When it arrives.
    pub arrives: Tick,
    /// The pickup, if it is one.
    pub pickup: Option<PickupKindId>,
    /// Whom a shot is going to hit, and with which weapon. A miss has none.
    pub hit: Option<(Thing, WeaponId)>,
    /// What the weapon's damage is multiplied by.
    pub(crate) strength: f32,
}

/// A grenade or a shell that has not yet gone off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grenade {
    /// The unit or building that threw or fired the grenade.
    pub thrower: Thing,
    /// Where the grenade was thrown from.
    pub from: Vec2,
    /// Where the grenade lands.
    pub to: Vec2,
    /// When the grenade was thrown.
    pub thrown: Tick,
    /// When the grenade explodes.
    pub(crate) explodes: Tick,
    /// The blast radius in cells.
    pub blast: f32,
    pub(crate) weapon: WeaponId,
    /// Whether this is a shell, which spares the side that fired it.
    pub(crate) is_shell: bool,
    /// Seconds for which the grenade is in the air.
    pub flight: f32,
    /// What the weapon's damage is multiplied by.
    pub(crate) strength: f32,
}

impl Grenade {
    /// How long a grenade is in the air, unless its weapon has a `shot_speed`.
    pub const FLIGHT_SECONDS: f32 = 0.7;

    /// The share of its damage that the blast does at this `distance`, which is within it.
    pub(crate) fn strength_at(&self, distance: f32) -> f32 {
        const AT_THE_EDGE: f32 = 0.4;
        (1.0 - (1.0 - AT_THE_EDGE) * distance / self.blast.max(0.01)) * self.strength
    }
}

/// A grenade that has gone off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    /// The centre of the blast.
    pub at: Vec2,
    /// The blast radius in cells.
    pub radius: f32,
    /// When the grenade exploded.
    pub tick: Tick,
}

/// Smoke, which spoils the aim of all who fire through it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloud {
    /// Where the canister was thrown from.
    pub from: Vec2,
    /// The centre of the cloud.
    pub at: Vec2,
    /// The cloud's radius in cells.
    pub radius: f32,
    /// When the canister was thrown. It flies for as long as a grenade.
    pub thrown: Tick,
    /// When the cloud disappears.
    pub until: Tick,
}

impl Cloud {
    /// Whether the cloud obscures the line between two points.
    pub(crate) fn obscures(&self, from: Vec2, to: Vec2, now: Tick) -> bool {
        let along =
            ((self.at - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        from.lerp(to, along).distance_squared(self.at) < self.radius * self.radius
            && now.since(self.thrown) >= Grenade::FLIGHT_SECONDS
    }
}

/// The fighting of the last moments, oldest first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gunfire {
    /// Shots and melee attacks.
    pub shots: Vec<Shot>,
    /// Live grenades.
    pub grenades: Vec<Grenade>,
    /// Blasts.
    pub blasts: Vec<Blast>,
    /// Smoke.
    #[serde(default)]
    pub clouds: Vec<Cloud>,
    /// Slow shots and tossed pickups.
    pub projectiles: Vec<Projectile>,
}
