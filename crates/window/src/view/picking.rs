//! What the player sees at a place on the map.

use ironwill_engine::{Game, UnitView};
use ironwill_map::Vec2;
use ironwill_rules::Thing;

use super::FogOfWar;

/// Cells by which a figure reaches above its place.
const FIGURE_HEIGHT: f32 = 0.4;

/// The living unit, standing building or full deposit at `position`. `tolerance` is in cells.
pub fn thing_at(game: &Game, fog: &FogOfWar, position: Vec2, tolerance: f32) -> Option<Thing> {
    let distance = |unit: &UnitView| {
        let at = unit.body.at;
        Vec2::new(at.x, position.y.clamp(at.y - FIGURE_HEIGHT, at.y)).distance(position)
    };
    let is_near =
        |unit: &UnitView| unit.is_alive() && distance(unit) <= unit.kind.radius + tolerance;
    let near = game
        .units()
        .filter(|unit| is_near(unit) && fog.reveals(Thing::Unit(unit.unit.id)));
    match near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(nearest) => Some(Thing::Unit(nearest.unit.id)),
        None => building_or_deposit_at(game, fog, position),
    }
}

/// The standing building or full deposit at `position`.
pub fn building_or_deposit_at(game: &Game, fog: &FogOfWar, position: Vec2) -> Option<Thing> {
    let buildings = game
        .buildings()
        .iter()
        .filter(|(_, building)| building.stands() && building.footprint.distance(position) == 0.0)
        .map(|(id, _)| Thing::Building(id));
    let deposits = game
        .deposits()
        .iter()
        .filter(|(_, deposit)| deposit.amount > 0 && deposit.footprint().distance(position) < 0.1)
        .map(|(id, _)| Thing::Deposit(id));
    buildings.chain(deposits).find(|&thing| fog.reveals(thing))
}
