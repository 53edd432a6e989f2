//! Going from one order to the next, as far as that is a matter of belief.

use bevy_ecs::prelude::Resource;
use ironwill_mind::Id;

use super::Senses;
use crate::rules::{Engages, NamedEntries};
use crate::state::{Blackboard, StandingOrder};

/// For each order, whether the unit senses that it is finished.
#[derive(Resource, Default)]
pub(crate) struct OrderEnds(pub NamedEntries<fn(&Senses, &Blackboard, &StandingOrder) -> bool>);

pub(super) fn move_on(senses: &Senses, board: &mut Blackboard, ends: &OrderEnds) {
    let rules = senses.rules;
    if board.order().is_some_and(|order| ends.0.at(order.id.index())(senses, board, order)) {
        board.orders.end_current();
    }
    while let Some(next) = board.orders.take_next() {
        if rules.order(next.id).engages == Engages::ItsTarget && board.memory.contact(next.thing).is_none() {
            let Some(quarry) = senses.knowledge().contact(next.thing) else { continue };
            board.memory.hear_of(*quarry);
        }
        board.orders.begin(StandingOrder { leash: senses.body.at, ..next });
        board.interrupts.reconsider(Some(rules.goals.obey));
    }
}
