//! What belongs to the player, who has the first team.

use ironwill_engine::{Game, UnitView};
use ironwill_level::{Building, Level};
use ironwill_mind::GoalId;
use ironwill_rules::{BuildingId, KindId, Tag, TeamId};

pub fn is_own(view: &UnitView) -> bool {
    view.is_alive() && view.unit.team == TeamId::PLAYER
}

/// The player's standing buildings, including construction sites.
pub fn own_buildings(game: &Game) -> impl Iterator<Item = (BuildingId, &Building)> {
    game.buildings()
        .iter()
        .filter(|(_, building)| building.team == TeamId::PLAYER && building.stands())
}

/// The player's buildings of a kind that trains units, including construction sites.
pub fn own_trainers(game: &Game) -> impl Iterator<Item = (BuildingId, &Building)> {
    own_buildings(game).filter(|(_, building)| {
        !game
            .level()
            .rules_of(TeamId::PLAYER)
            .building(building.kind)
            .trains
            .is_empty()
    })
}

/// Each of `kinds` with its training key, counted from 0. A kind that names a key has that key in
/// every level, and the others take the keys that are left.
pub fn training_keys(level: &Level, kinds: &[KindId]) -> Vec<(KindId, usize)> {
    let wanted = |kind| {
        level
            .rules_of(TeamId::PLAYER)
            .kind(kind)
            .key
            .map(|key| usize::from(key) - 1)
    };
    let mut free = (0..).filter(|&key| kinds.iter().all(|&kind| wanted(kind) != Some(key)));
    let key_of = |(position, &kind): (usize, &KindId)| {
        let own = wanted(kind).filter(|&key| {
            kinds[..position]
                .iter()
                .all(|&earlier| wanted(earlier) != Some(key))
        });
        (kind, own.or_else(|| free.next()).unwrap_or_default())
    };
    kinds.iter().enumerate().map(key_of).collect()
}

/// The goals that can be switched on and off. Every unit has the goals of obeying and resting.
pub fn optional_goals(level: &Level) -> impl Iterator<Item = (GoalId, &str)> {
    let is_universal = |goal| {
        [Tag::Obeys, Tag::Rests]
            .iter()
            .any(|&tag| level.rules_of(TeamId::PLAYER).tagged(tag).contains(&goal))
    };
    level
        .rules
        .mind
        .goals()
        .iter()
        .filter(move |&(goal, _)| !is_universal(goal))
}

/// Whether the player may change how `team` thinks. In a puzzle, the enemy's minds are part of the
/// problem.
pub fn may_edit(level: &Level, team: TeamId) -> bool {
    level.puzzle.is_none() || team == TeamId::PLAYER
}
