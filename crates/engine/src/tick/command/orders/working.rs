//! Orders to work at a deposit or a building.

use bevy_app::App;
use ironwill_level::Building;
use ironwill_rules::Thing;

use super::{AddOrder, OrderRequest, OrderRule};
use crate::state::{Aim, Blackboard, Buildings, Deposits, StandingOrder};
use crate::tick::sense::Senses;

pub(super) fn plugin(app: &mut App) {
    app.add_order("harvest", OrderRule::new(at_deposit).until(is_exhausted))
        .add_order(
            "build",
            OrderRule::new(at_own_building)
                .names_its_site()
                .until(is_intact_or_gone),
        );
}

fn at_deposit(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let found = request
        .world
        .resource::<Deposits>()
        .iter()
        .find(|(_, deposit)| deposit.at == request.cell);
    let (id, deposit) = found.ok_or("There is no deposit there")?;
    Ok(request.all_at(Thing::Deposit(id), deposit.footprint()))
}

fn is_exhausted(senses: &Senses, _: &Blackboard, order: &StandingOrder) -> bool {
    matches!(order.thing, Thing::Deposit(id) if senses.body.load.is_none() && senses.has_seen_empty(id))
}

fn at_own_building(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let is_target = |building: &Building| {
        building.stands()
            && building.team == request.team
            && building.footprint.distance(request.cell.centre()) == 0.0
    };
    let found = request
        .world
        .resource::<Buildings>()
        .iter()
        .find(|(_, building)| is_target(building));
    let (id, building) = found.ok_or("There is no building of theirs there")?;
    Ok(request.all_at(Thing::Building(id), building.footprint))
}

fn is_intact_or_gone(senses: &Senses, _: &Blackboard, order: &StandingOrder) -> bool {
    let Thing::Building(id) = order.thing else {
        return false;
    };
    let building = &senses.world.buildings[id];
    !building.stands() || building.is_built() && building.health == 1.0
}
