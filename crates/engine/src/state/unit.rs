//! The components of a unit.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::{Level, UnitSelector, UnitSetup};
use ironwill_map::Cell;
use ironwill_mind::Mind;
use ironwill_rules::{
    Kind, KindId, Modified, ResourceId, Rulebook, SquadId, TeamId, Thing, Tick, UnitId, Weapon,
    WeaponId,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Activity, Attempt, Blackboard, MoveIntent, Observations, SenseTimer, SuppressionTimers,
    UnitEvents,
};
use crate::state::{Living, UnitEntities};

/// Who a unit is.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Attempt, Observations, UnitEvents, SenseTimer)]
#[non_exhaustive]
pub struct Unit {
    /// The unit's id.
    pub id: UnitId,
    /// The unit's name, which no other unit has.
    pub name: Arc<str>,
    /// The unit's kind.
    pub kind: KindId,
    /// The unit's team.
    pub team: TeamId,
    /// False if the unit does only what it is ordered to.
    pub ai: bool,
    /// The unit's patrol loop.
    pub route: Arc<[Cell]>,
    /// The squad that the unit is in.
    pub squad: Option<SquadId>,
}

impl Unit {
    pub(crate) fn is_among(&self, who: &UnitSelector) -> bool {
        who.includes(self.id, self.kind, self.team)
    }
}

/// A unit's position and physical state.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The unit's position.
    pub at: Vec2,
    /// The unit's position one tick ago.
    pub previous: Vec2,
    /// Where the unit looks, as a vector of length 1.
    pub facing: Vec2,
    /// Health, from 0, dead, to 1, unhurt.
    pub health: f32,
    /// What the unit carries.
    pub load: Option<(ResourceId, u32)>,
    /// Cells that the unit has moved.
    pub walked: f32,
    /// How much fire has come the unit's way lately, from 0 to 1.
    pub(crate) suppression: f32,
    pub(crate) suppression_timers: SuppressionTimers,
    /// Whether the unit lies in ambush, and can be seen only from close by.
    pub hidden: bool,
    /// The deposit or building at which the unit works or queues, and since when.
    pub(crate) claim: Option<(Thing, Tick)>,
    /// Whether others must go round the unit, rather than push it aside.
    pub(crate) anchored: bool,
    /// The step that the unit last tried to take.
    pub(crate) heading: Vec2,
    /// Ticks for which the unit can still slip through friends.
    pub(crate) squeezing: u8,
    /// The unit or building that holds the unit.
    pub inside: Option<Thing>,
    /// What modifiers have made of the unit.
    pub attributes: Modified,
}

impl Body {
    /// How many cells a second the unit walks now, if it is of this `kind`.
    #[inline]
    pub fn speed(&self, kind: &Kind) -> f32 {
        self.attributes
            .scale(kind.speed, |own| own.speed, Kind::MAX_SPEED)
    }

    /// Whether suppressing fire has pinned the unit behind cover.
    pub fn is_pinned(&self) -> bool {
        self.suppression_timers.pinned > 0
    }

    /// Whether the unit is under fire from two sides.
    pub fn is_in_crossfire(&self) -> bool {
        self.suppression_timers.crossfire > 0
    }

    /// Moves the unit without a walk.
    pub(crate) fn teleport(&mut self, at: Vec2) {
        self.at = at;
        self.previous = at;
    }

    pub(crate) fn heal(&mut self, share: f32) {
        self.health = (self.health + share).min(1.0);
    }
}

/// A gun and its ammunition.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gun {
    /// The kind of weapon.
    pub weapon: WeaponId,
    /// Rounds in the clip.
    pub rounds: u16,
    /// Spare clips, or `None` if they never run out.
    pub spare: Option<u16>,
    /// Ticks that have gone into a reload which is not finished. A shot wastes them.
    pub(crate) reload_ticks: u32,
}

impl Gun {
    pub(crate) fn can_reload(&self) -> bool {
        self.spare != Some(0)
    }
}

/// What a unit fights with.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arms {
    /// The main weapon, then the sidearm.
    pub guns: SmallVec<[Gun; 2]>,
    /// The index of the gun in the unit's hands.
    pub held: usize,
    /// How many grenades are left.
    pub grenades: u8,
    /// How many smoke canisters are left.
    pub smokes: u8,
    /// When the unit can next shoot or strike.
    pub(crate) ready: Tick,
    /// When the unit can next throw a grenade, and smoke.
    pub(crate) grenade_ready: Tick,
    pub(crate) smoke_ready: Tick,
}

impl Arms {
    pub(crate) fn of(kind: &Kind, rules: &Rulebook) -> Self {
        let gun = |&weapon: &WeaponId| Gun {
            weapon,
            rounds: rules.weapon(weapon).clip,
            spare: rules.weapon(weapon).spare_clips,
            reload_ticks: 0,
        };
        Self {
            guns: kind.weapons.iter().map(gun).collect(),
            held: 0,
            grenades: kind.grenades,
            smokes: kind.smokes,
            ready: Tick(0),
            grenade_ready: Tick(0),
            smoke_ready: Tick(0),
        }
    }

    /// The arms of a unit that has changed its kind. A weapon that both kinds have stays as it is,
    /// so that changing back and forth is no way to reload.
    pub(crate) fn carried_over_to(&self, old: &Kind, new: &Kind, rules: &Rulebook) -> Self {
        let mut guns = Self::of(new, rules).guns;
        for gun in &mut guns {
            *gun = *self
                .guns
                .iter()
                .find(|own| own.weapon == gun.weapon)
                .unwrap_or(gun);
        }
        let left = |is_same: bool, had: u8, most: u8| if is_same { had.min(most) } else { most };
        Self {
            guns,
            held: 0,
            grenades: left(old.grenade == new.grenade, self.grenades, new.grenades),
            smokes: left(old.smoke == new.smoke, self.smokes, new.smokes),
            ..*self
        }
    }

    /// The gun in the unit's hands.
    pub fn gun(&self) -> Option<&Gun> {
        self.guns.get(self.held)
    }

    /// The gun in the unit's hands, or else its melee weapon.
    pub(crate) fn weapon<'a>(&self, kind: &Kind, rules: &'a Rulebook) -> Option<&'a Weapon> {
        self.gun()
            .map(|gun| gun.weapon)
            .or(kind.melee)
            .map(|weapon| rules.weapon(weapon))
    }

    /// The range at which the unit can hurt an enemy that it sees: that of its gun, while it has a
    /// round left.
    pub(crate) fn range(&self, kind: &Kind, body: &Body, rules: &Rulebook) -> f32 {
        let is_out_of_ammo = self
            .guns
            .iter()
            .all(|gun| gun.rounds == 0 && !gun.can_reload());
        let weapon = if is_out_of_ammo {
            kind.melee
        } else {
            self.gun().map(|gun| gun.weapon)
        };
        weapon
            .map_or(0.0, |weapon| body.attributes.range_of(rules.range(weapon)))
            .min(body.attributes.sight_of(kind.sight))
    }

    /// The share of the main weapon's spare clips that is left.
    pub(crate) fn reserve(&self, rules: &Rulebook) -> f32 {
        let share = |gun: &Gun| {
            Some(f32::from(gun.spare?) / f32::from(rules.weapon(gun.weapon).spare_clips?.max(1)))
        };
        self.guns.first().and_then(share).unwrap_or(1.0)
    }
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Brain(pub Mind);

/// Marks a unit that has died. It keeps its entity and its id.
#[derive(Component)]
pub struct Dead;

/// All that is stored of a unit.
#[derive(Bundle, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnitBundle {
    pub unit: Unit,
    pub body: Body,
    pub arms: Arms,
    pub blackboard: Blackboard,
    pub mind: Brain,
    pub activity: Activity,
    pub move_intent: MoveIntent,
}

impl UnitBundle {
    pub fn new(id: UnitId, setup: &UnitSetup, cell: Cell, level: &Level) -> Self {
        let at = cell.centre();
        let ahead = setup
            .route
            .iter()
            .map(|point| point.centre())
            .chain([(level.map.size() - 1.0) / 2.0]);
        let toward = ahead
            .filter(|point| point.distance(at) > 2.0)
            .find_map(|point| (point - at).try_normalize());
        let facing = setup
            .facing
            .map(|facing| facing.direction())
            .or(toward)
            .unwrap_or(Vec2::X);
        let UnitSetup {
            kind,
            team,
            ai,
            health,
            ..
        } = *setup;
        let rules = level.rules_of(team);
        let mut parts = Self {
            unit: Unit {
                id,
                name: setup.name.clone(),
                kind,
                team,
                ai,
                route: setup.route.clone(),
                squad: None,
            },
            body: Body {
                at,
                previous: at,
                facing,
                health,
                load: None,
                walked: 0.0,
                suppression: 0.0,
                suppression_timers: SuppressionTimers::default(),
                hidden: false,
                claim: None,
                anchored: false,
                heading: Vec2::ZERO,
                squeezing: 0,
                inside: None,
                attributes: Modified::default(),
            },
            arms: Arms::of(rules.kind(kind), rules),
            blackboard: Blackboard::new(at),
            mind: Brain::default(),
            activity: Activity::default(),
            move_intent: MoveIntent::default(),
        };
        parts
            .blackboard
            .set_repertoire(&mut parts.mind.0, setup.repertoire.clone(), ai, rules);
        parts
    }

    /// Spawns the units as a batch, so that the world allocates just enough room for them.
    pub fn spawn_all(all: Vec<Self>, world: &mut World) {
        let units = Vec::from_iter(
            all.iter()
                .map(|Self { unit, body, .. }| (unit.id, unit.team, unit.kind, body.health > 0.0)),
        );
        let entities: Vec<Entity> = world.spawn_batch(all).collect();
        let spawned = || units.iter().zip(&entities);
        for (_, &entity) in spawned().filter(|((.., is_alive), _)| !is_alive) {
            world.entity_mut(entity).insert(Dead);
        }
        let entries = spawned().map(|(&(id, team, kind, is_alive), &entity)| {
            (Living { id, team, entity }, kind, is_alive)
        });
        world.resource_mut::<UnitEntities>().enrol(entries);
    }
}
