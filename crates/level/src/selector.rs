//! Selects the holders whose measures a condition reads, or to which a trigger's effects apply.

use std::sync::Arc;

use ironwill_mind::{Id, MeasureId, Mistake};
use ironwill_rules::{BuildingKindId, MindKind, SymbolTable, TeamId, Thing};

use crate::UnitSelector;
use crate::compile::LevelScope;

#[derive(Clone, Debug)]
pub enum HolderSelector {
    Units(UnitSelector),
    Buildings(Arc<[Thing]>),
    BuildingsOf(BuildingKindId),
    Team(TeamId),
}

impl HolderSelector {
    /// The kind of mind whose measures are read. A team has a building's.
    pub fn mind_kind(&self) -> MindKind {
        if matches!(self, Self::Units(_)) {
            MindKind::Unit
        } else {
            MindKind::Building
        }
    }
}

/// Selects the minds of squads, of a commander or of buildings.
#[derive(Clone, Debug)]
pub enum GroupSelector {
    /// The squad that the level gives this name.
    Squad(String),
    SquadsOf(TeamId),
    Commander(TeamId),
    Buildings(HolderSelector),
}

impl GroupSelector {
    pub fn mind_kind(&self) -> MindKind {
        match self {
            Self::Squad(_) | Self::SquadsOf(_) => MindKind::Squad,
            Self::Commander(_) => MindKind::Commander,
            Self::Buildings(_) => MindKind::Building,
        }
    }
}

impl LevelScope<'_> {
    /// The groups that `who` could mean, the likeliest first. `"squad NAME"`, `"commander TEAM"` and
    /// `"building NAME"` each mean one.
    pub fn groups(&self, who: &str) -> Vec<GroupSelector> {
        let named = |name: &str| {
            let team = self.placement.teams.get(name);
            let buildings = self.holders(name).ok().filter(|holders| {
                matches!(
                    holders,
                    HolderSelector::Buildings(_) | HolderSelector::BuildingsOf(_)
                )
            });
            let squad = self
                .unit_table
                .has_squad(name)
                .then(|| GroupSelector::Squad(name.to_owned()));
            Vec::from_iter(
                [
                    squad,
                    team.map(GroupSelector::Commander),
                    team.map(GroupSelector::SquadsOf),
                    buildings.map(GroupSelector::Buildings),
                ]
                .into_iter()
                .flatten(),
            )
        };
        let (noun, name) = who.split_once(' ').unwrap_or_default();
        let with_noun = named(name.trim())
            .into_iter()
            .filter(|group| group.mind_kind().noun().eq_ignore_ascii_case(noun));
        named(who).into_iter().chain(with_noun).collect()
    }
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
        let symbols = self.placement.rules.symbols(holders.mind_kind());
        let (compiled, read) = compile(&symbols);
        let (vars, actions) = &mut *self.read.borrow_mut();
        for measure in read
            .into_iter()
            .flat_map(|id| symbols.vocabulary.inputs(id))
            .map(|id| symbols.measures[id.index()])
        {
            vars.extend(measure.var());
            actions.extend(measure.action());
        }
        compiled
    }
}
