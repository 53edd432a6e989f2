//! Selects the holders whose measures a condition reads, or to which a trigger's effects apply.

use std::sync::Arc;

use ironwill_mind::{Id, MeasureId, Mistake};
use ironwill_rules::{BuildingKindId, SymbolTable, TeamId, Thing};

use crate::UnitSelector;
use crate::compile::LevelScope;

#[derive(Clone, Debug)]
pub enum HolderSelector {
    Units(UnitSelector),
    Buildings(Arc<[Thing]>),
    BuildingsOf(BuildingKindId),
    Team(TeamId),
}

impl LevelScope<'_> {
    /// Resolves a name to a selector. A team's name means the team itself, not its units.
    pub fn holders(&self, name: &str) -> Result<HolderSelector, Mistake> {
        let names = &self.placement.rules.names;
        let is_unit = self
            .unit_table
            .get(name, super::unit_table::is_unit)
            .is_some()
            || names.kinds.get(name).is_some();
        let others = self
            .unit_table
            .get(name, |_| true)
            .map(HolderSelector::Buildings);
        let others = others
            .or(self.placement.teams.get(name).map(HolderSelector::Team))
            .or(names.buildings.get(name).map(HolderSelector::BuildingsOf));
        others
            .filter(|_| !is_unit)
            .map_or_else(|| self.who(name).map(HolderSelector::Units), Ok)
    }

    /// Runs `compile` with the symbol table of the selected holders, and records the measures that
    /// it says it reads.
    pub fn compile_with_symbols_of<T>(
        &self,
        holders: &HolderSelector,
        compile: impl FnOnce(&SymbolTable) -> (T, Vec<MeasureId>),
    ) -> T {
        let rules = self.placement.rules;
        rules.with_symbols(matches!(holders, HolderSelector::Units(_)), |symbols| {
            let (compiled, read) = compile(symbols);
            let (vars, actions) = &mut *self.read.borrow_mut();
            for measure in read.into_iter().map(|id| symbols.measures[id.index()]) {
                vars.extend(measure.var());
                actions.extend(measure.action());
            }
            compiled
        })
    }
}
