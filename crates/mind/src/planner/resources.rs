//! The heuristic for a task with counters: a bill of materials, expanded backward from the goal,
//! plus the travel.
//!
//! The bill has only what every producer of an item needs, so the heuristic is admissible.

use super::h_max::INFINITE_COST;
use super::recipes::{Ingredient, Recipes};
use super::task::PlanningTask;
use super::{Price, SearchRequest};

/// Keeps a floating-point error from rounding a whole number up to the next.
const EPSILON: f64 = 1e-6;
/// Keeps sums far from overflow. A lower bound may always be lowered.
const MAX_BOUND: f64 = 1e12;

/// The least of some input or cost that producing an item takes: for each batch, and for each
/// piece.
#[derive(Clone, Copy, Debug)]
struct Rate {
    per_batch: f64,
    per_piece: f64,
}

impl Rate {
    /// The lowest rates among `producers`, each given as what it takes and how many it produces.
    fn least(producers: impl Iterator<Item = (f64, u32)>) -> Self {
        producers.fold(
            Self {
                per_batch: MAX_BOUND,
                per_piece: MAX_BOUND,
            },
            |least, (consumed, produced)| Self {
                per_batch: least.per_batch.min(consumed),
                per_piece: least.per_piece.min(consumed / f64::from(produced)),
            },
        )
    }

    fn times(self, batches: f64, pieces: f64) -> f64 {
        (self.per_batch * batches)
            .max(self.per_piece * pieces)
            .min(MAX_BOUND)
    }
}

/// How an item is produced, by the operators that one search can use.
#[derive(Clone, Debug)]
struct Production {
    /// 0 if nothing produces the item.
    largest_batch: u32,
    cost: Rate,
    /// Each item that all the producers need, with how many there must be and how many are
    /// consumed.
    inputs: Vec<(usize, i32, Rate)>,
    only_producer: Option<usize>,
    /// The place that all the producers walk to, or 0.
    place: usize,
}

#[derive(Clone, Copy, Debug)]
struct Demand {
    at_once: f64,
    consumed: f64,
    left_over: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ResourceHeuristic {
    productions: Vec<Production>,
    /// Items in topological order, each before its ingredients. The back edge of a cycle is left
    /// out.
    order: Vec<usize>,
    /// The price of all walks, if they share one and their ends are known. No detour can then be a
    /// short cut.
    walk_price: Option<Price>,
    demands: Vec<Demand>,
    /// The items that had to be produced at the last estimate.
    missing: Vec<usize>,
    /// For Prim's algorithm: the places that are not in the tree yet, each with its cheapest edge
    /// so far.
    unvisited: Vec<(usize, u32)>,
}

impl ResourceHeuristic {
    pub fn prepare(&mut self, task: &PlanningTask, recipes: &Recipes, request: &SearchRequest) {
        self.productions.clear();
        self.productions.extend(
            (0..recipes.items.len()).map(|item| Production::of(item, task, recipes, request)),
        );
        self.order.clear();
        let mut visited = vec![false; self.productions.len()];
        for wanted in &recipes.all[task.goal()].inputs {
            self.visit(wanted.item, &mut visited);
        }
        self.order.reverse();
        let usable = task
            .packed
            .iter()
            .zip(&request.prices)
            .filter_map(|(packed, price)| Some((packed.place, (*price)?)));
        let walks = usable.filter(|&(place, _)| place > 0);
        self.walk_price = walks
            .clone()
            .next()
            .map(|(_, price)| price)
            .filter(|first| {
                walks.clone().all(|(place, price)| {
                    price.per_distance == first.per_distance && request.points[place].is_some()
                })
            });
    }

    fn visit(&mut self, item: usize, visited: &mut [bool]) {
        if !std::mem::replace(&mut visited[item], true) {
            for input in 0..self.productions[item].inputs.len() {
                self.visit(self.productions[item].inputs[input].0, visited);
            }
            self.order.push(item);
        }
    }

    /// Raises `estimate` to this heuristic's if the task has recipes, and then weights it by the
    /// goal's `near_enough`.
    #[inline(always)]
    pub fn refine(
        &mut self,
        estimate: u64,
        task: &PlanningTask,
        request: &SearchRequest,
        state: &[u64],
        work: &mut u64,
    ) -> u64 {
        let estimate = match &task.recipes {
            Some(recipes) if estimate != INFINITE_COST => {
                estimate.max(self.estimate(task, recipes, request, state, work))
            }
            _ => estimate,
        };
        if task.near_enough == 0.0 || estimate == INFINITE_COST {
            return estimate;
        }
        estimate + (estimate as f64 * f64::from(task.near_enough)).min(MAX_BOUND) as u64
    }

    /// A lower bound on the cost from `state` to the goal, or [`INFINITE_COST`].
    fn estimate(
        &mut self,
        task: &PlanningTask,
        recipes: &Recipes,
        request: &SearchRequest,
        state: &[u64],
        work: &mut u64,
    ) -> u64 {
        let Some(cost) = self.production_cost(task, recipes, state, work) else {
            return INFINITE_COST;
        };
        (cost - EPSILON).ceil() as u64
            + self.travel_bound(task.place_field.read(state) as usize, request, work)
    }

    /// The operators that every plan contains, from the state of the last
    /// [`Self::production_cost`].
    pub fn action_landmarks(&self) -> impl Iterator<Item = usize> {
        self.missing
            .iter()
            .filter_map(|&item| self.productions[item].only_producer)
    }

    pub fn has_uniform_walk_price(&self) -> bool {
        self.walk_price.is_some()
    }

    /// A lower bound on the cost of producing what the goal needs. `None` if a missing item has no
    /// producer.
    pub fn production_cost(
        &mut self,
        task: &PlanningTask,
        recipes: &Recipes,
        state: &[u64],
        work: &mut u64,
    ) -> Option<f64> {
        self.missing.clear();
        self.demands.clear();
        self.demands.resize(
            self.productions.len(),
            Demand {
                at_once: f64::MIN,
                consumed: 0.0,
                left_over: 0.0,
            },
        );
        for &Ingredient { item, needed, .. } in &recipes.all[task.goal()].inputs {
            self.demands[item] = Demand {
                at_once: needed.into(),
                consumed: 0.0,
                left_over: needed.max(0).into(),
            };
        }
        let mut cost = 0.0;
        for &item in &self.order {
            let production = &self.productions[item];
            *work += 1 + production.inputs.len() as u64;
            let stock = recipes.items[item].stock(task, state);
            let Demand {
                at_once,
                consumed,
                left_over,
            } = self.demands[item];
            let wanted = if consumed > 0.0 {
                at_once.max(consumed + left_over)
            } else {
                at_once
            };
            let pieces = (wanted - stock - EPSILON).ceil();
            if pieces <= 0.0 {
                continue;
            }
            if production.largest_batch == 0 {
                return None;
            }
            let batches = (pieces / f64::from(production.largest_batch)).ceil();
            cost += production.cost.times(batches, pieces);
            for &(input, needed, used) in &production.inputs {
                let demand = &mut self.demands[input];
                demand.at_once = demand.at_once.max(needed.into());
                demand.consumed += used.times(batches, pieces);
            }
            self.missing.push(item);
        }
        Some(cost)
    }

    /// The minimum spanning tree of the places where something must be produced. No tour of them is
    /// shorter.
    fn travel_bound(&mut self, mut here: usize, request: &SearchRequest, work: &mut u64) -> u64 {
        let Some(walk_price) = self.walk_price else {
            return 0;
        };
        self.unvisited.clear();
        let places = self
            .missing
            .iter()
            .map(|&item| self.productions[item].place)
            .filter(|&place| place > 0);
        self.unvisited.extend(places.map(|place| (place, u32::MAX)));
        let mut length = 0;
        loop {
            *work += self.unvisited.len() as u64;
            self.unvisited.retain(|&(place, _)| place != here);
            for (place, link) in &mut self.unvisited {
                *link = request.walk_cost(here, *place, walk_price).min(*link);
            }
            let Some(&(nearest, link)) = self.unvisited.iter().min_by_key(|(_, link)| *link) else {
                return length;
            };
            length += u64::from(link);
            here = nearest;
        }
    }
}

impl Production {
    fn of(item: usize, task: &PlanningTask, recipes: &Recipes, request: &SearchRequest) -> Self {
        let producers = recipes.items[item]
            .producers
            .iter()
            .copied()
            .filter(|&(producer, _)| request.prices[producer].is_some());
        let first = producers.clone().next().map(|(producer, _)| producer);
        let inputs = first.iter().flat_map(|&first| &recipes.all[first].inputs);
        let place = first.map_or(0, |first| task.packed[first].place);
        let fixed_cost = |producer: usize| request.prices[producer].map_or(0, |price| price.fixed);
        Self {
            largest_batch: producers
                .clone()
                .map(|(_, produced)| produced)
                .max()
                .unwrap_or(0),
            cost: lowest_rate(item, recipes, producers.clone(), fixed_cost),
            inputs: inputs
                .filter_map(|input| shared_input(item, input.item, recipes, producers.clone()))
                .collect(),
            only_producer: first.filter(|_| producers.clone().count() == 1),
            place: if producers
                .clone()
                .all(|(producer, _)| task.packed[producer].place == place)
            {
                place
            } else {
                0
            },
        }
    }
}

/// The lowest rate at which `producers` spend something on `item`. What each spends is split among
/// its products.
fn lowest_rate(
    item: usize,
    recipes: &Recipes,
    producers: impl Iterator<Item = (usize, u32)>,
    spent_by: impl Fn(usize) -> u32,
) -> Rate {
    Rate::least(producers.map(|(producer, produced)| {
        let products = &recipes.all[producer].products;
        (
            if products.contains(&item) {
                f64::from(spent_by(producer)) / products.len() as f64
            } else {
                0.0
            },
            produced,
        )
    }))
}

/// The entry of [`Production::inputs`] for `ingredient`, if all the `producers` of `item` need it.
fn shared_input(
    item: usize,
    ingredient: usize,
    recipes: &Recipes,
    producers: impl Iterator<Item = (usize, u32)> + Clone,
) -> Option<(usize, i32, Rate)> {
    let input_of = |producer: usize| {
        recipes.all[producer]
            .inputs
            .iter()
            .find(|input| input.item == ingredient)
    };
    let needed = producers
        .clone()
        .try_fold(i32::MAX, |least, (producer, _)| {
            Some(least.min(input_of(producer)?.needed))
        })?;
    let consumed = lowest_rate(item, recipes, producers, |producer| {
        input_of(producer).map_or(0, |input| input.used)
    });
    Some((ingredient, needed, consumed))
}
