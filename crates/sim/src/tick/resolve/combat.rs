//! Combat: shots hit or miss, grenades go off, and units die. All who fired in a tick get their shot.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{FloatOrd, Vec2};
use rand::RngExt;

use super::Deeds;
use crate::ids::{TeamId, Thing, UnitId, WeaponId};
use crate::map::POINT_BLANK;
use crate::state::{Blast, Census, Cloud, Grenade, Gunfire, Harm, Setting, Shot, Strike};
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Resolve, deal_damage);
}

/// Seconds for which a shot can be heard, and a blast seen.
const SHOT_SECONDS: f32 = 0.4;
const BLAST_SECONDS: f32 = 0.8;
/// Cells from a mark within which unaimed fire can hit.
const BEATEN_ZONE: f32 = 1.0;
/// How much one round suppresses, and within how many cells of its mark: aimed, then suppressing fire.
const PRESSURE: [(f32, f32); 2] = [(0.1, 0.5), (0.3, Strike::SUPPRESSES_WITHIN)];
const SUPPRESSING_ACCURACY: f32 = 0.7;
/// The share of a blast's damage that is left at its edge.
const BLAST_EDGE: f32 = 0.4;

#[derive(SystemParam)]
struct Battlefield<'w, 's> {
    setting: Res<'w, Setting>,
    now: Res<'w, Tick>,
    census: Res<'w, Census>,
    gunfire: ResMut<'w, Gunfire>,
    harm: Harm<'w, 's>,
}

fn deal_damage(mut deeds: ResMut<Deeds>, mut field: Battlefield) {
    let now = *field.now;
    field.gunfire.shots.retain(|shot| now.since(shot.tick) < SHOT_SECONDS);
    field.gunfire.blasts.retain(|blast| now.since(blast.tick) < BLAST_SECONDS);
    field.gunfire.clouds.retain(|cloud| now < cloud.until);
    // Nerve is read before any of this tick's fire lands, so that going first gives no edge.
    let with_nerve = |(id, strike)| Some((field.unit_shooter(id), strike, field.harm.suppression_of(id)?));
    for (shooter, strike, suppression) in Vec::from_iter(deeds.strikes.drain(..).filter_map(with_nerve)) {
        field.strike(shooter, strike, suppression);
    }
    field.fire_towers();
    for (thrower, weapon, to) in deeds.throws.drain(..) {
        let stats = field.setting.rules_of(field.census.figure(thrower).team).weapon(weapon);
        let from = field.census.figure(thrower).at;
        if stats.smoke > 0.0 {
            let until = now.after(Grenade::FLIGHT_SECONDS + stats.smoke);
            let cloud = Cloud { from, at: to, radius: stats.blast, thrown: now, until };
            field.gunfire.clouds.push(cloud);
            continue;
        }
        let grenade =
            Grenade { thrower, from, to, thrown: now, bursts: now.after(stats.fuse), blast: stats.blast, weapon };
        field.gunfire.grenades.push(grenade);
    }
    for grenade in field.gunfire.grenades.extract_if(.., |grenade| grenade.bursts <= now).collect::<Vec<_>>() {
        field.burst(grenade);
    }
}

/// A unit or a building that fires.
#[derive(Clone, Copy)]
struct Shooter {
    thing: Thing,
    at: Vec2,
    team: TeamId,
}

impl Battlefield<'_, '_> {
    fn unit_shooter(&self, id: UnitId) -> Shooter {
        Shooter { thing: Thing::Unit(id), at: self.census.figure(id).at, team: self.census.figure(id).team }
    }

    /// A tower has no mind: it fires at the nearest enemy in view, armed ones first.
    fn fire_towers(&mut self) {
        let level = self.setting.level.clone();
        let now = *self.now;
        let lean = self.setting.lean();
        let mut strikes = Vec::new();
        for (id, tower) in self.harm.buildings.iter_mut().filter(|(_, tower)| now >= tower.ready && tower.is_working())
        {
            let rules = level.rules_of(tower.team);
            let Some(weapon) = rules.building(tower.kind).weapon else { continue };
            let at = tower.footprint.centre;
            let stats = rules.weapon(weapon);
            let in_view = self
                .census
                .enemies(tower.team, at, stats.range)
                .filter(|(_, enemy)| !enemy.hidden && level.map.has_line_of_sight(at, enemy.at));
            let Some((victim, enemy)) =
                in_view.min_by_key(|(_, enemy)| (enemy.threat == 0.0, FloatOrd(lean.distance(at, enemy.at))))
            else {
                continue;
            };
            tower.ready = now.after(stats.cooldown);
            let strike = Strike::shot(weapon, Some(Thing::Unit(victim)), enemy.at);
            strikes.push((Shooter { thing: Thing::Building(id), at, team: tower.team }, strike));
        }
        for (tower, strike) in strikes {
            self.strike(tower, strike, 0.0);
        }
    }

    fn strike(&mut self, shooter: Shooter, strike: Strike, suppression: f32) {
        let level = self.setting.level.clone();
        let rules = level.rules_of(shooter.team);
        let weapon = rules.weapon(strike.weapon);
        let tuning = &rules.tuning;
        let victim = strike.victim.or_else(|| self.whoever_is_at(strike.mark, shooter.team));
        let distance = shooter.at.distance(strike.mark);
        let far = (distance / weapon.range).min(1.0);
        let target = victim.and_then(Thing::unit).map(|victim| self.census.figure(victim));
        let is_sheltered = target.is_some_and(|target| level.map.shelters(target.at, shooter.at));
        let is_pinned = shooter.thing.unit().is_some_and(|id| self.census.figure(id).pinned);
        let is_veiled = distance > POINT_BLANK
            && self.gunfire.clouds.iter().any(|cloud| cloud.veils(shooter.at, strike.mark, *self.now));
        let is_crossfire = !strike.melee && target.is_some_and(|target| target.crossed);
        let force = if is_crossfire { tuning.crossfire_factor } else { 1.0 };
        let factors = [
            (is_sheltered, tuning.cover_factor),
            (is_sheltered && target.is_some_and(|target| target.pinned), tuning.ducking_factor),
            (is_pinned && distance > tuning.pinned_beyond, tuning.pinned_factor),
            (is_veiled, tuning.smoke_factor),
            (target.is_some_and(|target| !target.stands_still()), tuning.dodging_factor),
            (strike.on_the_move, tuning.moving_factor),
            (strike.suppressing, SUPPRESSING_ACCURACY),
            (true, 1.0 + (tuning.suppressed_factor - 1.0) * suppression),
        ];
        let hindrance: f32 = factors.iter().filter(|factor| factor.0 && !strike.melee).map(|factor| factor.1).product();
        let chance = match victim {
            Some(Thing::Building(_)) => 1.0,
            _ => (weapon.accuracy.0 + (weapon.accuracy.1 - weapon.accuracy.0) * far) * hindrance,
        };
        let mut dice = self.setting.dice(shooter.thing, *self.now);
        let struck = victim.filter(|_| dice.random::<f32>() < chance);
        let stray = if struck.is_some() {
            Vec2::ZERO
        } else {
            (strike.mark - shooter.at).normalize_or_zero().perp() * dice.random_range(-0.8..0.8)
        };
        let shot = Shot {
            team: shooter.team,
            from: shooter.at,
            to: strike.mark + stray,
            hit: struck.is_some(),
            melee: strike.melee,
            tick: *self.now,
        };
        self.gunfire.shots.push(shot);

        let (pressure, radius) = PRESSURE[usize::from(strike.suppressing)];
        for (pressed, _) in self.census.enemies(shooter.team, strike.mark, radius) {
            self.harm.suppress(pressed, pressure, shooter.at, strike.suppressing);
        }
        if let Some(victim) = struck {
            self.hurt(victim, strike.weapon, force, shooter);
        }
    }

    fn whoever_is_at(&self, mark: Vec2, team: TeamId) -> Option<Thing> {
        let unit =
            self.census.enemies(team, mark, BEATEN_ZONE).min_by_key(|(_, enemy)| FloatOrd(enemy.at.distance(mark)));
        unit.map(|(id, _)| Thing::Unit(id)).or_else(|| {
            let mut standing = self
                .harm
                .buildings
                .iter()
                .filter(|(_, building)| self.census.are_enemies(building.team, team) && building.stands());
            standing.find(|(_, building)| building.footprint.distance(mark) == 0.0).map(|(id, _)| Thing::Building(id))
        })
    }

    fn burst(&mut self, grenade: Grenade) {
        let at = grenade.to;
        let radius = grenade.blast;
        self.gunfire.blasts.push(Blast { at, radius, tick: *self.now });
        let units = self.census.crowd(at, radius).map(|(id, figure)| (Thing::Unit(id), figure.at));
        let buildings =
            self.harm.buildings.iter().map(|(id, building)| (Thing::Building(id), building.footprint.nearest(at)));
        let caught = units
            .chain(buildings)
            .filter(|(_, point)| point.distance(at) <= radius && self.setting.map.has_line_of_sight(at, *point));
        for (victim, point) in caught.collect::<Vec<_>>() {
            let force = 1.0 - (1.0 - BLAST_EDGE) * point.distance(at) / radius.max(0.01);
            self.hurt(victim, grenade.weapon, force, self.unit_shooter(grenade.thrower));
        }
    }

    fn hurt(&mut self, victim: Thing, weapon: WeaponId, force: f32, by: Shooter) {
        let weapon = self.setting.rules_of(by.team).weapon(weapon);
        self.harm.hurt_by_kind(victim, |sort| weapon.damage_to(sort) * force, by.thing);
    }
}
