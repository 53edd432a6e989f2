//! What is learnt on seeing an enemy.

use bevy_math::Vec2;

use crate::state::{Buildings, Census, Contact};
use crate::{Footprint, Knowledge, Rulebook, Thing, Tick};

/// What someone with this `knowledge` learns on seeing `thing` now, and keeps for `memory` seconds.
pub(crate) fn sighting(
    thing: Thing,
    knowledge: &Knowledge,
    census: &Census,
    buildings: &Buildings,
    rules: &Rulebook,
    now: Tick,
    memory: f32,
) -> Option<Contact> {
    let (place, health, velocity, threat, barrier, until) = match thing {
        Thing::Unit(id) => {
            let figure = census.figure(id);
            (Footprint::point(figure.at), figure.health, figure.velocity, figure.threat, false, now.after(memory))
        }
        Thing::Building(id) => {
            let building = buildings.get(id)?;
            let kind = rules.building(building.kind);
            let threat = if building.is_built() { kind.threat } else { 0.0 };
            (building.footprint, building.health, Vec2::ZERO, threat, kind.barrier, Tick(u32::MAX))
        }
        _ => return None,
    };
    let settled = knowledge
        .contact(thing)
        .filter(|known| known.place.distance(place.centre) < 0.15)
        .map_or(now, |known| known.settled);
    (health > 0.0).then_some(Contact {
        thing,
        place,
        seen: now,
        visible: false,
        health,
        velocity,
        threat,
        barrier,
        settled,
        until,
    })
}
