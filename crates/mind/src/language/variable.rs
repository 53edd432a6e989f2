//! Variables: numbers that outlast plans.

use crate::formula::{Formula, LARGEST, Lookup, Operation};
use crate::{Checker, Curve, MeasureId, Quantity};

/// Declares how a game writes a variable: with the language's fields, and then with its own.
#[macro_export]
macro_rules! variable_spec {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($own:tt)* }) => {
        $crate::layered! {
            $(#[$meta])*
            $visibility struct $name {
                /// What the variable means, in a sentence.
                about: String,
                /// Its first value. Unless given it is 0, or the nearest limit if 0 is outside the
                /// limits.
                start: f32,
                /// Its least value, which no change can take it below, and 0 unless given.
                min: f32,
                /// Its greatest value, which no change can take it above, and without limit unless
                /// given.
                max: f32,
                /// What is added to it in a second, as a number or a formula, and 0 unless given.
                rate: $crate::Quantity,
                /// Further rates. Each is a measure, a curve, and what is added in a second when
                /// the curve gives 1.
                rates: Vec<(String, $crate::Curve, f32)>,
                $($own)*
            }
        }

        impl $name {
            /// The fields that every game's variables have.
            pub fn written(&self) -> $crate::language::WrittenVariable<'_> {
                $crate::language::WrittenVariable {
                    about: self.about.as_deref(),
                    start: self.start,
                    min: self.min,
                    max: self.max,
                    rate: self.rate.as_ref(),
                    rates: self.rates.as_deref().unwrap_or_default(),
                }
            }
        }
    };
}

variable_spec! {
    /// A number that outlasts plans. Its name is a measure.
    pub struct VarSpec {}
}

/// The fields of a [`VarSpec`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "`VarSpec` describes them")]
pub struct WrittenVariable<'a> {
    pub about: Option<&'a str>,
    pub start: Option<f32>,
    pub min: Option<f32>,
    pub max: Option<f32>,
    pub rate: Option<&'a Quantity>,
    pub rates: &'a [(String, Curve, f32)],
}

/// A compiled variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// What it means, in a sentence.
    pub about: String,
    /// Its first value.
    pub start: f32,
    /// Its least value.
    pub min: f32,
    /// Its greatest value, if the rules set one.
    pub max: Option<f32>,
    /// What is added in a second.
    pub rate: Option<Formula<MeasureId>>,
}

impl WrittenVariable<'_> {
    /// Compiles the variable, whose rates read the measures that `find` knows.
    pub fn compile(self, find: &dyn Lookup<MeasureId>, checker: &mut Checker) -> Variable {
        let min = checker.bounded("min", self.min.unwrap_or(0.0), -LARGEST..=LARGEST);
        let max = self
            .max
            .map(|max| checker.bounded("max", max, min..=LARGEST));
        let most = max.unwrap_or(LARGEST);
        let steady = self
            .rate
            .and_then(|rate| checker.keep("rate", rate.compile(find)));
        let mut terms = checker.each_ok("rates", self.rates, |(text, curve, rate)| {
            curve.check()?;
            let share = Formula::Curve(curve.clone(), Formula::compile(text, find)?.into());
            Ok(Formula::apply(
                Operation::Multiply,
                share,
                Formula::Number(*rate),
            ))
        });
        terms.extend(steady);
        Variable {
            about: self.about.unwrap_or_default().to_owned(),
            start: checker.bounded(
                "start",
                self.start.unwrap_or(0.0f32.clamp(min, most)),
                min..=most,
            ),
            rate: (!terms.is_empty()).then_some(Formula::Sum(terms)),
            min,
            max,
        }
    }
}

impl Variable {
    /// Its least and its greatest value.
    #[inline]
    pub fn limits(&self) -> (f32, f32) {
        (self.min, self.max.unwrap_or(LARGEST))
    }

    /// What it means, and the values that it has.
    pub fn description(&self) -> crate::Description {
        crate::Description {
            usual: self.max.map(|max| (self.min, max)),
            ..crate::Description::plain(self.about.clone())
        }
    }

    /// `value`, held within the limits.
    #[inline]
    pub fn clamp(&self, value: f64) -> f64 {
        value.min(self.limits().1.into()).max(self.min.into())
    }

    /// Whether `amount` can be taken from `value`, and leave neither less than `min` nor a debt.
    pub fn can_spend(&self, value: f32, amount: f32) -> bool {
        value >= amount + self.min.max(0.0)
    }
}
