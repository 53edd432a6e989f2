//! The planning task for one goal, prepared once: irrelevant operators are dropped, and states are
//! packed into bits.

use std::collections::BTreeSet;
use std::ops::Range;

use super::bitset::TaskBitset;
use super::recipes::Recipes;
use super::{Operator, OperatorIndex, SearchLimits, landmarks};
use crate::facts::{FactType, Facts, Need, Relation};
use crate::{ActionId, FactId, Id, Mistake, TargetId};

/// Where a value lives in a packed state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BitField {
    word: usize,
    shift: u32,
    mask: u64,
}

impl BitField {
    /// Takes room for values up to `max_value` in the last of `words` words, of which `used_bits`
    /// are taken, or in a new word.
    fn allocate(max_value: u32, words: &mut usize, used_bits: &mut u32) -> Self {
        let width = u32::BITS - max_value.leading_zeros();
        if *used_bits + width > u64::BITS {
            *words += 1;
            *used_bits = 0;
        }
        *used_bits += width;
        Self {
            word: *words - 1,
            shift: (*used_bits - width) % u64::BITS,
            mask: (1 << width) - 1,
        }
    }

    #[inline]
    pub fn read(&self, state: &[u64]) -> i32 {
        (state[self.word] >> self.shift & self.mask) as u32 as i32
    }

    #[inline]
    pub fn write(&self, state: &mut [u64], value: i32) {
        state[self.word] =
            state[self.word] & !(self.mask << self.shift) | (value as u32 as u64) << self.shift;
    }
}

/// How one of the task's facts is stored in a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct FactSlot {
    pub field: BitField,
    /// No condition can ever tell values beyond these bounds apart, so clamping to them merges
    /// equivalent states.
    pub min: i32,
    pub max: i32,
}

/// A condition of the task.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub need: Need,
    pub field: BitField,
    /// The operators that achieve the atom, and the largest amount that one of them adds toward it.
    pub achievers: Vec<usize>,
    pub max_step: u32,
    /// The operators that have the atom as a precondition.
    pub precondition_of: Vec<usize>,
    /// The preconditions that all of its achievers share. They are landmarks whenever this atom is
    /// one.
    pub shared_preconditions: Vec<usize>,
}

impl Atom {
    /// For an atom that does not hold in `state`: the least number of operators that can make it
    /// hold.
    #[inline]
    pub fn steps_away(&self, state: &[u64]) -> u64 {
        let value = i64::from(self.field.read(state));
        let bound = i64::from(self.need.value);
        let gap = match self.need.relation {
            Relation::AtLeast => bound - value,
            Relation::Below => value - bound + 1,
            Relation::Equals | Relation::Differs => return 1,
        };
        if self.max_step == 1 {
            gap as u64
        } else {
            (gap as u64).div_ceil(self.max_step.into())
        }
    }
}

/// The bits of one word of a state that an operator sets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    pub cleared: u64,
    pub set: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PackedOperator {
    /// Indexes of the operator's precondition atoms, and of the atoms that it achieves. Both are
    /// sorted.
    pub needs: Vec<usize>,
    pub achieves: Vec<usize>,
    /// The achieved atoms among which the operator's cost is split.
    pub cost_bearers: Vec<usize>,
    pub adds: Vec<(FactSlot, i32)>,
    /// 0 when the operator does not walk, else 1 more than the index in `PlanningTask::places`.
    pub place: usize,
}

/// A goal with the actions and facts that matter to it.
#[derive(Clone, Debug)]
pub(crate) struct PlanningTask {
    pub actions: Vec<ActionId>,
    pub facts: Vec<FactId>,
    pub places: Vec<TargetId>,
    pub(super) slots: Vec<FactSlot>,
    pub(super) place_field: BitField,
    pub(super) atoms: Vec<Atom>,
    /// One for each action, then one for the goal.
    pub(super) packed: Vec<PackedOperator>,
    pub(super) masks: Vec<Masks>,
    pub(super) words: usize,
    pub(super) limits: SearchLimits,
    /// The work of trying every operator on one state.
    pub(super) expansion_work: u64,
    /// Only for a task with few enough atoms.
    pub(super) bitset: Option<Box<TaskBitset>>,
    /// Only for a task with counters to produce and consume.
    pub(super) recipes: Option<Box<Recipes>>,
    /// The share by which a plan may cost more than the cheapest.
    pub near_enough: f32,
}

impl PlanningTask {
    pub fn new(
        goal: &[Need],
        operator_index: &mut OperatorIndex,
        facts: &Facts,
        limits: SearchLimits,
    ) -> Result<Self, Mistake> {
        let (needs, relevant) = operator_index.relevant_to(goal)?;
        let operators = operator_index.operators;
        let mut task = Self {
            actions: relevant
                .iter()
                .map(|&index| ActionId::from_index(index))
                .collect(),
            facts: needs
                .iter()
                .map(|need| need.fact)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            places: Vec::from_iter(
                relevant
                    .iter()
                    .filter_map(|&at| operators[at].walks_to)
                    .collect::<BTreeSet<_>>(),
            ),
            slots: Vec::new(),
            place_field: BitField::default(),
            atoms: Vec::new(),
            packed: Vec::new(),
            masks: Vec::new(),
            words: 1,
            limits,
            expansion_work: 0,
            bitset: None,
            recipes: None,
            near_enough: 0.0,
        };
        let operators: Vec<&Operator> = relevant.iter().map(|&index| &operators[index]).collect();
        task.lay_out(&needs, &operators, facts);
        operator_index.reserve(operators.len() * task.words)?;
        for need in &needs {
            let field = task
                .slot(need.fact)
                .map(|slot| slot.field)
                .unwrap_or_default();
            task.atoms.push(Atom {
                need: *need,
                field,
                achievers: Vec::new(),
                max_step: 1,
                precondition_of: Vec::new(),
                shared_preconditions: Vec::new(),
            });
        }
        for operator in &operators {
            task.pack(operator, &needs);
        }
        task.pack(
            &Operator {
                needs: goal.to_vec(),
                changes: Vec::new(),
                walks_to: None,
            },
            &needs,
        );
        landmarks::find(&mut task, operator_index)?;
        task.recipes = Recipes::of(&task, &operators);
        if task.recipes.is_some() {
            operator_index.reserve(operators.len() * (needs.len() + operators.len()) / 16)?;
        }
        let touched = |operator: &&Operator| {
            operator
                .changes
                .iter()
                .flat_map(|change| on_fact(&needs, change.fact))
                .collect()
        };
        task.bitset = TaskBitset::of(&task, operators.iter().map(touched).chain([Vec::new()]));
        let tests = |packed: &PackedOperator| {
            if task.bitset.is_some() {
                1
            } else {
                1 + (packed.needs.len() + packed.achieves.len()) as u64
            }
        };
        task.expansion_work = task.packed.iter().map(tests).sum();
        Ok(task)
    }

    /// The goal's conditions.
    pub fn wanted(&self) -> impl Iterator<Item = Need> + '_ {
        self.packed[self.goal()]
            .needs
            .iter()
            .map(|&atom| self.atoms[atom].need)
    }

    /// The actions that achieve `need`, if that is one of the task's atoms.
    pub fn achievers(&self, need: &Need) -> impl Iterator<Item = ActionId> + '_ {
        let atom = self.atoms.binary_search_by_key(need, |atom| atom.need).ok();
        atom.into_iter()
            .flat_map(|atom| &self.atoms[atom].achievers)
            .map(|&achiever| self.actions[achiever])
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
            slot.field.write(state, value.clamp(slot.min, slot.max));
        }
    }

    fn slot(&self, fact: FactId) -> Option<FactSlot> {
        self.facts
            .binary_search(&fact)
            .ok()
            .map(|index| self.slots[index])
    }

    fn lay_out(&mut self, needs: &[Need], operators: &[&Operator], facts: &Facts) {
        let mut used_bits = 0;
        let directions: BTreeSet<(FactId, i32)> = operators
            .iter()
            .flat_map(|operator| &operator.changes)
            .map(|change| (change.fact, change.value.signum()))
            .collect();
        for &fact in &self.facts {
            let mut min = i32::MIN;
            let mut max = i32::MAX;
            let mut max_value = facts.max_value(fact);
            if facts.fact_type(fact) == FactType::Counter {
                max_value = u32::MAX;
                let thresholds = || needs[on_fact(needs, fact)].iter().map(|need| need.value);
                if !directions.contains(&(fact, -1)) {
                    max = thresholds().max().unwrap_or(max);
                }
                if !directions.contains(&(fact, 1)) {
                    min = thresholds().min().unwrap_or(min).saturating_sub(1);
                }
            }
            self.slots.push(FactSlot {
                field: BitField::allocate(max_value, &mut self.words, &mut used_bits),
                min,
                max,
            });
        }
        self.place_field =
            BitField::allocate(self.places.len() as u32, &mut self.words, &mut used_bits);
    }

    fn pack(&mut self, operator: &Operator, needs: &[Need]) {
        let index = self.packed.len();
        let mut packed = PackedOperator::default();
        let mut masks = vec![Masks::default(); self.words];
        let needed: BTreeSet<usize> = operator
            .needs
            .iter()
            .filter_map(|need| needs.binary_search(need).ok())
            .collect();
        for atom in needed {
            self.atoms[atom].precondition_of.push(index);
            packed.needs.push(atom);
        }
        let mut put = |field: BitField, value: i32| {
            masks[field.word].cleared |= field.mask << field.shift;
            masks[field.word].set |= (value as u64) << field.shift;
        };
        for change in &operator.changes {
            let Some(slot) = self.slot(change.fact) else {
                continue;
            };
            if change.adds {
                packed.adds.push((slot, change.value));
            } else {
                put(slot.field, change.value);
            }
            for at in on_fact(needs, change.fact).filter(|&at| needs[at].is_helped_by(change)) {
                packed.achieves.push(at);
                self.atoms[at].achievers.push(index);
                self.atoms[at].max_step = self.atoms[at].max_step.max(change.value.unsigned_abs());
            }
        }
        if let Some(place) = operator
            .walks_to
            .and_then(|target| self.places.binary_search(&target).ok())
        {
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
