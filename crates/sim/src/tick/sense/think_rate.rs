//! A unit looks and listens at every turn. With nothing stirring, it thinks only at some.
//!
//! All that stirs it is something that it senses, so when it thinks gives nothing away.

use ironwill_mind::{Id, Mind};

use super::sensors::is_in_range;
use super::{Senses, hearing, memory, scenery};
use crate::ids::Thing;
use crate::rules::Tag;
use crate::state::{Aim, Blackboard, Contact, Finding};

/// Cells within which a foe, and beyond its blast a grenade, keep a unit thinking.
const AT_CLOSE_QUARTERS: f32 = 3.0;
const NEAR_A_BLAST: f32 = 1.5;

/// It thinks at one turn in so many, whatever happens.
pub(super) fn patience(senses: &Senses, board: &Blackboard) -> u32 {
    let needs = &senses.rules.needs;
    let is_restless = board.agency().is_some()
        || needs.impatient.iter().any(|&goal| board.goals().contains(goal))
        || !needs.of_kinds[senses.unit.kind.index()].is_empty();
    if is_restless { 1 } else { senses.rules.tuning.patience as u32 }
}

/// For a unit that has just looked for enemies. If it has no need to think, the rest of its look is done here.
pub(super) fn calls_for_thought(
    senses: &Senses,
    mind: &Mind,
    board: &mut Blackboard,
    findings: &mut Vec<Finding>,
) -> bool {
    if is_unsettled(senses, mind, board) || has_lost_its_errand(senses, mind, board) || is_near_a_grenade(senses) {
        return true;
    }
    let lead = board.lead();
    hearing::hear_shots(senses, board);
    scenery::glimpse_fixtures(senses, board, findings);
    if board.lead() != lead || has_enemies_to_weigh(senses, mind, board) {
        return true;
    }
    board.memory.forget_what_is_old(senses.now);
    memory::keep_foremost(senses, board);
    false
}

fn is_unsettled(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    mind.step().is_none()
        || mind.is_searching()
        || board.interrupts.changed_goal.is_some()
        || mind.goal().is_some_and(|goal| senses.rules.tagged(Tag::Vital).contains(&goal))
}

/// Whether its team knows that what its step is about has gone.
fn has_lost_its_errand(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    let world = senses.world;
    aim_of_step(senses, mind, board).is_some_and(|aim| match aim.thing {
        Thing::Building(id) => {
            !world.buildings[id].stands() && world.spatial_index.are_allies(world.buildings[id].team, senses.unit.team)
        }
        Thing::Deposit(id) => senses.knowledge().deposit(id).is_none(),
        Thing::Pickup(id) => senses.knowledge().pickup(id).is_none(),
        _ => false,
    })
}

fn aim_of_step<'a>(senses: &Senses, mind: &Mind, board: &'a Blackboard) -> Option<&'a Aim> {
    board.aim(senses.rules.mind.action(mind.step()?).target?)
}

fn is_near_a_grenade(senses: &Senses) -> bool {
    let at = senses.body.at;
    senses.world.grenades_near(at, NEAR_A_BLAST).any(|grenade| senses.world.map().has_line_of_sight(grenade.to, at))
}

fn has_enemies_to_weigh(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    if board.contacts().is_empty() {
        return false;
    }
    let rules = senses.rules;
    let in_view = || board.contacts().iter().filter(|contact| contact.visible);
    let has_changed = |aim: &Aim| {
        let is_as_it_was = |contact: &Contact| {
            contact.visible == aim.visible
                && is_in_range(senses, contact, aim.in_range) == aim.in_range
                && contact.place.distance(senses.body.at) > AT_CLOSE_QUARTERS
                && senses.world.stands(contact.thing)
        };
        !board.memory.contact(aim.thing).is_some_and(is_as_it_was)
            || !aim.in_range && in_view().any(|other| is_in_range(senses, other, false))
    };

    rules.any_tagged(board.goals(), Tag::Flees)
        || aim_of_step(senses, mind, board)
            .is_some_and(|aim| aim.visible && board.memory.contact(aim.thing).is_some_and(|known| !known.visible))
        || rules
            .needs
            .foes
            .iter()
            .any(|&target| board.aim(target).map_or_else(|| in_view().next().is_some(), has_changed))
}
