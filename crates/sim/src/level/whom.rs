//! Whose measures a condition reads, and whom a trigger's effects are about.

use std::sync::Arc;

use ironwill_mind::{Id, MeasureId, Mistake};

use super::Who;
use super::compile::LevelScope;
use crate::ids::{BuildingKindId, TeamId, Thing};
use crate::rules::SymbolTable;

#[derive(Clone, Debug)]
pub(crate) enum Whom {
    Units(Who),
    Buildings(Arc<[Thing]>),
    BuildingsOf(BuildingKindId),
    Team(TeamId),
}

impl LevelScope<'_> {
    /// A team's name means the team itself, and not its units.
    pub fn whom(&self, name: &str) -> Result<Whom, Mistake> {
        let names = &self.scenery.rules.names;
        let is_unit = self.cast.get(name, super::cast::is_unit).is_some() || names.kinds.get(name).is_some();
        let others = self.cast.get(name, |_| true).map(Whom::Buildings);
        let others = others
            .or(self.scenery.teams.get(name).map(Whom::Team))
            .or(names.buildings.get(name).map(Whom::BuildingsOf));
        others.filter(|_| !is_unit).map_or_else(|| self.who(name).map(Whom::Units), Ok)
    }

    /// Compiles something in the words of `whom`. `compile` also gives the measures that it reads.
    pub fn in_the_words_of<T>(&self, whom: &Whom, compile: impl FnOnce(&SymbolTable) -> (T, Vec<MeasureId>)) -> T {
        let rules = self.scenery.rules;
        rules.with_symbols(matches!(whom, Whom::Units(_)), |symbols| {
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
