//! A recursive-descent parser for formulas.

use super::{Formula, LARGEST, Lookup, Operation};
use crate::mistake::{at_most, in_range};
use crate::{Mistake, did_you_mean};

/// This also bounds the depth of recursion.
const MAX_CHARACTERS: usize = 400;
/// Binary operators by precedence, the loosest first.
const OPERATORS: [[(char, Operation); 2]; 3] = [
    [('>', Operation::Above), ('<', Operation::Below)],
    [('+', Operation::Add), ('-', Operation::Subtract)],
    [('*', Operation::Multiply), ('/', Operation::Divide)],
];
const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "floor"];

pub(super) fn formula<M: Copy>(text: &str, find: Lookup<M>) -> Result<Formula<M>, Mistake> {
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
    find: Lookup<'a, M>,
}

impl<M: Copy> FormulaParser<'_, M> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(symbol)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect_close(&mut self) -> Result<(), Mistake> {
        if self.eat(')') {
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
        Mistake::new(
            cause,
            "join measures and numbers with + - * / < >, and close every bracket",
        )
    }

    /// Parses operands joined by the operators of one precedence `level` of [`OPERATORS`].
    fn binary(&mut self, level: usize) -> Result<Formula<M>, Mistake> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(&(_, operation)) = operators.iter().find(|(symbol, _)| self.eat(*symbol)) {
            left = Formula::apply(operation, left, self.binary(level + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Formula<M>, Mistake> {
        if self.eat('-') {
            return Ok(Formula::apply(
                Operation::Subtract,
                Formula::Number(0.0),
                self.operand()?,
            ));
        }
        if self.eat('(') {
            let inner = self.binary(0)?;
            return self.expect_close().map(|()| inner);
        }
        let text = self.rest.trim_start();
        let after = text
            .trim_start_matches(|letter: char| letter.is_alphanumeric() || "._".contains(letter));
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
        if self.eat('(') {
            self.call(&word.to_lowercase())
        } else {
            (self.find)(word).map(Formula::Measure)
        }
    }

    fn call(&mut self, function: &str) -> Result<Formula<M>, Mistake> {
        let first = self.binary(0)?;
        let mut others = Vec::new();
        while self.eat(',') {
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
