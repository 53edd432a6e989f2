//! Which actions are worth trying in a state of a task with counters. Some cheapest plan always starts with one of them.
//!
//! There is a ceiling on how much of an item can be of any use, so making more is not tried. And an action that no
//! plan can do without, and that spoils nothing, is best done at once, so then no other is.

use super::Request;
use super::bill::Bill;
use super::recipes::Recipes;
use super::task::Task;

#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    /// For each operator, whether it is worth trying.
    pub open: Vec<bool>,
    /// For each item, the most that can be of use.
    ceilings: Vec<f64>,
    /// For each operator, the most times that it can be of use.
    times: Vec<f64>,
}

impl Choices {
    /// `bill` has just been added up for `state`.
    pub fn narrow(
        &mut self,
        task: &Task,
        recipes: &Recipes,
        request: &Request,
        bill: &Bill,
        state: &[u64],
        applies: impl Fn(usize) -> bool,
    ) {
        self.find_ceilings(task, recipes, request, bill.has_one_pace(), state);
        let here = if bill.has_one_pace() { task.place_field.read(state) as usize } else { 0 };
        let is_urgent = |&operator: &usize| {
            let recipe = &recipes.all[operator];
            let can_spare = |&(item, _): &(usize, u32)| {
                let mut users =
                    (0..task.goal()).filter(|&user| recipes.all[user].inputs.iter().any(|own| own.item == item));
                recipes.items[item].stock(task, state) >= self.ceilings[item] || users.all(|user| user == operator)
            };
            recipe.is_harmless
                && [0, here].contains(&task.packed[operator].place)
                && applies(operator)
                && recipe.takes.iter().all(can_spare)
        };
        let urgent = bill.indispensable().find(is_urgent);
        self.open.clear();
        self.open.extend(
            (0..task.goal()).map(|operator| urgent.map_or(self.times[operator] > 0.0, |urgent| urgent == operator)),
        );
    }

    fn find_ceilings(&mut self, task: &Task, recipes: &Recipes, request: &Request, has_one_pace: bool, state: &[u64]) {
        self.ceilings.clear();
        self.ceilings.extend(recipes.items.iter().map(|item| f64::from(item.headroom)));
        self.times.clear();
        self.times.resize(task.goal(), f64::INFINITY);
        for &operator in &recipes.finite {
            let batches = |&(item, made): &(usize, u32)| {
                ((self.ceilings[item] - recipes.items[item].stock(task, state)) / f64::from(made)).ceil()
            };
            // Among walks of different prices, a needless one can be a short cut.
            self.times[operator] = match request.prices[operator] {
                None => 0.0,
                Some(_) if task.packed[operator].place > 0 && !has_one_pace => f64::INFINITY,
                Some(_) => recipes.all[operator].makes.iter().map(batches).fold(0.0, f64::max),
            };
            for &(item, taken) in &recipes.all[operator].takes {
                self.ceilings[item] += self.times[operator] * f64::from(taken);
            }
        }
        for (recipe, _) in recipes.all.iter().zip(&self.times).filter(|(_, times)| times.is_infinite()) {
            for &(item, _) in &recipe.takes {
                self.ceilings[item] = f64::INFINITY;
            }
        }
    }
}
