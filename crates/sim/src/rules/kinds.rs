//! Kinds of unit, building, weapon and pickup, as the game uses them.

use bevy_math::{Vec2, ops};
use ironwill_mind::{Id, IdSet, Layered, Mistake, Names, Repertoire, did_you_mean};
use serde::{Deserialize, Serialize};

use super::spec::{AmountsSpec, BuildingKindSpec, KindSpec, PickupKindSpec, WeaponSpec};
use super::{Tables, UnitRules};
use crate::faults::Faults;
use crate::time::{TICK_SECONDS, ticks};
use crate::{BuildingKindId, KindId, ResourceId, WeaponId};

const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=3600.0;

/// Amounts of resources.
pub type Amounts = Vec<(ResourceId, u32)>;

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
}

/// A kind of unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// A few words for the player.
    pub about: String,
    /// How it is drawn.
    pub shape: Shape,
    /// Its hit points when whole.
    pub health: f32,
    /// Cells a second.
    pub speed: f32,
    /// Cells.
    pub radius: f32,
    /// Cells.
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
    /// Seconds for which it remembers an enemy.
    pub memory: f32,
    pub(crate) cone_cosine: f32,
    /// The rotation that it can make in one tick.
    pub(crate) turn: Vec2,
    pub(crate) hearing: f32,
    pub(crate) radio: f32,
    pub(crate) leash: f32,
    pub(crate) think_every: u32,
    pub(crate) gather_seconds: f32,
    pub(crate) weapons: Vec<WeaponId>,
    pub(crate) melee: Option<WeaponId>,
    pub(crate) grenade: Option<WeaponId>,
    pub(crate) grenades: u8,
    pub(crate) repertoire: Repertoire,
}

/// A kind of building.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildingKind {
    /// A few words for the player.
    pub about: String,
    /// Its side, in cells.
    pub size: u8,
    /// Its hit points when whole.
    pub health: f32,
    /// Whether loads are brought to it.
    pub stores: bool,
    /// What it trains.
    pub trains: Vec<KindId>,
    /// What builders must bring to one that the player places. Empty if it cannot be placed.
    pub needs: Amounts,
    /// By how many it raises the limit on its team's units.
    pub room: u32,
    /// Cells that it sees, all round.
    pub sight: f32,
    /// What it fires by itself.
    pub weapon: Option<WeaponId>,
    /// Whether it is a wall: enemies attack it only when it bars their way, and it keeps no team in the game.
    pub barrier: bool,
    pub(crate) threat: f32,
}

/// A kind of pickup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PickupKind {
    /// The share of full health that it restores.
    pub health: f32,
    pub(crate) clips: u16,
    pub(crate) grenades: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub range: f32,
    pub damage: f32,
    pub cooldown: f32,
    /// The chance of a hit at no range and at full range.
    pub accuracy: (f32, f32),
    pub clip: u16,
    /// `None` never runs out.
    pub spare_clips: Option<u16>,
    pub reload: f32,
    pub blast: f32,
    pub fuse: f32,
    /// What its damage is multiplied by against some kinds.
    against: Vec<(Sort, f32)>,
}

impl Weapon {
    pub fn damage_to(&self, victim: Sort) -> f32 {
        self.damage * self.against.iter().find(|(sort, _)| *sort == victim).map_or(1.0, |(_, factor)| *factor)
    }
}

/// A kind of unit or of building.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Unit(KindId),
    Building(BuildingKindId),
}

impl Tables {
    pub(crate) fn sort(&self, name: &str) -> Result<Sort, Mistake> {
        let known = self.buildings.get(name).map(Sort::Building).or(self.kinds.get(name).map(Sort::Unit));
        let all = self.buildings.iter().map(|(_, name)| name).chain(self.kinds.iter().map(|(_, name)| name));
        known.ok_or_else(|| Mistake::new(format!("unknown kind {name:?}"), did_you_mean(name, all)).word(name))
    }

    pub(crate) fn name_of(&self, sort: Sort) -> &str {
        match sort {
            Sort::Unit(kind) => &self.kinds[kind],
            Sort::Building(kind) => &self.buildings[kind],
        }
    }
}

impl AmountsSpec {
    pub fn compile(&self, field: &'static str, resources: &Names<ResourceId>, faults: &mut Faults) -> Amounts {
        let mut amounts = Amounts::new();
        for (name, amount) in &self.0 {
            let Some(resource) = faults.keep(field, resources.find(name)) else { continue };
            if amounts.iter().any(|&(earlier, _)| earlier == resource) {
                faults.report(Mistake::new(format!("{name:?} is given twice"), "keep one").word(name).field(field));
            } else {
                amounts.push((resource, *amount));
            }
        }
        amounts
    }
}

impl WeaponSpec {
    pub fn compile(&self, tables: &Tables, faults: &mut Faults) -> Weapon {
        let against = faults.each("against", self.against.as_deref().unwrap_or_default(), |faults, (name, factor)| {
            Some((faults.keep("against", tables.sort(name))?, faults.bounded("against", *factor, 0.0..=100.0)))
        });
        let (near, far) = self.accuracy.unwrap_or((1.0, 1.0));
        Weapon {
            range: faults.required("range", self.range, 0.5..=64.0),
            damage: faults.required("damage", self.damage, 0.0..=1e6),
            cooldown: faults.bounded("cooldown", self.cooldown.unwrap_or(1.0), SECONDS),
            accuracy: (faults.bounded("accuracy", near, 0.0..=1.0), faults.bounded("accuracy", far, 0.0..=1.0)),
            clip: faults.bounded("clip", self.clip.unwrap_or(1), 1..=u16::MAX),
            spare_clips: self.spare_clips,
            reload: faults.bounded("reload", self.reload.unwrap_or(1.0), SECONDS),
            blast: faults.bounded("blast", self.blast.unwrap_or(0.0), 0.0..=16.0),
            fuse: faults.bounded("fuse", self.fuse.unwrap_or(0.0), SECONDS),
            against,
        }
    }
}

impl PickupKindSpec {
    pub fn compile(&self, faults: &mut Faults) -> PickupKind {
        let health = faults.bounded("health", self.health.unwrap_or(0.0), 0.0..=1.0);
        PickupKind { health, clips: self.clips.unwrap_or(0), grenades: self.grenades.unwrap_or(0) }
    }
}

impl BuildingKindSpec {
    pub fn compile(&self, tables: &Tables, faults: &mut Faults) -> BuildingKind {
        BuildingKind {
            size: faults.bounded("size", self.size.unwrap_or(2), 1..=6),
            health: faults.required("health", self.health, 1.0..=1e6),
            stores: self.stores.unwrap_or(false),
            trains: self
                .trains
                .iter()
                .flatten()
                .filter_map(|name| faults.keep("trains", tables.kinds.find(name)))
                .collect(),
            needs: self.needs.clone().unwrap_or_default().compile("needs", &tables.resources, faults),
            sight: faults.bounded("sight", self.sight.unwrap_or(0.0), 0.0..=64.0),
            about: self.about.clone().unwrap_or_default(),
            room: faults.bounded("room", self.room.unwrap_or(0), 0..=100_000),
            weapon: self.weapon.as_ref().and_then(|name| faults.keep("weapon", tables.weapons.find(name))),
            threat: faults.bounded("threat", self.threat.unwrap_or(0.0), 0.0..=100.0),
            barrier: self.barrier.unwrap_or(false),
        }
    }
}

/// A change to a set of goals or actions, as a kind or a unit writes it.
pub(crate) struct SetEdit<'a> {
    /// The names of the three fields.
    pub fields: [&'static str; 3],
    /// What replaces the set, what is added and what is removed.
    pub lists: [&'a Option<Vec<String>>; 3],
}

impl SetEdit<'_> {
    pub const GOALS: [&'static str; 3] = ["goals", "add_goals", "remove_goals"];
    pub const ACTIONS: [&'static str; 3] = ["actions", "add_actions", "remove_actions"];

    /// Applies the edit. Removing an entry also removes those whose `whole` it is, unless they are named.
    pub fn apply<I: Id + PartialEq>(
        &self,
        set: &mut IdSet<I>,
        names: &Names<I>,
        whole: impl Fn(I) -> Option<I>,
        faults: &mut Faults,
    ) {
        let [only, added, removed] = [0, 1, 2].map(|list| -> Vec<I> {
            self.lists[list]
                .iter()
                .flatten()
                .filter_map(|name| faults.keep(self.fields[list], names.find(name)))
                .collect()
        });
        *set = match self.lists[0] {
            Some(_) => only.into_iter().collect(),
            None => set.iter().filter(|&id| whole(id).is_none_or(|whole| !removed.contains(&whole))).collect(),
        };
        set.extend(added);
        removed.into_iter().for_each(|id| set.set(id, false));
    }
}

impl KindSpec {
    /// Compiles it on top of `parent`, the kind that it is `like`, with that kind's own inherited fields.
    pub fn compile(
        &self,
        parent: Option<&(Self, Kind)>,
        tables: &Tables,
        mind: &UnitRules,
        faults: &mut Faults,
    ) -> (Self, Kind) {
        let mut repertoire = parent.map_or_else(
            || Repertoire { goals: IdSet::default(), ..mind.everything() },
            |parent| parent.1.repertoire.clone(),
        );
        let goals = SetEdit { fields: SetEdit::GOALS, lists: [&self.goals, &self.add_goals, &self.remove_goals] };
        goals.apply(&mut repertoire.goals, mind.goals(), |goal| mind.goal(goal).part_of, faults);
        let actions =
            SetEdit { fields: SetEdit::ACTIONS, lists: [&self.actions, &self.add_actions, &self.remove_actions] };
        actions.apply(&mut repertoire.actions, mind.actions(), |_| None, faults);

        let mut spec = parent.map_or_else(Self::default, |parent| parent.0.clone());
        spec.overlay(self.clone());
        let cone = faults.bounded("cone", spec.cone.unwrap_or(140.0), 1.0..=360.0);
        let turn =
            (faults.bounded("turn_rate", spec.turn_rate.unwrap_or(540.0), 30.0..=5400.0) * TICK_SECONDS).to_radians();
        let mut weapon = |field, name: &String| faults.keep(field, tables.weapons.find(name));
        let weapons: Vec<WeaponId> = spec.weapons.iter().flatten().filter_map(|name| weapon("weapons", name)).collect();
        let melee = spec.melee.as_ref().and_then(|name| weapon("melee", name));
        let grenade = spec.grenade.as_ref().and_then(|name| weapon("grenade", name));
        if weapons.len() > 2 {
            faults.add("weapons", "a unit holds at most two guns", "list a main weapon and a sidearm");
        }
        let kind = Kind {
            about: self.about.clone().unwrap_or_default(),
            shape: spec.shape.unwrap_or_default(),
            health: faults.bounded("health", spec.health.unwrap_or(100.0), 1.0..=1e6),
            speed: faults.bounded("speed", spec.speed.unwrap_or(3.0), 0.5..=8.0),
            radius: faults.bounded("radius", spec.radius.unwrap_or(0.32), 0.3..=0.45),
            sight: faults.bounded("sight", spec.sight.unwrap_or(8.0), 1.0..=64.0),
            cone,
            cost: spec.cost.clone().unwrap_or_default().compile("cost", &tables.resources, faults),
            train_seconds: faults.bounded("train_seconds", spec.train_seconds.unwrap_or(5.0), SECONDS),
            capacity: faults.bounded("capacity", spec.capacity.unwrap_or(1), 1..=1_000_000),
            threat: faults.bounded("threat", spec.threat.unwrap_or(0.0), 0.0..=100.0),
            memory: faults.bounded("memory", spec.memory.unwrap_or(15.0), 1.0..=3600.0),
            cone_cosine: ops::cos(cone.to_radians() / 2.0),
            turn: Vec2::new(ops::cos(turn), ops::sin(turn)),
            hearing: faults.bounded("hearing", spec.hearing.unwrap_or(14.0), 0.0..=64.0),
            radio: faults.bounded("radio", spec.radio.unwrap_or(14.0), 0.0..=4096.0),
            leash: faults.bounded("leash", spec.leash.unwrap_or(4096.0), 0.0..=4096.0),
            think_every: ticks(faults.bounded("think_every", spec.think_every.unwrap_or(0.2), 0.0..=10.0)).max(1),
            gather_seconds: faults.bounded("gather_seconds", spec.gather_seconds.unwrap_or(2.0), SECONDS),
            weapons,
            melee,
            grenades: grenade.and(spec.grenades).unwrap_or(0),
            grenade,
            repertoire,
        };
        (spec, kind)
    }
}
