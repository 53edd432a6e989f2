//! A recursive-descent parser for formulas.

use super::{Formula, LARGEST, Lookup, Operation};
use crate::mistake::{at_most, in_range};
use crate::{Mistake, did_you_mean};

/// This also bounds the depth of recursion.
const MAX_CHARACTERS: usize = 400;
/// Binary operators by precedence, the loosest first.
const OPERATORS: [&[(&str, Operation)]; 5] = [
    &[("or", Operation::Or)],
    &[("and", Operation::And)],
    &[
        (">=", Operation::AtLeast),
        ("<=", Operation::AtMost),
        ("==", Operation::Equals),
        ("!=", Operation::Differs),
        (">", Operation::Above),
        ("<", Operation::Below),
    ],
    &[("+", Operation::Add), ("-", Operation::Subtract)],
    &[("*", Operation::Multiply), ("/", Operation::Divide)],
];
/// The level of [`OPERATORS`] that `not` takes in, so that `not a > b` denies the comparison.
const COMPARISONS: usize = 2;
const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "floor"];

pub(super) fn formula<M: Copy>(text: &str, find: &dyn Lookup<M>) -> Result<Formula<M>, Mistake> {
    let mut parser = FormulaParser { rest: text, find };
    let read = at_most(
        MAX_CHARACTERS,
        text.chars().count(),
        "characters in the formula",
    )
    .and_then(|()| parser.binary(0));
    let whole = read.and_then(|formula| {
        if parser.rest.trim().is_empty() {
            Ok(formula)
        } else {
            Err(parser.unexpected())
        }
    });
    whole.map_err(|mistake| Mistake::new(mistake.cause, mistake.fix).word(text))
}

struct FormulaParser<'a, M> {
    rest: &'a str,
    find: &'a dyn Lookup<M>,
}

impl<M: Copy> FormulaParser<'_, M> {
    /// Takes `symbol` off the rest, if that starts with it. A word must stand whole.
    fn eat(&mut self, symbol: &str) -> bool {
        let is_whole =
            |rest: &str| !symbol.starts_with(is_in_word) || !rest.starts_with(is_in_word);
        let parts = self.rest.trim_start().split_at_checked(symbol.len());
        parts
            .filter(|(head, rest)| head.eq_ignore_ascii_case(symbol) && is_whole(rest))
            .map(|(_, rest)| self.rest = rest)
            .is_some()
    }

    fn expect_close(&mut self) -> Result<(), Mistake> {
        if self.eat(")") {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn unexpected(&self) -> Mistake {
        let cause = match self.rest.trim() {
            "" => "the formula ends too soon".to_owned(),
            rest => format!("{rest:?} does not belong there in the formula"),
        };
        let fix = match self.rest.trim_start().chars().next() {
            Some('=') => "compare with ==, >= or <=",
            Some('&' | '|' | '!') => "write and, or and not in words",
            _ => {
                "join measures and numbers with + - * /, comparisons, `and` and `or`, and close every bracket"
            }
        };
        Mistake::new(cause, fix)
    }

    /// Parses operands joined by the operators of one precedence `level` of [`OPERATORS`].
    fn binary(&mut self, level: usize) -> Result<Formula<M>, Mistake> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(&(_, operation)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            left = Formula::apply(operation, left, self.binary(level + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Formula<M>, Mistake> {
        if self.eat("-") {
            return Ok(Formula::apply(
                Operation::Subtract,
                Formula::Number(0.0),
                self.operand()?,
            ));
        }
        if self.eat("(") {
            let inner = self.binary(0)?;
            return self.expect_close().map(|()| inner);
        }
        let text = self.rest.trim_start();
        let after = text.trim_start_matches(is_in_word);
        let word = &text[..text.len() - after.len()];
        if word.is_empty() {
            return Err(self.unexpected());
        }
        self.rest = after;
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            let number = word.parse().map_err(|_| {
                Mistake::new(format!("{word} is not a number"), "write it as in 0.5")
            })?;
            return in_range(number, 0.0..=LARGEST).map(Formula::Number);
        }
        // A game may have a measure that is called `not`.
        if word.eq_ignore_ascii_case("not")
            && (self.is_at_operand() || self.find.get(word).is_none())
        {
            let denied = self.binary(COMPARISONS)?;
            return Ok(Formula::apply(
                Operation::AtMost,
                denied,
                Formula::Number(0.0),
            ));
        }
        if self.eat("(") {
            self.call(&word.to_lowercase())
        } else {
            self.find.find(word).map(Formula::Measure)
        }
    }

    /// Whether a bracket, a number or a measure comes next.
    fn is_at_operand(&self) -> bool {
        let text = self.rest.trim_start();
        let word = text
            .split(|letter| !is_in_word(letter))
            .next()
            .unwrap_or_default();
        text.starts_with('(')
            || !["", "and", "or"]
                .iter()
                .any(|other| word.eq_ignore_ascii_case(other))
    }

    fn call(&mut self, function: &str) -> Result<Formula<M>, Mistake> {
        let first = self.binary(0)?;
        let mut others = Vec::new();
        while self.eat(",") {
            others.push(self.binary(0)?);
        }
        self.expect_close()?;
        let operation = match function {
            "min" => Operation::Min,
            "max" => Operation::Max,
            "abs" if others.is_empty() => return Ok(Formula::Abs(first.into())),
            "floor" if others.is_empty() => return Ok(Formula::Floor(first.into())),
            "abs" | "floor" => {
                return Err(Mistake::new(
                    format!("{function} takes one value"),
                    "leave out the others",
                ));
            }
            _ => {
                return Err(Mistake::new(
                    format!("unknown function {function:?}"),
                    did_you_mean(function, FUNCTIONS),
                ));
            }
        };
        Ok(others
            .into_iter()
            .fold(first, |left, right| Formula::apply(operation, left, right)))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "._".contains(letter)
}
