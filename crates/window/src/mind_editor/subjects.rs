//! The minds that a team has, and the unit, squad or commander whose live values each is shown with.

use ironwill_engine::{Game, UnitView};
use ironwill_level::Level;
use ironwill_mind::Id;
use ironwill_rules::{Holder, KindId, TeamId};

use crate::look::widgets::title;
use crate::view::Selection;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Kind(KindId),
    Squad,
    Commander,
}

/// A living unit of `team` that has this mind or is part of it, and if it can be a selected one.
pub(super) fn example_of<'a>(
    subject: Subject,
    team: TeamId,
    game: &'a Game,
    selection: &'a Selection,
) -> Option<UnitView<'a>> {
    let fits = |view: &UnitView| {
        let has_mind = match subject {
            Subject::Kind(kind) => view.unit.kind == kind,
            Subject::Squad => view.squad().is_some(),
            Subject::Commander => false,
        };
        has_mind && view.is_alive() && view.unit.team == team
    };
    selection.living(game).chain(game.units()).find(fits)
}

/// Whose live values are shown.
pub(super) fn holder_of(
    subject: Subject,
    team: TeamId,
    game: &Game,
    selection: &Selection,
) -> Option<Holder> {
    let unit = || example_of(subject, team, game, selection);
    Some(match subject {
        Subject::Kind(_) => unit()?.unit.id.into(),
        Subject::Squad => Holder::Squad(unit()?.squad()?.id),
        Subject::Commander => Holder::Team(
            game.commanders()
                .iter()
                .find(|commander| commander.team == team)?
                .team,
        ),
    })
}

/// The minds that `team` has or can come to have, each with its name.
pub(super) fn subjects(game: &Game, level: &Level, team: TeamId) -> Vec<(Subject, String)> {
    let rules = level.rules_of(team);
    let can_train = level.puzzle.is_none() || level.commander_of(team).is_some();
    let buildings = game
        .buildings()
        .iter()
        .filter(|(_, building)| can_train && building.team == team);
    let trained = buildings.flat_map(|(_, building)| {
        game.level()
            .rules_of(team)
            .building(building.kind)
            .trains
            .iter()
            .copied()
    });
    let present = game
        .units()
        .filter(|view| view.unit.team == team)
        .map(|view| view.unit.kind);
    let expected = level
        .units
        .iter()
        .filter(|unit| unit.team == team)
        .map(|unit| unit.kind);
    let kinds = std::collections::BTreeSet::from_iter(trained.chain(present).chain(expected));
    let kinds = Vec::from_iter(
        rules
            .names
            .kinds
            .iter()
            .filter(|(kind, _)| kinds.contains(kind)),
    );
    let has_squads =
        level.teams[team.index()].squads && kinds.iter().any(|&(kind, _)| !rules.kind(kind).worker);
    let groups = [
        (has_squads, Subject::Squad, "Squad"),
        (
            level.commander_of(team).is_some(),
            Subject::Commander,
            "Commander",
        ),
    ];
    let groups = groups
        .into_iter()
        .filter(|group| group.0)
        .map(|(_, subject, name)| (subject, name));
    let kinds = kinds
        .into_iter()
        .map(|(kind, name)| (Subject::Kind(kind), name));
    kinds
        .chain(groups)
        .map(|(subject, name)| (subject, title(name)))
        .collect()
}
