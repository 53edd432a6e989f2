//! Measures that rules work out from others.

use ironwill_mind::{Curve, Id, MeasureId, Mistake};

use super::formula::Formula;
use super::measure::Family;
use super::spec::MeasureSpec;
use super::symbols::SymbolTable;
use crate::text::{Checker, at_most};

/// How many measures one reading may come to, with those behind other derived ones.
const MOST_READ: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Derived {
    pub formula: Formula<MeasureId>,
    /// The measures that it comes down to, none of them derived, each as often as it is read.
    pub behind: Vec<MeasureId>,
    /// How many measures a reading of it reads, derived ones too.
    steps: usize,
}

/// `read`, with what lies behind each derived measure in place of that.
pub(crate) fn expand(read: Vec<MeasureId>, derived: &[Derived], measures: &[super::Measure]) -> Vec<MeasureId> {
    let behind = |id: MeasureId| {
        let own = measures[id.index()].derived().and_then(|index| derived.get(index));
        own.map_or_else(|| vec![id], |own| own.behind.clone())
    };
    read.into_iter().flat_map(behind).collect()
}

pub(super) fn compile(specs: &[MeasureSpec], symbols: &SymbolTable, checker: &mut Checker) -> Vec<Derived> {
    let mut all: Vec<Derived> = Vec::new();
    for spec in specs {
        let compiled = checker.named("measures", &spec.name, |checker| {
            if symbols.has_other_than(Family::Derived, &spec.name) {
                checker.add("name", format!("{:?} is a measure already", spec.name), "use another name");
            }
            checker.keep("curve", spec.curve.as_ref().map_or(Ok(()), Curve::check));
            checker.keep("is", one(spec, &all, symbols))
        });
        all.push(compiled.unwrap_or(Derived { formula: Formula::Number(0.0), behind: Vec::new(), steps: 0 }));
    }
    all
}

fn one(spec: &MeasureSpec, earlier: &[Derived], symbols: &SymbolTable) -> Result<Derived, Mistake> {
    let written = spec.is.as_ref().ok_or_else(|| Mistake::new("the measure has no formula", "add is: \"…\""))?;
    let formula = symbols.quantity(written)?;
    let read = formula.measures();
    let is_later = |id: &&MeasureId| symbols.measures[id.index()].derived().is_some_and(|index| index >= earlier.len());
    if let Some(&later) = read.iter().find(is_later) {
        let name = &symbols.vocabulary.measures[later];
        return Err(Mistake::new(format!("{name:?} is not defined before this measure"), "define it first"));
    }
    let steps = |id: &MeasureId| symbols.measures[id.index()].derived().map_or(1, |index| 1 + earlier[index].steps);
    let steps = read.iter().map(steps).sum();
    at_most(MOST_READ, steps, "measures behind this one")?;
    Ok(Derived {
        steps,
        behind: expand(read, earlier, symbols.measures),
        formula: spec.curve.clone().map_or(formula.clone(), |curve| Formula::Curve(curve, formula.into())),
    })
}
