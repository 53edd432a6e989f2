//! What belongs to the player, who has the first team.

use ironwill_sim::{Building, BuildingId, Game, GoalId, Level, Tag, TeamId, UnitView};

pub fn is_own(view: &UnitView) -> bool {
    view.is_alive() && view.unit.team == TeamId::PLAYER
}

/// Those that stand, sites included.
pub fn own_buildings(game: &Game) -> impl Iterator<Item = (BuildingId, &Building)> {
    game.buildings().iter().filter(|(_, building)| building.team == TeamId::PLAYER && building.stands())
}

/// Those of a kind that trains units, sites included.
pub fn own_trainers(game: &Game) -> impl Iterator<Item = (BuildingId, &Building)> {
    own_buildings(game)
        .filter(|(_, building)| !game.level().rules_of(TeamId::PLAYER).building(building.kind).trains.is_empty())
}

/// The goals that can be given and taken away. Every unit has the other two.
pub fn optional_goals(level: &Level) -> impl Iterator<Item = (GoalId, &str)> {
    let is_universal =
        |goal| [Tag::Obeys, Tag::Rests].iter().any(|&tag| level.rules_of(TeamId::PLAYER).tagged(tag).contains(&goal));
    level.rules.mind.goals().iter().filter(move |&(goal, _)| !is_universal(goal))
}
