//! Personalities: how a kind, a unit or a team differs from others under the same rules.

use ironwill_mind::{Checker, GoalId, Id, Names, language};

use crate::section::each;
use crate::{AmountsSpec, Tables, VarId, Variable, set_amount};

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
    /// An entry of `personalities` to start from.
    pub named: &'a Option<String>,
    pub weights: &'a Option<AmountsSpec<f32>>,
    pub vars: &'a Option<AmountsSpec<f32>>,
    pub caution: Option<f32>,
}

/// The personalities that rules name, with all that it takes to compile more.
#[derive(Clone, Debug)]
pub struct Personalities {
    named: Vec<language::Personality<VarId>>,
    variables: Vec<Variable>,
}

impl Personalities {
    pub(super) fn compile(
        specs: &[language::PersonalitySpec],
        goals: &Names<GoalId>,
        names: &Tables,
        variables: Vec<Variable>,
        checker: &mut Checker,
    ) -> Self {
        let named = each("personalities", specs, checker, |spec, checker| {
            let lists = [&spec.weights, &spec.vars].map(|list| list.iter().flatten());
            language::Personality::compile(
                lists,
                goals,
                &names.vars,
                |var| &variables[var.index()],
                checker,
            )
        });
        Self { named, variables }
    }
}

impl PersonalitySpec<'_> {
    pub fn compile(
        &self,
        goals: &Names<GoalId>,
        names: &Tables,
        known: &Personalities,
        checker: &mut Checker,
    ) -> Personality {
        let lists = [self.weights, self.vars].map(|list| {
            list.iter()
                .flat_map(|list| &list.0)
                .map(|(name, value)| (name, value))
        });
        let own = language::Personality::compile(
            lists,
            goals,
            &names.vars,
            |var| &known.variables[var.index()],
            checker,
        );
        let named = self
            .named
            .as_ref()
            .and_then(|name| checker.keep("personality", names.personalities.find(name)));
        let mut whole = named
            .map(|id| known.named[id.index()].clone())
            .unwrap_or_default();
        own.weights
            .into_iter()
            .for_each(|(goal, weight)| set_amount(&mut whole.weights, goal, Some(weight)));
        own.vars
            .into_iter()
            .for_each(|(var, start)| set_amount(&mut whole.vars, var, Some(start)));
        Personality {
            weights: whole.weights,
            vars: whole.vars,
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
