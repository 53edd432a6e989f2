//! Reads a formula's text.

use super::{Formula, LARGEST, Lookup, Operation};
use crate::mistake::{at_most, in_range};
use crate::{Mistake, did_you_mean};

/// This also bounds how deep a formula is.
const MOST_CHARACTERS: usize = 400;
/// The loosest first.
const SIGNS: [[(char, Operation); 2]; 3] = [
    [('>', Operation::Above), ('<', Operation::Below)],
    [('+', Operation::Add), ('-', Operation::Subtract)],
    [('*', Operation::Multiply), ('/', Operation::Divide)],
];
const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "floor"];

pub(super) fn formula<M: Copy>(text: &str, find: Lookup<M>) -> Result<Formula<M>, Mistake> {
    let mut reader = Reader { rest: text, find };
    let read =
        at_most(MOST_CHARACTERS, text.chars().count(), "characters in the formula").and_then(|()| reader.chain(0));
    let whole = read.and_then(|formula| if reader.rest.trim().is_empty() { Ok(formula) } else { Err(reader.stray()) });
    whole.map_err(|mistake| Mistake::new(mistake.cause, mistake.fix).word(text))
}

struct Reader<'a, M> {
    rest: &'a str,
    find: Lookup<'a, M>,
}

impl<M: Copy> Reader<'_, M> {
    fn takes(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self) -> Result<(), Mistake> {
        if self.takes(')') { Ok(()) } else { Err(self.stray()) }
    }

    fn stray(&self) -> Mistake {
        let cause = match self.rest.trim() {
            "" => "the formula ends too soon".to_owned(),
            rest => format!("{rest:?} does not belong there in the formula"),
        };
        Mistake::new(cause, "join measures and numbers with + - * / < >, and close every bracket")
    }

    /// Values that are joined by the signs of one row of [`SIGNS`].
    fn chain(&mut self, row: usize) -> Result<Formula<M>, Mistake> {
        let Some(signs) = SIGNS.get(row) else { return self.value() };
        let mut left = self.chain(row + 1)?;
        while let Some(&(_, operation)) = signs.iter().find(|(sign, _)| self.takes(*sign)) {
            left = Formula::apply(operation, left, self.chain(row + 1)?);
        }
        Ok(left)
    }

    fn value(&mut self) -> Result<Formula<M>, Mistake> {
        if self.takes('-') {
            return Ok(Formula::apply(Operation::Subtract, Formula::Number(0.0), self.value()?));
        }
        if self.takes('(') {
            let inner = self.chain(0)?;
            return self.close().map(|()| inner);
        }
        let text = self.rest.trim_start();
        let after = text.trim_start_matches(|letter: char| letter.is_alphanumeric() || "._".contains(letter));
        let word = &text[..text.len() - after.len()];
        if word.is_empty() {
            return Err(self.stray());
        }
        self.rest = after;
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            let number =
                word.parse().map_err(|_| Mistake::new(format!("{word} is not a number"), "write it as in 0.5"))?;
            return in_range(number, 0.0..=LARGEST).map(Formula::Number);
        }
        if self.takes('(') { self.call(&word.to_lowercase()) } else { (self.find)(word).map(Formula::Measure) }
    }

    fn call(&mut self, function: &str) -> Result<Formula<M>, Mistake> {
        let first = self.chain(0)?;
        let mut others = Vec::new();
        while self.takes(',') {
            others.push(self.chain(0)?);
        }
        self.close()?;
        let operation = match function {
            "min" => Operation::Min,
            "max" => Operation::Max,
            "abs" if others.is_empty() => return Ok(Formula::Abs(first.into())),
            "floor" if others.is_empty() => return Ok(Formula::Floor(first.into())),
            "abs" | "floor" => return Err(Mistake::new(format!("{function} takes one value"), "leave out the others")),
            _ => return Err(Mistake::new(format!("unknown function {function:?}"), did_you_mean(function, FUNCTIONS))),
        };
        Ok(others.into_iter().fold(first, |left, right| Formula::apply(operation, left, right)))
    }
}
