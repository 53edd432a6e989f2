//! Personalities: how a kind, a unit or a team differs from others under the same rules.

use ironwill_mind::{Checker, GoalId, Id, Names, in_range};

use crate::formula::LARGEST;
use crate::{AmountsSpec, Tables, VarId, Variable};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Personality {
    /// Multipliers for the weights of goals.
    pub weights: Vec<(GoalId, f32)>,
    /// The initial values of variables.
    pub vars: Vec<(VarId, f32)>,
    pub caution: Option<f32>,
}

/// The fields of a kind, a unit or a team that define its personality.
pub struct PersonalitySpec<'a> {
    pub weights: &'a Option<AmountsSpec<f32>>,
    pub vars: &'a Option<AmountsSpec<f32>>,
    pub caution: Option<f32>,
}

impl PersonalitySpec<'_> {
    pub fn compile(
        &self,
        goals: &Names<GoalId>,
        names: &Tables,
        variables: &[Variable],
        checker: &mut Checker,
    ) -> Personality {
        let weights = self
            .weights
            .as_ref()
            .map(|weights| weights.compile("weights", goals, checker))
            .unwrap_or_default();
        for &(goal, weight) in &weights {
            checker.keep(
                "weights",
                in_range(weight, 0.0..=1000.0).map_err(|mistake| mistake.word(&goals[goal])),
            );
        }
        let vars = self
            .vars
            .as_ref()
            .map(|vars| vars.compile("vars", &names.vars, checker))
            .unwrap_or_default();
        for &(var, start) in &vars {
            let Variable { min, max, .. } = variables[var.index()];
            checker.keep(
                "vars",
                in_range(start, min..=max.unwrap_or(LARGEST))
                    .map_err(|mistake| mistake.word(&names.vars[var])),
            );
        }
        Personality {
            weights,
            vars,
            caution: self
                .caution
                .map(|caution| checker.bounded("caution", caution, 0.0..=1.0)),
        }
    }
}

impl Personality {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
