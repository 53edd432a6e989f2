//! The auction: every party bids for every task that is short of strength, and the highest bids are
//! taken first.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_math::FloatOrd;
use ironwill_map::Cell;
use ironwill_mind::query::{Column, Querier, Scorer};
use ironwill_rules::{TaskId, TaskMeasure, TeamId, Thing};

use super::TaskOutput;
use super::party::{Army, Party};
use crate::state::{Bid, CrewMember, NO_WAY, Task, TaskEvent, Teams};
use crate::tick::QueryExplanation;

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

/// A party as a candidate for a task.
#[derive(Clone)]
struct Bidder<'a> {
    party: Party<'a>,
    /// The worth of the task that it is on.
    busy: f32,
}

/// The query by which a task ranks the parties.
struct Bidding<'a, 'b> {
    tasks: &'b [Task],
    /// The index of the task.
    index: usize,
    army: &'a Army<'a>,
    /// Each with the index of the task that it is on.
    parties: &'b [(Party<'a>, Option<usize>)],
}

impl<'a> Querier for Bidding<'a, '_> {
    type Candidate = Bidder<'a>;
    type Term = TaskMeasure;

    fn generate(&self, bidders: &mut Vec<Bidder<'a>>) {
        let kind = |index: usize| self.army.rules.task(self.tasks[index].kind);
        let others = self
            .parties
            .iter()
            .filter(|(_, held)| *held != Some(self.index));
        // A party with no such member is still listed, so that the reason can be shown.
        let able = |whole: &Party<'a>| {
            let able = whole.able_to_reach(self.tasks[self.index].at);
            if able.members.is_empty() {
                whole.clone()
            } else {
                able
            }
        };
        bidders.extend(others.map(|(whole, held)| Bidder {
            party: able(whole).detachment(kind(self.index).takes),
            busy: held.map_or(0.0, |held| kind(held).worth),
        }));
    }

    fn read(&self, measure: TaskMeasure, column: Column<Bidder<'a>>) {
        column.fill(|bidder| {
            bidder
                .party
                .measure(measure, &self.tasks[self.index], bidder.busy)
        });
    }

    fn rejection(&self, Bidder { party, .. }: &Bidder<'a>) -> Option<&'static str> {
        let task = &self.tasks[self.index];
        if task.bid_cooldowns.iter().any(|&(unit, _)| party.has(unit)) {
            return Some("it has just handed the task back");
        }
        party
            .able_to_reach(task.at)
            .members
            .is_empty()
            .then_some(NO_WAY)
    }

    fn position(&self, bidder: &Bidder<'a>) -> [f32; 3] {
        bidder.party.origin().unwrap_or_default().extend(0.0).into()
    }
}

fn offers<'a>(tasks: &[Task], army: &'a Army, output: &TaskOutput) -> Vec<TaskOffer<'a>> {
    let mut parties = army.parties(tasks);
    // A party that has just been dismissed waits for the next auction, when its state is up to date.
    parties.retain(|(party, _)| {
        party
            .members
            .iter()
            .all(|member| !output.dismissed.contains(&member.unit.id))
    });
    let mut scorer = Scorer::default();
    let mut offers = Vec::new();
    for (index, task) in tasks
        .iter()
        .enumerate()
        .filter(|(_, task)| task.has < task.needs)
    {
        let query = &army.rules.task(task.kind).bidding;
        let bidding = Bidding {
            tasks,
            index,
            army,
            parties: &parties,
        };
        offers.extend(scorer.rank(query, &bidding).map(|(_, bidder)| {
            let read = |measure| bidding.read_one(measure, bidder);
            let bid = Bid {
                party: bidder.party.name(),
                leader: bidder.party.leader(),
                made: army.now,
                terms: query
                    .costs()
                    .iter()
                    .map(|cost| -cost.parameter * cost.formula.value(&read))
                    .collect(),
                won: false,
            };
            TaskOffer {
                task: index,
                party: bidder.party.clone(),
                bid,
            }
        }));
    }
    offers
}

/// How the parties would bid for one of `team`'s tasks now. Each is known by its leader, and its
/// cost is its bid negated. Those who are on it are the chosen ones.
pub(crate) fn explain_bids(world: &World, team: TeamId, task: TaskId) -> Option<QueryExplanation> {
    let tasks = world.resource::<Teams>().get(team)?.tasks();
    let index = tasks.iter().position(|open| open.id == task)?;
    let army = Army::of(world, team);
    let query = &army.rules.task(tasks[index].kind).bidding;
    let parties = army
        .parties(tasks)
        .into_iter()
        .map(|(party, held)| (party, held.filter(|&held| held != index)));
    let bidding = Bidding {
        tasks,
        index,
        army: &army,
        parties: &Vec::from_iter(parties),
    };
    let mut bidders = Vec::new();
    bidding.generate(&mut bidders);
    let explain = |bidder: &Bidder| {
        let (leader, mut name) = (
            Thing::Unit(bidder.party.leader()),
            bidder.party.name().to_string(),
        );
        // A squad that is split between tasks bids in parts.
        if bidders
            .iter()
            .filter(|other| *other.party.name() == name)
            .count()
            > 1
        {
            name += &format!(" with {}", bidder.party.members[0].unit.name);
        }
        let mut explained = query.explain_candidate(&bidding, bidder, leader, name);
        let declines = (explained.cost >= 0.0).then(|| "its bid is not above 0".to_owned());
        explained.is_chosen = tasks[index].crew().any(|id| bidder.party.has(id));
        explained.ruled_out = explained.ruled_out.or(declines);
        explained
    };
    Some(query.explanation(bidders.iter().map(explain).collect()))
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
