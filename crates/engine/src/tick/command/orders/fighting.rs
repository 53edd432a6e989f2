//! Orders to fight.

use bevy_app::App;
use ironwill_map::Footprint;
use ironwill_rules::{Engages, Thing};

use super::{AddOrder, OrderRequest, OrderRule, living_entity};
use crate::state::{Aim, Blackboard, Body, Buildings, Contact, StandingOrder, Teams, Unit};
use crate::tick::sense::Senses;

pub(super) fn plugin(app: &mut App) {
    app.add_order(
        "attack_move",
        OrderRule::new(cells_through_walls)
            .engages(Engages::AlongTheWay)
            .keeps_together(),
    )
    .add_order(
        "attack",
        OrderRule::new(at_enemy)
            .engages(Engages::ItsTarget)
            .until(has_lost_target),
    )
    .add_order("fire_at", OrderRule::new(at_cell).endless());
}

/// Gives each unit its own cell, even behind enemy walls, since attacking units break through them.
fn cells_through_walls(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let contacts = request.world.resource::<Teams>()[request.team]
        .knowledge
        .contacts();
    let has_walls = contacts.iter().any(|contact| contact.barrier);
    if request.positions.len() == 1 {
        return Ok(request.a_cell_each());
    }
    let open = request
        .ground()
        .nearest(request.cell, |_| true)
        .filter(|_| has_walls);
    Ok(request.in_ranks(open.unwrap_or_else(|| request.start_at(request.cell))))
}

fn at_cell(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    Ok(vec![
        request.on_ground(request.cell);
        request.positions.len()
    ])
}

fn at_enemy(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let enemy = attack_target(request).ok_or("That is no enemy that can be attacked")?;
    Ok(request.all_at(enemy.thing, enemy.place))
}

fn has_lost_target(_: &Senses, board: &Blackboard, order: &StandingOrder) -> bool {
    board.memory.contact(order.thing).is_none()
}

/// The contact that an attack order passes on: the team's belief about the target, or else the
/// target's true place.
pub(super) fn attack_target(request: &OrderRequest) -> Option<Contact> {
    let OrderRequest {
        world, thing, team, ..
    } = *request;
    let (place, health, owner) = match thing {
        Thing::Unit(id) => {
            let (unit, body) = world
                .entity(living_entity(world, id).ok()?)
                .get_components::<(&Unit, &Body)>()
                .ok()?;
            (Footprint::point(body.at), body.health, unit.team)
        }
        Thing::Building(id) => {
            let building = world.resource::<Buildings>().get(id)?;
            if request
                .level()
                .rules_of(building.team)
                .building(building.kind)
                .landmark
            {
                return None;
            }
            (building.footprint, building.health, building.team)
        }
        _ => return None,
    };
    let actual = Contact::new(thing, place, health, *world.resource());
    let believed = world.resource::<Teams>()[team]
        .knowledge
        .contact(thing)
        .copied();
    (request.level().are_enemies(owner, team) && health > 0.0).then_some(believed.unwrap_or(actual))
}
