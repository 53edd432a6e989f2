//! Formulas: sums and products of measures, compiled once. `M` is what a name in a formula stands
//! for.

mod parse;
pub mod range;

use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use crate::{Curve, Mistake, Test};

/// The largest magnitude of any result.
pub const LARGEST: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Above,
    Below,
    Min,
    Max,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula<M> {
    Number(f32),
    Measure(M),
    Apply(Operation, Box<[Self; 2]>),
    Abs(Box<Self>),
    Floor(Box<Self>),
    Curve(Curve, Box<Self>),
    Sum(Vec<Self>),
}

/// Finds what a name stands for.
pub type Lookup<'a, M> = &'a dyn Fn(&str) -> Result<M, Mistake>;

impl<M: Copy> Formula<M> {
    /// The whole text is first tried as a name, so a name by itself can hold any character.
    pub fn compile(text: &str, find: Lookup<M>) -> Result<Self, Mistake> {
        find(text)
            .map(Self::Measure)
            .or_else(|_| parse::formula(text, find))
    }

    /// A formula that is above 0 when `test` passes.
    pub fn of_test(test: &Test, find: Lookup<M>) -> Result<Self, Mistake> {
        let compare = |operation, left, bound| Self::apply(operation, left, Self::Number(bound));
        let known = |target: &str| {
            let unknown = || {
                Mistake::new(
                    format!("unknown target {target:?}"),
                    "name an entry of targets",
                )
                .word(target)
            };
            find(&format!("{target}.known"))
                .map(Self::Measure)
                .map_err(|_| unknown())
        };
        Ok(match test {
            Test::Known(target) => known(target)?,
            Test::Unknown(target) => compare(Operation::Below, known(target)?, 1.0),
            Test::Above(text, bound) => {
                compare(Operation::Above, Self::compile(text, find)?, *bound)
            }
            Test::Below(text, bound) => {
                compare(Operation::Below, Self::compile(text, find)?, *bound)
            }
            Test::Any(tests) => Self::Sum(
                tests
                    .iter()
                    .map(|test| Self::of_test(test, find))
                    .collect::<Result<_, _>>()?,
            ),
        })
    }

    pub fn apply(operation: Operation, left: Self, right: Self) -> Self {
        Self::Apply(operation, Box::new([left, right]))
    }

    #[inline(always)]
    pub fn value(&self, read: &impl Fn(M) -> f32) -> f32 {
        match *self {
            Self::Measure(measure) => read(measure),
            Self::Number(number) => number,
            _ => self.evaluate(read),
        }
    }

    #[inline(never)]
    fn evaluate(&self, read: &impl Fn(M) -> f32) -> f32 {
        let value = match self {
            Self::Number(_) | Self::Measure(_) => self.value(read),
            Self::Abs(inner) => inner.value(read).abs(),
            Self::Floor(inner) => inner.value(read).floor(),
            Self::Curve(curve, inner) => curve.at(inner.value(read)),
            Self::Sum(terms) => terms.iter().map(|term| term.value(read)).sum(),
            Self::Apply(operation, sides) => {
                let left = sides[0].value(read);
                let right = || sides[1].value(read);
                match operation {
                    Operation::Add => left + right(),
                    Operation::Subtract => left - right(),
                    Operation::Multiply if left == 0.0 => 0.0,
                    Operation::Multiply => left * right(),
                    Operation::Divide => Some(right())
                        .filter(|&right| right != 0.0)
                        .map_or(0.0, |right| left / right),
                    Operation::Above => (left > right()).into(),
                    Operation::Below => (left < right()).into(),
                    Operation::Min => left.min(right()),
                    Operation::Max => left.max(right()),
                }
            }
        };
        // Adding 0 turns a negative zero into a plain one.
        if value.is_nan() {
            0.0
        } else {
            value.clamp(-LARGEST, LARGEST) + 0.0
        }
    }

    /// The measures that the formula reads, with repeats.
    pub fn measures(&self) -> Vec<M> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Measure(measure) => vec![*measure],
            Self::Abs(inner) | Self::Floor(inner) | Self::Curve(_, inner) => inner.measures(),
            Self::Apply(_, sides) => sides.iter().flat_map(Self::measures).collect(),
            Self::Sum(terms) => terms.iter().flat_map(Self::measures).collect(),
        }
    }
}

/// A number, or a formula in quotes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Quantity {
    /// A plain number.
    Number(f32),
    /// Measures and numbers, joined by `+ - * / < >`, `min`, `max`, `abs` and `floor`.
    Formula(String),
}

impl Quantity {
    #[doc(hidden)]
    pub fn compile<M: Copy>(&self, find: Lookup<M>) -> Result<Formula<M>, Mistake> {
        match self {
            Self::Number(number) => Ok(Formula::Number(*number)),
            Self::Formula(text) => Formula::compile(text, find),
        }
    }

    #[doc(hidden)]
    pub fn number(&self) -> Option<f32> {
        if let Self::Number(number) = *self {
            Some(number)
        } else {
            None
        }
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct QuantityVisitor;

        impl Visitor<'_> for QuantityVisitor {
            type Value = Quantity;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number, or a formula in double quotes")
            }

            fn visit_f64<E>(self, number: f64) -> Result<Quantity, E> {
                Ok(Quantity::Number(number as f32))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Quantity, E> {
                Ok(Quantity::Number(number as f32))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Quantity, E> {
                Ok(Quantity::Number(number as f32))
            }

            fn visit_str<E>(self, text: &str) -> Result<Quantity, E> {
                Ok(Quantity::Formula(text.to_owned()))
            }
        }

        deserializer.deserialize_any(QuantityVisitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[inline(never)]
    fn evaluate(text: &str) -> Result<f32, Mistake> {
        let find = |name: &str| match name {
            "a" | "stock.iron-ore" => Ok(2.0),
            "b.c" => Ok(5.0),
            _ => Err(Mistake::new(format!("unknown {name}"), "")),
        };
        Ok(Formula::compile(text, &find)?.value(&|value: f32| value))
    }

    #[test]
    fn formulas_follow_the_rules_of_arithmetic() {
        for (text, value) in [
            ("1 + a * b.c", 11.0),
            ("(1 + a) * -b.c", -15.0),
            ("b.c-a-1", 2.0),
            ("b.c / a / 2", 1.25),
            ("a / 0", 0.0),
            ("a + 4 > b.c", 1.0),
            (
                "MAX(a, b.c, 3) - min(a, .5) + abs(-1) + floor(b.c / a)",
                7.5,
            ),
            ("stock.iron-ore", 2.0),
            ("1000000000 * 1000000000", LARGEST),
        ] {
            assert_eq!(evaluate(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn a_broken_formula_says_what_is_wrong() {
        let deep = "(".repeat(5000);
        for (text, words) in [
            ("", "ends too soon"),
            ("a +", "ends too soon"),
            ("(a", "ends too soon"),
            ("a b.c", "does not belong"),
            ("a >= 1", "does not belong"),
            ("a + x", "unknown x"),
            ("sqrt(a)", "unknown function"),
            ("abs(a, a)", "takes one value"),
            ("1.2.3", "not a number"),
            (&deep, "more than"),
        ] {
            let mistake = evaluate(text).unwrap_err();
            assert!(mistake.cause.contains(words), "{text}: {mistake}");
        }
    }
}
