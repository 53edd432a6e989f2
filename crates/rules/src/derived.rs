//! Derived measures: those that rules compute from other measures.

use ironwill_mind::{Checker, Curve, Id, MeasureId, Mistake, at_most};

use crate::formula::Formula;
use crate::measure::MeasureFamily;
use crate::spec::MeasureSpec;
use crate::symbols::SymbolTable;

/// The maximum number of measures that one evaluation reads, including those behind other derived
/// measures.
const MAX_MEASURES_READ: usize = 256;

#[derive(Clone, Debug)]
pub struct Derived {
    pub formula: Formula<MeasureId>,
    /// The non-derived measures that it depends on, each listed as often as it is read.
    pub inputs: Vec<MeasureId>,
    /// How many measures one evaluation reads, including derived ones.
    reads: usize,
}

/// Replaces each derived measure in `read` with the measures that it depends on.
pub(crate) fn expand(
    read: Vec<MeasureId>,
    derived: &[Derived],
    measures: &[super::Measure],
) -> Vec<MeasureId> {
    let inputs = |id: MeasureId| {
        let own = measures[id.index()]
            .derived()
            .and_then(|index| derived.get(index));
        own.map_or_else(|| vec![id], |own| own.inputs.clone())
    };
    read.into_iter().flat_map(inputs).collect()
}

pub(super) fn compile(
    specs: &[MeasureSpec],
    symbols: &SymbolTable,
    checker: &mut Checker,
) -> Vec<Derived> {
    let mut all: Vec<Derived> = Vec::new();
    for spec in specs {
        let compiled = checker.named("measures", &spec.name, |checker| {
            if symbols.has_other_than(MeasureFamily::Derived, &spec.name) {
                checker.add(
                    "name",
                    format!("{:?} is a measure already", spec.name),
                    "use another name",
                );
            }
            checker.keep("curve", spec.curve.as_ref().map_or(Ok(()), Curve::check));
            checker.keep("is", compile_one(spec, &all, symbols))
        });
        all.push(compiled.unwrap_or(Derived {
            formula: Formula::Number(0.0),
            inputs: Vec::new(),
            reads: 0,
        }));
    }
    all
}

fn compile_one(
    spec: &MeasureSpec,
    earlier: &[Derived],
    symbols: &SymbolTable,
) -> Result<Derived, Mistake> {
    let written = spec
        .is
        .as_ref()
        .ok_or_else(|| Mistake::new("the measure has no formula", "add is: \"…\""))?;
    let formula = symbols.quantity(written)?;
    let read = formula.measures();
    let is_later = |id: &&MeasureId| {
        symbols.measures[id.index()]
            .derived()
            .is_some_and(|index| index >= earlier.len())
    };
    if let Some(&later) = read.iter().find(is_later) {
        let name = &symbols.vocabulary.measures[later];
        return Err(Mistake::new(
            format!("{name:?} is not defined before this measure"),
            "define it first",
        ));
    }
    let reads = |id: &MeasureId| {
        symbols.measures[id.index()]
            .derived()
            .map_or(1, |index| 1 + earlier[index].reads)
    };
    let reads = read.iter().map(reads).sum();
    at_most(MAX_MEASURES_READ, reads, "measures behind this one")?;
    Ok(Derived {
        reads,
        inputs: expand(read, earlier, symbols.measures),
        formula: spec.curve.clone().map_or(formula.clone(), |curve| {
            Formula::Curve(curve, formula.into())
        }),
    })
}
