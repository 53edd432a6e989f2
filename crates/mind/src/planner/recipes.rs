//! A task's actions read as recipes: what each makes, and what it needs and uses up.

use super::Operator;
use super::task::Task;
use crate::facts::{Change, Need, Relation};

/// The most conditions, and the most actions, of a task that is read so. The work grows with their product.
const LARGEST: usize = 512;
/// With fewer counters than this, and none that is used up, landmarks do as well and are quicker.
const MANY_COUNTERS: usize = 3;

/// A counter, or a condition on any other fact.
#[derive(Clone, Debug)]
pub(super) struct Item {
    /// One of the task's conditions on it.
    pub atom: usize,
    pub is_counter: bool,
    /// The operators that make it, and how many each makes.
    pub makers: Vec<(usize, u32)>,
    /// The most that any action needs beyond what it takes.
    pub headroom: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    pub item: usize,
    /// How many there must be, and how many of those are used up.
    pub needed: i32,
    pub used: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub inputs: Vec<Input>,
    /// The items among which its price and its inputs are split.
    pub products: Vec<usize>,
    /// All that it makes and all that it takes, each with how many.
    pub makes: Vec<(usize, u32)>,
    pub takes: Vec<(usize, u32)>,
    /// Whether doing it sooner can spoil no other action, unless by what it takes.
    pub is_harmless: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Recipes {
    pub items: Vec<Item>,
    /// One for each action, then one for the goal.
    pub all: Vec<Recipe>,
    /// The actions that are of use only so many times, each after all that take what it makes.
    pub finite: Vec<usize>,
}

impl Item {
    pub fn stock(&self, task: &Task, state: &[u64]) -> f64 {
        let atom = &task.atoms[self.atom];
        let value = atom.field.read(state);
        if self.is_counter { value.into() } else { atom.need.holds(value).into() }
    }
}

impl Recipes {
    /// `None` for a task that has nothing to gain by them.
    pub fn of(task: &Task, operators: &[&Operator]) -> Option<Box<Self>> {
        let counts = task.atoms.iter().any(|atom| atom.need.relation == Relation::AtLeast);
        if !counts || task.atoms.len().max(operators.len()) > LARGEST {
            return None;
        }
        let change = |operator: usize, atom: usize| {
            let changes = &operators.get(operator)?.changes;
            changes.iter().find(|change| change.fact == task.atoms[atom].need.fact).map(|change| change.value)
        };
        let mut items: Vec<Item> = Vec::new();
        let mut all = vec![Recipe::default(); task.packed.len()];
        for (index, atom) in task.atoms.iter().enumerate().filter(|(_, atom)| atom.need.relation != Relation::Below) {
            let is_counter = atom.need.relation == Relation::AtLeast;
            if !is_counter || items.last().is_none_or(|last| task.atoms[last.atom].need.fact != atom.need.fact) {
                let made = |maker| change(maker, index).filter(|_| is_counter).map_or(1, i32::unsigned_abs);
                let makers = atom.helpers.iter().map(|&maker| (maker, made(maker))).collect();
                items.push(Item { atom: index, is_counter, makers, headroom: i32::MIN });
            }
            let item = items.len() - 1;
            let needed = if is_counter { atom.need.value } else { 1 };
            for &user in &atom.users {
                // What an action takes beyond what it needs may be taken on credit, so need not be made first.
                let taken = change(user, index).filter(|_| is_counter).map_or(0, i32::saturating_neg);
                // Atoms are sorted, so a later one on the same counter asks for more.
                all[user].inputs.retain(|input| input.item != item);
                all[user].inputs.push(Input { item, needed, used: taken.min(needed).max(0) as u32 });
                items[item].headroom = items[item].headroom.max(needed.saturating_sub(taken.max(0)));
            }
        }
        let uses_up = all.iter().flat_map(|recipe| &recipe.inputs).any(|input| input.used > 0);
        if !uses_up && items.iter().filter(|item| item.is_counter).count() < MANY_COUNTERS {
            return None;
        }
        for (index, recipe) in all.iter_mut().enumerate().take(operators.len()) {
            recipe.products = products(index, &items, task);
            for (number, item) in items.iter().enumerate() {
                recipe.makes.extend(item.makers.iter().filter(|maker| maker.0 == index).map(|maker| (number, maker.1)));
                let taken = change(index, item.atom).filter(|&change| item.is_counter && change < 0);
                recipe.takes.extend(taken.map(|taken| (number, taken.unsigned_abs())));
            }
            recipe.is_harmless = operators[index].changes.iter().all(|own| spoils_nothing(own, index, task, operators));
        }
        let finite = finite(&all, items.len(), task, operators);
        Some(Box::new(Self { items, all, finite }))
    }
}

/// An action that brings about what can be undone again, or that is part of a circle, is left out.
fn finite(recipes: &[Recipe], items: usize, task: &Task, operators: &[&Operator]) -> Vec<usize> {
    let lasts = |need: &Need| {
        let mut changes = operators.iter().flat_map(|operator| &operator.changes);
        match need.relation {
            Relation::AtLeast => true,
            Relation::Below => false,
            _ => changes.all(|change| change.fact != need.fact || need.is_helped_by(change)),
        }
    };
    let lasting: Vec<bool> = task.atoms.iter().map(|atom| lasts(&atom.need)).collect();
    let mut takers = vec![0; items];
    for &(item, _) in recipes.iter().flat_map(|recipe| &recipe.takes) {
        takers[item] += 1;
    }
    let mut waiting =
        Vec::from_iter((0..operators.len()).filter(|&at| task.packed[at].helps.iter().all(|&atom| lasting[atom])));
    let mut order = Vec::new();
    while let Some(ready) = waiting.iter().position(|&at| recipes[at].makes.iter().all(|&(item, _)| takers[item] == 0))
    {
        let operator = waiting.swap_remove(ready);
        for &(item, _) in &recipes[operator].takes {
            takers[item] -= 1;
        }
        order.push(operator);
    }
    order
}

/// What only `operator` makes, if anything, so that a by-product does not take half of its price.
fn products(operator: usize, items: &[Item], task: &Task) -> Vec<usize> {
    let is_paid_for = |item: &usize| task.packed[operator].pays_for.binary_search(&items[*item].atom).is_ok();
    let paid_for: Vec<usize> = (0..items.len()).filter(is_paid_for).collect();
    let own: Vec<usize> = paid_for.iter().copied().filter(|&item| items[item].makers.len() == 1).collect();
    if own.is_empty() { paid_for } else { own }
}

fn spoils_nothing(change: &Change, operator: usize, task: &Task, operators: &[&Operator]) -> bool {
    if task.facts.binary_search(&change.fact).is_err() || change.adds && change.value <= 0 {
        return true;
    }
    let is_hurt = |need: &Need| need.fact == change.fact && !need.is_helped_by(change);
    let mut others = operators.iter().enumerate().filter(|(other, _)| *other != operator);
    others.all(|(_, other)| {
        let commutes = change.adds || other.changes.iter().all(|theirs| theirs.fact != change.fact);
        commutes && !other.needs.iter().any(is_hurt)
    })
}
