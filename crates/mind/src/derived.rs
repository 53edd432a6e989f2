//! Derived measures: formulas that rules name in `measures`, or write in place of a measure.

use crate::formula::Formula;
use crate::ids::MAX_IDS;
use crate::{Checker, Curve, Id, MeasureId, MeasureSpec, Mistake, Vocabulary, at_most};

#[derive(Clone, Debug)]
pub(crate) struct DerivedMeasure {
    formula: Formula<MeasureId>,
    /// The measures behind it that are not derived, sorted.
    inputs: Vec<MeasureId>,
    /// How many measures one evaluation reads, derived ones included.
    reads: usize,
    /// Whether it is written in place of a measure, so that its text is its name.
    is_inline: bool,
}

impl Vocabulary {
    /// The most measures that one evaluation of a derived measure should read, where they are
    /// worked out whenever they are needed.
    pub const MAX_READS: usize = 256;

    /// Adds the measures that `specs` derive from others. Each can use those before it.
    pub fn derive(&mut self, specs: &[MeasureSpec], max_reads: usize, checker: &mut Checker) {
        let ids = Vec::from_iter(specs.iter().map(|spec| self.measures.intern(&spec.name)));
        for (index, spec) in specs.iter().enumerate() {
            let formula = checker.named("measures", &spec.name, |checker| {
                checker.keep("curve", spec.curve.as_ref().map_or(Ok(()), Curve::check));
                checker.keep("is", self.formula_of(spec, &ids[index..], max_reads))
            });
            self.define(ids[index], formula.unwrap_or(Formula::Number(0.0)));
            let written = || Some(format!("It is {}.", spec.is.as_ref()?));
            if let Some(sentence) = spec.about.clone().or_else(written) {
                self.describe(ids[index], crate::Description::plain(sentence));
            }
        }
    }

    fn formula_of(
        &self,
        spec: &MeasureSpec,
        later: &[MeasureId],
        max_reads: usize,
    ) -> Result<Formula<MeasureId>, Mistake> {
        let missing = || Mistake::new("the measure has no formula", "add is: \"…\"");
        let formula = spec
            .is
            .as_ref()
            .ok_or_else(missing)?
            .compile(&self.measures)?;
        if let Some(&read) = formula.measures().iter().find(|read| later.contains(read)) {
            let cause = format!(
                "{:?} is not defined before this measure",
                &self.measures[read]
            );
            return Err(Mistake::new(cause, "define it first"));
        }
        at_most(max_reads, self.reads(&formula), "measures behind this one")?;
        Ok(match &spec.curve {
            Some(curve) => Formula::Curve(curve.clone(), formula.into()),
            None => formula,
        })
    }

    /// The measure that stands for `formula`, which the rules write as `text`.
    pub(crate) fn measure_of(
        &mut self,
        text: &str,
        formula: Formula<MeasureId>,
    ) -> Result<MeasureId, Mistake> {
        if let Formula::Measure(measure) = formula {
            return Ok(measure);
        }
        at_most(MAX_IDS, self.measures.len() + 1, "measures and formulas")?;
        let measure = self.measures.intern(text);
        self.define(measure, formula).is_inline = true;
        Ok(measure)
    }

    fn define(&mut self, measure: MeasureId, formula: Formula<MeasureId>) -> &mut DerivedMeasure {
        let mut inputs = Vec::from_iter(
            formula
                .measures()
                .into_iter()
                .flat_map(|read| self.inputs(read)),
        );
        inputs.sort_unstable();
        inputs.dedup();
        let reads = self.reads(&formula);
        self.derived
            .resize(self.derived.len().max(measure.index() + 1), None);
        self.derived[measure.index()].insert(DerivedMeasure {
            formula,
            inputs,
            reads,
            is_inline: false,
        })
    }

    fn reads(&self, formula: &Formula<MeasureId>) -> usize {
        let behind = |read| self.derivation(read).map_or(0, |derived| derived.reads);
        formula.measures().into_iter().fold(0, |sum: usize, read| {
            sum.saturating_add(behind(read)).saturating_add(1)
        })
    }

    #[inline]
    fn derivation(&self, measure: MeasureId) -> Option<&DerivedMeasure> {
        self.derived.get(measure.index())?.as_ref()
    }

    /// The formula of `measure`, if the rules derive it from others.
    #[inline]
    pub fn formula(&self, measure: MeasureId) -> Option<&Formula<MeasureId>> {
        Some(&self.derivation(measure)?.formula)
    }

    /// Every derived measure with its formula, each after those that it reads.
    pub fn formulas(&self) -> impl Iterator<Item = (MeasureId, &Formula<MeasureId>)> {
        let ids = (0..self.derived.len()).map(MeasureId::from_index);
        ids.filter_map(|measure| Some((measure, self.formula(measure)?)))
    }

    /// The measures behind `measure` that are not derived, or else `measure` itself.
    pub fn inputs(&self, measure: MeasureId) -> impl Iterator<Item = MeasureId> {
        let derived = self.derivation(measure);
        let own = derived.is_none().then_some(measure);
        derived
            .into_iter()
            .flat_map(|derived| derived.inputs.iter().copied())
            .chain(own)
    }

    /// How many measures have names of their own. The formulas that rules write in place of a
    /// measure come after them.
    pub fn named_count(&self) -> usize {
        let inline = self
            .derived
            .iter()
            .rev()
            .map_while(|derived| derived.as_ref().filter(|derived| derived.is_inline));
        self.measures.len() - inline.count()
    }

    /// Whether beliefs must have a value for `measure`.
    #[inline]
    pub(crate) fn is_sensed(&self, measure: usize) -> bool {
        measure < self.measures.len() && self.derivation(MeasureId::from_index(measure)).is_none()
    }
}
