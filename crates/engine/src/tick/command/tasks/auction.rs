//! The auction: every party bids for every task that is short of strength, and the highest bids are
//! taken first.

use std::collections::BTreeSet;

use bevy_math::FloatOrd;
use ironwill_map::{Cell, Footprint};

use super::TaskOutput;
use super::party::{Army, Party};
use crate::state::{Bid, CrewMember, Task, TaskEvent};

/// How many winning bids a task keeps, and how many losing ones.
const MAX_BIDS_KEPT: usize = 6;

struct TaskOffer<'a> {
    /// The task's index.
    task: usize,
    party: Party<'a>,
    bid: Bid,
}

pub(super) fn auction(tasks: &mut [Task], army: &Army, output: &mut TaskOutput) {
    for task in tasks.iter_mut() {
        let crew = army.crew(task);
        task.needs = army
            .rules
            .task(task.kind)
            .needs
            .value(&|measure| crew.measure(measure, task, 0.0));
    }
    let mut offers = offers(tasks, army, output);
    offers.sort_by_cached_key(|offer| {
        (
            FloatOrd(-offer.bid.score()),
            army.config.rank(offer.bid.leader),
        )
    });
    for task in tasks.iter_mut().filter(|task| task.has < task.needs) {
        task.bids.retain(|bid| bid.won);
    }
    let mut engaged = BTreeSet::new();
    for TaskOffer {
        task,
        party,
        mut bid,
    } in offers
    {
        let is_free = party
            .members
            .iter()
            .all(|member| !engaged.contains(&member.unit.id));
        bid.won = is_free && bid.score() > 0.0 && tasks[task].has < tasks[task].needs;
        if bid.won {
            engaged.extend(party.members.iter().map(|member| member.unit.id));
            enlist(&party, tasks, task);
            output
                .news
                .push((party.leader(), tasks[task].kind, TaskEvent::Taken));
        }
        record_bid(bid, &mut tasks[task].bids);
    }
}

fn offers<'a>(tasks: &[Task], army: &'a Army, output: &TaskOutput) -> Vec<TaskOffer<'a>> {
    let mut offers = Vec::new();
    for (whole, held) in army.parties(tasks) {
        // A party that has just been dismissed waits for the next auction, when its state is up to
        // date.
        if whole
            .members
            .iter()
            .any(|member| output.dismissed.contains(&member.unit.id))
        {
            continue;
        }
        let busy = held.map_or(0.0, |held| army.rules.task(tasks[held].kind).worth);
        let others = tasks
            .iter()
            .enumerate()
            .filter(|&(index, task)| Some(index) != held && task.has < task.needs);
        for (index, task) in others {
            let kind = army.rules.task(task.kind);
            let party = whole.detachment(kind.takes);
            let read = |measure| party.measure(measure, task, busy);
            let is_excused = task.bid_cooldowns.iter().any(|&(unit, _)| party.has(unit));
            if !is_excused
                && kind.bids_if.all_pass(&read)
                && can_break_through_to(&party, task.at, army)
            {
                let terms = kind.bid.values(&read).collect();
                let bid = Bid {
                    party: party.name(),
                    leader: party.leader(),
                    made: army.now,
                    terms,
                    won: false,
                };
                offers.push(TaskOffer {
                    task: index,
                    party,
                    bid,
                });
            }
        }
    }
    offers
}

fn can_break_through_to(party: &Party, place: Cell, army: &Army) -> bool {
    let bare = army.config.map.bare_ground();
    party.origin().is_some_and(|origin| {
        bare.can_reach(
            origin,
            bare.standable_goal(Footprint::point(place.centre())),
        )
    })
}

/// Moves `party` to the task at index `won` from any other task, and records the routes that its
/// members go back to.
fn enlist(party: &Party, tasks: &mut [Task], won: usize) {
    let mut released = Vec::new();
    for task in tasks
        .iter_mut()
        .filter(|task| task.crew().any(|id| party.has(id)))
    {
        released.extend(task.crew.extract_if(.., |member| party.has(member.unit)));
        task.has -= party.strength();
    }
    let task = &mut tasks[won];
    task.has += party.strength();
    for member in &party.members {
        let unit = member.unit;
        let earlier = released
            .iter()
            .find(|earlier| earlier.unit == unit.id)
            .map(|earlier| earlier.route_before.clone());
        let own = || {
            if unit.route.is_empty() {
                [Cell::of(member.body.at)].into()
            } else {
                unit.route.clone()
            }
        };
        task.crew.push(CrewMember {
            unit: unit.id,
            sent_to: task.at,
            route_before: earlier.unwrap_or_else(own),
        });
    }
}

/// A winning bid evicts the oldest winning bid. Losing bids arrive best first, so the first ones
/// are kept.
fn record_bid(bid: Bid, bids: &mut Vec<Bid>) {
    let alike = bids
        .iter()
        .enumerate()
        .filter(|(_, other)| other.won == bid.won);
    if alike.clone().count() >= MAX_BIDS_KEPT {
        let Some((oldest, _)) = alike
            .min_by_key(|(_, other)| other.made)
            .filter(|_| bid.won)
        else {
            return;
        };
        bids.remove(oldest);
    }
    bids.insert(
        bids.partition_point(|other| other.score() >= bid.score()),
        bid,
    );
}
