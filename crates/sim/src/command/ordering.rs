//! How orders and routes get onto blackboards.

use bevy_ecs::prelude::*;

use super::{Order, Verdict, living, posts};
use crate::judge::Journal;
use crate::state::{Buildings, Deposits, Setting, Teams};
use crate::{
    Blackboard, Body, Cell, Contact, Footprint, Happening, OrderKind, StandingOrder, Thing, Tick, Unit, UnitId,
};

/// An order to more units than this reaches them over [`CROWD_TICKS`] ticks, so that they do not all plan in one.
const CROWD: usize = 32;
const CROWD_TICKS: u32 = 2;
const LONGEST_QUEUE: usize = 64;

pub(crate) fn give_order(world: &mut World, units: &[UnitId], order: Order, forced: bool) -> Verdict {
    hand_out(world, units, order, forced, false)
}

pub(super) fn queue_order(world: &mut World, units: &[UnitId], order: Order, forced: bool) -> Verdict {
    hand_out(world, units, order, forced, order != Order::Release)
}

fn hand_out(world: &mut World, units: &[UnitId], order: Order, forced: bool, queues: bool) -> Verdict {
    let level = world.resource::<Setting>().level.clone();
    let entities: Vec<Entity> = units.iter().filter_map(|&id| living(world, id).ok()).collect();
    let positions: Vec<_> = entities.iter().filter_map(|&entity| Some(world.get::<Body>(entity)?.at)).collect();
    let Some(team) = entities.first().and_then(|&entity| Some(world.get::<Unit>(entity)?.team)) else { return Ok(()) };
    let cell = level.map.clamp(order.cell().unwrap_or_default());
    let on_ground = |cell: Cell| (Thing::Ground(cell), Footprint::point(cell.centre()));
    let mut quarry = None;
    let aims: Vec<(Thing, Footprint)> = match order {
        Order::AttackMove(..) => posts::to_storm(world, &positions, cell, team).into_iter().map(on_ground).collect(),
        Order::Move(..) => posts::to_stand(world, &positions, cell).into_iter().map(on_ground).collect(),
        Order::TakeCover(..) => posts::in_cover(world, &positions, cell, team).into_iter().map(on_ground).collect(),
        Order::Flank(..) => posts::on_flank(world, &positions, cell).into_iter().map(on_ground).collect(),
        Order::Hold | Order::Release => positions.iter().map(|&at| on_ground(Cell::of(at))).collect(),
        Order::FireAt(..) => vec![on_ground(cell); positions.len()],
        Order::Harvest(..) => {
            let found = world.resource::<Deposits>().iter().find(|(_, deposit)| deposit.at == cell);
            let (id, deposit) = found.ok_or("There is no deposit there")?;
            vec![(Thing::Deposit(id), deposit.footprint()); positions.len()]
        }
        Order::Build(..) => {
            let mut standing = world.resource::<Buildings>().iter().filter(|(_, building)| building.stands());
            let found = standing
                .find(|(_, building)| building.team == team && building.footprint.distance(cell.centre()) == 0.0);
            let (id, building) = found.ok_or("There is no building of theirs there")?;
            vec![(Thing::Building(id), building.footprint); positions.len()]
        }
        Order::Attack(thing) => {
            let contact = quarry.insert(briefing(world, thing, team).ok_or("That is no enemy that can be attacked")?);
            vec![(thing, contact.place); positions.len()]
        }
    };
    let mut query = world.query::<(&mut Blackboard, &mut Journal)>();
    let (now, spread) = (*world.resource::<Tick>(), if entities.len() > CROWD { CROWD_TICKS } else { 1 });
    for (((entity, leash), (thing, place)), delay) in
        entities.into_iter().zip(positions).zip(aims).zip((0..spread).cycle())
    {
        let Ok((mut board, mut journal)) = query.get_mut(world, entity) else { continue };
        let given = order.kind().map(|kind| StandingOrder { kind, thing, place, forced, leash });
        // An order that only the next one ends has nothing to wait for.
        let endless =
            |order: &StandingOrder| matches!(order.kind, OrderKind::Hold | OrderKind::TakeCover | OrderKind::FireAt);
        if queues && board.order.or(board.queued.first().copied()).is_some_and(|order| !endless(&order)) {
            board.queued.pop_if(|last| endless(last));
            let has_room = board.queued.len() < LONGEST_QUEUE;
            board.queued.extend(given.filter(|_| has_room));
            continue;
        }
        journal.0.push(Happening::Ordered(order.kind()));
        board.agency.iter_mut().for_each(|agency| agency.drive = None);
        board.queued.clear();
        let was_woken = board.woken;
        board.end_order();
        if delay > 0 {
            (board.woken, board.alarm) = (was_woken, Some(Tick(now.0 + delay)));
        }
        board.order = given;
        (board.changed_goal, board.suggestion) = (Some(level.rules.goals.obey), None);
        board.shunned.clear();
        if board.contacts.iter().all(|contact| contact.thing != thing) {
            board.contacts.extend(quarry);
        }
    }
    Ok(())
}

/// An order to attack says where its target is: where the team believes, or else where it really is.
fn briefing(world: &World, thing: Thing, team: crate::TeamId) -> Option<Contact> {
    let (place, health, owner) = match thing {
        Thing::Unit(id) => {
            let entity = world.entity(living(world, id).ok()?);
            (Footprint::point(entity.get::<Body>()?.at), entity.get::<Body>()?.health, entity.get::<Unit>()?.team)
        }
        Thing::Building(id) => world
            .resource::<Buildings>()
            .get(id)
            .map(|building| (building.footprint, building.health, building.team))?,
        _ => return None,
    };
    let seen = *world.resource::<Tick>();
    let told = Contact {
        thing,
        place,
        seen,
        visible: false,
        health,
        velocity: Default::default(),
        threat: 0.0,
        barrier: false,
        settled: seen,
        until: seen,
    };
    let believed = world.resource::<Teams>()[team].knowledge.contact(thing).copied();
    (world.resource::<Setting>().are_enemies(owner, team) && health > 0.0).then_some(believed.unwrap_or(told))
}

pub(super) fn set_route(world: &mut World, units: &[UnitId], route: &[Cell]) -> Verdict {
    let level = world.resource::<Setting>().level.clone();
    let route: std::sync::Arc<[Cell]> = route.iter().map(|&cell| level.map.clamp(cell)).collect();
    super::for_living::<(&mut Unit, &mut Blackboard)>(world, units, |(mut unit, mut board)| {
        unit.route = route.clone();
        board.agency.iter_mut().for_each(|agency| agency.drive = None);
        board.end_order();
        board.queued.clear();
        (board.waypoint, board.changed_goal) = (0, Some(level.rules.goals.patrol));
    });
    Ok(())
}
