//! Weapons, and what they do to each kind.

use ironwill_mind::Checker;

use crate::spec::WeaponSpec;
use crate::{KindRef, SECONDS, Tables};

#[derive(Clone, Debug)]
pub struct Weapon {
    pub range: f32,
    pub min_range: f32,
    /// Cells a second. With `None` a shot arrives at once.
    pub shot_speed: Option<f32>,
    pub damage: f32,
    pub cooldown: f32,
    /// The cooldown between two throws, which is 0 unless `cooldown` is written.
    pub throw_cooldown: f32,
    /// Whether a building pauses to reload this weapon, which it does if `clip` or `reload` is
    /// written.
    pub reloads: bool,
    /// The hit chance at point-blank range and at full range.
    pub accuracy: (f32, f32),
    pub clip: u16,
    /// `None` means unlimited ammunition.
    pub spare_clips: Option<u16>,
    pub reload: f32,
    pub blast: f32,
    pub fuse: f32,
    /// Seconds for which the weapon makes a cloud as wide as its blast, instead of exploding.
    pub smoke: f32,
    /// Damage multipliers against particular kinds.
    against: Vec<(KindRef, f32)>,
}

impl Weapon {
    /// The hit chance at `distance`, before any penalties.
    pub fn chance_at(&self, distance: f32) -> f32 {
        self.accuracy.0 + (self.accuracy.1 - self.accuracy.0) * (distance / self.range).min(1.0)
    }

    pub fn damage_to(&self, victim: KindRef) -> f32 {
        self.damage
            * self
                .against
                .iter()
                .find(|(kind_ref, _)| *kind_ref == victim)
                .map_or(1.0, |(_, factor)| *factor)
    }
}

impl WeaponSpec {
    pub fn compile(&self, tables: &Tables, checker: &mut Checker) -> Weapon {
        let against = checker.each(
            "against",
            self.against.as_deref().unwrap_or_default(),
            |checker, (name, factor)| {
                Some((
                    checker.keep("against", tables.find_kind(name))?,
                    checker.bounded("against", *factor, 0.0..=100.0),
                ))
            },
        );
        let (near, far) = self.accuracy.unwrap_or((1.0, 1.0));
        let range = checker.required("range", self.range, 0.5..=64.0);
        Weapon {
            range,
            min_range: checker.bounded("min_range", self.min_range.unwrap_or(0.0), 0.0..=range),
            shot_speed: self
                .shot_speed
                .map(|speed| checker.bounded("shot_speed", speed, 1.0..=1000.0)),
            damage: checker.required("damage", self.damage, 0.0..=1e6),
            cooldown: checker.bounded("cooldown", self.cooldown.unwrap_or(1.0), SECONDS),
            throw_cooldown: self.cooldown.unwrap_or(0.0),
            reloads: self.clip.is_some() || self.reload.is_some(),
            accuracy: (
                checker.bounded("accuracy", near, 0.0..=1.0),
                checker.bounded("accuracy", far, 0.0..=1.0),
            ),
            clip: checker.bounded("clip", self.clip.unwrap_or(1), 1..=u16::MAX),
            spare_clips: self.spare_clips,
            reload: checker.bounded("reload", self.reload.unwrap_or(1.0), SECONDS),
            blast: checker.bounded("blast", self.blast.unwrap_or(0.0), 0.0..=16.0),
            fuse: checker.bounded("fuse", self.fuse.unwrap_or(0.0), SECONDS),
            smoke: checker.bounded("smoke", self.smoke.unwrap_or(0.0), 0.0..=120.0),
            against,
        }
    }
}
