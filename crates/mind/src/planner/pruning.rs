//! Successor pruning for a task with counters. Some cheapest plan always starts with one of the
//! operators that are kept.
//!
//! Only so much of an item can be of use, so operators that would produce more are pruned. An
//! action landmark (an operator that every plan contains) that interferes with no other operator is
//! best applied at once, so all the others are then pruned.

use super::SearchRequest;
use super::recipes::Recipes;
use super::resources::ResourceHeuristic;
use super::task::PlanningTask;

#[derive(Clone, Debug, Default)]
pub(super) struct SuccessorPruning {
    /// For each operator, whether it survives pruning.
    pub is_kept: Vec<bool>,
    /// For each item, the largest amount that can be of use.
    max_useful_amounts: Vec<f64>,
    /// For each operator, the largest number of times that applying it can be of use.
    max_useful_runs: Vec<f64>,
}

impl SuccessorPruning {
    /// Fills in `is_kept` for `state`. Call [`ResourceHeuristic::production_cost`] for that state
    /// first.
    pub fn prune(
        &mut self,
        task: &PlanningTask,
        recipes: &Recipes,
        request: &SearchRequest,
        resources: &ResourceHeuristic,
        state: &[u64],
        is_applicable: impl Fn(usize) -> bool,
    ) {
        self.find_useful_bounds(
            task,
            recipes,
            request,
            resources.has_uniform_walk_price(),
            state,
        );
        let here = if resources.has_uniform_walk_price() {
            task.place_field.read(state) as usize
        } else {
            0
        };
        let forced = resources.action_landmarks().find(|&operator| {
            recipes.all[operator].is_independent
                && [0, here].contains(&task.packed[operator].place)
                && is_applicable(operator)
                && self.can_spare_inputs(operator, task, recipes, state)
        });
        let is_kept = |operator: usize| {
            forced.map_or(self.max_useful_runs[operator] > 0.0, |forced| {
                forced == operator
            })
        };
        self.is_kept.clear();
        self.is_kept.extend((0..task.goal()).map(is_kept));
    }

    /// Whether each item that `operator` consumes is either in full supply or needed by no other
    /// operator.
    fn can_spare_inputs(
        &self,
        operator: usize,
        task: &PlanningTask,
        recipes: &Recipes,
        state: &[u64],
    ) -> bool {
        recipes.all[operator].consumes.iter().all(|&(item, _)| {
            let mut consumers = (0..task.goal()).filter(|&other| {
                recipes.all[other]
                    .inputs
                    .iter()
                    .any(|input| input.item == item)
            });
            recipes.items[item].stock(task, state) >= self.max_useful_amounts[item]
                || consumers.all(|other| other == operator)
        })
    }

    fn find_useful_bounds(
        &mut self,
        task: &PlanningTask,
        recipes: &Recipes,
        request: &SearchRequest,
        has_uniform_walk_price: bool,
        state: &[u64],
    ) {
        self.max_useful_amounts.clear();
        self.max_useful_amounts
            .extend(recipes.items.iter().map(|item| f64::from(item.headroom)));
        self.max_useful_runs.clear();
        self.max_useful_runs.resize(task.goal(), f64::INFINITY);
        for &operator in &recipes.bounded {
            let batches = |&(item, produced): &(usize, u32)| {
                ((self.max_useful_amounts[item] - recipes.items[item].stock(task, state))
                    / f64::from(produced))
                .ceil()
            };
            // When walks have different prices, an otherwise needless walk can be a short cut.
            self.max_useful_runs[operator] = match request.prices[operator] {
                None => 0.0,
                Some(_) if task.packed[operator].place > 0 && !has_uniform_walk_price => {
                    f64::INFINITY
                }
                Some(_) => recipes.all[operator]
                    .produces
                    .iter()
                    .map(batches)
                    .fold(0.0, f64::max),
            };
            for &(item, consumed) in &recipes.all[operator].consumes {
                self.max_useful_amounts[item] +=
                    self.max_useful_runs[operator] * f64::from(consumed);
            }
        }
        for (recipe, _) in recipes
            .all
            .iter()
            .zip(&self.max_useful_runs)
            .filter(|(_, runs)| runs.is_infinite())
        {
            for &(item, _) in &recipe.consumes {
                self.max_useful_amounts[item] = f64::INFINITY;
            }
        }
    }
}
