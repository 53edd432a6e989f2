//! Giving up an order that cannot be carried out.

use ironwill_map::Footprint;
use ironwill_rules::Thing;

use crate::state::{Blackboard, Body, NO_WAY, SharedState, Unit};

pub(super) const NO_PLAN: &str = "it has no plan for it";

/// Seconds for which a unit goes on trying when waiting will not help.
const LAST_TRY_SECONDS: f32 = 4.0;
/// Cells within which a unit that was told to stay is where it should be.
const IN_PLACE: f32 = 2.0;

/// Notes a failure of the unit's order, and ends one that has failed for too long. Returns why.
pub(super) fn give_up_if_hopeless(
    unit: &Unit,
    body: &Body,
    board: &mut Blackboard,
    world: &SharedState,
) -> Option<String> {
    let rules = world.rules(unit.team);
    let order = *board.order()?;
    let traits = rules.order(order.id);
    if traits.stays && order.place.distance(body.at) <= IN_PLACE {
        return None;
    }
    let seconds = board.orders.record_failure(body.at, *world.now);
    let ground = world.ground_of(unit);
    // A place can be a building's own cell, so reaching its side is enough.
    let beside = Footprint {
        half: order.place.half.max(0.5),
        ..order.place
    };
    let is_cut_off = ground.is_cut_off(body.at, beside);
    let of_a_step = board
        .orders
        .failure_reason
        .as_deref()
        .filter(|why| !why.starts_with(NO_PLAN));
    let lacks_material = traits.names_its_site
        && of_a_step.is_none()
        && matches!(order.thing, Thing::Building(id) if !world.buildings[id].is_built());
    let patience = rules.tuning.give_up_seconds;
    let (patience, why) = match (is_cut_off, lacks_material) {
        (true, _) => (patience.min(LAST_TRY_SECONDS), NO_WAY),
        // One with a mind of its own comes back to the site when there is some.
        (_, true) if unit.ai => (patience.min(LAST_TRY_SECONDS), "it can get no material"),
        (_, true) => (patience, "it can get no material"),
        _ => (patience, of_a_step.unwrap_or(NO_PLAN)),
    };
    let why = (seconds >= patience).then(|| why.to_owned())?;
    board.orders.end_current();
    board.interrupts.reconsider(Some(rules.goals.obey));
    board.interrupts.wake();
    Some(why)
}
