//! Formulas: arithmetic and logic on measures, compiled once.

mod parse;
pub mod range;

use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use crate::{Curve, Mistake, Test};

/// The largest magnitude of any result.
pub const LARGEST: f32 = 1e9;

/// What joins two values. A comparison, `And` and `Or` give 1 or 0, and take all above 0 for true.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Above,
    Below,
    AtLeast,
    AtMost,
    Equals,
    Differs,
    And,
    Or,
    Min,
    Max,
}

impl Operation {
    /// `right` is not read where `left` settles the result, since a measure may be costly.
    #[inline(always)]
    pub(crate) fn apply(self, left: f32, right: impl FnOnce() -> f32) -> f32 {
        tidy(match self {
            Self::Add => left + right(),
            Self::Subtract => left - right(),
            Self::Multiply if left == 0.0 => 0.0,
            Self::Multiply => left * right(),
            Self::Divide => Some(right())
                .filter(|&right| right != 0.0)
                .map_or(0.0, |right| left / right),
            Self::Above => (left > right()).into(),
            Self::Below => (left < right()).into(),
            Self::AtLeast => (left >= right()).into(),
            Self::AtMost => (left <= right()).into(),
            Self::Equals => (left == right()).into(),
            Self::Differs => (left != right()).into(),
            Self::And => (left > 0.0 && right() > 0.0).into(),
            Self::Or => (left > 0.0 || right() > 0.0).into(),
            Self::Min => left.min(right()),
            Self::Max => left.max(right()),
        })
    }
}

/// Keeps a result within [`LARGEST`], and makes 0 of a NaN or a negative zero.
#[inline(always)]
pub(crate) fn tidy(value: f32) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        value.clamp(-LARGEST, LARGEST) + 0.0
    }
}

/// A compiled formula. `M` is what a name in it stands for.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Formula<M> {
    Number(f32),
    Measure(M),
    Apply(Operation, Box<[Self; 2]>),
    Abs(Box<Self>),
    Floor(Box<Self>),
    Curve(Curve, Box<Self>),
    Sum(Vec<Self>),
}

impl<M> Formula<M> {
    /// Whether it is a comparison, or joins some with `and`, `or` or `not`.
    pub(crate) fn is_true_or_false(&self) -> bool {
        use Operation::*;
        matches!(
            self,
            Self::Apply(
                Above | Below | AtLeast | AtMost | Equals | Differs | And | Or,
                _
            )
        )
    }
}

/// Finds what a name stands for.
pub trait Lookup<M> {
    /// What `name` stands for, or a mistake that says why nothing does.
    fn find(&self, name: &str) -> Result<M, Mistake>;

    /// As [`Lookup::find`], for a text that may well be no name. Override it where a mistake takes
    /// work, such as a search for the nearest spelling.
    fn get(&self, name: &str) -> Option<M> {
        self.find(name).ok()
    }
}

impl<M, F: Fn(&str) -> Result<M, Mistake>> Lookup<M> for F {
    fn find(&self, name: &str) -> Result<M, Mistake> {
        self(name)
    }
}

impl<I: crate::Id> Lookup<I> for crate::Names<I> {
    fn find(&self, name: &str) -> Result<I, Mistake> {
        self.find(name)
    }

    fn get(&self, name: &str) -> Option<I> {
        self.get(name)
    }
}

impl<M: Copy> Formula<M> {
    /// The whole text is first tried as a name, so a name by itself can hold any character.
    pub fn compile(text: &str, find: &dyn Lookup<M>) -> Result<Self, Mistake> {
        find.get(text).map_or_else(
            || parse::formula(text, find),
            |name| Ok(Self::Measure(name)),
        )
    }

    /// A formula that is above 0 when `test` passes.
    pub fn of_test(test: &Test, find: &dyn Lookup<M>) -> Result<Self, Mistake> {
        let compare = |operation, left, bound| Self::apply(operation, left, Self::Number(bound));
        let known = |target: &str| {
            let unknown = || {
                Mistake::new(
                    format!("unknown target {target:?}"),
                    "name an entry of targets",
                )
                .word(target)
            };
            find.get(&format!("{target}.known"))
                .map(Self::Measure)
                .ok_or_else(unknown)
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

    /// `left` and `right`, joined by `operation`.
    pub fn apply(operation: Operation, left: Self, right: Self) -> Self {
        Self::Apply(operation, Box::new([left, right]))
    }

    /// The formula's value, with each measure as `read` gives it.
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
        match self {
            Self::Number(_) | Self::Measure(_) => self.value(read),
            Self::Abs(inner) => tidy(inner.value(read).abs()),
            Self::Floor(inner) => tidy(inner.value(read).floor()),
            Self::Curve(curve, inner) => tidy(curve.at(inner.value(read))),
            Self::Sum(terms) => tidy(terms.iter().map(|term| term.value(read)).sum()),
            Self::Apply(operation, sides) => {
                operation.apply(sides[0].value(read), || sides[1].value(read))
            }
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
    /// Measures and numbers, joined by arithmetic, comparisons, `and`, `or`, `not` and functions.
    Formula(String),
}

impl Quantity {
    /// The quantity as a formula.
    pub fn compile<M: Copy>(&self, find: &dyn Lookup<M>) -> Result<Formula<M>, Mistake> {
        match self {
            Self::Number(number) => Ok(Formula::Number(*number)),
            Self::Formula(text) => Formula::compile(text, find),
        }
    }

    /// The quantity, if it is a plain number.
    pub fn number(&self) -> Option<f32> {
        if let Self::Number(number) = *self {
            Some(number)
        } else {
            None
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Formula(text) => text.fmt(formatter),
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
            ("(a >= 2) + (a <= 2) + (a == 2) + (a != 2)", 3.0),
            ("a > 1 and b.c < 5", 0.0),
            ("a > 3 and a > 4 or b.c == 5", 1.0),
            ("not a > 3 AND not(b.c < 1)", 1.0),
            ("3 * not 0", 3.0),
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
            ("a = 1", "does not belong"),
            ("a andb.c", "does not belong"),
            ("a and", "ends too soon"),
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
