//! A* over facts. The planner finds a cheapest plan, or one near enough, reuses its memory, and can
//! pause and resume.
//!
//! | Module | Job |
//! |---|---|
//! | `relevance`, `task` | Keep the operators that can help a goal, and pack states into words. |
//! | `landmarks`, `bitset`, `h_max` | Heuristics: landmarks for every task, and h_max for large ones. |
//! | `recipes`, `resources`, `pruning` | A further heuristic and successor pruning, for tasks with counters. |
//! | `closed_set` | Detects states that have been generated before. |

mod bitset;
mod closed_set;
mod h_max;
mod landmarks;
mod pruning;
mod recipes;
mod relevance;
mod resources;
mod task;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use self::bitset::TaskBitset;
use self::closed_set::ClosedSet;
use self::h_max::{HMaxHeuristic, INFINITE_COST};
use self::pruning::SuccessorPruning;
pub(crate) use self::relevance::{Operator, OperatorIndex};
use self::resources::ResourceHeuristic;
use self::task::PackedOperator;
pub(crate) use self::task::PlanningTask;
use crate::blackboard::ChoiceMemory;
use crate::facts::Need;
use crate::{ActionId, SearchNode};

const BYTES_PER_NODE: usize = 72;
/// Only a search that has expanded this many nodes spends time on spotting dead ends.
const DEAD_END_CHECK_AFTER: u32 = 200;

/// The work of one look-up in the closed set, which is mostly a wait for memory.
const LOOKUP_WORK: u64 = 40;

/// When a search gives up. Both limits are counted, not measured, so that every machine gives the
/// same answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchLimits {
    /// About one for each action, condition or word of a state that is looked at.
    pub work: u64,
    pub bytes: usize,
}

/// What an action costs in one search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Price {
    pub fixed: u32,
    /// Added for each unit of length from where the previous walk ended.
    pub per_distance: f32,
}

/// All that one search depends on, apart from its task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename = "Request")]
pub(crate) struct SearchRequest {
    /// A value for each of the task's facts.
    pub start: Vec<i32>,
    /// A price for each of the task's actions; `None` rules the action out.
    pub prices: Vec<Option<Price>>,
    /// Where the character stands, then each of the task's places.
    pub points: Vec<Option<[f32; 2]>>,
    /// For each point, its third coordinate minus the character's. Empty if all the points are
    /// level.
    #[serde(skip)]
    pub heights: Vec<f32>,
    /// Each atom's share of the costs, for the landmark heuristic. If this is empty, the search
    /// fills it in.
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
    /// The search has reached one of its [`SearchLimits`].
    TooLarge,
}

#[derive(Clone, Copy, Debug)]
struct PlannerNode {
    cost: u64,
    estimate: u64,
    /// The atoms that hold, if the task has a bitset.
    true_atoms: u64,
    parent: u32,
    operator: u16,
    /// The first operator that has not been tried on this node, since a node may be expanded in
    /// parts.
    next_operator: u16,
}

impl PlannerNode {
    /// The order of the open list: lowest f first, then lowest h, then the oldest node.
    #[inline]
    fn key(&self, id: usize) -> u128 {
        u128::from(self.cost + self.estimate) << 64
            | u128::from(self.estimate.min(u32::MAX.into()) << 32 | id as u64)
    }
}

/// The memory that searches work in. Keep one for each thread, and planning soon stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// A blackboard chooses among its candidates in this.
    pub(crate) choice_memory: ChoiceMemory,
    pub(crate) request: SearchRequest,
    closed_set: ClosedSet,
    nodes: Vec<PlannerNode>,
    /// The open list, as keys from [`PlannerNode::key`].
    open: BinaryHeap<Reverse<u128>>,
    /// A key that is less than all those in `open`, and so skips the heap.
    next_key: Option<u128>,
    h_max: HMaxHeuristic,
    resources: ResourceHeuristic,
    pruning: SuccessorPruning,
    current: Vec<u64>,
    next: Vec<u64>,
    expanded: u32,
    work: u64,
    /// The id of the goal state, after [`SearchStatus::Found`].
    found: usize,
}

impl Planner {
    /// Starts a search for `self.request`, and expands at most `budget` nodes.
    pub(crate) fn search(&mut self, task: &PlanningTask, budget: u32) -> SearchStatus {
        self.closed_set.clear();
        self.nodes.clear();
        self.open.clear();
        self.expanded = 0;
        self.work = 0;
        self.request.partition_costs(task);
        task.pack_state(&self.request.start, &mut self.current);
        self.next.resize(task.words, 0);
        let mut start = PlannerNode {
            cost: 0,
            estimate: 0,
            true_atoms: 0,
            parent: 0,
            operator: 0,
            next_operator: 0,
        };
        start.estimate = match &task.bitset {
            Some(bitset) => {
                start.true_atoms = TaskBitset::true_atoms(
                    task,
                    u64::MAX.unbounded_shr(64 - task.atoms.len() as u32),
                    &self.current,
                );
                if bitset.has_relaxed_plan(&self.request.prices, start.true_atoms, &mut self.work) {
                    bitset.estimate(task, &self.request, start.true_atoms, &self.current)
                } else {
                    self.h_max
                        .estimate(task, &self.request, &self.current, &mut self.work)
                }
            }
            None => self
                .h_max
                .estimate(task, &self.request, &self.current, &mut self.work),
        };
        if start.estimate == INFINITE_COST {
            return SearchStatus::Unreachable;
        }
        if let Some(recipes) = &task.recipes {
            self.resources.prepare(task, recipes, &self.request);
        }
        start.estimate = self.resources.refine(
            start.estimate,
            task,
            &self.request,
            &self.current,
            &mut self.work,
        );
        if start.estimate == INFINITE_COST {
            return SearchStatus::Exhausted;
        }
        self.closed_set.intern(&self.current);
        self.nodes.push(start);
        self.next_key = Some(start.key(0));
        self.resume(task, budget)
    }

    /// Expands at most `budget` more nodes.
    pub(crate) fn resume(&mut self, task: &PlanningTask, budget: u32) -> SearchStatus {
        // With the width of a state known to the compiler, the loops over its words fold away.
        match task.words {
            1 => self.run(task, budget, 1),
            2 => self.run(task, budget, 2),
            words => self.run(task, budget, words),
        }
    }

    #[inline(always)]
    fn run(&mut self, task: &PlanningTask, budget: u32, words: usize) -> SearchStatus {
        let stop = self.expanded.saturating_add(budget);
        let max_nodes = task.limits.bytes / (BYTES_PER_NODE + words * size_of::<u64>());
        while self.expanded < stop {
            let Some(key) = self.next_key.take().or_else(|| Some(self.open.pop()?.0)) else {
                return SearchStatus::Exhausted;
            };
            let id = key as u32 as usize;
            let node = self.nodes[id];
            if key != node.key(id) {
                continue;
            }
            self.expanded += 1;
            self.current[..words].copy_from_slice(self.closed_set.state(id, words));
            if is_applicable(task, task.goal(), &self.current[..words], node.true_atoms) {
                self.found = id;
                return SearchStatus::Found;
            }
            let dead_end = |bitset: &TaskBitset| {
                self.expanded > DEAD_END_CHECK_AFTER
                    && !bitset.has_relaxed_plan(
                        &self.request.prices,
                        node.true_atoms,
                        &mut self.work,
                    )
            };
            if !task.bitset.as_deref().is_some_and(dead_end) {
                self.next_key = self.expand(task, id, words);
            }
            if self.nodes.len().max(self.open.len()) > max_nodes || self.work > task.limits.work {
                return SearchStatus::TooLarge;
            }
        }
        SearchStatus::Paused
    }

    /// Returns the key of a child that is to be expanded next, and so need not be queued.
    #[inline(always)]
    fn expand(&mut self, task: &PlanningTask, parent: usize, words: usize) -> Option<u128> {
        let current = &self.current[..words];
        let next = &mut self.next[..words];
        let from = self.nodes[parent];
        self.work += task.expansion_work;
        if let Some(recipes) = task.recipes.as_deref() {
            self.resources
                .production_cost(task, recipes, current, &mut self.work);
            let can_apply = |operator| is_applicable(task, operator, current, from.true_atoms);
            self.pruning.prune(
                task,
                recipes,
                &self.request,
                &self.resources,
                current,
                can_apply,
            );
        }
        for (operator, price) in self
            .request
            .prices
            .iter()
            .enumerate()
            .skip(from.next_operator.into())
        {
            let Some(price) = *price else { continue };
            if !is_applicable(task, operator, current, from.true_atoms)
                || task.recipes.is_some() && !self.pruning.is_kept[operator]
            {
                continue;
            }
            let packed = &task.packed[operator];
            for ((next, word), masks) in next
                .iter_mut()
                .zip(current)
                .zip(&task.masks[operator * words..][..words])
            {
                *next = word & !masks.cleared | masks.set;
            }
            for &(slot, amount) in &packed.adds {
                let sum = slot.field.read(next).saturating_add(amount);
                slot.field.write(next, sum.clamp(slot.min, slot.max));
            }
            let walk = if packed.place == 0 {
                0
            } else {
                self.request
                    .walk_cost(task.place_field.read(current) as usize, packed.place, price)
            };
            let cost = from.cost + u64::from(price.fixed) + u64::from(walk);

            self.work += LOOKUP_WORK + (2 * words + packed.adds.len()) as u64;
            let id = self.closed_set.intern(next);
            if id == self.nodes.len() {
                let (true_atoms, estimate) = match &task.bitset {
                    Some(bitset) => {
                        let effects = &bitset.operators[operator];
                        let true_atoms = from.true_atoms & !effects.affects
                            | effects.makes_true
                            | TaskBitset::true_atoms(task, effects.affected_counters, next);
                        (
                            true_atoms,
                            bitset.estimate(task, &self.request, true_atoms, next),
                        )
                    }
                    None if self.work > task.limits.work => return None,
                    None => (
                        0,
                        self.h_max
                            .estimate(task, &self.request, next, &mut self.work),
                    ),
                };
                let estimate =
                    self.resources
                        .refine(estimate, task, &self.request, next, &mut self.work);
                self.nodes.push(PlannerNode {
                    cost: INFINITE_COST,
                    estimate,
                    true_atoms,
                    parent: 0,
                    operator: 0,
                    next_operator: 0,
                });
            }
            let node = &mut self.nodes[id];
            if cost < node.cost && node.estimate != INFINITE_COST {
                *node = PlannerNode {
                    cost,
                    parent: parent as u32,
                    operator: operator as u16,
                    next_operator: 0,
                    ..*node
                };
                let key = node.key(id);
                // Partial expansion: a child that is as promising as its parent goes next, and the
                // parent is queued again in case that child is a dead end.
                if key < from.key(parent) {
                    self.nodes[parent].next_operator = operator as u16 + 1;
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
    pub(crate) fn steps_backward<'a>(
        &'a self,
        task: &'a PlanningTask,
    ) -> impl Iterator<Item = (ActionId, u64)> + 'a {
        std::iter::successors(Some(self.found), |&node| {
            Some(self.nodes[node].parent as usize)
        })
        .take_while(|&node| node != 0)
        .map(|node| self.nodes[node])
        .map(|node| {
            (
                task.actions[node.operator as usize],
                node.cost - self.nodes[node.parent as usize].cost,
            )
        })
    }

    /// The states that the last search generated, without the dead ends.
    pub(crate) fn generated_nodes(&self, task: &PlanningTask, found: bool) -> Vec<SearchNode> {
        let kept: Vec<usize> = (0..self.nodes.len())
            .filter(|&node| self.nodes[node].cost != INFINITE_COST)
            .collect();
        let plan = std::iter::successors(found.then_some(self.found), |&node| {
            (node != 0).then_some(self.nodes[node].parent as usize)
        });
        let plan: Vec<usize> = plan.collect();
        let describe = |&index: &usize| {
            let PlannerNode {
                cost,
                estimate,
                parent,
                operator,
                ..
            } = self.nodes[index];
            let from = (index != 0).then(|| {
                (
                    kept.partition_point(|&node| node < parent as usize),
                    task.actions[operator as usize],
                )
            });
            SearchNode {
                from,
                cost,
                estimate,
                on_plan: plan.contains(&index),
            }
        };
        kept.iter().map(describe).collect()
    }

    /// After [`SearchStatus::Unreachable`]: the goal's conditions that are out of reach, and the
    /// conditions behind them that no usable action supplies.
    pub(crate) fn blockers(&self, task: &PlanningTask) -> (Vec<Need>, Vec<Need>) {
        self.h_max.blockers(task, &self.request)
    }
}

impl SearchRequest {
    pub fn partition_costs(&mut self, task: &PlanningTask) {
        if self.shares.is_empty() {
            landmarks::partition_costs(task, &self.prices, &mut self.shares);
        }
    }

    fn walk_cost(&self, from: usize, to: usize, price: Price) -> u32 {
        match (self.points[from], self.points[to]) {
            (Some([x0, y0]), Some([x1, y1])) => {
                let dx = x1 - x0;
                let dy = y1 - y0;
                let dz = if self.heights.is_empty() {
                    0.0
                } else {
                    self.heights[to] - self.heights[from]
                };
                // Rounding up keeps a walk in two legs from being cheaper than the same walk in
                // one.
                ((dx * dx + dy * dy + dz * dz).sqrt() * price.per_distance).ceil() as u32
            }
            _ => 0,
        }
    }
}

#[inline(always)]
fn is_applicable(task: &PlanningTask, operator: usize, state: &[u64], true_atoms: u64) -> bool {
    match &task.bitset {
        Some(bitset) => bitset.operators[operator].needs & !true_atoms == 0,
        None => is_applicable_without_bitset(task, operator, state),
    }
}

/// Kept apart, so that the loop over a small task's actions stays small.
#[inline(never)]
fn is_applicable_without_bitset(task: &PlanningTask, operator: usize, state: &[u64]) -> bool {
    let PackedOperator {
        needs,
        achieves,
        adds,
        place,
        ..
    } = &task.packed[operator];
    let holds = |&atom: &usize| {
        task.atoms[atom]
            .need
            .holds(task.atoms[atom].field.read(state))
    };
    // Building a large state is costly, and an operator that achieves only what already holds leads
    // nowhere new.
    needs.iter().all(holds)
        && !(adds.is_empty()
            && *place == 0
            && achieves.iter().all(holds)
            && operator != task.goal())
}
