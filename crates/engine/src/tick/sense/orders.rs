//! Ends an order that the unit believes to be finished, and starts the next one in its queue.

use bevy_ecs::prelude::Resource;
use ironwill_mind::Id;
use ironwill_rules::{Engages, NamedEntries};

use super::Senses;
use crate::state::{Blackboard, StandingOrder};

/// For each kind of order, the test of whether the unit senses that it is finished.
#[derive(Resource, Default)]
pub(crate) struct OrderEndChecks(
    pub NamedEntries<fn(&Senses, &Blackboard, &StandingOrder) -> bool>,
);

pub(super) fn advance_orders(senses: &Senses, board: &mut Blackboard, ends: &OrderEndChecks) {
    let rules = senses.rules;
    if board
        .order()
        .is_some_and(|order| ends.0.at(order.id.index())(senses, board, order))
    {
        board.orders.end_current();
    }
    while let Some(next) = board.orders.take_next() {
        if rules.order(next.id).engages == Engages::ItsTarget
            && board.memory.contact(next.thing).is_none()
        {
            let Some(order_target) = senses.knowledge().contact(next.thing) else {
                continue;
            };
            board.memory.add_reported_contact(*order_target);
        }
        board.orders.begin(StandingOrder {
            leash: senses.body.at,
            ..next
        });
        board.interrupts.reconsider(Some(rules.goals.obey));
    }
}
