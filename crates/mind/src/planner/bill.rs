//! The estimate for a task with counters: a bill of materials, worked back from the goal, and the walks that it takes.
//!
//! Only what every maker of an item needs is put on the bill, so it never comes to too much.

use super::estimate::NEVER;
use super::recipes::{Input, Recipes};
use super::task::Task;
use super::{Price, Request};

/// Keeps rounding from adding one to a whole number.
const HAIR: f64 = 1e-6;
/// Keeps sums far from overflow. A lower bound may always be lowered.
const CAP: f64 = 1e12;

/// The least that making some item takes of something: each time that it is made, and for each one that is made.
#[derive(Clone, Copy, Debug)]
struct Rate {
    per_batch: f64,
    per_piece: f64,
}

impl Rate {
    /// From what each maker takes, and how many it makes.
    fn least(makers: impl Iterator<Item = (f64, u32)>) -> Self {
        makers.fold(Self { per_batch: CAP, per_piece: CAP }, |least, (taken, made)| Self {
            per_batch: least.per_batch.min(taken),
            per_piece: least.per_piece.min(taken / f64::from(made)),
        })
    }

    fn times(self, batches: f64, pieces: f64) -> f64 {
        (self.per_batch * batches).max(self.per_piece * pieces).min(CAP)
    }
}

/// How an item is made, by the actions that one search can use.
#[derive(Clone, Debug)]
struct Line {
    /// 0 if nothing makes it.
    largest_batch: u32,
    cost: Rate,
    /// Each item that all its makers need, with how many there must be and how many are used up.
    inputs: Vec<(usize, i32, Rate)>,
    only_maker: Option<usize>,
    /// Where all its makers walk to, or 0.
    place: usize,
}

#[derive(Clone, Copy, Debug)]
struct Demand {
    at_once: f64,
    used_up: f64,
    left_over: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bill {
    lines: Vec<Line>,
    /// Items, each before what it is made from. Where they go in a circle, the way back is left out.
    order: Vec<usize>,
    /// The price of all walks, if they have one and their ends are known, so that no detour is a short cut.
    pace: Option<Price>,
    demands: Vec<Demand>,
    /// The items that were lacking at the last estimate.
    lacking: Vec<usize>,
    /// Places still to be joined up, each with its cheapest link so far.
    unvisited: Vec<(usize, u32)>,
}

impl Bill {
    pub fn prepare(&mut self, task: &Task, recipes: &Recipes, request: &Request) {
        self.lines.clear();
        self.lines.extend((0..recipes.items.len()).map(|item| line(item, task, recipes, request)));
        self.order.clear();
        let mut visited = vec![false; self.lines.len()];
        for wanted in &recipes.all[task.goal()].inputs {
            self.visit(wanted.item, &mut visited);
        }
        self.order.reverse();
        let usable =
            task.packed.iter().zip(&request.prices).filter_map(|(packed, price)| Some((packed.place, (*price)?)));
        let walks = usable.filter(|&(place, _)| place > 0);
        self.pace = walks.clone().next().map(|(_, price)| price).filter(|first| {
            walks
                .clone()
                .all(|(place, price)| price.per_distance == first.per_distance && request.points[place].is_some())
        });
    }

    fn visit(&mut self, item: usize, visited: &mut [bool]) {
        if !std::mem::replace(&mut visited[item], true) {
            for input in 0..self.lines[item].inputs.len() {
                self.visit(self.lines[item].inputs[input].0, visited);
            }
            self.order.push(item);
        }
    }

    /// `estimate` raised to the bill for `state`, if the task has one, and then as far as its goal allows.
    #[inline(always)]
    pub fn sharpen(&mut self, estimate: u64, task: &Task, request: &Request, state: &[u64], work: &mut u64) -> u64 {
        let estimate = match &task.recipes {
            Some(recipes) if estimate != NEVER => estimate.max(self.estimate(task, recipes, request, state, work)),
            _ => estimate,
        };
        if task.near_enough == 0.0 || estimate == NEVER {
            return estimate;
        }
        estimate + (estimate as f64 * f64::from(task.near_enough)).min(CAP) as u64
    }

    /// A lower bound on the cost from `state` to the goal, or [`NEVER`].
    fn estimate(&mut self, task: &Task, recipes: &Recipes, request: &Request, state: &[u64], work: &mut u64) -> u64 {
        let Some(cost) = self.add_up(task, recipes, state, work) else { return NEVER };
        (cost - HAIR).ceil() as u64 + self.walks(task.place_field.read(state) as usize, request, work)
    }

    /// The actions that no plan can do without, from the state that was last added up.
    pub fn indispensable(&self) -> impl Iterator<Item = usize> {
        self.lacking.iter().filter_map(|&item| self.lines[item].only_maker)
    }

    pub fn has_one_pace(&self) -> bool {
        self.pace.is_some()
    }

    /// `None` if something is lacking that nothing makes.
    pub fn add_up(&mut self, task: &Task, recipes: &Recipes, state: &[u64], work: &mut u64) -> Option<f64> {
        self.lacking.clear();
        self.demands.clear();
        self.demands.resize(self.lines.len(), Demand { at_once: f64::MIN, used_up: 0.0, left_over: 0.0 });
        for &Input { item, needed, .. } in &recipes.all[task.goal()].inputs {
            self.demands[item] = Demand { at_once: needed.into(), used_up: 0.0, left_over: needed.max(0).into() };
        }
        let mut cost = 0.0;
        for &item in &self.order {
            let line = &self.lines[item];
            *work += 1 + line.inputs.len() as u64;
            let stock = recipes.items[item].stock(task, state);
            let Demand { at_once, used_up, left_over } = self.demands[item];
            let wanted = if used_up > 0.0 { at_once.max(used_up + left_over) } else { at_once };
            let pieces = (wanted - stock - HAIR).ceil();
            if pieces <= 0.0 {
                continue;
            }
            if line.largest_batch == 0 {
                return None;
            }
            let batches = (pieces / f64::from(line.largest_batch)).ceil();
            cost += line.cost.times(batches, pieces);
            for &(input, needed, used) in &line.inputs {
                let demand = &mut self.demands[input];
                demand.at_once = demand.at_once.max(needed.into());
                demand.used_up += used.times(batches, pieces);
            }
            self.lacking.push(item);
        }
        Some(cost)
    }

    /// No tour of the places where something must be made is shorter than the shortest tree that joins them.
    fn walks(&mut self, mut here: usize, request: &Request, work: &mut u64) -> u64 {
        let Some(pace) = self.pace else { return 0 };
        self.unvisited.clear();
        let places = self.lacking.iter().map(|&item| self.lines[item].place).filter(|&place| place > 0);
        self.unvisited.extend(places.map(|place| (place, u32::MAX)));
        let mut length = 0;
        loop {
            *work += self.unvisited.len() as u64;
            self.unvisited.retain(|&(place, _)| place != here);
            for (place, link) in &mut self.unvisited {
                *link = request.walk(here, *place, pace).min(*link);
            }
            let Some(&(nearest, link)) = self.unvisited.iter().min_by_key(|(_, link)| *link) else { return length };
            length += u64::from(link);
            here = nearest;
        }
    }
}

fn line(item: usize, task: &Task, recipes: &Recipes, request: &Request) -> Line {
    let makers = recipes.items[item].makers.iter().copied().filter(|&(maker, _)| request.prices[maker].is_some());
    let rate = |taken: &dyn Fn(usize) -> u32| {
        Rate::least(makers.clone().map(|(maker, made)| {
            let products = &recipes.all[maker].products;
            (if products.contains(&item) { f64::from(taken(maker)) / products.len() as f64 } else { 0.0 }, made)
        }))
    };
    let first = makers.clone().next().map(|(maker, _)| maker);
    let shared = |&Input { item: wanted, .. }: &Input| {
        let own = |maker: usize| recipes.all[maker].inputs.iter().find(|input| input.item == wanted);
        let needed = makers.clone().try_fold(i32::MAX, |least, (maker, _)| Some(least.min(own(maker)?.needed)))?;
        Some((wanted, needed, rate(&|maker| own(maker).map_or(0, |input| input.used))))
    };
    let place = first.map_or(0, |first| task.packed[first].place);
    Line {
        largest_batch: makers.clone().map(|(_, made)| made).max().unwrap_or(0),
        cost: rate(&|maker| request.prices[maker].map_or(0, |price| price.fixed)),
        inputs: first.iter().flat_map(|&first| &recipes.all[first].inputs).filter_map(shared).collect(),
        only_maker: first.filter(|_| makers.clone().count() == 1),
        place: if makers.clone().all(|(maker, _)| task.packed[maker].place == place) { place } else { 0 },
    }
}
