//! Sight of enemies: it has a range and a cone, and walls block it.

use smallvec::SmallVec;

use super::{Finding, Observer, sighting};
use crate::{Blackboard, Contact, Thing};

/// A unit attends to this many enemies at a time, nearest first.
const MOST_WATCHED: usize = 6;
const MOST_RAYS: usize = 14;

pub(super) fn see_enemies(observer: &Observer, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let (world, at) = (observer.world, observer.body.at);
    board.contacts.iter_mut().for_each(|contact| contact.visible = false);
    // Whoever it is told to fight stays in view, however many others stand nearer.
    let named = [board.order.map(|order| order.thing), board.suggestion.and_then(|suggestion| suggestion.subject)];
    let hidden_within = world.rules().tuning.hidden_within;
    let mut candidates: SmallVec<[_; 32]> = world
        .census
        .enemies(observer.unit.team, at, observer.sight)
        .filter(|(_, enemy)| {
            observer.has_in_cone(enemy.at) && (!enemy.hidden || enemy.at.distance(at) <= hidden_within)
        })
        .map(|(id, enemy)| {
            (if named.contains(&Some(Thing::Unit(id))) { 0 } else { enemy.at.distance_squared(at).to_bits() }, id)
        })
        .collect();
    candidates.sort_unstable();
    let in_view = candidates
        .iter()
        .take(MOST_RAYS)
        .filter(|(_, id)| world.map().has_line_of_sight(at, world.census.figure(*id).at));
    for &(_, id) in in_view.take(MOST_WATCHED) {
        note(observer, board, findings, Thing::Unit(id), true);
    }
}

/// Writes down where `enemy` is now, for the unit and for its team.
pub(super) fn note(
    observer: &Observer,
    board: &mut Blackboard,
    findings: &mut Vec<Finding>,
    enemy: Thing,
    visible: bool,
) {
    let world = observer.world;
    let Some(contact) = sighting(
        enemy,
        observer.knowledge(),
        &world.census,
        &world.buildings,
        world.rules(),
        observer.now,
        observer.kind.memory,
    ) else {
        return;
    };
    findings.push(Finding::Sighting(contact));
    match board.contacts.iter_mut().find(|known| known.thing == enemy) {
        Some(known) => *known = Contact { visible: visible || known.visible, ..contact },
        None => board.contacts.push(Contact { visible, ..contact }),
    }
}
