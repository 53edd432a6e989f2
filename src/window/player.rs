//! What belongs to the player, who has the first team.

use ironwill_sim::{Building, BuildingId, Game, GoalId, Level, ResourceId, Tag, TeamId, UnitView};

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

/// The resources that the player has, wants or could fetch.
pub fn resources_in_play(game: &Game) -> Vec<(ResourceId, &str)> {
    let team = &game.teams()[TeamId::PLAYER];
    let rules = game.level().rules_of(TeamId::PLAYER);
    let works =
        |view: &UnitView| [Tag::Gathers, Tag::Builds].into_iter().any(|tag| rules.any_tagged(view.board.goals(), tag));
    let trains = own_buildings(game).any(|(_, building)| !rules.building(building.kind).trains.is_empty());
    let can_gather = trains || game.units().any(|view| is_own(&view) && works(&view));
    let lies_about = |id| can_gather && game.deposits().iter().any(|(_, deposit)| deposit.resource == id);
    let is_in_play = |id| team.want(id).is_some() || team.stock(id) > 0 || lies_about(id);
    game.level().rules.names.resources.iter().filter(|&(id, _)| is_in_play(id)).collect()
}

/// The goals that can be given and taken away. Every unit has the other two.
pub fn optional_goals(level: &Level) -> impl Iterator<Item = (GoalId, &str)> {
    let is_universal =
        |goal| [Tag::Obeys, Tag::Rests].iter().any(|&tag| level.rules_of(TeamId::PLAYER).tagged(tag).contains(&goal));
    level.rules.mind.goals().iter().filter(move |&(goal, _)| !is_universal(goal))
}
