//! Combat: shots hit or miss, grenades go off, and units die. All who fired in a tick get their shot.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use rand::RngExt;

use super::{Deeds, GroundChanged};
use crate::act::{Activity, Deed, Strike};
use crate::judge::Journal;
use crate::rules::Sort;
use crate::state::{Brain, Buildings, Census, Dead, Roster, Setting, Teams};
use crate::{Blackboard, Blast, Body, Grenade, Gunfire, Happening, Shot, TeamId, Thing, Tick, Unit, UnitId, WeaponId};

/// Seconds for which a shot can be heard, and a blast seen.
const SHOT_SECONDS: f32 = 0.4;
const BLAST_SECONDS: f32 = 0.8;
/// Cells from a mark within which unaimed fire can hit.
const BEATEN_ZONE: f32 = 1.0;
/// How much one round suppresses, and within how many cells of its mark: aimed, then suppressing fire.
const PRESSURE: [(f32, f32); 2] = [(0.1, 0.5), (0.3, 2.0)];
const SUPPRESSING_ACCURACY: f32 = 0.7;
/// The share of a blast's damage that is left at its edge.
const BLAST_EDGE: f32 = 0.4;
/// A site is as strong as it is built, and with nothing brought has this share of its hit points.
const BARE_SITE: f32 = 0.02;

#[derive(SystemParam)]
pub(super) struct Battlefield<'w, 's> {
    setting: Res<'w, Setting>,
    now: Res<'w, Tick>,
    census: Res<'w, Census>,
    roster: Res<'w, Roster>,
    ground_changed: ResMut<'w, GroundChanged>,
    teams: ResMut<'w, Teams>,
    buildings: ResMut<'w, Buildings>,
    gunfire: ResMut<'w, Gunfire>,
    units:
        Query<'w, 's, (&'static Unit, &'static mut Body, &'static mut Blackboard, &'static mut Journal), Without<Dead>>,
    commands: Commands<'w, 's>,
}

pub(super) fn deal_damage(deeds: Res<Deeds>, mut field: Battlefield) {
    let now = *field.now;
    field.gunfire.shots.retain(|shot| now.since(shot.tick) < SHOT_SECONDS);
    field.gunfire.blasts.retain(|blast| now.since(blast.tick) < BLAST_SECONDS);
    // Nerve is read before any of this tick's fire lands, so that the lower id has no edge.
    let strikes = deeds.0.iter().filter_map(|&(id, entity, deed)| match deed {
        Deed::Strike(strike) => Some((field.unit_shooter(id), strike, field.units.get(entity).ok()?.1.suppression)),
        _ => None,
    });
    for (shooter, strike, suppression) in strikes.collect::<Vec<_>>() {
        field.strike(shooter, strike, suppression);
    }
    field.fire_towers();
    for &(thrower, _, deed) in &deeds.0 {
        if let Deed::Throw(weapon, to) = deed {
            let (stats, from) = (field.setting.rules.weapon(weapon), field.census.figure(thrower).at);
            let grenade =
                Grenade { thrower, from, to, thrown: now, bursts: now.after(stats.fuse), blast: stats.blast, weapon };
            field.gunfire.grenades.push(grenade);
        }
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
        let (level, now, mut strikes) = (self.setting.level.clone(), *self.now, Vec::new());
        for (id, tower) in self.buildings.iter_mut().filter(|(_, tower)| now >= tower.ready && tower.is_working()) {
            let Some(weapon) = level.rules.building(tower.kind).weapon else { continue };
            let (at, stats) = (tower.footprint.centre, level.rules.weapon(weapon));
            let in_view = self
                .census
                .enemies(tower.team, at, stats.range)
                .filter(|(_, enemy)| !enemy.hidden && level.map.has_line_of_sight(at, enemy.at));
            let Some((victim, enemy)) =
                in_view.min_by_key(|(_, enemy)| (enemy.threat == 0.0, enemy.at.distance(at).to_bits()))
            else {
                continue;
            };
            tower.ready = now.after(stats.cooldown);
            let (victim, mark) = (Some(Thing::Unit(victim)), enemy.at);
            let strike = Strike { weapon, victim, mark, melee: false, suppressing: false, on_the_move: false };
            strikes.push((Shooter { thing: Thing::Building(id), at, team: tower.team }, strike));
        }
        strikes.into_iter().for_each(|(tower, strike)| self.strike(tower, strike, 0.0));
    }

    fn strike(&mut self, shooter: Shooter, strike: Strike, suppression: f32) {
        let level = self.setting.level.clone();
        let (weapon, tuning) = (level.rules.weapon(strike.weapon), &level.rules.tuning);
        let victim = strike.victim.or_else(|| self.whoever_is_at(strike.mark, shooter.team));
        let far = (shooter.at.distance(strike.mark) / weapon.range).min(1.0);
        let target = victim.and_then(Thing::unit).map(|victim| self.census.figure(victim));
        let factors = [
            (target.is_some_and(|target| level.map.shelters(target.at, shooter.at)), tuning.cover_factor),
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
            if let Some((_, mut body, ..)) =
                self.roster.entity(pressed).and_then(|entity| self.units.get_mut(entity).ok())
            {
                body.suppression = (body.suppression + pressure).min(1.0);
            }
        }
        if let Some(victim) = struck {
            self.hurt(victim, strike.weapon, 1.0, shooter.thing);
        }
    }

    fn whoever_is_at(&self, mark: Vec2, team: TeamId) -> Option<Thing> {
        let unit =
            self.census.enemies(team, mark, BEATEN_ZONE).min_by_key(|(_, enemy)| enemy.at.distance(mark).to_bits());
        unit.map(|(id, _)| Thing::Unit(id)).or_else(|| {
            let mut standing = self
                .buildings
                .iter()
                .filter(|(_, building)| self.census.are_enemies(building.team, team) && building.stands());
            standing.find(|(_, building)| building.footprint.distance(mark) == 0.0).map(|(id, _)| Thing::Building(id))
        })
    }

    fn burst(&mut self, grenade: Grenade) {
        let (at, radius) = (grenade.to, grenade.blast);
        self.gunfire.blasts.push(Blast { at, radius, tick: *self.now });
        let units = self.census.crowd(at, radius).map(|(id, figure)| (Thing::Unit(id), figure.at));
        let buildings =
            self.buildings.iter().map(|(id, building)| (Thing::Building(id), building.footprint.nearest(at)));
        let caught = units
            .chain(buildings)
            .filter(|(_, point)| point.distance(at) <= radius && self.setting.map.has_line_of_sight(at, *point));
        for (victim, point) in caught.collect::<Vec<_>>() {
            let force = 1.0 - (1.0 - BLAST_EDGE) * point.distance(at) / radius.max(0.01);
            self.hurt(victim, grenade.weapon, force, Thing::Unit(grenade.thrower));
        }
    }

    fn hurt(&mut self, victim: Thing, weapon: WeaponId, force: f32, by: Thing) {
        let (rules, now) = (&self.setting.rules, *self.now);
        let damage_to = |sort| rules.weapon(weapon).damage_to(sort) * force;
        let (team, share, defenceless) = match victim {
            Thing::Building(id) if self.buildings[id].stands() => {
                let building = &mut self.buildings[id];
                let strength = rules.building(building.kind).health * building.progress().max(BARE_SITE);
                let share = damage_to(Sort::Building(building.kind)) / strength;
                building.health = (building.health - share).max(0.0);
                self.ground_changed.0 |= !building.stands();
                (building.team, share.min(0.25) * 4.0, true)
            }
            Thing::Unit(id) => {
                let Some(entity) = self.roster.entity(id) else { return };
                let Some((unit, mut body, mut board, mut journal)) =
                    self.units.get_mut(entity).ok().filter(|parts| parts.1.health > 0.0)
                else {
                    return;
                };
                let (kind, damage) = (rules.kind(unit.kind), damage_to(Sort::Unit(unit.kind)));
                wound(&mut body, &mut board, damage / kind.health, now);
                board.pain = Some(by);
                journal.0.push(Happening::Hit(by));
                if body.health == 0.0 {
                    journal.0.push(Happening::Died(by));
                    self.commands.entity(entity).queue(|mut entity: EntityWorldMut| bury(&mut entity));
                }
                (unit.team, damage / kind.health, kind.threat == 0.0)
            }
            _ => return,
        };
        let team = &mut self.teams[team];
        team.hurt += share;
        if defenceless {
            team.call_for_help = Some((victim, now));
        }
    }
}

pub(crate) fn wound(body: &mut Body, board: &mut Blackboard, share: f32, now: Tick) {
    // Rounding must not leave a unit alive on a millionth of its health.
    body.health = if body.health - share < 1e-4 { 0.0 } else { body.health - share };
    (board.last_hit, board.woken) = (Some(now), true);
}

/// A dead unit stays in the lists, but keeps no mind, order or place.
pub(crate) fn bury(entity: &mut EntityWorldMut) {
    let Some(mut body) = entity.get_mut::<Body>() else { return };
    (body.before, body.claim, body.hidden, body.anchored) = (body.at, None, false, false);
    let at = body.at;
    entity.insert((Dead, Brain::default(), Blackboard::new(at), Activity::default()));
}
