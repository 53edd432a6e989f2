//! How often a unit thinks. It looks and listens on every turn, but skips thinking on some while
//! nothing changes.
//!
//! Only what the unit senses can trigger a thought, so the timing of thoughts leaks no hidden
//! information.

use ironwill_mind::{Id, Mind};
use ironwill_rules::{Tag, Thing};

use super::sensors::{has_entered_range, is_in_range};
use super::{Senses, hearing, memory, static_objects};
use crate::state::{Aim, Blackboard, Contact, Observation};

/// Cells within which a foe makes a unit think on every turn.
const CLOSE_RANGE: f32 = 3.0;
/// Cells beyond its blast within which a grenade does the same.
const BLAST_MARGIN: f32 = 1.5;

/// The most turns from one thought to the next.
pub(super) fn max_interval(senses: &Senses, board: &Blackboard) -> u32 {
    let needs = &senses.rules.dependencies;
    let thinks_every_turn = board.agent_control().is_some()
        || needs
            .impatient_goals
            .iter()
            .any(|&goal| board.goals().contains(goal))
        || !needs.kind_targets[senses.unit.kind.index()].is_empty();
    if thinks_every_turn {
        1
    } else {
        senses.rules.tuning.patience as u32
    }
}

/// Whether a unit that has just looked for enemies must think now. If not, this finishes its
/// perception for the turn.
pub(super) fn needs_to_think(
    senses: &Senses,
    mind: &Mind,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) -> bool {
    if is_undecided_or_vital(senses, mind, board)
        || is_step_target_gone(senses, mind, board)
        || is_near_a_grenade(senses)
    {
        return true;
    }
    let lead = board.lead();
    hearing::hear_shots(senses, board);
    static_objects::see_new_static_objects(senses, board, observations);
    if board.lead() != lead || do_enemies_need_thought(senses, mind, board) {
        return true;
    }
    board.memory.forget_expired(senses.now);
    memory::trim_contacts(senses, board);
    false
}

fn is_undecided_or_vital(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    mind.step().is_none()
        || mind.is_searching()
        || board.interrupts.changed_goal.is_some()
        || mind
            .goal()
            .is_some_and(|goal| senses.rules.tagged(Tag::Vital).contains(&goal))
}

/// Whether the team knows that the target of the current step is gone.
fn is_step_target_gone(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    let world = senses.world;
    aim_of_step(senses, mind, board).is_some_and(|aim| match aim.thing {
        Thing::Building(id) => {
            !world.buildings[id].stands()
                && world
                    .spatial_index
                    .are_allies(world.buildings[id].team, senses.unit.team)
        }
        Thing::Deposit(id) => senses.knowledge().deposit(id).is_none(),
        Thing::Pickup(id) => senses.knowledge().pickup(id).is_none(),
        _ => false,
    })
}

fn aim_of_step<'a>(senses: &Senses, mind: &Mind, board: &'a Blackboard) -> Option<&'a Aim> {
    board.aim_of_step(mind, mind.step()?, &senses.rules.mind)
}

fn is_near_a_grenade(senses: &Senses) -> bool {
    let at = senses.body.at;
    senses
        .world
        .grenades_near(at, BLAST_MARGIN)
        .any(|grenade| senses.world.map().has_line_of_sight(grenade.to, at))
}

fn do_enemies_need_thought(senses: &Senses, mind: &Mind, board: &Blackboard) -> bool {
    if board.contacts().is_empty() {
        return false;
    }
    let rules = senses.rules;
    let has_changed = |aim: &Aim| has_foe_changed(senses, board, aim);
    let sees_any = || board.contacts().iter().any(|contact| contact.visible);
    rules.any_tagged(board.goals(), Tag::Flees)
        || aim_of_step(senses, mind, board).is_some_and(|aim| {
            aim.visible
                && board
                    .memory
                    .contact(aim.thing)
                    .is_some_and(|known| !known.visible)
        })
        || rules
            .dependencies
            .foe_targets
            .iter()
            .any(|&target| board.aim(target).map_or_else(sees_any, has_changed))
}

/// Whether the chosen foe has changed since the last thought, or is out of range while another has
/// come into it.
fn has_foe_changed(senses: &Senses, board: &Blackboard, foe: &Aim) -> bool {
    let mut in_view = board.contacts().iter().filter(|contact| contact.visible);
    !board
        .memory
        .contact(foe.thing)
        .is_some_and(|contact| is_unchanged(senses, foe, contact))
        || !foe.in_range && in_view.any(|other| has_entered_range(senses, other))
}

/// A foe at close range never counts as unchanged.
fn is_unchanged(senses: &Senses, foe: &Aim, contact: &Contact) -> bool {
    contact.visible == foe.visible
        && is_in_range(senses, contact, foe.in_range) == foe.in_range
        && contact.place.distance(senses.body.at) > CLOSE_RANGE
        && senses.world.stands(contact.thing)
}
