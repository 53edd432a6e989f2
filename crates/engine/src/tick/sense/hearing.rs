//! Hearing and pain, which need no sight.

use ironwill_rules::Thing;

use super::{Senses, sight};
use crate::state::{Blackboard, Lead, Observation};

/// Seconds for which a unit looks toward a noise.
const GLANCE_SECONDS: f32 = 0.8;
/// A shot from within this many cells of a known enemy gives no new lead.
const EXPLAINED_WITHIN: f32 = 3.0;

/// A hit tells a unit where it came from.
pub(super) fn locate_attacker(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    let Some(attacker) = board.wounds.take_attacker() else {
        return;
    };
    let world = senses.world;
    let (team, at) = match attacker {
        Thing::Unit(id) => (
            world.spatial_index.unit(id).team,
            world.spatial_index.unit(id).at,
        ),
        Thing::Building(id) => (
            world.buildings[id].team,
            world.buildings[id].footprint.centre,
        ),
        _ => return,
    };
    if world.spatial_index.are_enemies(team, senses.unit.team) {
        sight::note_unseen_enemy(senses, board, observations, attacker);
        board.memory.glance_at(at, senses.now.after(GLANCE_SECONDS));
    }
}

/// A shot tells a unit that something is there, even through walls, but not who.
pub(super) fn hear_shots(senses: &Senses, board: &mut Blackboard) {
    if board
        .contacts()
        .iter()
        .any(|contact| contact.visible && contact.is_armed())
    {
        return;
    }
    let world = senses.world;
    let at = senses.body.at;
    let heard = world
        .spatial_index
        .noises_near(at, senses.kind.hearing)
        .map(|index| &world.gunfire.shots[index]);
    let new_shots = heard.filter(|shot| {
        world.spatial_index.are_enemies(shot.team, senses.unit.team)
            && board.memory.lead.is_none_or(|lead| lead.since < shot.tick)
    });
    let Some(shot) = new_shots.min_by(|a, b| {
        a.from
            .distance_squared(at)
            .total_cmp(&b.from.distance_squared(at))
    }) else {
        return;
    };
    board
        .memory
        .glance_at(shot.from, senses.now.after(GLANCE_SECONDS));
    if board
        .contacts()
        .iter()
        .all(|contact| contact.place.distance(shot.from) > EXPLAINED_WITHIN)
    {
        let until = senses.now.after(senses.kind.memory);
        board.memory.set_lead(Some(Lead {
            at: shot.from,
            since: shot.tick,
            until,
        }));
    }
}
