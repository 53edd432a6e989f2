//! Hearing and pain, which need no sight.

use super::{Finding, Observer, sight};
use crate::state::Lead;
use crate::{Blackboard, Thing};

/// Seconds for which a unit looks toward a noise.
const GLANCE_SECONDS: f32 = 0.8;
/// Cells. A shot from this near a known enemy is no news.
const EXPLAINED_WITHIN: f32 = 3.0;

/// A hit tells a unit where it came from.
pub(super) fn feel_pain(observer: &Observer, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let Some(attacker) = board.pain.take() else { return };
    let world = observer.world;
    let (team, at) = match attacker {
        Thing::Unit(id) => (world.census.figure(id).team, world.census.figure(id).at),
        Thing::Building(id) => (world.buildings[id].team, world.buildings[id].footprint.centre),
        _ => return,
    };
    if world.census.are_enemies(team, observer.unit.team) {
        sight::note(observer, board, findings, attacker, false);
        board.glance = Some((at, observer.now.after(GLANCE_SECONDS)));
    }
}

/// A shot tells a unit that something is there, even through walls, but not who.
pub(super) fn hear_shots(observer: &Observer, board: &mut Blackboard) {
    if board.contacts.iter().any(|contact| contact.visible && contact.threat > 0.0) {
        return;
    }
    let (world, at) = (observer.world, observer.body.at);
    let heard = world.census.noises(at, observer.kind.hearing).map(|index| &world.gunfire.shots[index]);
    let news = heard.filter(|shot| {
        world.census.are_enemies(shot.team, observer.unit.team) && board.lead.is_none_or(|lead| lead.since < shot.tick)
    });
    let Some(shot) = news.min_by(|a, b| a.from.distance_squared(at).total_cmp(&b.from.distance_squared(at))) else {
        return;
    };
    board.glance = Some((shot.from, observer.now.after(GLANCE_SECONDS)));
    if board.contacts.iter().all(|contact| contact.place.distance(shot.from) > EXPLAINED_WITHIN) {
        board.lead = Some(Lead { at: shot.from, since: shot.tick, until: observer.now.after(observer.kind.memory) });
    }
}
