//! Formulas as flat programs, which run over all candidates at once.

use super::{Column, Querier};
use crate::Curve;
use crate::formula::{Formula, Operation, tidy};

/// One step of a stack machine whose values are columns.
#[derive(Clone, Debug)]
enum Instruction {
    Number(f32),
    /// Pushes the column of the term at this position.
    Term(usize),
    Apply(Operation),
    Abs,
    Floor,
    Curve(Curve),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Program(Vec<Instruction>);

impl Program {
    /// Adds those terms of `formula` to `terms` that are new, so that each is read only once.
    pub fn of<M: Copy + PartialEq>(formula: &Formula<M>, terms: &mut Vec<M>) -> Self {
        let mut program = Self::default();
        program.emit(formula, terms);
        program
    }

    fn emit<M: Copy + PartialEq>(&mut self, formula: &Formula<M>, terms: &mut Vec<M>) {
        let (inputs, instruction): (&[Formula<M>], _) = match formula {
            Formula::Number(number) => (&[], Instruction::Number(*number)),
            Formula::Measure(term) => {
                let position = terms
                    .iter()
                    .position(|other| other == term)
                    .unwrap_or(terms.len());
                terms.extend((position == terms.len()).then_some(*term));
                (&[], Instruction::Term(position))
            }
            Formula::Apply(operation, sides) => (&sides[..], Instruction::Apply(*operation)),
            Formula::Abs(inner) => (std::slice::from_ref(inner), Instruction::Abs),
            Formula::Floor(inner) => (std::slice::from_ref(inner), Instruction::Floor),
            Formula::Curve(curve, inner) => (
                std::slice::from_ref(inner),
                Instruction::Curve(curve.clone()),
            ),
            Formula::Sum(parts) => {
                self.0.push(Instruction::Number(0.0));
                for part in parts {
                    self.emit(part, terms);
                    self.0.push(Instruction::Apply(Operation::Add));
                }
                return;
            }
        };
        inputs.iter().for_each(|input| self.emit(input, terms));
        self.0.push(instruction);
    }
}

/// A value for each term and candidate. The memory is kept from one query to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// The positions of the candidates that are still in the running.
    pub rows: Vec<u32>,
    /// The columns of the terms, and after them the stack.
    values: Vec<f32>,
    is_read: Vec<bool>,
}

impl Table {
    #[inline]
    pub fn reset(&mut self, terms: usize, candidates: usize) {
        self.rows.clear();
        self.rows.extend(0..candidates as u32);
        self.is_read.clear();
        self.is_read.resize(terms, false);
        self.make_room(terms * candidates);
    }

    #[inline]
    fn make_room(&mut self, values: usize) {
        if self.values.len() < values {
            self.values.resize(values, 0.0);
        }
    }

    /// Runs `program`. Returns the rows, and a column that is right for each of them.
    #[inline]
    pub fn run<Q: Querier>(
        &mut self,
        program: &Program,
        terms: &[Q::Term],
        querier: &Q,
        candidates: &[Q::Candidate],
    ) -> (&mut Vec<u32>, &[f32]) {
        let start = match program.0[..] {
            [Instruction::Term(term)] => self.column(term, terms, querier, candidates),
            _ => self.compute(program, terms, querier, candidates),
        };
        (
            &mut self.rows,
            &self.values[start..start + candidates.len()],
        )
    }

    /// Where the column of `term` starts. It is read on first use.
    #[inline]
    fn column<Q: Querier>(
        &mut self,
        term: usize,
        terms: &[Q::Term],
        querier: &Q,
        candidates: &[Q::Candidate],
    ) -> usize {
        let start = term * candidates.len();
        if !std::mem::replace(&mut self.is_read[term], true) && !self.rows.is_empty() {
            let values = &mut self.values[start..start + candidates.len()];
            querier.read(
                terms[term],
                Column {
                    candidates,
                    rows: &self.rows,
                    values,
                },
            );
        }
        start
    }

    /// Arithmetic runs over whole columns, which is quicker than skipping the rows that are out.
    fn compute<Q: Querier>(
        &mut self,
        program: &Program,
        terms: &[Q::Term],
        querier: &Q,
        candidates: &[Q::Candidate],
    ) -> usize {
        let count = candidates.len();
        let bottom = terms.len() * count;
        let mut top = bottom;
        for instruction in &program.0 {
            self.make_room(top + count);
            match instruction {
                Instruction::Number(number) => {
                    self.values[top..top + count].fill(*number);
                    top += count;
                }
                Instruction::Term(term) => {
                    let start = self.column(*term, terms, querier, candidates);
                    self.values.copy_within(start..start + count, top);
                    top += count;
                }
                Instruction::Apply(operation) => {
                    top -= count;
                    let (left, right) = self.values[top - count..top + count].split_at_mut(count);
                    for (left, right) in left.iter_mut().zip(right) {
                        *left = operation.apply(*left, || *right);
                    }
                }
                Instruction::Abs => map(&mut self.values[top - count..top], f32::abs),
                Instruction::Floor => map(&mut self.values[top - count..top], f32::floor),
                Instruction::Curve(curve) => {
                    map(&mut self.values[top - count..top], |value| curve.at(value))
                }
            }
        }
        bottom
    }
}

fn map(column: &mut [f32], function: impl Fn(f32) -> f32) {
    column
        .iter_mut()
        .for_each(|value| *value = tidy(function(*value)));
}
