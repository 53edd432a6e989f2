//! Formulas as flat programs, which run over all candidates at once.

use std::cell::Cell;

use super::{Column, Querier};
use crate::Curve;
use crate::formula::{Formula, Operation, tidy};

/// Where an instruction finds a value for each candidate.
#[derive(Clone, Copy, Debug)]
enum Operand {
    Number(f32),
    /// The column of the term at this position.
    Term(usize),
    /// The result of the instruction at this position.
    Result(usize),
}

/// Makes a new column out of others.
#[derive(Clone, Debug)]
enum Instruction {
    Apply(Operation, [Operand; 2]),
    Abs(Operand),
    Floor(Operand),
    Curve(Curve, Operand),
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    instructions: Vec<Instruction>,
    result: Operand,
}

impl Program {
    /// Adds those terms of `formula` to `terms` that are new, so that each is read only once.
    pub fn of<M: Copy + PartialEq>(formula: &Formula<M>, terms: &mut Vec<M>) -> Self {
        let mut instructions = Vec::new();
        let result = emit(formula, terms, &mut instructions);
        Self {
            instructions,
            result,
        }
    }
}

fn emit<M: Copy + PartialEq>(
    formula: &Formula<M>,
    terms: &mut Vec<M>,
    code: &mut Vec<Instruction>,
) -> Operand {
    let instruction = match formula {
        Formula::Number(number) => return Operand::Number(*number),
        Formula::Measure(term) => {
            let position = terms
                .iter()
                .position(|other| other == term)
                .unwrap_or(terms.len());
            terms.extend((position == terms.len()).then_some(*term));
            return Operand::Term(position);
        }
        Formula::Apply(operation, sides) => Instruction::Apply(
            *operation,
            sides.each_ref().map(|side| emit(side, terms, code)),
        ),
        Formula::Abs(inner) => Instruction::Abs(emit(inner, terms, code)),
        Formula::Floor(inner) => Instruction::Floor(emit(inner, terms, code)),
        Formula::Curve(curve, inner) => Instruction::Curve(curve.clone(), emit(inner, terms, code)),
        Formula::Sum(parts) => {
            return parts.iter().fold(Operand::Number(0.0), |sum, part| {
                let part = emit(part, terms, code);
                code.push(Instruction::Apply(Operation::Add, [sum, part]));
                Operand::Result(code.len() - 1)
            });
        }
    };
    code.push(instruction);
    Operand::Result(code.len() - 1)
}

/// A value for each term and candidate. The memory is kept from one query to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// The positions of the candidates that are still in the running.
    pub rows: Vec<u32>,
    /// The columns of the terms, and after them those of one program's results.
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
        let start = match program.result {
            Operand::Term(term) => self.column(term, terms, querier, candidates),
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
        // The last two columns hold numbers, for as long as one instruction needs them.
        let spare = terms.len() + program.instructions.len();
        self.make_room((spare + 2) * count);
        let start_of = |table: &mut Self, operand, side: usize| match operand {
            Operand::Term(term) => table.column(term, terms, querier, candidates),
            Operand::Result(index) => (terms.len() + index) * count,
            Operand::Number(number) => {
                table.values[(spare + side) * count..][..count].fill(number);
                (spare + side) * count
            }
        };
        for (index, instruction) in program.instructions.iter().enumerate() {
            let inputs = match *instruction {
                Instruction::Apply(_, [left, right]) => {
                    [start_of(self, left, 0), start_of(self, right, 1)]
                }
                Instruction::Abs(input)
                | Instruction::Floor(input)
                | Instruction::Curve(_, input) => [start_of(self, input, 0); 2],
            };
            let values = Cell::from_mut(&mut self.values[..]).as_slice_of_cells();
            let [left, right] = inputs.map(|start| &values[start..start + count]);
            let results = &values[(terms.len() + index) * count..][..count];
            for (result, (left, right)) in results.iter().zip(left.iter().zip(right)) {
                result.set(instruction.apply(left.get(), right.get()));
            }
        }
        start_of(self, program.result, 0)
    }
}

impl Instruction {
    #[inline(always)]
    fn apply(&self, left: f32, right: f32) -> f32 {
        match self {
            Self::Apply(operation, _) => operation.apply(left, || right),
            Self::Abs(_) => tidy(left.abs()),
            Self::Floor(_) => tidy(left.floor()),
            Self::Curve(curve, _) => tidy(curve.at(left)),
        }
    }
}
