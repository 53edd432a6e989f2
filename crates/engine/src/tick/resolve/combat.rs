//! Combat: shots hit or miss, grenades explode, and units die. A unit that dies in a tick still
//! fires that tick's shot.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Building;
use ironwill_map::{Cell, POINT_BLANK};
use ironwill_rules::{Attributes, BuildingId, TeamId, Thing, Tick, UnitId, WeaponId};
use rand::RngExt;

use super::PendingAttempts;
use crate::state::{
    Arms, Blast, Cloud, GameConfig, Grenade, Gunfire, Harm, Projectile, Shot, SpatialIndex,
    StaticIndex, Strike, UnitEntities,
};
use crate::tick::building::aim_weapons;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Resolve, expire_gunfire)
        .run_in(Stage::Resolve, aim_towers)
        .run_in(Stage::Resolve, when(is_anything_fired, system(deal_damage)));
}

/// Seconds for which a shot can be heard, and a blast seen.
const SHOT_SECONDS: f32 = 0.4;
const BLAST_SECONDS: f32 = 0.8;
/// Cells from the aim point within which unaimed fire can hit.
const UNAIMED_HIT_RADIUS: f32 = 1.0;
/// How much one round suppresses, and within how many cells of its aim point: for aimed fire, then
/// suppressing fire.
const SUPPRESSION: [(f32, f32); 2] = [(0.1, 0.5), (0.3, Strike::SUPPRESSION_RADIUS)];
const SUPPRESSING_ACCURACY: f32 = 0.7;
/// Cells by which a miss goes to the side, at most.
const MAX_MISS_OFFSET: f32 = 0.8;

#[derive(SystemParam)]
struct CombatContext<'w, 's> {
    config: Res<'w, GameConfig>,
    now: Res<'w, Tick>,
    spatial_index: Res<'w, SpatialIndex>,
    static_index: Res<'w, StaticIndex>,
    gunfire: ResMut<'w, Gunfire>,
    harm: Harm<'w, 's>,
    unit_entities: Res<'w, UnitEntities>,
    arms: Query<'w, 's, &'static mut Arms>,
}

fn expire_gunfire(world: &mut World) {
    let now = *world.resource::<Tick>();
    let gunfire = world.resource_mut::<Gunfire>().into_inner();
    gunfire
        .shots
        .retain(|shot| now.since(shot.tick) < SHOT_SECONDS);
    gunfire
        .blasts
        .retain(|blast| now.since(blast.tick) < BLAST_SECONDS);
    gunfire.clouds.retain(|cloud| now < cloud.until);
}

fn aim_towers(world: &mut World) {
    let aims = aim_weapons(world);
    if !aims.is_empty() {
        world.resource_mut::<PendingAttempts>().tower_aims = aims;
    }
}

fn is_anything_fired(world: &World) -> bool {
    let PendingAttempts {
        strikes,
        throws,
        tower_aims,
        ..
    } = world.resource();
    let Gunfire {
        grenades,
        projectiles,
        ..
    } = world.resource();
    !(strikes.is_empty() && throws.is_empty() && tower_aims.is_empty())
        || grenades
            .iter()
            .any(|grenade| grenade.explodes <= *world.resource())
        || projectiles
            .iter()
            .any(|shot| shot.arrives <= *world.resource())
}

fn deal_damage(mut attempts: ResMut<PendingAttempts>, mut combat: CombatContext) {
    let now = *combat.now;
    // Suppression is read before any of this tick's fire lands, so that going first gives no
    // advantage.
    let with_suppression = |(id, strike)| {
        Some((
            combat.unit_shooter(id),
            strike,
            combat.harm.suppression_of(id)?,
        ))
    };
    for (shooter, strike, suppression) in
        Vec::from_iter(attempts.strikes.drain(..).filter_map(with_suppression))
    {
        if combat.is_wasted(&strike) {
            combat.take_back(shooter, &strike);
        } else {
            combat.strike(shooter, strike, suppression);
        }
    }
    combat.fire_towers(std::mem::take(&mut attempts.tower_aims));
    for (thrower, weapon, aim_point) in attempts.throws.drain(..) {
        combat.throw(combat.unit_shooter(thrower), weapon, aim_point);
    }
    let flying = &mut combat.gunfire.projectiles;
    for shot in
        Vec::from_iter(flying.extract_if(.., |own| own.pickup.is_none() && own.arrives <= now))
    {
        if let Some((victim, weapon)) = shot.hit {
            let shooter = Shooter {
                thing: shot.by,
                at: shot.from,
                team: shot.team,
            };
            combat.hurt(victim, weapon, shot.strength, shooter);
        }
    }
    for grenade in combat
        .gunfire
        .grenades
        .extract_if(.., |grenade| grenade.explodes <= now)
        .collect::<Vec<_>>()
    {
        combat.explode(grenade);
    }
}

/// A unit or a building that fires.
#[derive(Clone, Copy)]
struct Shooter {
    thing: Thing,
    at: Vec2,
    team: TeamId,
}

impl CombatContext<'_, '_> {
    fn unit_shooter(&self, id: UnitId) -> Shooter {
        Shooter {
            thing: Thing::Unit(id),
            at: self.spatial_index.unit(id).at,
            team: self.spatial_index.unit(id).team,
        }
    }

    fn attributes_of(&self, shooter: Shooter) -> &Attributes {
        self.harm
            .attributes_of(shooter.thing)
            .map_or(&Attributes::PLAIN, |own| own)
    }

    /// Whether another has brought the victim down in this tick. Nobody fires at one who falls.
    fn is_wasted(&self, strike: &Strike) -> bool {
        !strike.suppressing
            && strike
                .victim
                .is_some_and(|victim| !self.harm.stands(victim))
    }

    /// Leaves a unit's weapon as it was before a `strike` that is not made after all.
    fn take_back(&mut self, shooter: Shooter, strike: &Strike) -> Option<()> {
        let entity = self.unit_entities.entity(shooter.thing.unit()?)?;
        let arms = self.arms.get_mut(entity).ok()?.into_inner();
        arms.ready = *self.now;
        arms.guns
            .get_mut(arms.held)
            .filter(|_| !strike.melee)?
            .rounds += 1;
        Some(())
    }

    fn throw(&mut self, thrower: Shooter, weapon: WeaponId, aim_point: Vec2) {
        let stats = self.config.rules_of(thrower.team).weapon(weapon);
        let mut rng = self.config.rng(thrower.thing, *self.now);
        let is_on_target = rng.random::<f32>()
            < stats.chance_at(thrower.at.distance(aim_point))
                * self.attributes_of(thrower).accuracy;
        let to = if is_on_target {
            aim_point
        } else {
            self.miss_point(
                aim_point,
                thrower.at,
                stats.blast,
                rng.random_range(-MAX_MISS_OFFSET..MAX_MISS_OFFSET),
            )
        };
        self.land(
            Grenade {
                is_shell: false,
                ..self.shell(thrower, weapon, to)
            },
            thrower.team,
        );
    }

    /// Where a shot or throw with a `blast` lands when it misses: far enough to the side to spare
    /// `aim_point`.
    fn miss_point(&self, aim_point: Vec2, from: Vec2, blast: f32, offset: f32) -> Vec2 {
        let aside =
            (aim_point - from).normalize_or(Vec2::X).perp() * (offset + blast.copysign(offset));
        (aim_point + aside).clamp(Vec2::ZERO, self.config.map.size() - 1.0)
    }

    fn shell(&self, shooter: Shooter, weapon: WeaponId, to: Vec2) -> Grenade {
        let stats = self.config.rules_of(shooter.team).weapon(weapon);
        let flight = stats
            .shot_speed
            .map(|speed| shooter.at.distance(to) / speed);
        let (thrown, bursts) = (
            *self.now,
            self.now.after(flight.unwrap_or(0.0) + stats.fuse),
        );
        Grenade {
            flight: flight.unwrap_or(Grenade::FLIGHT_SECONDS),
            strength: self.attributes_of(shooter).damage,
            thrower: shooter.thing,
            from: shooter.at,
            to,
            thrown,
            explodes: bursts,
            blast: stats.blast,
            weapon,
            is_shell: true,
        }
    }

    /// A smoke grenade makes its cloud at once. Any other grenade lies there until it explodes.
    fn land(&mut self, grenade: Grenade, team: TeamId) {
        let Grenade {
            from,
            to,
            thrown,
            blast,
            weapon,
            ..
        } = grenade;
        let seconds = self.config.rules_of(team).weapon(weapon).smoke;
        if seconds > 0.0 {
            let until = thrown.after(Grenade::FLIGHT_SECONDS + seconds);
            self.gunfire.clouds.push(Cloud {
                from,
                at: to,
                radius: blast,
                thrown,
                until,
            });
        } else {
            self.gunfire.grenades.push(grenade);
        }
    }

    /// A tower that a unit has just destroyed does not fire.
    fn fire_towers(&mut self, mut aims: Vec<(BuildingId, Thing, Vec2)>) {
        let level = self.config.level.clone();
        let now = *self.now;
        aims.retain(|&(id, ..)| self.harm.buildings[id].is_working());
        for (id, victim, aim_point) in aims {
            let victim = Some(victim).filter(|victim| !matches!(victim, Thing::Ground(_)));
            if victim.is_some_and(|victim| !self.harm.stands(victim)) {
                continue;
            }
            let tower = &mut self.harm.buildings[id];
            let rules = level.rules_of(tower.team);
            let Some(weapon) = rules.building(tower.kind).weapon else {
                continue;
            };
            let at = tower.footprint.centre;
            let stats = rules.weapon(weapon);
            tower.fired = if stats.reloads {
                (tower.fired + 1) % stats.clip
            } else {
                0
            };
            let is_empty = stats.reloads && tower.fired == 0;
            tower.ready = now.after(
                (stats.cooldown * tower.attributes.cooldown).max(if is_empty {
                    stats.reload
                } else {
                    0.0
                }),
            );
            let tower = Shooter {
                thing: Thing::Building(id),
                at,
                team: tower.team,
            };
            self.strike(tower, Strike::shot(weapon, victim, aim_point), 0.0);
        }
    }

    fn strike(&mut self, shooter: Shooter, strike: Strike, suppression: f32) {
        let level = self.config.level.clone();
        let rules = level.rules_of(shooter.team);
        let weapon = rules.weapon(strike.weapon);
        let tuning = &rules.tuning;
        let victim = strike
            .victim
            .or_else(|| self.enemy_at(strike.aim_point, shooter.team));
        let distance = shooter.at.distance(strike.aim_point);
        let target = victim
            .and_then(Thing::unit)
            .map(|victim| self.spatial_index.unit(victim));
        // The effect of cover and dodging comes from the rules of the target's team.
        let target_tuning = target.map_or(tuning, |target| &level.rules_of(target.team).tuning);
        let is_sheltered =
            target.is_some_and(|target| level.map.has_cover_from(target.at, shooter.at));
        let is_pinned = shooter
            .thing
            .unit()
            .is_some_and(|id| self.spatial_index.unit(id).pinned);
        let is_behind_smoke = distance > POINT_BLANK
            && self
                .spatial_index
                .is_obscured(shooter.at, strike.aim_point, *self.now);
        let is_crossfire = !strike.melee && target.is_some_and(|target| target.in_crossfire);
        let own = *self.attributes_of(shooter);
        let damage_factor = own.damage
            * if is_crossfire {
                tuning.crossfire_factor
            } else {
                1.0
            };
        let factors = [
            (is_sheltered, target_tuning.cover_factor),
            (
                is_sheltered && target.is_some_and(|target| target.pinned),
                target_tuning.ducking_factor,
            ),
            (
                is_pinned && distance > tuning.pinned_beyond,
                tuning.pinned_factor,
            ),
            (is_behind_smoke, tuning.smoke_factor),
            (
                target.is_some_and(|target| !target.stands_still()),
                target_tuning.dodging_factor,
            ),
            (strike.on_the_move, tuning.moving_factor),
            (strike.suppressing, SUPPRESSING_ACCURACY),
            (true, 1.0 + (tuning.suppressed_factor - 1.0) * suppression),
        ];
        let accuracy: f32 = factors
            .iter()
            .filter(|factor| factor.0 && !strike.melee)
            .map(|factor| factor.1)
            .product();
        let chance = match victim {
            Some(Thing::Building(_)) => 1.0,
            _ => weapon.chance_at(distance) * accuracy * own.accuracy,
        };
        let mut rng = self.config.rng(shooter.thing, *self.now);
        let struck = victim.filter(|_| rng.random::<f32>() < chance);
        let offset = if struck.is_some() {
            0.0
        } else {
            rng.random_range(-MAX_MISS_OFFSET..MAX_MISS_OFFSET)
        };
        let is_wide = weapon.blast > 0.0 && struck.is_none() && victim.is_some();
        let to = if is_wide {
            self.miss_point(strike.aim_point, shooter.at, weapon.blast, offset)
        } else {
            strike.aim_point + (strike.aim_point - shooter.at).normalize_or_zero().perp() * offset
        };
        let shot = Shot {
            team: shooter.team,
            from: shooter.at,
            to,
            hit: struck.is_some(),
            melee: strike.melee,
            is_slow: weapon.shot_speed.is_some(),
            tick: *self.now,
        };
        self.gunfire.shots.push(shot);

        let (amount, radius) = SUPPRESSION[usize::from(strike.suppressing)];
        for (enemy, _) in self
            .spatial_index
            .enemies(shooter.team, strike.aim_point, radius)
        {
            self.harm
                .suppress(enemy, amount, shooter.at, strike.suppressing);
        }
        if weapon.blast > 0.0 {
            self.land(self.shell(shooter, strike.weapon, to), shooter.team);
        } else if let Some(speed) = weapon.shot_speed {
            self.gunfire.projectiles.push(Projectile {
                by: shooter.thing,
                team: shooter.team,
                from: shooter.at,
                to,
                sent: *self.now,
                arrives: self.now.after(distance / speed),
                pickup: None,
                hit: struck.map(|victim| (victim, strike.weapon)),
                strength: damage_factor,
            });
        } else if let Some(victim) = struck {
            self.hurt(victim, strike.weapon, damage_factor, shooter);
        }
    }

    fn enemy_at(&self, aim_point: Vec2, team: TeamId) -> Option<Thing> {
        let unit = self
            .spatial_index
            .enemies(team, aim_point, UNAIMED_HIT_RADIUS)
            .min_by_key(|(_, enemy)| FloatOrd(enemy.at.distance(aim_point)));
        unit.map(|(id, _)| Thing::Unit(id))
            .or_else(|| self.enemy_building_at(aim_point, team))
    }

    fn enemy_building_at(&self, point: Vec2, team: TeamId) -> Option<Thing> {
        let mut standing = self.buildings_near(point, 0.0).filter(|(_, building)| {
            self.spatial_index.are_enemies(building.team, team) && building.stands()
        });
        standing
            .find(|(_, building)| building.footprint.distance(point) == 0.0)
            .map(|(id, _)| Thing::Building(id))
    }

    /// The buildings that may reach to within `radius` of `centre`, lowest id first.
    fn buildings_near(
        &self,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (BuildingId, &Building)> {
        let ids = BTreeSet::from_iter(self.static_index.buildings_near(centre, radius));
        ids.into_iter().map(|id| (id, &self.harm.buildings[id]))
    }

    fn explode(&mut self, grenade: Grenade) {
        let at = grenade.to;
        let radius = grenade.blast;
        self.gunfire.blasts.push(Blast {
            at,
            radius,
            tick: *self.now,
        });
        self.harm
            .note_landing(grenade.thrower, grenade.weapon, Cell::of(at));
        let thrower = match grenade.thrower {
            Thing::Building(id) => Shooter {
                thing: grenade.thrower,
                at: grenade.from,
                team: self.harm.buildings[id].team,
            },
            thing => thing.unit().map_or(
                Shooter {
                    thing,
                    at: grenade.from,
                    team: TeamId::PLAYER,
                },
                |id| self.unit_shooter(id),
            ),
        };
        let units = self
            .spatial_index
            .units_near(at, radius)
            .map(|(id, unit)| (Thing::Unit(id), unit.team, unit.at));
        let buildings = self.buildings_near(at, radius).map(|(id, building)| {
            (
                Thing::Building(id),
                building.team,
                building.footprint.nearest(at),
            )
        });
        let caught = units.chain(buildings).filter(|&(_, team, point)| {
            point.distance(at) <= radius
                && !(grenade.is_shell && self.spatial_index.are_allies(team, thrower.team))
                && self.config.map.has_line_of_sight(at, point)
        });
        for (victim, _, point) in caught.collect::<Vec<_>>() {
            let damage_factor = grenade.strength_at(point.distance(at));
            self.hurt(victim, grenade.weapon, damage_factor, thrower);
        }
    }

    fn hurt(&mut self, victim: Thing, id: WeaponId, damage_factor: f32, by: Shooter) {
        if self.harm.is_inside(victim) {
            return;
        }
        let weapon = self.config.rules_of(by.team).weapon(id);
        self.harm.hurt_by_kind(
            victim,
            |kind_ref| weapon.damage_to(kind_ref) * damage_factor,
            by.thing,
            Some(id),
        );
    }
}
