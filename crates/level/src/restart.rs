//! Decides which edits can be applied to a running game, and which need a restart.

use ironwill_mind::{Id, Names};

use crate::Level;

impl Level {
    /// Describes the first change in `edited` that cannot be applied to a running game of this
    /// level, if there is one.
    pub fn needs_restart_for(&self, edited: &Level) -> Option<&'static str> {
        let old = &self.rules.names;
        let new = &edited.rules.names;
        let same_units = self.starting_units == edited.starting_units
            && self.units.len() == edited.units.len()
            && self.units.iter().zip(&edited.units).all(|(a, b)| {
                (&a.name, a.kind, a.team, a.at, a.entry, &a.squad)
                    == (&b.name, b.kind, b.team, b.at, b.entry, &b.squad)
            })
            && self
                .waves
                .iter()
                .map(|wave| wave.at)
                .eq(edited.waves.iter().map(|wave| wave.at));
        let same_tables = extends(&old.resources, &new.resources)
            && extends(&old.kinds, &new.kinds)
            && extends(&old.buildings, &new.buildings)
            && extends(&old.pickups, &new.pickups)
            && extends(&old.fields, &new.fields)
            && extends(&old.tasks, &new.tasks)
            && extends(&old.upgrades, &new.upgrades)
            && extends(&old.weapons, &new.weapons);
        let changes = [
            (self.map.same_terrain(&edited.map), "the map"),
            (
                are_same_names(&self.team_names, &edited.team_names),
                "the list of teams",
            ),
            (
                self.teams
                    .iter()
                    .map(|team| team.side)
                    .eq(edited.teams.iter().map(|team| team.side)),
                "an alliance",
            ),
            (
                self.triggers
                    .iter()
                    .map(|trigger| &trigger.units)
                    .eq(edited.triggers.iter().map(|trigger| &trigger.units)),
                "the list of triggers",
            ),
            (self.nobody == edited.nobody, "the list of teams"),
            (
                same_tables,
                "the list of kinds, weapons, resources, fields, tasks or upgrades",
            ),
            (
                self.serialized_objects() == edited.serialized_objects(),
                "a building, deposit or pickup",
            ),
            (same_units, "the list of units"),
        ];
        changes
            .into_iter()
            .find(|(same, _)| !same)
            .map(|(_, what)| what)
    }

    /// The buildings, deposits and pickups as bytes, for comparison. Variables go by name, since
    /// their ids may change.
    fn serialized_objects(&self) -> Option<Vec<u8>> {
        let by_name = |vars: &Vec<_>| {
            Vec::from_iter(
                vars.iter()
                    .map(|&(var, start)| (&self.rules.names.vars[var], start)),
            )
        };
        let contents = Vec::from_iter(
            self.contents
                .iter()
                .map(|(holds, vars)| (holds, by_name(vars))),
        );
        postcard::to_stdvec(&(&self.buildings, &self.deposits, &self.pickups, contents)).ok()
    }
}

/// Whether every old name keeps its id.
fn extends<I: Id + PartialEq>(old: &Names<I>, new: &Names<I>) -> bool {
    old.iter().all(|(id, name)| new.get(name) == Some(id))
}

pub fn are_same_names<I: Id + PartialEq>(old: &Names<I>, new: &Names<I>) -> bool {
    old.len() == new.len() && extends(old, new)
}
