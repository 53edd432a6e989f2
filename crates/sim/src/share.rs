//! Share: what units and buildings have found reaches their team, and the team judges how safe it is.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use crate::sense::{Finding, Findings};
use crate::state::{Buildings, Census, Fixtures, Setting, Teams, sighting};
use crate::time::TICK_SECONDS;
use crate::{Contact, Knowledge, Thing, Tick, Unit};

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

/// The result is the same in whatever order the units are heard.
pub(crate) fn pool_findings(now: Res<Tick>, mut teams: ResMut<Teams>, mut units: Query<(&Unit, &mut Findings)>) {
    for (unit, mut findings) in &mut units {
        if findings.0.is_empty() {
            continue;
        }
        let knowledge = &mut teams[unit.team].knowledge;
        for finding in findings.0.drain(..) {
            match finding {
                Finding::Sighting(contact) => record(knowledge, contact),
                Finding::Gone(thing, seen) => {
                    let at = knowledge.contacts.binary_search_by_key(&thing, |contact| contact.thing).ok();
                    if let Some(contact) =
                        at.map(|at| &mut knowledge.contacts[at]).filter(|contact| contact.seen <= seen)
                    {
                        contact.until = Tick(0);
                    }
                }
                Finding::Deposit(id, full) => knowledge.deposits[id.index()] = full.then_some(*now),
                Finding::Pickup(id, there) => knowledge.pickups[id.index()] = there.then_some(*now),
                Finding::Ground(cell) => knowledge.mark_seen(cell),
            }
        }
        // A first look round finds far more than any later one.
        findings.0.shrink_to(16);
    }
    for (_, team) in teams.iter_mut() {
        team.knowledge.contacts.retain(|contact| *now < contact.until);
    }
}

fn record(knowledge: &mut Knowledge, contact: Contact) {
    match knowledge.contacts.binary_search_by_key(&contact.thing, |known| known.thing) {
        Ok(at) if knowledge.contacts[at].seen == contact.seen && knowledge.contacts[at].until > contact.until => {}
        Ok(at) => knowledge.contacts[at] = contact,
        Err(at) => knowledge.contacts.insert(at, contact),
    }
}

pub(crate) fn watch_from_buildings(
    setting: Res<Setting>,
    now: Res<Tick>,
    census: Res<Census>,
    buildings: Res<Buildings>,
    mut teams: ResMut<Teams>,
) {
    let on_watch = buildings.iter().filter(|(id, building)| {
        (now.0 + id.index() as u32).is_multiple_of(EVERY) && building.stands() && building.is_built()
    });
    for (_, building) in on_watch {
        let (centre, sight) = (building.footprint.centre, setting.rules.building(building.kind).sight);
        let in_view = census
            .enemies(building.team, centre, sight)
            .filter(|(_, enemy)| !enemy.hidden && setting.map.has_line_of_sight(centre, enemy.at));
        let knowledge = &mut teams[building.team].knowledge;
        for (id, _) in in_view {
            if let Some(contact) = sighting(Thing::Unit(id), knowledge, &census, &buildings, *now, BUILDING_MEMORY) {
                record(knowledge, contact);
            }
        }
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
