//! Sight of enemies: it has a range and a cone, and walls block it.

use ironwill_mind::Id;

use super::nearest::Nearest;
use super::{GRUDGE_SECONDS, Senses, Witness};
use crate::ids::{Thing, UnitId};
use crate::state::{Blackboard, Contact, Drive, Finding};

/// A unit attends to this many enemies at a time, nearest first.
pub(super) const MOST_WATCHED: usize = 6;

/// Seconds after a hit for which a unit takes itself to be under fire.
const JUST_HIT_SECONDS: f32 = 3.0;

pub(super) fn was_just_hit(senses: &Senses, board: &Blackboard) -> bool {
    board.wounds.last_hit.is_some_and(|hit| senses.now.since(hit) < JUST_HIT_SECONDS)
}

pub(super) fn see_enemies(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let world = senses.world;
    let at = senses.body.at;
    board.memory.lose_sight();
    // Whoever it is told to fight stays in view, however many others stand nearer.
    let shot_at =
        board.advice.drive().and_then(|drive| if let Drive::Shoot(thing) = drive { Some(thing) } else { None });
    let named = [board.order().map(|order| order.thing), board.advice.subject(), shot_at].map(|thing| thing?.unit());
    let hidden_within = senses.rules.tuning.hidden_within;
    // Under fire, armed enemies come before nearer ones, so that a crowd cannot hide a shooter.
    let is_rattled = was_just_hit(senses, board);
    let mut candidates = Nearest::default();
    world.spatial_index.enemies(senses.unit.team, at, senses.sight).for_each(|(id, enemy)| {
        if senses.has_in_cone(enemy.at) && (!enemy.hidden || enemy.at.distance(at) <= hidden_within) {
            let passed_over = if is_rattled && enemy.threat == 0.0 { senses.sight * senses.sight } else { 0.0 };
            let remoteness = if named.contains(&Some(id)) { 0.0 } else { enemy.at.distance_squared(at) + passed_over };
            candidates.add(remoteness + senses.ground.lean.tilt(enemy.at - at), id.index());
        }
    });
    let nearest = candidates.in_order().map(UnitId::from_index);
    let in_view = nearest.filter(|&id| world.map().has_line_of_sight(at, world.spatial_index.figure(id).at));
    for id in in_view.take(MOST_WATCHED) {
        note(senses, board, findings, Thing::Unit(id), true);
    }
}

/// Writes down where `enemy` is now, for the unit and for its team.
pub(super) fn note(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>, enemy: Thing, visible: bool) {
    let world = senses.world;
    let is_camping = |id| {
        world.spatial_index.figure(id).stands_still() && world.reach_of(enemy) > senses.kind.sight.max(senses.range())
    };
    let memory =
        if enemy.unit().is_some_and(is_camping) { senses.kind.memory.max(GRUDGE_SECONDS) } else { senses.kind.memory };
    let witness = Witness {
        knowledge: senses.knowledge(),
        spatial_index: &world.spatial_index,
        buildings: &world.buildings,
        level: &world.setting,
        now: senses.now,
        memory,
    };
    if let Some(contact) = witness.sighting(enemy) {
        findings.push(Finding::Sighting(contact));
        board.memory.note(Contact { visible, ..contact });
    }
}
