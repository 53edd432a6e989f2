//! A* over facts. It finds a cheapest plan, reuses its memory, and can stop and resume.

mod estimate;
mod task;
mod visited;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use self::estimate::{Estimator, NEVER};
pub(crate) use self::task::{Operator, Task};
use self::visited::Visited;
use crate::facts::Need;
use crate::{ActionId, Point, SearchNode};

/// About how much memory one search may fill before it gives up.
const MOST_BYTES: usize = 400 << 20;
const BYTES_PER_NODE: usize = 72;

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Found,
    /// Some condition of the goal is out of reach, which was clear without a search.
    Unreachable,
    /// Every state that can be reached was tried.
    Exhausted,
    /// The budget ran out. [`Planner::resume`] carries on.
    Paused,
    OutOfMemory,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    cost: u64,
    estimate: u64,
    parent: u32,
    operator: u32,
}

/// The memory that searches work in. Keep one for each thread, and planning soon stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    pub(crate) request: Request,
    visited: Visited,
    nodes: Vec<Node>,
    /// Least total first; among equals the dearest so far, which is the nearest to the goal.
    open: BinaryHeap<(Reverse<u64>, u64, Reverse<u32>)>,
    estimator: Estimator,
    current: Vec<u64>,
    next: Vec<u64>,
    expanded: u32,
    found: usize,
}

impl Planner {
    /// Starts a search for `self.request`, and expands at most `budget` nodes.
    pub(crate) fn search(&mut self, task: &Task, budget: u32) -> Progress {
        self.visited.clear();
        self.nodes.clear();
        self.open.clear();
        self.expanded = 0;
        task.pack_state(&self.request.start, &mut self.current);
        self.next.resize(task.words, 0);
        let estimate = self.estimator.estimate(task, &self.request, &self.current);
        if estimate == NEVER {
            return Progress::Unreachable;
        }
        self.visited.number(&self.current);
        self.nodes.push(Node { cost: 0, estimate, parent: 0, operator: 0 });
        self.open.push((Reverse(estimate), 0, Reverse(0)));
        self.resume(task, budget)
    }

    /// Expands at most `budget` more nodes.
    pub(crate) fn resume(&mut self, task: &Task, budget: u32) -> Progress {
        let stop = self.expanded.saturating_add(budget);
        let most_nodes = MOST_BYTES / (BYTES_PER_NODE + task.words * size_of::<u64>());
        while self.expanded < stop {
            let Some((_, cost, Reverse(node))) = self.open.pop() else { return Progress::Exhausted };
            let node = node as usize;
            if cost > self.nodes[node].cost {
                continue;
            }
            self.expanded += 1;
            self.current.copy_from_slice(self.visited.state(node, task.words));
            if applies(task, task.goal(), &self.current) {
                self.found = node;
                return Progress::Found;
            }
            if self.nodes.len().max(self.open.len()) > most_nodes {
                return Progress::OutOfMemory;
            }
            self.expand(task, node);
        }
        Progress::Paused
    }

    fn expand(&mut self, task: &Task, parent: usize) {
        let here = task.place_field.read(&self.current) as usize;
        for operator in 0..task.actions.len() {
            let Some(price) = self.request.prices[operator] else { continue };
            if !applies(task, operator, &self.current) {
                continue;
            }
            let packed = &task.packed[operator];
            for ((next, word), masks) in
                self.next.iter_mut().zip(&self.current).zip(&task.masks[operator * task.words..])
            {
                *next = word & !masks.cleared | masks.set;
            }
            for &(slot, amount) in &packed.adds {
                let sum = slot.field.read(&self.next).saturating_add(amount);
                slot.field.write(&mut self.next, sum.clamp(slot.least, slot.most));
            }
            let walk = if packed.place == 0 { 0 } else { self.request.walk(here, packed.place, price) };
            let cost = self.nodes[parent].cost + u64::from(price.fixed) + u64::from(walk);

            let number = self.visited.number(&self.next);
            if number == self.nodes.len() {
                let estimate = self.estimator.estimate(task, &self.request, &self.next);
                self.nodes.push(Node { cost: NEVER, estimate, parent: 0, operator: 0 });
            }
            let node = &mut self.nodes[number];
            if cost < node.cost && node.estimate != NEVER {
                *node = Node { cost, parent: parent as u32, operator: operator as u32, ..*node };
                self.open.push((Reverse(cost + node.estimate), cost, Reverse(number as u32)));
            }
        }
    }

    pub(crate) fn expanded(&self) -> u32 {
        self.expanded
    }

    /// After [`Progress::Found`]: each step and its cost, from the last to the first.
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
            let Node { cost, estimate, parent, operator } = self.nodes[index];
            let from = (index != 0)
                .then(|| (kept.partition_point(|&node| node < parent as usize), task.actions[operator as usize]));
            SearchNode { from, cost, estimate, on_plan: plan.contains(&index) }
        };
        kept.iter().map(describe).collect()
    }

    /// After [`Progress::Unreachable`]: the goal's conditions that are out of reach, and the
    /// conditions behind them that no usable action supplies.
    pub(crate) fn blockers(&self, task: &Task) -> (Vec<Need>, Vec<Need>) {
        self.estimator.blockers(task, &self.request)
    }
}

impl Request {
    fn walk(&self, from: usize, to: usize, price: Price) -> u32 {
        match (self.points[from], self.points[to]) {
            (Some([x0, y0]), Some([x1, y1])) => {
                let (dx, dy) = (x1 - x0, y1 - y0);
                // Rounding up keeps a walk in two legs from being cheaper than the same walk in one.
                ((dx * dx + dy * dy).sqrt() * price.per_distance).ceil() as u32
            }
            _ => 0,
        }
    }
}

#[inline]
fn applies(task: &Task, operator: usize, state: &[u64]) -> bool {
    state.iter().zip(&task.masks[operator * task.words..]).all(|(word, masks)| word & masks.tested == masks.wanted)
        && task.packed[operator].slow_needs.iter().all(|&atom| {
            let atom = &task.atoms[atom];
            atom.need.holds(atom.field.read(state))
        })
}
