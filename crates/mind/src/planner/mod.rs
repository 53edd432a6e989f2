//! A* over facts. It finds a cheapest plan, or one near enough, reuses its memory, and can stop and resume.

mod bill;
mod bits;
mod choices;
mod estimate;
mod landmarks;
mod recipes;
mod relevance;
mod task;
mod visited;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use self::bill::Bill;
use self::bits::Bits;
use self::choices::Choices;
use self::estimate::{Estimator, NEVER};
pub(crate) use self::relevance::{Catalogue, Operator};
use self::task::Packed;
pub(crate) use self::task::Task;
use self::visited::Visited;
use crate::facts::Need;
use crate::{ActionId, Point, SearchNode};

const BYTES_PER_NODE: usize = 72;
/// Only a search that has expanded this many nodes spends time on spotting dead ends.
const LONG_SEARCH: u32 = 200;

/// The work of looking a state up among those met, which is mostly a wait for memory.
const LOOKUP_WORK: u64 = 40;

/// When a search gives up. Both are counted, not measured, so that every machine gives the same answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// About one for each action, condition or word of a state that is looked at.
    pub work: u64,
    pub bytes: usize,
}

/// What an action costs in one search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Price {
    pub fixed: u32,
    /// Added for each unit of length from where the walk before it ended.
    pub per_distance: f32,
}

/// All that one search depends on, apart from its task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// A value for each of the task's facts.
    pub start: Vec<i32>,
    /// A price for each of the task's actions; `None` rules the action out.
    pub prices: Vec<Option<Price>>,
    /// Where the planner stands, then each of the task's places.
    pub points: Vec<Option<Point>>,
    /// For each point, its third coordinate less the planner's. Empty if they are all level.
    #[serde(skip)]
    pub rises: Vec<f32>,
    /// The landmarks' shares of the prices. They are worked out at the start of the search, unless they are here.
    #[serde(skip)]
    pub shares: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchStatus {
    Found,
    /// Some condition of the goal is out of reach, which was clear without a search.
    Unreachable,
    /// Every state that can be reached was tried.
    Exhausted,
    /// The budget ran out. [`Planner::resume`] carries on.
    Paused,
    /// It has reached one of its [`Limits`].
    TooLarge,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    cost: u64,
    estimate: u64,
    /// Which conditions hold, if the task has them as bits.
    holding: u64,
    parent: u32,
    operator: u16,
    /// The first operator that has not been tried on it.
    untried: u16,
}

impl Node {
    /// Least total first; among equals the nearest to the goal, and then the oldest.
    #[inline]
    fn key(&self, number: usize) -> u128 {
        u128::from(self.cost + self.estimate) << 64
            | u128::from(self.estimate.min(u32::MAX.into()) << 32 | number as u64)
    }
}

/// The memory that searches work in. Keep one for each thread, and planning soon stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    pub(crate) request: Request,
    visited: Visited,
    nodes: Vec<Node>,
    /// Keys from [`Node::key`].
    open: BinaryHeap<Reverse<u128>>,
    /// A key that is less than all of those.
    ahead: Option<u128>,
    estimator: Estimator,
    bill: Bill,
    choices: Choices,
    current: Vec<u64>,
    next: Vec<u64>,
    expanded: u32,
    work: u64,
    found: usize,
}

impl Planner {
    /// Starts a search for `self.request`, and expands at most `budget` nodes.
    pub(crate) fn search(&mut self, task: &Task, budget: u32) -> SearchStatus {
        self.visited.clear();
        self.nodes.clear();
        self.open.clear();
        self.expanded = 0;
        self.work = 0;
        self.request.share_out(task);
        task.pack_state(&self.request.start, &mut self.current);
        self.next.resize(task.words, 0);
        let mut start = Node { cost: 0, estimate: 0, holding: 0, parent: 0, operator: 0, untried: 0 };
        start.estimate = match &task.bits {
            Some(bits) => {
                start.holding =
                    Bits::holding(task, u64::MAX.unbounded_shr(64 - task.atoms.len() as u32), &self.current);
                if bits.can_finish(&self.request.prices, start.holding, &mut self.work) {
                    bits.estimate(task, &self.request, start.holding, &self.current)
                } else {
                    self.estimator.estimate(task, &self.request, &self.current, &mut self.work)
                }
            }
            None => self.estimator.estimate(task, &self.request, &self.current, &mut self.work),
        };
        if start.estimate == NEVER {
            return SearchStatus::Unreachable;
        }
        if let Some(recipes) = &task.recipes {
            self.bill.prepare(task, recipes, &self.request);
        }
        start.estimate = self.bill.sharpen(start.estimate, task, &self.request, &self.current, &mut self.work);
        if start.estimate == NEVER {
            return SearchStatus::Exhausted;
        }
        self.visited.number(&self.current);
        self.nodes.push(start);
        self.ahead = Some(start.key(0));
        self.resume(task, budget)
    }

    /// Expands at most `budget` more nodes.
    pub(crate) fn resume(&mut self, task: &Task, budget: u32) -> SearchStatus {
        // With the width of a state known to the compiler, its loops fold away.
        match task.words {
            1 => self.run(task, budget, 1),
            2 => self.run(task, budget, 2),
            words => self.run(task, budget, words),
        }
    }

    #[inline(always)]
    fn run(&mut self, task: &Task, budget: u32, words: usize) -> SearchStatus {
        let stop = self.expanded.saturating_add(budget);
        let most_nodes = task.limits.bytes / (BYTES_PER_NODE + words * size_of::<u64>());
        while self.expanded < stop {
            let Some(key) = self.ahead.take().or_else(|| Some(self.open.pop()?.0)) else {
                return SearchStatus::Exhausted;
            };
            let number = key as u32 as usize;
            let node = self.nodes[number];
            if key != node.key(number) {
                continue;
            }
            self.expanded += 1;
            self.current[..words].copy_from_slice(self.visited.state(number, words));
            if applies(task, task.goal(), &self.current[..words], node.holding) {
                self.found = number;
                return SearchStatus::Found;
            }
            let dead_end = |bits: &Bits| {
                self.expanded > LONG_SEARCH && !bits.can_finish(&self.request.prices, node.holding, &mut self.work)
            };
            if !task.bits.as_deref().is_some_and(dead_end) {
                self.ahead = self.expand(task, number, words);
            }
            if self.nodes.len().max(self.open.len()) > most_nodes || self.work > task.limits.work {
                return SearchStatus::TooLarge;
            }
        }
        SearchStatus::Paused
    }

    /// Returns the key of a child that is to be expanded next, and so need not be queued.
    #[inline(always)]
    fn expand(&mut self, task: &Task, parent: usize, words: usize) -> Option<u128> {
        let current = &self.current[..words];
        let next = &mut self.next[..words];
        let from = self.nodes[parent];
        self.work += task.expansion_work;
        if let Some(recipes) = task.recipes.as_deref() {
            self.bill.add_up(task, recipes, current, &mut self.work);
            let can_be_done = |operator| applies(task, operator, current, from.holding);
            self.choices.narrow(task, recipes, &self.request, &self.bill, current, can_be_done);
        }
        for (operator, price) in self.request.prices.iter().enumerate().skip(from.untried.into()) {
            let Some(price) = *price else { continue };
            if !applies(task, operator, current, from.holding) || task.recipes.is_some() && !self.choices.open[operator]
            {
                continue;
            }
            let packed = &task.packed[operator];
            for ((next, word), masks) in next.iter_mut().zip(current).zip(&task.masks[operator * words..][..words]) {
                *next = word & !masks.cleared | masks.set;
            }
            for &(slot, amount) in &packed.adds {
                let sum = slot.field.read(next).saturating_add(amount);
                slot.field.write(next, sum.clamp(slot.least, slot.most));
            }
            let walk = if packed.place == 0 {
                0
            } else {
                self.request.walk(task.place_field.read(current) as usize, packed.place, price)
            };
            let cost = from.cost + u64::from(price.fixed) + u64::from(walk);

            self.work += LOOKUP_WORK + (2 * words + packed.adds.len()) as u64;
            let number = self.visited.number(next);
            if number == self.nodes.len() {
                let (holding, estimate) = match &task.bits {
                    Some(bits) => {
                        let done = &bits.operators[operator];
                        let holding =
                            from.holding & !done.touches | done.makes | Bits::holding(task, done.recounts, next);
                        (holding, bits.estimate(task, &self.request, holding, next))
                    }
                    None if self.work > task.limits.work => return None,
                    None => (0, self.estimator.estimate(task, &self.request, next, &mut self.work)),
                };
                let estimate = self.bill.sharpen(estimate, task, &self.request, next, &mut self.work);
                self.nodes.push(Node { cost: NEVER, estimate, holding, parent: 0, operator: 0, untried: 0 });
            }
            let node = &mut self.nodes[number];
            if cost < node.cost && node.estimate != NEVER {
                *node = Node { cost, parent: parent as u32, operator: operator as u16, untried: 0, ..*node };
                let key = node.key(number);
                // A child that is as promising as its parent goes next, and its siblings wait in case it is a dead end.
                if key < from.key(parent) {
                    self.nodes[parent].untried = operator as u16 + 1;
                    self.open.push(Reverse(from.key(parent)));
                    return Some(key);
                }
                self.open.push(Reverse(key));
            }
        }
        None
    }

    pub(crate) fn expanded(&self) -> u32 {
        self.expanded
    }

    /// After [`SearchStatus::Found`]: each step and its cost, from the last to the first.
    pub(crate) fn steps_backward<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = (ActionId, u64)> + 'a {
        std::iter::successors(Some(self.found), |&node| Some(self.nodes[node].parent as usize))
            .take_while(|&node| node != 0)
            .map(|node| self.nodes[node])
            .map(|node| (task.actions[node.operator as usize], node.cost - self.nodes[node.parent as usize].cost))
    }

    /// The states that the last search met and did not rule out.
    pub(crate) fn nodes_met(&self, task: &Task, found: bool) -> Vec<SearchNode> {
        let kept: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.nodes[node].cost != NEVER).collect();
        let plan = std::iter::successors(found.then_some(self.found), |&node| {
            (node != 0).then_some(self.nodes[node].parent as usize)
        });
        let plan: Vec<usize> = plan.collect();
        let describe = |&index: &usize| {
            let Node { cost, estimate, parent, operator, .. } = self.nodes[index];
            let from = (index != 0)
                .then(|| (kept.partition_point(|&node| node < parent as usize), task.actions[operator as usize]));
            SearchNode { from, cost, estimate, on_plan: plan.contains(&index) }
        };
        kept.iter().map(describe).collect()
    }

    /// After [`SearchStatus::Unreachable`]: the goal's conditions that are out of reach, and the
    /// conditions behind them that no usable action supplies.
    pub(crate) fn blockers(&self, task: &Task) -> (Vec<Need>, Vec<Need>) {
        self.estimator.blockers(task, &self.request)
    }
}

impl Request {
    pub fn share_out(&mut self, task: &Task) {
        if self.shares.is_empty() {
            landmarks::share_out(task, &self.prices, &mut self.shares);
        }
    }

    fn walk(&self, from: usize, to: usize, price: Price) -> u32 {
        match (self.points[from], self.points[to]) {
            (Some([x0, y0]), Some([x1, y1])) => {
                let dx = x1 - x0;
                let dy = y1 - y0;
                let dz = if self.rises.is_empty() { 0.0 } else { self.rises[to] - self.rises[from] };
                // Rounding up keeps a walk in two legs from being cheaper than the same walk in one.
                ((dx * dx + dy * dy + dz * dz).sqrt() * price.per_distance).ceil() as u32
            }
            _ => 0,
        }
    }
}

#[inline(always)]
fn applies(task: &Task, operator: usize, state: &[u64], holding: u64) -> bool {
    match &task.bits {
        Some(bits) => bits.operators[operator].needs & !holding == 0,
        None => applies_in_large(task, operator, state),
    }
}

/// Kept apart, so that the loop over a small task's actions stays small.
#[inline(never)]
fn applies_in_large(task: &Task, operator: usize, state: &[u64]) -> bool {
    let Packed { needs, helps, adds, place, .. } = &task.packed[operator];
    let holds = |&atom: &usize| task.atoms[atom].need.holds(task.atoms[atom].field.read(state));
    // Making a large state is dear, and an action that brings about only what already holds leads nowhere new.
    needs.iter().all(holds) && !(adds.is_empty() && *place == 0 && helps.iter().all(holds) && operator != task.goal())
}
