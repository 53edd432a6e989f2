//! Compiled tests and definitions: how facts are read from beliefs.

use crate::beliefs::Reader;
use crate::{Beliefs, IdSet, MeasureId, TargetId, Test, Vocabulary};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Check {
    Known(TargetId),
    Unknown(TargetId),
    Above(MeasureId, f32),
    Below(MeasureId, f32),
    Any(Vec<Check>),
}

impl Check {
    pub fn passes(&self, beliefs: &Reader<impl Beliefs>) -> bool {
        match self {
            Self::Known(target) => beliefs.target(*target).is_some(),
            Self::Unknown(target) => beliefs.target(*target).is_none(),
            Self::Above(measure, bound) => beliefs.measure(*measure) > *bound,
            Self::Below(measure, bound) => beliefs.measure(*measure) < *bound,
            Self::Any(checks) => checks.iter().any(|check| check.passes(beliefs)),
        }
    }

    /// False only if the measures that are `known` are enough to fail the check.
    pub fn may_pass(&self, known: &impl Fn(MeasureId) -> Option<f32>) -> bool {
        match self {
            Self::Known(_) | Self::Unknown(_) => true,
            Self::Above(measure, bound) => known(*measure).is_none_or(|value| value > *bound),
            Self::Below(measure, bound) => known(*measure).is_none_or(|value| value < *bound),
            Self::Any(checks) => checks.iter().any(|check| check.may_pass(known)),
        }
    }

    /// True only if measures are enough to pass the check.
    fn surely_passes(&self, read: &mut impl FnMut(MeasureId) -> f32) -> bool {
        match self {
            Self::Known(_) | Self::Unknown(_) => false,
            Self::Above(measure, bound) => read(*measure) > *bound,
            Self::Below(measure, bound) => read(*measure) < *bound,
            Self::Any(checks) => checks.iter().any(|check| check.surely_passes(read)),
        }
    }

    /// The check as a designer would write it.
    pub fn written(&self, vocabulary: &Vocabulary) -> Test {
        match self {
            Self::Known(target) => Test::Known(vocabulary.targets[*target].to_owned()),
            Self::Unknown(target) => Test::Unknown(vocabulary.targets[*target].to_owned()),
            Self::Above(measure, bound) => {
                Test::Above(vocabulary.measures[*measure].to_owned(), *bound)
            }
            Self::Below(measure, bound) => {
                Test::Below(vocabulary.measures[*measure].to_owned(), *bound)
            }
            Self::Any(checks) => Test::Any(
                checks
                    .iter()
                    .map(|check| check.written(vocabulary))
                    .collect(),
            ),
        }
    }

    pub fn collect_reads(&self, measures: &mut IdSet<MeasureId>, targets: &mut IdSet<TargetId>) {
        match self {
            Self::Known(target) | Self::Unknown(target) => targets.insert(*target),
            Self::Above(measure, _) | Self::Below(measure, _) => measures.insert(*measure),
            Self::Any(checks) => checks
                .iter()
                .for_each(|check| check.collect_reads(measures, targets)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sensing {
    /// The fact exists only in plans.
    None,
    /// The value of the first case whose checks all pass, else 0.
    Cases(Vec<(i32, Vec<Check>)>),
    Count(MeasureId),
}

impl Sensing {
    pub fn is_sensed(&self) -> bool {
        !matches!(self, Self::None)
    }

    /// True only if measures are enough to tell that the fact's value is 1.
    pub fn is_surely_set(&self, read: &mut impl FnMut(MeasureId) -> f32) -> bool {
        matches!(self, Self::Cases(cases) if cases.first().is_some_and(|(value, checks)| {
            *value == 1 && checks.iter().all(|check| check.surely_passes(read))
        }))
    }

    pub fn read(&self, beliefs: &Reader<impl Beliefs>) -> i32 {
        match self {
            Self::None => 0,
            Self::Cases(cases) => cases
                .iter()
                .find(|(_, checks)| checks.iter().all(|check| check.passes(beliefs)))
                .map_or(0, |case| case.0),
            Self::Count(measure) => beliefs.measure(*measure).floor() as i32,
        }
    }

    pub fn collect_reads(&self, measures: &mut IdSet<MeasureId>, targets: &mut IdSet<TargetId>) {
        self.checks()
            .for_each(|check| check.collect_reads(measures, targets));
        if let Self::Count(measure) = self {
            measures.insert(*measure);
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        let cases = if let Self::Cases(cases) = self {
            cases.as_slice()
        } else {
            &[]
        };
        cases.iter().flat_map(|(_, checks)| checks)
    }
}
