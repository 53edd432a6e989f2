//! Seeing enemies. Sight has a range and a cone, and walls block it.

use ironwill_map::NearestFirst;
use ironwill_mind::Id;
use ironwill_rules::{Thing, UnitId};

use super::{OUTRANGED_MEMORY_SECONDS, Senses, Spotter};
use crate::state::{Blackboard, Contact, Drive, Observation};
use crate::tick::sight_cone;

/// A unit tracks at most this many enemies by sight, nearest first.
pub(super) const MAX_TRACKED: usize = 6;

/// Seconds after a hit for which a unit counts as under fire.
const JUST_HIT_SECONDS: f32 = 3.0;

pub(super) fn was_just_hit(senses: &Senses, board: &Blackboard) -> bool {
    board
        .wounds
        .last_hit
        .is_some_and(|hit| senses.now.since(hit) < JUST_HIT_SECONDS)
}

pub(super) fn see_enemies(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    let world = senses.world;
    let at = senses.body.at;
    board.memory.clear_visibility();
    // An enemy that the unit is told to fight is always tracked, however many others are nearer.
    let shot_at = board.guidance.drive().and_then(|drive| {
        if let Drive::Shoot(thing) = drive {
            Some(thing)
        } else {
            None
        }
    });
    let priority_targets = [
        board.order().map(|order| order.thing),
        board.guidance.subject(),
        shot_at,
    ]
    .map(|thing| thing?.unit());
    let hidden_within = senses.rules.tuning.hidden_within;
    let detection = senses.body.attributes.detection;
    // Under fire, armed enemies come before nearer ones, so that a crowd cannot hide a shooter.
    let is_under_fire = was_just_hit(senses, board);
    // Nor can armed ones hide the enemy that it has turned to fire on.
    let is_aimed_at = |id| {
        let mut aims = board.aims();
        aims.any(|(_, aim)| aim.in_range && aim.thing == Thing::Unit(id))
    };
    let mut candidates = NearestFirst::default();
    let cone = sight_cone(senses.body, senses.kind, senses.sight);
    world
        .spatial_index
        .for_each_enemy_in(senses.unit.team, cone, |id, enemy| {
            if enemy.shows_to(detection)
                && (!enemy.hidden || enemy.at.distance(at) <= hidden_within)
            {
                let unarmed_penalty = if is_under_fire && enemy.threat == 0.0 {
                    senses.sight * senses.sight
                } else {
                    0.0
                };
                let sort_key =
                    if priority_targets.contains(&Some(id)) || is_under_fire && is_aimed_at(id) {
                        0.0
                    } else {
                        enemy.at.distance_squared(at) + unarmed_penalty
                    };
                candidates.add(
                    sort_key + senses.ground.tie_break.bias(enemy.at - at),
                    id.index(),
                );
            }
        });
    let nearest = candidates.in_order().map(UnitId::from_index);
    let in_view = nearest.filter(|&id| {
        world
            .map()
            .has_line_of_sight(at, world.spatial_index.unit(id).at)
    });
    for id in in_view.take(MAX_TRACKED) {
        note_visible_enemy(senses, board, observations, Thing::Unit(id));
    }
}

/// Records where an enemy in view is, for the unit and for its team.
pub(super) fn note_visible_enemy(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
    enemy: Thing,
) {
    if let Some(contact) = report_enemy(senses, observations, enemy) {
        board.memory.record_contact(Contact {
            visible: true,
            ..contact
        });
    }
}

/// Records where an enemy is who has given itself away without being seen.
pub(super) fn note_unseen_enemy(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
    enemy: Thing,
) {
    if let Some(contact) = report_enemy(senses, observations, enemy) {
        board.memory.record_contact(Contact {
            visible: false,
            ..contact
        });
    }
}

/// Makes a contact for `enemy`, and adds it to the findings for the team.
fn report_enemy(
    senses: &Senses,
    observations: &mut Vec<Observation>,
    enemy: Thing,
) -> Option<Contact> {
    let world = senses.world;
    let is_camping = |id| {
        world.spatial_index.unit(id).stands_still()
            && world.reach_of(enemy) > senses.kind.sight.max(senses.range())
    };
    let memory = if enemy.unit().is_some_and(is_camping) {
        senses.kind.memory.max(OUTRANGED_MEMORY_SECONDS)
    } else {
        senses.kind.memory
    };
    let spotter = Spotter {
        knowledge: senses.knowledge(),
        spatial_index: world.spatial_index,
        buildings: world.buildings,
        level: world.config,
        now: senses.now,
        memory,
    };
    let contact = spotter.sighting(enemy)?;
    observations.push(Observation::Sighting(contact));
    Some(contact)
}
