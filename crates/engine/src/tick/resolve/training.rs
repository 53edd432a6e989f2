//! Training: the first unit in each building's queue comes out when its time is up.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::FloatOrd;
use ironwill_map::{Cell, Ground};
use ironwill_rules::{BuildingId, KindId, Order, Tag, TeamId, ticks};

use crate::state::{
    Blackboard, Body, Buildings, Command, Deposits, GameConfig, Limit, NavGrids, UnitEntities,
    check_unit_limit, report_limit, spawn_unit,
};
use crate::tick::command;
use crate::tick::stage::{RunInStage, Stage};

/// Cells that new fighters leave between them at a rally point.
const RALLY_SPACING: f32 = 1.3;
/// How many cells around a rally point are searched for a free one.
const MAX_CELLS_SEARCHED: usize = 150;

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Resolve, train_units);
}

fn train_units(world: &mut World) {
    if world
        .resource::<Buildings>()
        .iter()
        .all(|(_, building)| building.queue.is_empty())
    {
        return;
    }
    let level = GameConfig::level_of(world);
    let mut finished = Vec::new();
    for (id, building) in world
        .resource_mut::<Buildings>()
        .iter_mut()
        .filter(|(_, building)| building.stands() && building.attributes.acts)
    {
        let Some(&kind) = building.queue.first() else {
            continue;
        };
        let takes = ticks(level.rules_of(building.team).kind(kind).train_seconds);
        building.trained = (building.trained + 1).min(takes);
        if building.trained == takes {
            finished.push((id, kind));
        }
    }
    for (id, kind) in finished {
        // When the game is at its unit limit, a unit that has been paid for waits in the queue.
        if check_unit_limit(world).is_ok() {
            let building = &mut world.resource_mut::<Buildings>().into_inner()[id];
            building.trained = 0;
            building.queue.remove(0);
            spawn_trained(world, id, kind);
        } else {
            report_limit(world, Limit::Units);
        }
    }
}

fn spawn_trained(world: &mut World, id: BuildingId, kind: KindId) -> Option<()> {
    let building = world.resource::<Buildings>()[id].clone();
    let ground = world.resource::<Ground>();
    let config = world.resource::<GameConfig>();
    let toward = building
        .rally
        .map_or((config.map.size() - 1.0) / 2.0, Cell::centre);
    let outside = Cell::of(ground.nearest_standable(toward));
    let doors = building
        .footprint
        .cells(1)
        .filter(|&cell| ground.is_open(cell));
    let door = doors.min_by_key(|&cell| {
        (
            !ground.connects(cell, outside),
            FloatOrd(ground.tie_break.distance(toward, cell.centre())),
        )
    });
    let order = building
        .rally
        .map(|rally| rally_order(world, building.team, kind, rally));
    let unit = spawn_unit(world, kind, building.team, door.unwrap_or(building.at)).ok()?;
    command::run(
        world,
        Command::Order {
            units: vec![unit],
            order: order?,
            force: false,
        },
    )
    .ok()
}

/// The order that sends a new unit of `kind` to its building's rally point.
fn rally_order(world: &World, team: TeamId, kind: KindId, rally: Cell) -> Order {
    let rules = world.resource::<GameConfig>().rules_of(team);
    let goals = &rules.kind(kind).repertoire.goals;
    let has_deposit = world
        .resource::<Deposits>()
        .iter()
        .any(|(_, deposit)| deposit.at == rally && deposit.amount > 0);
    if has_deposit && rules.any_tagged(goals, Tag::Gathers) {
        Order::Harvest(rally.x, rally.y)
    } else if rules.any_tagged(goals, Tag::Fights) {
        let place = free_cell_near(world, team, rally);
        Order::AttackMove(place.x, place.y)
    } else {
        Order::Move(rally.x, rally.y)
    }
}

/// The cell nearest to `rally` that no friend is standing near or heading for.
fn free_cell_near(world: &World, team: TeamId, rally: Cell) -> Cell {
    let ground = world.resource::<NavGrids>().of(team);
    let units = world.resource::<UnitEntities>().living_in(team);
    let friends = units.filter_map(|unit| {
        world
            .entity(unit)
            .get_components::<(&Body, &Blackboard)>()
            .ok()
    });
    let taken: Vec<_> = friends
        .map(|(body, board)| board.order().map_or(body.at, |order| order.place.centre))
        .collect();
    let is_free = |cell: &Cell| {
        taken
            .iter()
            .all(|place| place.distance(cell.centre()) > RALLY_SPACING)
    };
    let start = ground.nearest(rally, |_| true).unwrap_or(rally);
    let room = ground
        .flood_fill(start)
        .take(MAX_CELLS_SEARCHED)
        .map(|(cell, _)| cell)
        .find(is_free);
    room.filter(|&cell| cell != start).unwrap_or(rally)
}
