//! What a verb or a sensor declares about itself, for the checker's warnings and for drawing.

use documented::DocumentedFields;
use serde::{Deserialize, Serialize};

use crate::Kind;

/// How a walk treats known enemies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, DocumentedFields)]
pub enum Care {
    /// The unit takes the shortest way, but goes round fire that it cannot answer if it can.
    #[default]
    Bold,
    /// The unit goes round the armed enemies that it knows of, and the step fails if there is no
    /// way round. Under a forced order it walks as `Bold` does.
    Wary,
    /// The unit keeps out of the sight of the enemies that it knows of, as far as it can.
    Unseen,
}

/// The properties of a verb or a sensor, apart from its behaviour.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallTraits {
    /// What the verb or sensor does, in a sentence.
    pub about: &'static str,
    /// What each of its arguments means, by name.
    pub arguments: &'static [(&'static str, &'static str)],
    /// The targets that a sensor reads, which are found before it runs.
    pub reads: &'static [&'static str],
    pub needs_target: bool,
    pub keeps_watch: bool,
    /// Whether the verb says when it must next run. Any other verb runs in every tick.
    pub is_self_scheduled: bool,
    pub is_endless: bool,
    pub stands_still: bool,
    pub ends_on_kill: bool,
    pub equipment: Option<Equipment>,
    pub animation: Option<Animation>,
    /// How long a commander's or a building's step lasts.
    pub seconds: f32,
    pub follows_suggestion: bool,
    /// The optional measures of a target that this sensor fills in.
    pub provides: &'static [&'static str],
    /// What a sensor can find, or what a verb can be aimed at.
    pub targets: TargetTypes,
    /// Whether the sensor's target is set by effects.
    pub is_memory: bool,
    /// Whether the sensor is a query that can list all its results, for `Each` and for a zone.
    pub has_results: bool,
}

impl CallTraits {
    /// Says in one plain sentence what the verb or sensor does.
    pub fn about(&mut self, sentence: &'static str) -> &mut Self {
        self.about = sentence;
        self
    }

    /// Says in a sentence what each named argument means, for the reference and the language server.
    pub fn arguments(&mut self, sentences: &'static [(&'static str, &'static str)]) -> &mut Self {
        self.arguments = sentences;
        self
    }

    /// Names the other targets that a sensor reads, so that those are found first.
    pub fn reads(&mut self, targets: &'static [&'static str]) -> &mut Self {
        self.reads = targets;
        self
    }

    /// Says what a sensor can find, or what a verb can be aimed at. An action whose two never agree
    /// gets a warning.
    pub fn targets(&mut self, targets: TargetTypes) -> &mut Self {
        self.targets = targets;
        self
    }

    /// Says what a unit must have for the verb. A goal that is out of reach without it gets a
    /// warning.
    pub fn needs(&mut self, equipment: Equipment) -> &mut Self {
        self.equipment = Some(equipment);
        self
    }

    /// Says that the verb never returns `Done`. An action that has effects for its end gets a
    /// warning.
    pub fn endless(&mut self) -> &mut Self {
        self.is_endless = true;
        self
    }

    /// Says that the verb does not walk, so an action that has effects first brings the unit within
    /// reach.
    pub fn stands_still(&mut self) -> &mut Self {
        self.stands_still = true;
        self
    }

    /// Says that the verb is done only when its target is dead. Effects on that target get a
    /// warning.
    pub fn ends_on_kill(&mut self) -> &mut Self {
        self.ends_on_kill = true;
        self
    }

    /// Says how a unit is drawn while it carries out the verb.
    pub fn animation(&mut self, animation: Animation) -> &mut Self {
        self.animation = Some(animation);
        self
    }

    /// Marks a verb as one in which a unit stands watch, so that the unit remembers which way it is
    /// watching.
    pub fn keeps_watch(&mut self) -> &mut Self {
        self.keeps_watch = true;
        self
    }

    pub fn self_scheduled(&mut self) -> &mut Self {
        self.is_self_scheduled = true;
        self
    }
}

/// How a unit is drawn while it carries out a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// It holds a tool, even if it has a gun.
    Dig,
    /// It swings what it holds.
    Strike,
    /// Its cone of fire is shown with its squad's tactic.
    CoveringFire,
}

/// Something that a verb cannot do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Equipment {
    /// An entry in its kind's `weapons`.
    Gun,
    /// Two entries in its kind's `weapons`.
    SecondGun,
    /// Some `grenades`.
    Grenade,
    /// Some `smokes`.
    Smoke,
    /// A `melee` weapon.
    Melee,
}

impl Equipment {
    /// Its name, if `kind` lacks it.
    pub fn missing_from(self, kind: &Kind) -> Option<&'static str> {
        match self {
            Self::Gun => kind.weapons.is_empty().then_some("a gun"),
            Self::SecondGun => (kind.weapons.len() < 2).then_some("a second gun"),
            Self::Grenade => (kind.grenades == 0).then_some("a grenade"),
            Self::Smoke => (kind.smokes == 0).then_some("smoke"),
            Self::Melee => kind.melee.is_none().then_some("something to strike with"),
        }
    }
}

/// A set of the types of thing that a target can be. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetTypes(u8);

impl TargetTypes {
    /// Units.
    pub const UNITS: Self = Self(1);
    /// Buildings.
    pub const BUILDINGS: Self = Self(2);
    /// Deposits.
    pub const DEPOSITS: Self = Self(4);
    /// Pickups.
    pub const PICKUPS: Self = Self(8);
    /// Mere places.
    pub const PLACES: Self = Self(16);
    pub const NOTHING: Self = Self(0);
    pub const THINGS: Self = Self::ENEMIES.or(Self::DEPOSITS).or(Self::PICKUPS);
    pub const ENEMIES: Self = Self::UNITS.or(Self::BUILDINGS);
    pub const STOCKS: Self = Self::DEPOSITS.or(Self::BUILDINGS);

    /// The types that are in either set.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Such as "a deposit or a building".
    pub fn in_words(self) -> String {
        let all = [
            (Self::UNITS, "a unit"),
            (Self::DEPOSITS, "a deposit"),
            (Self::BUILDINGS, "a building"),
            (Self::PICKUPS, "a pickup"),
            (Self::PLACES, "a place"),
        ];
        Vec::from_iter(
            all.into_iter()
                .filter(|&(one, _)| self.intersects(one))
                .map(|(_, words)| words),
        )
        .join(" or ")
    }
}

impl Default for TargetTypes {
    fn default() -> Self {
        Self(u8::MAX)
    }
}
