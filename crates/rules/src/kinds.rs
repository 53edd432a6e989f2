//! Kinds of unit.

use bevy_math::{Vec2, ops};
use ironwill_mind::{Checker, Id, IdSet, Layered, Repertoire};
use serde::{Deserialize, Serialize};

use crate::lifecycle::{Lifecycle, lifecycle_spec};
use crate::spec::KindSpec;
use crate::symbols::SymbolTable;
use crate::{
    Amounts, MindRules, Personality, PersonalitySpec, SECONDS, TICK_SECONDS, Weapon, WeaponId,
    ticks,
};

/// The outline in which a kind is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    #[default]
    Round,
    Shield,
    Dart,
    Square,
    Cross,
    Needle,
    Grazer,
    Hunter,
    Cannon,
    Wagon,
}

/// The room that a unit or a building has for units.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Seats {
    /// How many units it can hold.
    pub count: usize,
    /// Whether they can use their weapons.
    pub are_open: bool,
}

impl Seats {
    pub(crate) fn compile(
        count: Option<u16>,
        are_open: Option<bool>,
        checker: &mut Checker,
    ) -> Self {
        if are_open == Some(true) && count.is_none() {
            checker.add(
                "open_seats",
                "it has no seats",
                "add seats: 4, or leave this out",
            );
        }
        Self {
            count: checker
                .bounded("seats", count.unwrap_or(0), 0..=1000)
                .into(),
            are_open: are_open.unwrap_or(false),
        }
    }
}

/// A kind of unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// A short description for the player.
    pub about: String,
    /// How it is drawn.
    pub shape: Shape,
    /// The RGB colour of its coat, instead of its team's colour.
    pub colour: Option<(u8, u8, u8)>,
    /// Which of the five training hotkeys trains it, counted from 1.
    pub key: Option<u8>,
    /// Its maximum hit points.
    pub health: f32,
    /// Its speed, in cells per second.
    pub speed: f32,
    /// The radius of its body, in cells.
    pub radius: f32,
    /// Its sight range, in cells.
    pub sight: f32,
    /// The full angle of its sight, in degrees.
    pub cone: f32,
    /// What it costs to train.
    pub cost: Amounts,
    /// How long it takes to train.
    pub train_seconds: f32,
    /// How much it carries.
    pub capacity: u32,
    /// How much others fear it. 0 is harmless.
    pub threat: f32,
    /// Whether it is a civilian: it joins no squad, is escorted, and calls for help when it is hit.
    pub worker: bool,
    /// Seconds for which it remembers an enemy.
    pub memory: f32,
    /// Whether its cone of sight is always drawn.
    pub shows_sight: bool,
    /// The range of its longest weapon.
    pub reach: f32,
    pub cone_cosine: f32,
    /// The rotation that it can make in one tick.
    pub turn: Vec2,
    pub hearing: f32,
    pub radio: f32,
    /// With `None`, the leash depends on whether the unit has anything to guard.
    pub leash: Option<f32>,
    pub think_every: u32,
    pub gather_seconds: f32,
    pub weapons: Vec<WeaponId>,
    pub melee: Option<WeaponId>,
    pub grenade: Option<WeaponId>,
    pub grenades: u8,
    pub smoke: Option<WeaponId>,
    pub smokes: u8,
    pub repertoire: Repertoire,
    /// The maximum that it carries of all resources together.
    pub carries: Option<u32>,
    pub seats: Seats,
    /// Whether it can cross water.
    pub swims: bool,
    pub personality: Personality,
    pub lifecycle: Lifecycle,
}

impl Kind {
    /// Cells a second. A quicker unit could step through a wall.
    pub const MAX_SPEED: f32 = 8.0;

    /// Whether it fires, swings or throws `weapon`.
    pub fn has_weapon(&self, weapon: WeaponId) -> bool {
        self.weapons.contains(&weapon)
            || [self.melee, self.grenade, self.smoke].contains(&Some(weapon))
    }
}

impl KindSpec {
    /// Compiles this kind on top of `parent`, the kind that it is `like`. Also returns the spec
    /// with its inherited fields.
    pub fn compile(
        &self,
        parent: Option<&(Self, Kind)>,
        symbols: &SymbolTable,
        mind: &MindRules,
        personalities: &crate::Personalities,
        all_weapons: &[Weapon],
        checker: &mut Checker,
    ) -> (Self, Kind) {
        let tables = symbols.names;
        let mut repertoire = parent.map_or_else(
            || Repertoire {
                goals: IdSet::default(),
                ..mind.everything()
            },
            |parent| parent.1.repertoire.clone(),
        );
        self.goal_edits().apply(
            &mut repertoire.goals,
            mind.goals(),
            |goal| mind.goal(goal).part_of,
            checker,
        );
        self.action_edits()
            .apply(&mut repertoire.actions, mind.actions(), |_| None, checker);

        let mut spec = parent.map_or_else(Self::default, |parent| parent.0.clone());
        spec.overlay(self.clone());
        let cone = checker.bounded("cone", spec.cone.unwrap_or(140.0), 1.0..=360.0);
        let turn = (checker.bounded("turn_rate", spec.turn_rate.unwrap_or(540.0), 30.0..=5400.0)
            * TICK_SECONDS)
            .to_radians();
        let mut weapon = |field, name: &String| checker.keep(field, tables.weapons.find(name));
        let weapons: Vec<WeaponId> = spec
            .weapons
            .iter()
            .flatten()
            .filter_map(|name| weapon("weapons", name))
            .collect();
        let melee = spec.melee.as_ref().and_then(|name| weapon("melee", name));
        let grenade = spec
            .grenade
            .as_ref()
            .and_then(|name| weapon("grenade", name));
        let smoke = spec.smoke.as_ref().and_then(|name| weapon("smoke", name));
        if weapons.len() > 2 {
            checker.add(
                "weapons",
                "a unit holds at most two guns",
                "list a main weapon and a sidearm",
            );
        }
        let threat = checker.bounded("threat", spec.threat.unwrap_or(0.0), 0.0..=100.0);
        let kind = Kind {
            about: self.about.clone().unwrap_or_default(),
            shape: spec.shape.unwrap_or_default(),
            colour: spec.colour,
            key: spec.key.map(|key| checker.bounded("key", key, 1..=5)),
            health: checker.bounded("health", spec.health.unwrap_or(100.0), 1.0..=1e6),
            speed: checker.bounded("speed", spec.speed.unwrap_or(3.0), 0.5..=Kind::MAX_SPEED),
            radius: checker.bounded("radius", spec.radius.unwrap_or(0.32), 0.3..=0.45),
            sight: checker.bounded("sight", spec.sight.unwrap_or(8.0), 1.0..=64.0),
            cone,
            cost: spec
                .cost
                .clone()
                .unwrap_or_default()
                .compile("cost", &tables.resources, checker),
            train_seconds: checker.bounded(
                "train_seconds",
                spec.train_seconds.unwrap_or(5.0),
                SECONDS,
            ),
            capacity: checker.bounded("capacity", spec.capacity.unwrap_or(1), 1..=1_000_000),
            threat,
            worker: spec.worker.unwrap_or(threat == 0.0),
            memory: checker.bounded("memory", spec.memory.unwrap_or(15.0), 1.0..=3600.0),
            reach: weapons
                .iter()
                .chain(&melee)
                .map(|weapon| all_weapons[weapon.index()].range)
                .fold(0.0, f32::max),
            cone_cosine: ops::cos(cone.to_radians() / 2.0),
            turn: Vec2::new(ops::cos(turn), ops::sin(turn)),
            hearing: checker.bounded("hearing", spec.hearing.unwrap_or(14.0), 0.0..=64.0),
            radio: checker.bounded("radio", spec.radio.unwrap_or(14.0), 0.0..=4096.0),
            leash: spec
                .leash
                .map(|leash| checker.bounded("leash", leash, 0.0..=4096.0)),
            think_every: ticks(checker.bounded(
                "think_every",
                spec.think_every.unwrap_or(0.2),
                0.0..=10.0,
            ))
            .max(1),
            gather_seconds: checker.bounded(
                "gather_seconds",
                spec.gather_seconds.unwrap_or(2.0),
                SECONDS,
            ),
            weapons,
            melee,
            grenades: grenade.and(spec.grenades).unwrap_or(0),
            grenade,
            smokes: smoke.and(spec.smokes).unwrap_or(0),
            smoke,
            repertoire,
            seats: Seats::compile(spec.seats, spec.open_seats, checker),
            swims: spec.swims.unwrap_or(false),
            shows_sight: spec.shows_sight.unwrap_or(false),
            carries: spec
                .carries
                .map(|most| checker.bounded("carries", most, 1..=1_000_000)),
            personality: PersonalitySpec {
                named: &spec.personality,
                weights: &spec.weights,
                vars: &spec.vars,
                caution: spec.caution,
            }
            .compile(mind.goals(), tables, personalities, checker),
            lifecycle: lifecycle_spec!(spec).compile(symbols, checker),
        };
        (spec, kind)
    }
}
