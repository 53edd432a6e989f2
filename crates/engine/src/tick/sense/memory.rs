//! A unit's memory of enemies: contacts age, are renewed by the team, and are dropped when they are
//! seen to be wrong.

use ironwill_map::{Cell, NearestFirst};
use ironwill_rules::Thing;

use super::Senses;
use crate::state::{Blackboard, Contact, Lead, Observation};

const MAX_CONTACTS: usize = 8;
/// Seconds for which an enemy that has slipped out of view is still believed to be there.
const GRACE_SECONDS: f32 = 1.0;
/// Seconds for which a lost enemy's movement is extrapolated.
const EXTRAPOLATION_SECONDS: f32 = 1.5;
/// Seconds spent looking round at a lead.
const SEARCH_SECONDS: f32 = 3.0;
/// A unit hears of an enemy when it is within this many cells of that enemy's range, however short
/// its radio's range.
const WARNING_MARGIN: f32 = 4.0;

/// Updates the unit's contacts and its lead, and drops what has expired.
pub(super) fn update_memory(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    let now = senses.now;
    let order_target = board.order().map(|order| order.thing);
    let mut lost = None;
    board.memory.retain_contacts(|contact| {
        update_contact(senses, contact, order_target, observations, &mut lost)
    });
    let lead = lost
        .map(|contact| lead_to(senses, &contact))
        .or(board.memory.lead);
    let lead = lead.and_then(|lead| still_worth_a_look(senses, board, lead));
    board.memory.set_lead(lead);
    board.memory.forget_expired(now);
    board.targets.expire_blacklist(now);
}

/// Brings one contact up to date, and returns whether to keep it. An enemy who is alive, but is
/// seen not to be where it was, is put in `lost`.
#[inline]
fn update_contact(
    senses: &Senses,
    contact: &mut Contact,
    order_target: Option<Thing>,
    observations: &mut Vec<Observation>,
    lost: &mut Option<Contact>,
) -> bool {
    let now = senses.now;
    if contact.seen == now {
        return true;
    }
    match senses.knowledge().contact(contact.thing) {
        Some(reported) if reported.seen > contact.seen => {
            *contact = contact.updated_with(*reported)
        }
        None if order_target != Some(contact.thing) => return false,
        _ => {}
    }
    let is_dead = !senses.world.stands(contact.thing);
    // A building cannot have moved away.
    if !is_dead && contact.thing.unit().is_none() {
        return true;
    }
    if !senses.sees_part_of(contact.place)
        || !is_dead && (now.since(contact.seen) < GRACE_SECONDS || is_overlooked(senses, contact))
    {
        return true;
    }
    observations.push(Observation::Gone(contact.thing, contact.seen));
    if !is_dead {
        *lost = Some(*contact);
    }
    false
}

/// Whether a distant enemy is still in place. It may only be hiding, or be one of more than the
/// unit can track.
fn is_overlooked(senses: &Senses, contact: &Contact) -> bool {
    contact.thing.unit().is_some_and(|id| {
        contact
            .place
            .distance(senses.world.spatial_index.unit(id).at)
            < 1.0
    }) && contact.place.distance(senses.body.at) > 2.0
}

fn lead_to(senses: &Senses, lost: &Contact) -> Lead {
    let guess = senses.world.map().clamp(Cell::of(
        lost.place.centre + lost.velocity * EXTRAPOLATION_SECONDS,
    ));
    let place = senses.ground.nearest(guess, |_| true).unwrap_or(guess);
    Lead {
        at: place.centre(),
        since: senses.now,
        until: senses.now.after(senses.kind.memory),
    }
}

fn still_worth_a_look(senses: &Senses, board: &Blackboard, mut lead: Lead) -> Option<Lead> {
    if lead.at.distance(senses.body.at) < 2.0 {
        lead.until = lead.until.min(senses.now.after(SEARCH_SECONDS));
    }
    // Finding an enemy at a lead is the end of that search.
    let is_resolved = board
        .contacts()
        .iter()
        .any(|contact| contact.visible && contact.place.distance(lead.at) < 5.0);
    (senses.now < lead.until && !is_resolved).then_some(lead)
}

/// Copies the nearest of the team's contacts that are within radio range, or that could fire on the
/// unit.
pub(super) fn read_team_contacts(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    let at = senses.body.at;
    let world = senses.world;
    let radio = senses.kind.radio;
    let reported = &senses.knowledge().contacts;
    let furthest = if radio > 0.0 {
        radio.max(world.config.longest_range + WARNING_MARGIN)
    } else {
        0.0
    };
    let is_heard = |contact: &Contact| {
        let distance = contact.place.centre.distance(at);
        !contact.barrier
            && (distance <= radio || distance <= world.reach_of(contact.thing) + WARNING_MARGIN)
    };
    let mut radius = senses.sight.min(furthest);
    while !reported.is_empty() {
        let mut near = NearestFirst::default();
        for index in world
            .spatial_index
            .contacts_near(senses.unit.team, at, radius)
            .map(|(index, _)| index)
            .filter(|&index| is_heard(&reported[index]))
        {
            near.add(senses.distance_to(reported[index].place), index);
        }
        let mut heard = 0;
        for contact in near.in_order().map(|index| &reported[index]) {
            if heard == MAX_CONTACTS {
                break;
            }
            let is_known = board.memory.contact(contact.thing).is_some();
            if is_known
                || senses.now.since(contact.seen) < GRACE_SECONDS
                || !senses.sees_part_of(contact.place)
            {
                board.memory.add_reported_contact(*contact);
                heard += 1;
            } else if !world.stands(contact.thing) {
                observations.push(Observation::Gone(contact.thing, contact.seen));
            }
        }
        // The search need not widen once the unit knows of an enemy that is near enough to fight.
        let is_near = |contact: &Contact| {
            contact.thing.unit().is_some()
                && !contact.off_limits
                && contact.place.distance(at) <= radius
        };
        if radius >= furthest || board.contacts().iter().any(is_near) {
            break;
        }
        radius = (radius * 2.0).min(furthest);
    }
    trim_contacts(senses, board);
}

/// Keeps only the most important contacts.
pub(super) fn trim_contacts(senses: &Senses, board: &mut Blackboard) {
    let at = senses.body.at;
    let order_target = board.order().map(|order| order.thing);
    let is_under_fire = super::sight::was_just_hit(senses, board);
    board.memory.truncate_contacts(MAX_CONTACTS, |contact| {
        let can_wait = is_under_fire && !contact.is_armed();
        let demotions = [
            order_target != Some(contact.thing),
            contact.barrier,
            can_wait,
            !contact.visible,
        ];
        // The bits of a distance sort in the same order as its value.
        (
            u32::from_be_bytes(demotions.map(u8::from)),
            contact.place.distance(at).to_bits(),
        )
    });
}

/// Moves the point that the leash is measured from. In a fight it moves only toward the unit's
/// waypoint, so that one chase cannot lead to the next.
pub(super) fn move_anchor(senses: &Senses, board: &mut Blackboard) {
    let at = senses.body.at;
    let route = &senses.unit.route;
    let is_calm = board.memory.lead.is_none()
        && board
            .contacts()
            .iter()
            .all(|contact| contact.thing.unit().is_none());
    let waypoint = board.orders.waypoint_on(route).map(Cell::centre);
    if board.order().is_some()
        || is_calm
        || waypoint.is_some_and(|point| point.distance(at) < point.distance(board.memory.anchor))
    {
        board.memory.set_anchor(at);
    }
}
