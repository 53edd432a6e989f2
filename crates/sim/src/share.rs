//! Share: what units and buildings have found reaches their team, and the team judges how safe it is.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use crate::sense::{Finding, Findings, sighting};
use crate::state::{Buildings, Census, Deposits, Fixtures, Pickups, Setting, Teams};
use crate::time::TICK_SECONDS;
use crate::{Cell, Contact, Knowledge, TeamId, Thing, Tick, Unit, Vec2};

/// Ticks between two looks by a building, and between two judgements of security.
const EVERY: u32 = 6;
/// Seconds for which what a building has seen is remembered.
const BUILDING_MEMORY: f32 = 10.0;
/// Cells within which an enemy is near one of the team's own.
const NEAR: f32 = 14.0;
/// Seconds for which a sighting weighs on security.
const FRESH: f32 = 5.0;
/// Even an unarmed enemy is a little unsettling.
const LEAST_THREAT: f32 = 0.15;
/// The share of the gap to its true value that security closes in a second, on the way down and up.
const FALLS: f32 = 2.5;
const RISES: f32 = 0.4;
/// The share of recent damage that is got over in a second.
const RECOVERY: f32 = 0.2;

/// Allies hear all of each other's findings. The result is the same in whatever order the units are heard.
pub(crate) fn pool_findings(
    now: Res<Tick>,
    census: Res<Census>,
    mut teams: ResMut<Teams>,
    mut units: Query<(&Unit, &mut Findings)>,
) {
    for (unit, mut findings) in &mut units {
        if findings.0.is_empty() {
            continue;
        }
        tell_side(unit.team, &findings.0, &mut teams, &census, *now);
        findings.0.clear();
        // A first look round finds far more than any later one.
        findings.0.shrink_to(16);
    }
    for (_, team) in teams.iter_mut() {
        team.knowledge.contacts.retain(|contact| *now < contact.until);
    }
}

fn tell_side(finder: TeamId, findings: &[Finding], teams: &mut Teams, census: &Census, now: Tick) {
    for (_, team) in teams.iter_mut().filter(|(id, _)| !census.are_enemies(*id, finder)) {
        let knowledge = &mut team.knowledge;
        for finding in findings {
            match *finding {
                Finding::Sighting(contact) => record(knowledge, contact),
                Finding::Gone(thing, seen) => {
                    let at = knowledge.contacts.binary_search_by_key(&thing, |contact| contact.thing).ok();
                    if let Some(contact) =
                        at.map(|at| &mut knowledge.contacts[at]).filter(|contact| contact.seen <= seen)
                    {
                        contact.until = Tick(0);
                    }
                }
                Finding::Deposit(id, full) => knowledge.deposits[id.index()] = full.then_some(now),
                Finding::Pickup(id, there) => knowledge.pickups[id.index()] = there.then_some(now),
                Finding::Ground(cell) => knowledge.mark_seen(cell),
            }
        }
    }
}

fn record(knowledge: &mut Knowledge, contact: Contact) {
    match knowledge.contacts.binary_search_by_key(&contact.thing, |known| known.thing) {
        Ok(at) if knowledge.contacts[at].seen == contact.seen && knowledge.contacts[at].until > contact.until => {}
        Ok(at) => knowledge.contacts[at] = contact,
        Err(at) => knowledge.contacts.insert(at, contact),
    }
}

/// A building sees all round: enemies, ground, and what lies on it.
pub(crate) fn watch_from_buildings(
    setting: Res<Setting>,
    now: Res<Tick>,
    census: Res<Census>,
    fixtures: Res<Fixtures>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    pickups: Res<Pickups>,
    mut teams: ResMut<Teams>,
) {
    let mut findings = Vec::new();
    for (_, building) in buildings.iter().filter(|(id, _)| (now.0 + id.index() as u32).is_multiple_of(EVERY)) {
        let (centre, sight) = (building.footprint.centre, setting.rules.building(building.kind).sight);
        if sight == 0.0 || !building.is_working() {
            continue;
        }
        let sees = |point: Vec2| point.distance(centre) <= sight && setting.map.has_line_of_sight(centre, point);
        let knowledge = &teams[building.team].knowledge;
        let sighted = |thing| sighting(thing, knowledge, &census, &buildings, &setting.rules, *now, BUILDING_MEMORY);
        let in_view = census.enemies(building.team, centre, sight).filter(|(_, enemy)| !enemy.hidden && sees(enemy.at));
        findings.clear();
        findings.extend(in_view.filter_map(|(id, _)| sighted(Thing::Unit(id))).map(Finding::Sighting));
        findings.extend(fixtures.0.near(centre, sight).filter(|&(at, _)| sees(at)).filter_map(
            |(_, thing)| match thing {
                Thing::Deposit(id) => Some(Finding::Deposit(id, deposits[id].amount > 0)),
                Thing::Pickup(id) => Some(Finding::Pickup(id, !pickups[id].taken)),
                Thing::Building(id) if census.are_enemies(buildings[id].team, building.team) => {
                    Some(sighted(thing).map_or(Finding::Gone(thing, *now), Finding::Sighting))
                }
                _ => None,
            },
        ));
        knowledge.each_unseen(Cell::of(centre), sight as i32 + 1, |cell| {
            findings.extend(sees(cell.centre()).then_some(Finding::Ground(cell)));
        });
        tell_side(building.team, &findings, &mut teams, &census, *now);
    }
}

pub(crate) fn judge_security(
    fixtures: Res<Fixtures>,
    now: Res<Tick>,
    census: Res<Census>,
    buildings: Res<Buildings>,
    mut teams: ResMut<Teams>,
) {
    const SECONDS: f32 = EVERY as f32 * TICK_SECONDS;
    /// Beyond this, more enemies make no difference that shows.
    const OVERWHELMING: f32 = 20.0;
    for (id, team) in teams.iter_mut().filter(|(id, _)| (now.0 + id.index() as u32).is_multiple_of(EVERY)) {
        let mut pressure = team.hurt;
        for contact in team
            .knowledge
            .contacts
            .iter()
            .filter(|contact| contact.thing.unit().is_some() && now.since(contact.seen) < FRESH)
        {
            let at = contact.place.centre;
            let own_buildings = fixtures
                .buildings_near(at, NEAR)
                .map(|id| (id, &buildings[id]))
                .filter(|(_, building)| building.team == id && building.stands());
            let distances = census.friends(id, at, NEAR).map(|(_, friend)| friend.at.distance(at));
            let nearest = distances
                .chain(own_buildings.map(|(_, building)| building.footprint.distance(at)))
                .fold(NEAR, f32::min);
            pressure += contact.threat.max(LEAST_THREAT) * (1.0 - nearest / NEAR);
            if pressure > OVERWHELMING {
                break;
            }
        }
        let gap = 1.0 / (1.0 + pressure) - team.security;
        team.security += if gap.abs() < 0.005 { gap } else { gap * SECONDS * if gap < 0.0 { FALLS } else { RISES } };
        team.hurt = if team.hurt < 0.005 { 0.0 } else { team.hurt * (1.0 - RECOVERY * SECONDS) };
    }
}
