//! Orders to fight.

use bevy_app::App;

use super::{AddOrder, OrderRequest, OrderRule, living};
use crate::ids::Thing;
use crate::map::Footprint;
use crate::rules::Engages;
use crate::state::{Aim, Blackboard, Body, Buildings, Contact, StandingOrder, Teams, Unit};
use crate::tick::sense::Senses;

pub(super) fn plugin(app: &mut App) {
    app.add_order("attack_move", OrderRule::new(to_storm).engages(Engages::AlongTheWay))
        .add_order("attack", OrderRule::new(at_quarry).engages(Engages::ItsTarget).until(has_lost_quarry))
        .add_order("fire_at", OrderRule::new(at_cell).endless());
}

/// A cell each, behind enemy walls too, since those who come to fight break through.
fn to_storm(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let contacts = request.world.resource::<Teams>()[request.team].knowledge.contacts();
    let has_walls = contacts.iter().any(|contact| contact.barrier);
    Ok(match request.ground().nearest(request.cell, |_| true) {
        Some(start) if has_walls && request.positions.len() > 1 => request.share_out_from(start, Vec::new()),
        _ => request.a_cell_each(),
    })
}

fn at_cell(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    Ok(vec![request.on_ground(request.cell); request.positions.len()])
}

fn at_quarry(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let quarry = quarry(request).ok_or("That is no enemy that can be attacked")?;
    Ok(request.all_at(quarry.thing, quarry.place))
}

fn has_lost_quarry(_: &Senses, board: &Blackboard, order: &StandingOrder) -> bool {
    board.memory.contact(order.thing).is_none()
}

/// An order to attack says where its target is: where the team believes, or else where it really is.
pub(super) fn quarry(request: &OrderRequest) -> Option<Contact> {
    let OrderRequest { world, thing, team, .. } = *request;
    let (place, health, owner) = match thing {
        Thing::Unit(id) => {
            let (unit, body) = world.entity(living(world, id).ok()?).get_components::<(&Unit, &Body)>().ok()?;
            (Footprint::point(body.at), body.health, unit.team)
        }
        Thing::Building(id) => {
            let building = world.resource::<Buildings>().get(id)?;
            if request.level().rules_of(building.team).building(building.kind).landmark {
                return None;
            }
            (building.footprint, building.health, building.team)
        }
        _ => return None,
    };
    let told = Contact::new(thing, place, health, *world.resource());
    let believed = world.resource::<Teams>()[team].knowledge.contact(thing).copied();
    (request.level().are_enemies(owner, team) && health > 0.0).then_some(believed.unwrap_or(told))
}
