//! Beliefs over time: kept with an age, renewed by the team, and dropped when they are seen to be wrong.

use super::Senses;
use super::nearest::Nearest;
use crate::map::Cell;
use crate::state::{Blackboard, Contact, Finding, Lead};

const MOST_CONTACTS: usize = 8;
/// Seconds for which an enemy that has slipped out of view is still believed to be there.
const BENEFIT_OF_DOUBT: f32 = 1.0;
/// Seconds for which a lost enemy is supposed to have kept going.
const RECKONING: f32 = 1.5;
/// Seconds spent looking round at a lead.
const SEARCH_SECONDS: f32 = 3.0;
/// Cells beyond the range of its weapon within which an enemy is heard of, whatever the range of the radio.
const WARNING: f32 = 4.0;

pub(super) fn revise(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let now = senses.now;
    let at = senses.body.at;
    let quarry = board.order().map(|order| order.thing);
    let mut lost = None;
    board.memory.revise_contacts(|contact| {
        if contact.seen == now {
            return true;
        }
        match senses.knowledge().contact(contact.thing) {
            Some(reported) if reported.seen > contact.seen => *contact = contact.renewed(*reported),
            None if quarry != Some(contact.thing) => return false,
            _ => {}
        }
        let dead = !senses.world.stands(contact.thing);
        // A building cannot have slipped away.
        if !dead && contact.thing.unit().is_none() {
            return true;
        }
        // From a distance, an enemy may only be hiding, or be one of too many to attend to.
        let overlooked = || {
            contact
                .thing
                .unit()
                .is_some_and(|id| contact.place.distance(senses.world.spatial_index.figure(id).at) < 1.0)
                && contact.place.distance(at) > 2.0
        };
        if !senses.sees_part_of(contact.place) || !dead && (now.since(contact.seen) < BENEFIT_OF_DOUBT || overlooked())
        {
            return true;
        }
        findings.push(Finding::Gone(contact.thing, contact.seen));
        if !dead {
            lost = Some(*contact);
        }
        false
    });
    let lead = lost.map(|contact| lead_to(senses, &contact)).or(board.memory.lead);
    let lead = lead.and_then(|lead| still_worth_a_look(senses, board, lead));
    board.memory.set_lead(lead);
    board.memory.forget_what_is_old(now);
    board.targets.forgive(now);
}

fn lead_to(senses: &Senses, lost: &Contact) -> Lead {
    let guess = senses.world.map().clamp(Cell::of(lost.place.centre + lost.velocity * RECKONING));
    let place = senses.ground.nearest(guess, |_| true).unwrap_or(guess);
    Lead { at: place.centre(), since: senses.now, until: senses.now.after(senses.kind.memory) }
}

fn still_worth_a_look(senses: &Senses, board: &Blackboard, mut lead: Lead) -> Option<Lead> {
    if lead.at.distance(senses.body.at) < 2.0 {
        lead.until = lead.until.min(senses.now.after(SEARCH_SECONDS));
    }
    // Finding an enemy at a lead is the end of that search.
    let is_answered = board.contacts().iter().any(|contact| contact.visible && contact.place.distance(lead.at) < 5.0);
    (senses.now < lead.until && !is_answered).then_some(lead)
}

/// Takes over the nearest of the team's contacts that are within radio range, or that could fire on the unit.
pub(super) fn listen_to_team(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let at = senses.body.at;
    let world = senses.world;
    let radio = senses.kind.radio;
    let reported = &senses.knowledge().contacts;
    let furthest = if radio > 0.0 { radio.max(world.setting.longest_range + WARNING) } else { 0.0 };
    let carries = |contact: &Contact| {
        let distance = contact.place.centre.distance(at);
        !contact.barrier && (distance <= radio || distance <= world.reach_of(contact.thing) + WARNING)
    };
    let mut radius = senses.sight.min(furthest);
    while !reported.is_empty() {
        let mut near = Nearest::default();
        for index in
            world.spatial_index.reports(senses.unit.team, at, radius).filter(|&index| carries(&reported[index]))
        {
            near.add(senses.distance_to(reported[index].place), index);
        }
        let mut heard = 0;
        for contact in near.in_order().map(|index| &reported[index]) {
            if heard == MOST_CONTACTS {
                break;
            }
            let is_known = board.memory.contact(contact.thing).is_some();
            if is_known || senses.now.since(contact.seen) < BENEFIT_OF_DOUBT || !senses.sees_part_of(contact.place) {
                board.memory.hear_of(*contact);
                heard += 1;
            } else if !world.stands(contact.thing) {
                findings.push(Finding::Gone(contact.thing, contact.seen));
            }
        }
        // One who is near enough to fight is enough to know of.
        let is_near = |contact: &Contact| {
            contact.thing.unit().is_some() && !contact.beyond && contact.place.distance(at) <= radius
        };
        if radius >= furthest || board.contacts().iter().any(is_near) {
            break;
        }
        radius = (radius * 2.0).min(furthest);
    }
    keep_foremost(senses, board);
}

pub(super) fn keep_foremost(senses: &Senses, board: &mut Blackboard) {
    let at = senses.body.at;
    let quarry = board.order().map(|order| order.thing);
    let is_rattled = super::sight::was_just_hit(senses, board);
    board.memory.keep_foremost(MOST_CONTACTS, |contact| {
        let can_wait = is_rattled && !contact.is_armed();
        let against = [quarry != Some(contact.thing), contact.barrier, can_wait, !contact.visible];
        // The bits of a distance sort as it does.
        (u32::from_be_bytes(against.map(u8::from)), contact.place.distance(at).to_bits())
    });
}

/// In a fight the anchor moves only along the unit's way, so that one chase cannot lead to the next.
pub(super) fn move_anchor(senses: &Senses, board: &mut Blackboard) {
    let at = senses.body.at;
    let route = &senses.unit.route;
    let is_calm = board.memory.lead.is_none() && board.contacts().iter().all(|contact| contact.thing.unit().is_none());
    let waypoint = board.orders.waypoint_on(route).map(Cell::centre);
    if board.order().is_some()
        || is_calm
        || waypoint.is_some_and(|point| point.distance(at) < point.distance(board.memory.anchor))
    {
        board.memory.drop_anchor(at);
    }
}
