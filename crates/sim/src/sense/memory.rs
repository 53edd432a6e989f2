//! Beliefs over time: kept with an age, renewed by the team, and dropped when they are seen to be wrong.

use super::{Finding, Observer, scenery};
use crate::state::Lead;
use crate::{Blackboard, Cell, Contact, OrderKind, StandingOrder, Thing};

const MOST_CONTACTS: usize = 8;
/// Seconds for which an enemy that has slipped out of view is still believed to be there.
const BENEFIT_OF_DOUBT: f32 = 1.0;
/// Seconds for which a lost enemy is supposed to have kept going.
const RECKONING: f32 = 1.5;
/// Seconds spent looking round at a lead.
const SEARCH_SECONDS: f32 = 3.0;
/// Seconds for which a queue is believed to be as it was seen.
const QUEUE_MEMORY: f32 = 8.0;

pub(super) fn revise(observer: &Observer, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let (now, at) = (observer.now, observer.body.at);
    let quarry = board.order.map(|order| order.thing);
    let mut lost = None;
    board.contacts.retain_mut(|contact| {
        if contact.seen == now {
            return true;
        }
        match observer.knowledge().contact(contact.thing) {
            Some(reported) if reported.seen > contact.seen => *contact = *reported,
            None if quarry != Some(contact.thing) => return false,
            _ => {}
        }
        let dead = !observer.world.stands(contact.thing);
        // From a distance, an enemy may only be hiding, or be one of too many to attend to.
        let overlooked = || {
            contact.thing.unit().is_some_and(|id| contact.place.distance(observer.world.census.figure(id).at) < 1.0)
                && contact.place.distance(at) > 2.0
        };
        if !observer.sees_part_of(contact.place)
            || !dead && (now.since(contact.seen) < BENEFIT_OF_DOUBT || overlooked())
        {
            return true;
        }
        findings.push(Finding::Gone(contact.thing, contact.seen));
        lost = (!dead).then_some(*contact).or(lost);
        false
    });
    if let Some(Contact { place, velocity, .. }) = lost {
        let guess = observer.world.map().clamp(Cell::of(place.centre + velocity * RECKONING));
        let place = observer.world.ground.nearest(guess, |_| true).unwrap_or(guess);
        board.lead = Some(Lead { at: place.centre(), since: now, until: now.after(observer.kind.memory) });
    }
    if let Some(lead) = board.lead.as_mut().filter(|lead| lead.at.distance(at) < 2.0) {
        lead.until = lead.until.min(now.after(SEARCH_SECONDS));
    }
    // Finding an enemy at a lead is the end of that search.
    let answered =
        |lead: &Lead| board.contacts.iter().any(|contact| contact.visible && contact.place.distance(lead.at) < 5.0);
    board.lead = board.lead.filter(|lead| now < lead.until && !answered(lead));
    board.glance = board.glance.filter(|&(_, until)| now < until);
    board.shunned.retain(|&mut (_, until)| now < until);
    board.queues.retain(|queue| now.since(queue.seen) < QUEUE_MEMORY);
}

/// Takes over the nearest of the team's contacts that are within radio range.
pub(super) fn listen_to_team(observer: &Observer, board: &mut Blackboard) {
    let (at, reported) = (observer.body.at, &observer.knowledge().contacts);
    let mut radius = observer.sight.min(observer.kind.radio);
    while !reported.is_empty() {
        for contact in observer.world.census.reports(observer.unit.team, at, radius).map(|index| &reported[index]) {
            let refuted =
                || observer.now.since(contact.seen) >= BENEFIT_OF_DOUBT && observer.sees_part_of(contact.place);
            let outranked = || board.contacts.len() >= 2 * MOST_CONTACTS;
            if !contact.barrier
                && !outranked()
                && board.contacts.iter().all(|known| known.thing != contact.thing)
                && !refuted()
            {
                board.contacts.push(*contact);
            }
        }
        if radius >= observer.kind.radio || board.contacts.iter().any(|contact| contact.thing.unit().is_some()) {
            break;
        }
        radius = (radius * 2.0).min(observer.kind.radio);
    }
    if board.contacts.len() > MOST_CONTACTS {
        let quarry = board.order.map(|order| order.thing);
        board.contacts.sort_unstable_by_key(|contact| {
            let remoteness = contact.place.distance(at).to_bits();
            (quarry != Some(contact.thing), contact.barrier, !contact.visible, remoteness, contact.thing)
        });
        board.contacts.truncate(MOST_CONTACTS);
    }
}

/// Ends the orders whose end is a matter of belief.
pub(super) fn end_finished_order(observer: &Observer, board: &mut Blackboard, findings: &[Finding]) {
    let Some(order) = board.order else { return };
    let finished = match (order.kind, order.thing) {
        (OrderKind::Attack, quarry) => board.contacts.iter().all(|contact| contact.thing != quarry),
        (OrderKind::Harvest, Thing::Deposit(id)) => {
            observer.body.load.is_none() && scenery::is_seen_empty(observer, findings, id)
        }
        (OrderKind::Build, Thing::Building(id)) => {
            let building = &observer.world.buildings[id];
            !building.stands() || building.is_built() && building.health == 1.0
        }
        _ => false,
    };
    if finished {
        (board.order, board.obstacle) = (None, None);
    }
}

/// Takes up the next order in the queue, once the one before it has ended.
pub(super) fn begin_queued_order(observer: &Observer, board: &mut Blackboard) {
    while board.order.is_none() && !board.queued.is_empty() {
        let next = board.queued.remove(0);
        if next.kind == OrderKind::Attack && board.contacts.iter().all(|contact| contact.thing != next.thing) {
            let Some(quarry) = observer.knowledge().contact(next.thing) else { continue };
            board.contacts.push(*quarry);
        }
        board.order = Some(StandingOrder { leash: observer.body.at, ..next });
        board.changed_goal = Some(observer.world.rules().goals.obey);
    }
}

/// In a fight the anchor moves only along the unit's way, so that one chase cannot lead to the next.
pub(super) fn move_anchor(observer: &Observer, board: &mut Blackboard) {
    let (at, route) = (observer.body.at, &observer.unit.route);
    let is_calm = board.lead.is_none() && board.contacts.iter().all(|contact| contact.thing.unit().is_none());
    let waypoint = board.waypoint.checked_rem(route.len()).map(|index| route[index].centre());
    if board.order.is_some()
        || is_calm
        || waypoint.is_some_and(|point| point.distance(at) < point.distance(board.anchor))
    {
        board.anchor = at;
    }
}
