//! A task's operators viewed as crafting recipes: what each produces, needs and consumes.

use super::Operator;
use super::task::PlanningTask;
use crate::facts::{FactChange, Need, Relation};

/// The limit on atoms, and on operators, for a task to get recipes. The work grows with their
/// product.
const MAX_TASK_SIZE: usize = 512;
/// With fewer counters than this, and none that is consumed, landmarks do as well and are quicker.
const MIN_COUNTERS: usize = 3;

/// A counter, or a condition on any other fact.
#[derive(Clone, Debug)]
pub(super) struct RecipeItem {
    /// One of the task's atoms on this item's fact.
    pub atom: usize,
    pub is_counter: bool,
    /// The operators that produce the item, each with how many it produces.
    pub producers: Vec<(usize, u32)>,
    /// The largest amount that any operator needs beyond what it consumes.
    pub headroom: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ingredient {
    pub item: usize,
    /// How many there must be, and how many of those are consumed.
    pub needed: i32,
    pub used: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub inputs: Vec<Ingredient>,
    /// The items among which the recipe's cost and inputs are split.
    pub products: Vec<usize>,
    /// All the items that the recipe produces and all that it consumes, each with how many.
    pub produces: Vec<(usize, u32)>,
    pub consumes: Vec<(usize, u32)>,
    /// Whether applying the recipe sooner cannot interfere with another operator, except by what it
    /// consumes.
    pub is_independent: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Recipes {
    pub items: Vec<RecipeItem>,
    /// One for each action, then one for the goal.
    pub all: Vec<Recipe>,
    /// The operators that are of use only a bounded number of times, each after all that consume
    /// what it produces.
    pub bounded: Vec<usize>,
}

impl RecipeItem {
    pub fn stock(&self, task: &PlanningTask, state: &[u64]) -> f64 {
        let atom = &task.atoms[self.atom];
        let value = atom.field.read(state);
        if self.is_counter {
            value.into()
        } else {
            atom.need.holds(value).into()
        }
    }
}

impl Recipes {
    /// `None` for a task that would gain nothing from recipes, or that is too large.
    pub fn of(task: &PlanningTask, operators: &[&Operator]) -> Option<Box<Self>> {
        let counts = task
            .atoms
            .iter()
            .any(|atom| atom.need.relation == Relation::AtLeast);
        if !counts || task.atoms.len().max(operators.len()) > MAX_TASK_SIZE {
            return None;
        }
        let change = |operator: usize, atom: usize| {
            let changes = &operators.get(operator)?.changes;
            changes
                .iter()
                .find(|change| change.fact == task.atoms[atom].need.fact)
                .map(|change| change.value)
        };
        let mut items: Vec<RecipeItem> = Vec::new();
        let mut all = vec![Recipe::default(); task.packed.len()];
        for (index, atom) in task
            .atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| atom.need.relation != Relation::Below)
        {
            let is_counter = atom.need.relation == Relation::AtLeast;
            if !is_counter
                || items
                    .last()
                    .is_none_or(|last| task.atoms[last.atom].need.fact != atom.need.fact)
            {
                let produced = |producer| {
                    change(producer, index)
                        .filter(|_| is_counter)
                        .map_or(1, i32::unsigned_abs)
                };
                let producers = atom
                    .achievers
                    .iter()
                    .map(|&producer| (producer, produced(producer)))
                    .collect();
                items.push(RecipeItem {
                    atom: index,
                    is_counter,
                    producers,
                    headroom: i32::MIN,
                });
            }
            let item = items.len() - 1;
            let needed = if is_counter { atom.need.value } else { 1 };
            for &operator in &atom.precondition_of {
                // A counter may go below 0, so what an operator consumes beyond what it needs does
                // not have to exist first.
                let consumed = change(operator, index)
                    .filter(|_| is_counter)
                    .map_or(0, i32::saturating_neg);
                // Atoms are sorted, so a later one on the same counter asks for more.
                all[operator].inputs.retain(|input| input.item != item);
                all[operator].inputs.push(Ingredient {
                    item,
                    needed,
                    used: consumed.min(needed).max(0) as u32,
                });
                items[item].headroom = items[item]
                    .headroom
                    .max(needed.saturating_sub(consumed.max(0)));
            }
        }
        let consumes_any = all
            .iter()
            .flat_map(|recipe| &recipe.inputs)
            .any(|input| input.used > 0);
        if !consumes_any && items.iter().filter(|item| item.is_counter).count() < MIN_COUNTERS {
            return None;
        }
        for (index, recipe) in all.iter_mut().enumerate().take(operators.len()) {
            recipe.products = products(index, &items, task);
            for (number, item) in items.iter().enumerate() {
                recipe.produces.extend(
                    item.producers
                        .iter()
                        .filter(|producer| producer.0 == index)
                        .map(|producer| (number, producer.1)),
                );
                let consumed =
                    change(index, item.atom).filter(|&change| item.is_counter && change < 0);
                recipe
                    .consumes
                    .extend(consumed.map(|consumed| (number, consumed.unsigned_abs())));
            }
            recipe.is_independent = operators[index]
                .changes
                .iter()
                .all(|own| interferes_with_none(own, index, task, operators));
        }
        let bounded = bounded(&all, items.len(), task, operators);
        Some(Box::new(Self {
            items,
            all,
            bounded,
        }))
    }
}

/// Sorts the bounded operators topologically. One that achieves what can be undone, or is in a
/// cycle, is left out.
fn bounded(
    recipes: &[Recipe],
    items: usize,
    task: &PlanningTask,
    operators: &[&Operator],
) -> Vec<usize> {
    let lasting: Vec<bool> = task
        .atoms
        .iter()
        .map(|atom| is_never_undone(&atom.need, operators))
        .collect();
    let mut consumers = vec![0; items];
    for &(item, _) in recipes.iter().flat_map(|recipe| &recipe.consumes) {
        consumers[item] += 1;
    }
    let mut waiting = Vec::from_iter(
        (0..operators.len())
            .filter(|&at| task.packed[at].achieves.iter().all(|&atom| lasting[atom])),
    );
    let mut order = Vec::new();
    while let Some(ready) = waiting.iter().position(|&at| {
        recipes[at]
            .produces
            .iter()
            .all(|&(item, _)| consumers[item] == 0)
    }) {
        let operator = waiting.swap_remove(ready);
        for &(item, _) in &recipes[operator].consumes {
            consumers[item] -= 1;
        }
        order.push(operator);
    }
    order
}

/// Whether no operator can undo `need`. Consuming a counter does not count, since the recipes allow
/// for that.
fn is_never_undone(need: &Need, operators: &[&Operator]) -> bool {
    let mut changes = operators.iter().flat_map(|operator| &operator.changes);
    match need.relation {
        Relation::AtLeast => true,
        Relation::Below => false,
        _ => changes.all(|change| change.fact != need.fact || need.is_helped_by(change)),
    }
}

/// The items that only `operator` produces, if there are any, so that a by-product does not take
/// half of its cost.
fn products(operator: usize, items: &[RecipeItem], task: &PlanningTask) -> Vec<usize> {
    let is_paid_for = |item: &usize| {
        task.packed[operator]
            .cost_bearers
            .binary_search(&items[*item].atom)
            .is_ok()
    };
    let paid_for: Vec<usize> = (0..items.len()).filter(is_paid_for).collect();
    let own: Vec<usize> = paid_for
        .iter()
        .copied()
        .filter(|&item| items[item].producers.len() == 1)
        .collect();
    if own.is_empty() { paid_for } else { own }
}

fn interferes_with_none(
    change: &FactChange,
    operator: usize,
    task: &PlanningTask,
    operators: &[&Operator],
) -> bool {
    if task.facts.binary_search(&change.fact).is_err() || change.adds && change.value <= 0 {
        return true;
    }
    let is_hurt = |need: &Need| need.fact == change.fact && !need.is_helped_by(change);
    let mut others = operators
        .iter()
        .enumerate()
        .filter(|(other, _)| *other != operator);
    others.all(|(_, other)| {
        let commutes = change.adds
            || other
                .changes
                .iter()
                .all(|theirs| theirs.fact != change.fact);
        commutes && !other.needs.iter().any(is_hurt)
    })
}
