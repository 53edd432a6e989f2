//! The auction: every party bids for every task that is short of strength, and the highest bids are taken first.

use std::collections::BTreeSet;

use bevy_math::FloatOrd;

use super::Dispatches;
use super::party::{Army, Bidder};
use crate::map::{Cell, Footprint};
use crate::state::{Bid, Enlisted, Task, TaskNews};

/// Of the bids that won a task, and likewise of the others.
const MOST_KEPT: usize = 6;

struct Offer<'a> {
    /// The position of the task.
    task: usize,
    party: Bidder<'a>,
    bid: Bid,
}

pub(super) fn auction(tasks: &mut [Task], army: &Army, dispatches: &mut Dispatches) {
    for task in tasks.iter_mut() {
        let crew = army.crew(task);
        task.needs = army.rules.task(task.kind).needs.value(&|measure| crew.measure(measure, task, 0.0));
    }
    let mut offers = offers(tasks, army, dispatches);
    offers.sort_by_cached_key(|offer| (FloatOrd(-offer.bid.score()), army.setting.rank(offer.bid.leader)));
    for task in tasks.iter_mut().filter(|task| task.has < task.needs) {
        task.bids.retain(|bid| bid.won);
    }
    let mut engaged = BTreeSet::new();
    for Offer { task, party, mut bid } in offers {
        let is_free = party.members.iter().all(|member| !engaged.contains(&member.unit.id));
        bid.won = is_free && bid.score() > 0.0 && tasks[task].has < tasks[task].needs;
        if bid.won {
            engaged.extend(party.members.iter().map(|member| member.unit.id));
            enlist(&party, tasks, task);
            dispatches.news.push((party.leader(), tasks[task].kind, TaskNews::Taken));
        }
        keep(bid, &mut tasks[task].bids);
    }
}

fn offers<'a>(tasks: &[Task], army: &'a Army, dispatches: &Dispatches) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for (whole, held) in army.parties(tasks) {
        // One that has just been sent home bids at the next auction, when it knows where it stands.
        if whole.members.iter().any(|member| dispatches.dismissed.contains(&member.unit.id)) {
            continue;
        }
        let busy = held.map_or(0.0, |held| army.rules.task(tasks[held].kind).worth);
        let others =
            tasks.iter().enumerate().filter(|&(position, task)| Some(position) != held && task.has < task.needs);
        for (position, task) in others {
            let kind = army.rules.task(task.kind);
            let party = whole.detachment(kind.takes);
            let read = |measure| party.measure(measure, task, busy);
            let is_excused = task.excused.iter().any(|&(unit, _)| party.has(unit));
            if !is_excused && kind.bids_if.allow(&read) && can_get_to(&party, task.at, army) {
                let terms = kind.bid.values(&read).collect();
                let bid = Bid { party: party.name(), leader: party.leader(), made: army.now, terms, won: false };
                offers.push(Offer { task: position, party, bid });
            }
        }
    }
    offers
}

fn can_get_to(party: &Bidder, place: Cell, army: &Army) -> bool {
    let bare = army.setting.map.bare_ground();
    party.foot().is_some_and(|foot| bare.can_reach(foot, bare.beside(Footprint::point(place.centre()))))
}

/// Takes `party` off any other task, and keeps what it is to go back to.
fn enlist(party: &Bidder, tasks: &mut [Task], won: usize) {
    let mut released = Vec::new();
    for task in tasks.iter_mut().filter(|task| task.crew().any(|id| party.has(id))) {
        released.extend(task.crew.extract_if(.., |member| party.has(member.unit)));
        task.has -= party.strength();
    }
    let task = &mut tasks[won];
    task.has += party.strength();
    for member in &party.members {
        let unit = member.unit;
        let earlier =
            released.iter().find(|earlier| earlier.unit == unit.id).map(|earlier| earlier.route_before.clone());
        let own = || if unit.route.is_empty() { [Cell::of(member.body.at)].into() } else { unit.route.clone() };
        task.crew.push(Enlisted { unit: unit.id, sent_to: task.at, route_before: earlier.unwrap_or_else(own) });
    }
}

/// A bid that wins pushes the oldest such out. The others come best first, so the first are kept.
fn keep(bid: Bid, bids: &mut Vec<Bid>) {
    let alike = bids.iter().enumerate().filter(|(_, other)| other.won == bid.won);
    if alike.clone().count() >= MOST_KEPT {
        let Some((oldest, _)) = alike.min_by_key(|(_, other)| other.made).filter(|_| bid.won) else { return };
        bids.remove(oldest);
    }
    bids.insert(bids.partition_point(|other| other.score() >= bid.score()), bid);
}
