//! The work done once for a goal: drop what cannot help it, and pack the rest into bits.

use std::collections::BTreeSet;
use std::ops::Range;

use super::bits::Bits;
use super::recipes::Recipes;
use super::{Catalogue, Limits, Operator, landmarks};
use crate::facts::{Facts, Need, Relation, Shape};
use crate::{ActionId, FactId, Id, Mistake, TargetId};

/// Where a value lives in a packed state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    pub fn read(&self, state: &[u64]) -> i32 {
        (state[self.word] >> self.shift & self.mask) as u32 as i32
    }

    #[inline]
    pub fn write(&self, state: &mut [u64], value: i32) {
        state[self.word] = state[self.word] & !(self.mask << self.shift) | (value as u32 as u64) << self.shift;
    }
}

/// A fact of the task.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub field: Field,
    /// Values beyond these bounds are alike to every condition, for ever, so they count as one state.
    pub least: i32,
    pub most: i32,
}

/// A condition of the task.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub need: Need,
    pub field: Field,
    /// The operators that help it, and the most that one of them adds toward it.
    pub helpers: Vec<usize>,
    pub stride: u32,
    /// The operators that need it.
    pub users: Vec<usize>,
    /// Conditions that all of its helpers need.
    pub behind: Vec<usize>,
}

impl Atom {
    /// For a condition on a counter that does not hold in `state`: how many helpful actions it takes at least.
    #[inline]
    pub fn steps_away(&self, state: &[u64]) -> u64 {
        let value = i64::from(self.field.read(state));
        let bound = i64::from(self.need.value);
        let gap = match self.need.relation {
            Relation::AtLeast => bound - value,
            Relation::Below => value - bound + 1,
            Relation::Equals | Relation::Differs => return 1,
        };
        if self.stride == 1 { gap as u64 } else { (gap as u64).div_ceil(self.stride.into()) }
    }
}

/// The bits of one word of a state that an operator sets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    pub cleared: u64,
    pub set: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Packed {
    /// Indexes of the atoms that it needs, and of those that it helps. Both are sorted.
    pub needs: Vec<usize>,
    pub helps: Vec<usize>,
    /// Those that it helps, among which its price is split.
    pub pays_for: Vec<usize>,
    pub adds: Vec<(Slot, i32)>,
    /// 0 when it does not walk, else 1 more than the index in `Task::places`.
    pub place: usize,
}

/// A goal with the actions and facts that matter to it.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub actions: Vec<ActionId>,
    pub facts: Vec<FactId>,
    pub places: Vec<TargetId>,
    pub(super) slots: Vec<Slot>,
    pub(super) place_field: Field,
    pub(super) atoms: Vec<Atom>,
    /// One for each action, then one for the goal.
    pub(super) packed: Vec<Packed>,
    pub(super) masks: Vec<Masks>,
    pub(super) words: usize,
    pub(super) limits: Limits,
    /// The work of trying every operator on one state.
    pub(super) expansion_work: u64,
    /// Only for a task with few enough conditions.
    pub(super) bits: Option<Box<Bits>>,
    /// Only for a task with counters to add up.
    pub(super) recipes: Option<Box<Recipes>>,
    /// The share by which a plan may cost more than the cheapest.
    pub near_enough: f32,
}

impl Task {
    pub fn new(goal: &[Need], catalogue: &mut Catalogue, facts: &Facts, limits: Limits) -> Result<Self, Mistake> {
        let (needs, relevant) = catalogue.relevant_to(goal)?;
        let operators = catalogue.operators;
        let mut task = Self {
            actions: relevant.iter().map(|&index| ActionId::from_index(index)).collect(),
            facts: needs.iter().map(|need| need.fact).collect::<BTreeSet<_>>().into_iter().collect(),
            places: Vec::from_iter(relevant.iter().filter_map(|&at| operators[at].walks_to).collect::<BTreeSet<_>>()),
            slots: Vec::new(),
            place_field: Field::default(),
            atoms: Vec::new(),
            packed: Vec::new(),
            masks: Vec::new(),
            words: 1,
            limits,
            expansion_work: 0,
            bits: None,
            recipes: None,
            near_enough: 0.0,
        };
        let operators: Vec<&Operator> = relevant.iter().map(|&index| &operators[index]).collect();
        task.lay_out(&needs, &operators, facts);
        catalogue.keep(operators.len() * task.words)?;
        for need in &needs {
            let field = task.slot(need.fact).map(|slot| slot.field).unwrap_or_default();
            task.atoms.push(Atom {
                need: *need,
                field,
                helpers: Vec::new(),
                stride: 1,
                users: Vec::new(),
                behind: Vec::new(),
            });
        }
        for operator in &operators {
            task.pack(operator, &needs);
        }
        task.pack(&Operator { needs: goal.to_vec(), changes: Vec::new(), walks_to: None }, &needs);
        landmarks::find(&mut task, catalogue)?;
        task.recipes = Recipes::of(&task, &operators);
        if task.recipes.is_some() {
            catalogue.keep(operators.len() * (needs.len() + operators.len()) / 16)?;
        }
        let touched =
            |operator: &&Operator| operator.changes.iter().flat_map(|change| on_fact(&needs, change.fact)).collect();
        task.bits = Bits::of(&task, operators.iter().map(touched).chain([Vec::new()]));
        let tests = |packed: &Packed| {
            if task.bits.is_some() { 1 } else { 1 + (packed.needs.len() + packed.helps.len()) as u64 }
        };
        task.expansion_work = task.packed.iter().map(tests).sum();
        Ok(task)
    }

    /// The goal's conditions.
    pub fn wanted(&self) -> impl Iterator<Item = Need> + '_ {
        self.packed[self.goal()].needs.iter().map(|&atom| self.atoms[atom].need)
    }

    /// The actions that help `need`, if that is one of its conditions.
    pub fn helpers(&self, need: &Need) -> impl Iterator<Item = ActionId> + '_ {
        let atom = self.atoms.binary_search_by_key(need, |atom| atom.need).ok();
        atom.into_iter().flat_map(|atom| &self.atoms[atom].helpers).map(|&helper| self.actions[helper])
    }

    /// The index of the goal in `packed`.
    #[inline]
    pub(super) fn goal(&self) -> usize {
        self.actions.len()
    }

    /// Packs the values of `facts` into `state`.
    pub(super) fn pack_state(&self, values: &[i32], state: &mut Vec<u64>) {
        state.clear();
        state.resize(self.words, 0);
        for (slot, &value) in self.slots.iter().zip(values) {
            slot.field.write(state, value.clamp(slot.least, slot.most));
        }
    }

    fn slot(&self, fact: FactId) -> Option<Slot> {
        self.facts.binary_search(&fact).ok().map(|index| self.slots[index])
    }

    fn lay_out(&mut self, needs: &[Need], operators: &[&Operator], facts: &Facts) {
        let mut used = 0;
        let mut allot = |highest: u32| {
            let bits = u32::BITS - highest.leading_zeros();
            if used + bits > u64::BITS {
                self.words += 1;
                used = 0;
            }
            used += bits;
            Field { word: self.words - 1, shift: (used - bits) % u64::BITS, mask: (1 << bits) - 1 }
        };
        let directions: BTreeSet<(FactId, i32)> = operators
            .iter()
            .flat_map(|operator| &operator.changes)
            .map(|change| (change.fact, change.value.signum()))
            .collect();
        for &fact in &self.facts {
            let mut least = i32::MIN;
            let mut most = i32::MAX;
            let mut highest = facts.highest(fact);
            if facts.shape(fact) == Shape::Counter {
                highest = u32::MAX;
                let thresholds = || needs[on_fact(needs, fact)].iter().map(|need| need.value);
                if !directions.contains(&(fact, -1)) {
                    most = thresholds().max().unwrap_or(most);
                }
                if !directions.contains(&(fact, 1)) {
                    least = thresholds().min().unwrap_or(least).saturating_sub(1);
                }
            }
            self.slots.push(Slot { field: allot(highest), least, most });
        }
        self.place_field = allot(self.places.len() as u32);
    }

    fn pack(&mut self, operator: &Operator, needs: &[Need]) {
        let index = self.packed.len();
        let mut packed = Packed::default();
        let mut masks = vec![Masks::default(); self.words];
        let needed: BTreeSet<usize> = operator.needs.iter().filter_map(|need| needs.binary_search(need).ok()).collect();
        for atom in needed {
            self.atoms[atom].users.push(index);
            packed.needs.push(atom);
        }
        let mut put = |field: Field, value: i32| {
            masks[field.word].cleared |= field.mask << field.shift;
            masks[field.word].set |= (value as u64) << field.shift;
        };
        for change in &operator.changes {
            let Some(slot) = self.slot(change.fact) else { continue };
            if change.adds {
                packed.adds.push((slot, change.value));
            } else {
                put(slot.field, change.value);
            }
            for at in on_fact(needs, change.fact).filter(|&at| needs[at].is_helped_by(change)) {
                packed.helps.push(at);
                self.atoms[at].helpers.push(index);
                self.atoms[at].stride = self.atoms[at].stride.max(change.value.unsigned_abs());
            }
        }
        if let Some(place) = operator.walks_to.and_then(|target| self.places.binary_search(&target).ok()) {
            packed.place = place + 1;
            put(self.place_field, packed.place as i32);
        }
        self.packed.push(packed);
        self.masks.extend(masks);
    }
}

/// The part of sorted `needs` that concerns `fact`.
fn on_fact(needs: &[Need], fact: FactId) -> Range<usize> {
    needs.partition_point(|need| need.fact < fact)..needs.partition_point(|need| need.fact <= fact)
}
