//! Personalities: how one character differs from others under the same rules.

use std::collections::BTreeMap;

use super::Variable;
use crate::{Checker, GoalId, Id, Mistake, Names, in_range};

const MAX_LIKING: f32 = 1000.0;

crate::layered! {
    /// How one character differs from others under the same rules.
    pub struct PersonalitySpec {
        /// Goals, each with what its weight is multiplied by, as in `{"flee": 0.5}`.
        weights: BTreeMap<String, f32>,
        /// Variables, each with the value at which it starts, as in `{"hunger": 0.3}`.
        vars: BTreeMap<String, f32>,
    }
}

/// A compiled personality. `V` is the game's id for a variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Personality<V> {
    /// What the weights of goals are multiplied by.
    pub weights: Vec<(GoalId, f32)>,
    /// Where variables start.
    pub vars: Vec<(V, f32)>,
}

impl<V> Default for Personality<V> {
    fn default() -> Self {
        Self {
            weights: Vec::new(),
            vars: Vec::new(),
        }
    }
}

impl<V: Id + PartialEq> Personality<V> {
    /// Compiles the `weights` of goals and the starts of `vars`, each given by name.
    pub fn compile<'a>(
        [weights, vars]: [impl Iterator<Item = (&'a String, &'a f32)>; 2],
        goals: &Names<GoalId>,
        var_names: &Names<V>,
        variable: impl Fn(V) -> &'a Variable,
        checker: &mut Checker,
    ) -> Self {
        Self {
            weights: numbers("weights", weights, goals, |_| (0.0, MAX_LIKING), checker),
            vars: numbers(
                "vars",
                vars,
                var_names,
                |var| variable(var).limits(),
                checker,
            ),
        }
    }
}

fn numbers<'a, I: Id + PartialEq>(
    field: &'static str,
    written: impl Iterator<Item = (&'a String, &'a f32)>,
    names: &Names<I>,
    limits: impl Fn(I) -> (f32, f32),
    checker: &mut Checker,
) -> Vec<(I, f32)> {
    let mut numbers: Vec<(I, f32)> = Vec::new();
    for (name, &value) in written {
        let Some(id) = checker.keep(field, names.find(name)) else {
            continue;
        };
        let (min, max) = limits(id);
        let value = if numbers.iter().any(|&(earlier, _)| earlier == id) {
            Err(Mistake::new(format!("{name:?} is given twice"), "keep one"))
        } else {
            in_range(value, min..=max)
        };
        numbers.extend(
            checker
                .keep(field, value.map_err(|mistake| mistake.word(name)))
                .map(|value| (id, value)),
        );
    }
    numbers
}
