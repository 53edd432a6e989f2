//! The variables and goods of any holder, as the screen and reports show them.

use ironwill_map::Cell;
use ironwill_rules::{Amounts, Attributes, FieldId, Holder, TeamId, Thing, VarScope, Variable};

use crate::game::Game;
use crate::state::{Fields, HolderContext, HolderStates, goods_of};
use crate::tick::explain_modifiers;

/// A variable with its value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VariableValue<'a> {
    /// The variable's name.
    pub name: &'a str,
    /// The current value.
    pub value: f32,
    /// The variable's definition in the rules.
    pub variable: &'a Variable,
}

impl VariableValue<'_> {
    /// The value scaled from 0 at the minimum to 1 at the maximum, if the variable has a maximum.
    pub fn share(&self) -> Option<f32> {
        let (min, max) = (self.variable.min, self.variable.max);
        max.filter(|&max| max > min)
            .map(|max| (self.value - min) / (max - min))
    }
}

impl Game {
    /// The variables that a unit, a squad, a building or a team keeps itself.
    pub fn variables(&self, of: Holder) -> Vec<VariableValue<'_>> {
        let level = self.level();
        let world = self.world();
        let holder_context = (!level.rules.names.vars.is_empty() && self.has(of))
            .then(|| HolderContext::of(world, of))
            .flatten();
        let Some((holder_context, scope)) = holder_context.zip(VarScope::of(of)) else {
            return Vec::new();
        };
        let rules = level.rules_of(holder_context.team);
        let kept = rules.names.vars.iter().filter(|&(var, _)| {
            rules
                .variable(var)
                .is_kept_by(scope, holder_context.kind_ref(world))
        });
        let read = |(var, name)| {
            let value = world
                .resource::<HolderStates>()
                .value(holder_context, var, level) as f32;
            VariableValue {
                name,
                value,
                variable: rules.variable(var),
            }
        };
        kept.map(read).collect()
    }

    /// The name of each modifier that is for a unit or a building, with what it changes now, or
    /// `None` while its tests fail.
    pub fn modifiers(&self, of: Holder) -> Vec<(&str, Option<Attributes>)> {
        if self.has(of) {
            explain_modifiers(self.world(), of)
        } else {
            Vec::new()
        }
    }

    /// The cells on which the `field` that `team` uses differs from its start, with their values.
    pub fn field(&self, field: FieldId, team: TeamId) -> &[(Cell, f32)] {
        self.world()
            .resource::<Fields>()
            .cells(field, Fields::side_of(field, team, self.level()))
    }

    /// All that a unit carries, a building or a deposit holds, or a team has in stock. A store has
    /// its team's stock.
    pub fn goods(&self, of: Holder) -> Amounts {
        if self.has(of) {
            goods_of(self.world(), of)
        } else {
            Vec::new()
        }
    }

    fn has(&self, holder: Holder) -> bool {
        match holder {
            Holder::Team(id) => self.teams().get(id).is_some(),
            Holder::Thing(Thing::Building(id)) => self.buildings().get(id).is_some(),
            Holder::Thing(Thing::Deposit(id)) => self.deposits().get(id).is_some(),
            _ => true,
        }
    }
}
