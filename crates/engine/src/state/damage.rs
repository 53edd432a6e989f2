//! Damage to units and buildings, and death.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use ironwill_level::{Building, Level};
use ironwill_rules::{BuildingId, Event, KindRef, Modified, Thing, Tick, UnitId, WeaponId};

use super::{
    Activity, Blackboard, Body, Brain, Buildings, Dead, Death, Events, GameConfig, GroundChanged,
    MoveIntent, PendingEffects, PendingEvent, Teams, Unit, UnitEntities, UnitEvent, UnitEvents,
};

/// A site's hit points grow with its progress. With nothing delivered, it has this share of them.
const MIN_SITE_STRENGTH: f32 = 0.02;

pub(crate) struct Hit {
    pub victim: Thing,
    pub by: Thing,
    pub is_fatal: bool,
}

/// The hits of this tick. The list is empty between ticks.
#[derive(Resource, Default)]
pub(crate) struct Hits(pub Vec<Hit>);

/// A system parameter for damaging units and buildings, with all the consequences.
#[derive(SystemParam)]
pub struct Harm<'w, 's> {
    config: Res<'w, GameConfig>,
    now: Res<'w, Tick>,
    unit_entities: Res<'w, UnitEntities>,
    ground_changed: ResMut<'w, GroundChanged>,
    hits: ResMut<'w, Hits>,
    teams: ResMut<'w, Teams>,
    events: ResMut<'w, Events>,
    pub(crate) buildings: ResMut<'w, Buildings>,
    units: Query<
        'w,
        's,
        (
            &'static Unit,
            &'static mut Body,
            &'static mut Blackboard,
            &'static mut UnitEvents,
        ),
        Without<Dead>,
    >,
    commands: Commands<'w, 's>,
}

impl Harm<'_, '_> {
    /// The living units, lowest id first.
    pub fn units(&self) -> impl Iterator<Item = (&Unit, &Body)> {
        let units = self
            .unit_entities
            .living()
            .iter()
            .filter_map(|unit| self.units.get(unit.entity).ok());
        units
            .map(|(unit, body, ..)| (unit, body))
            .filter(|(_, body)| body.health > 0.0)
    }

    /// The level that is being played.
    pub fn level(&self) -> &Level {
        &self.config
    }

    /// Takes hit points from a unit or a building. `by` is the unit or building that gets the
    /// blame.
    pub fn hurt(&mut self, victim: Thing, points: f32, by: Thing) {
        self.hurt_by_kind(victim, |_| points.max(0.0), by, None);
    }

    pub(crate) fn hurt_by_kind(
        &mut self,
        victim: Thing,
        damage_to: impl Fn(KindRef) -> f32,
        by: Thing,
        weapon: Option<WeaponId>,
    ) {
        let level = &*self.config;
        let now = *self.now;
        let (team, alarm, is_defenceless, damage) = match victim {
            Thing::Building(id) if self.buildings.get(id).is_some_and(Building::stands) => {
                let building = &mut self.buildings[id];
                let kind = level.rules_of(building.team).building(building.kind);
                if kind.landmark {
                    return;
                }
                let strength = kind.health * building.progress().max(MIN_SITE_STRENGTH);
                let share = damage_to(KindRef::Building(building.kind))
                    * building.attributes.damage_taken
                    / strength;
                let damage = share.min(building.health) * strength;
                building.health = (building.health - share).max(0.0);
                if !building.stands() {
                    self.ground_changed.0 = true;
                    self.commands
                        .queue(move |world: &mut World| queue_building_death(world, id, Some(by)));
                }
                (building.team, share.min(0.25) * 4.0, true, damage)
            }
            Thing::Unit(id) => {
                let Some(entity) = self.unit_entities.entity(id) else {
                    return;
                };
                let living = self
                    .units
                    .get_mut(entity)
                    .ok()
                    .filter(|(_, body, ..)| body.health > 0.0);
                let Some((unit, mut body, mut board, mut events)) = living else {
                    return;
                };
                let kind = level.rules_of(unit.team).kind(unit.kind);
                let share = damage_to(KindRef::Unit(unit.kind)) * body.attributes.damage_taken
                    / kind.health;
                let damage = share.min(body.health) * kind.health;
                apply_damage(&mut body, &mut board, share, Some(by), now);
                events.0.push(UnitEvent::Hit(by));
                if body.health == 0.0 {
                    events.0.push(UnitEvent::Died(by));
                    self.commands
                        .entity(entity)
                        .queue(move |mut entity: EntityWorldMut| kill(&mut entity, Some(by)));
                }
                (unit.team, share, kind.worker, damage)
            }
            _ => return,
        };
        let is_fatal = !self.stands(victim);
        self.hits.0.push(Hit {
            victim,
            by,
            is_fatal,
        });
        if level.optional_systems.events {
            let mut push = |doer, event, other| {
                self.events.push(PendingEvent {
                    weapon,
                    damage,
                    ..PendingEvent::new(doer, event, other)
                })
            };
            if weapon.is_some() {
                push(by, Event::Hit, victim);
            }
            push(victim, Event::Hurt, by);
            if is_fatal && by != victim {
                push(by, Event::Kill, victim);
            }
        }
        let team = &mut self.teams[team];
        team.recent_damage += alarm;
        if is_defenceless {
            team.call_for_help = Some((victim, now));
        }
    }

    /// Notes that a blast of `weapon` has gone off `at` a cell.
    pub(crate) fn note_landing(&mut self, by: Thing, weapon: WeaponId, at: ironwill_map::Cell) {
        if self.config.optional_systems.events {
            self.events.push(PendingEvent {
                weapon: Some(weapon),
                ..PendingEvent::new(by, Event::Land, Thing::Ground(at))
            });
        }
    }

    fn body_of(&self, id: UnitId) -> Option<&Body> {
        Some(self.units.get(self.unit_entities.entity(id)?).ok()?.1)
    }

    /// Whether `thing` is a unit inside something, where no weapon reaches it.
    pub(crate) fn is_inside(&self, thing: Thing) -> bool {
        self.config.optional_systems.seats
            && (thing.unit().and_then(|id| self.body_of(id)))
                .is_some_and(|body| body.inside.is_some())
    }

    /// The attributes of a living unit or of a building, unless the rules have no modifiers.
    pub(crate) fn attributes_of(&self, thing: Thing) -> Option<&Modified> {
        match thing {
            _ if !self.config.optional_systems.modifiers => None,
            Thing::Building(id) => Some(&self.buildings.get(id)?.attributes),
            _ => Some(&self.body_of(thing.unit()?)?.attributes),
        }
    }

    /// Whether a unit or a building has outlived the hits so far.
    pub(crate) fn stands(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => {
                let unit = self
                    .unit_entities
                    .entity(id)
                    .and_then(|entity| self.units.get(entity).ok());
                unit.is_some_and(|(_, body, ..)| body.health > 0.0)
            }
            Thing::Building(id) => self.buildings.get(id).is_some_and(Building::stands),
            _ => false,
        }
    }

    pub(crate) fn suppression_of(&self, id: UnitId) -> Option<f32> {
        Some(self.body_of(id)?.suppression)
    }

    /// Suppresses a unit with a round fired from `muzzle`. A round that `pins` can make it duck
    /// behind its cover.
    pub(crate) fn suppress(&mut self, id: UnitId, pressure: f32, muzzle: Vec2, pins: bool) {
        let Some((unit, mut body, ..)) = self
            .unit_entities
            .entity(id)
            .and_then(|entity| self.units.get_mut(entity).ok())
        else {
            return;
        };
        let tuning = &self.config.rules_of(unit.team).tuning;
        body.suppression = (body.suppression + pressure).min(1.0);
        let from = (muzzle - body.at).normalize_or_zero();
        body.suppression_timers.take_fire(from, tuning);
        if pins
            && body.suppression >= tuning.pinned_from
            && self.config.map.has_cover_from(body.at, muzzle)
        {
            body.suppression_timers.pin(tuning);
        }
    }
}

pub(crate) fn apply_damage(
    body: &mut Body,
    board: &mut Blackboard,
    share: f32,
    by: Option<Thing>,
    now: Tick,
) {
    // Rounding must not leave a unit alive on a millionth of its health.
    body.health = if body.health - share < 1e-4 {
        0.0
    } else {
        body.health - share
    };
    board.wounds.record_hit(by, now);
    board.interrupts.wake();
}

/// Queues a destroyed building's death effects, which run before the tick ends.
pub(crate) fn queue_building_death(world: &mut World, id: BuildingId, by: Option<Thing>) {
    world.resource_mut::<PendingEffects>().deaths.push(Death {
        of: Thing::Building(id),
        by,
        board: None,
    });
}

/// Marks a unit as dead and queues its death effects, which run before the tick ends.
pub(crate) fn kill(entity: &mut EntityWorldMut, by: Option<Thing>) {
    if let Ok((unit, board)) = entity.get_components::<(&Unit, &Blackboard)>() {
        let lifecycle = &entity
            .resource::<GameConfig>()
            .rules_of(unit.team)
            .kind(unit.kind)
            .lifecycle;
        let has_effects = !lifecycle.on_death.is_empty() || !lifecycle.handlers.is_empty();
        let death = Death {
            of: Thing::Unit(unit.id),
            by,
            board: has_effects.then(|| Box::new(board.clone())),
        };
        entity.resource_mut::<PendingEffects>().deaths.push(death);
    }
    mark_dead(entity);
}

/// Marks a unit as dead. It stays in the lists, but keeps no mind, order or claim.
pub(crate) fn mark_dead(entity: &mut EntityWorldMut) {
    let Ok((unit, mut body)) = entity.get_components_mut::<(&Unit, &mut Body)>() else {
        return;
    };
    let (id, kind) = (unit.id, unit.kind);
    let at = body.at;
    body.previous = at;
    body.claim = None;
    body.hidden = false;
    body.inside = None;
    body.attributes = Modified::default();
    body.suppression_timers = Default::default();
    body.anchored = false;
    entity.resource_mut::<UnitEntities>().record_death(id, kind);
    entity.insert((
        Dead,
        Brain::default(),
        Blackboard::new(at),
        Activity::default(),
        MoveIntent::default(),
    ));
}
