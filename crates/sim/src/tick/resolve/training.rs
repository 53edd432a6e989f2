//! Training: the first unit in each building's queue comes out when its time is up.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};

use crate::ids::{BuildingId, KindId};
use crate::map::{Cell, Ground};
use crate::rules::{Order, Tag};
use crate::state::{Buildings, Deposits, Setting, recruit};
use crate::tick::command::give_order;
use crate::tick::stage::{AddToStage, Stage};
use crate::time::ticks;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Resolve, train_units);
}

fn train_units(world: &mut World) {
    let level = Setting::level_of(world);
    let mut finished = Vec::new();
    for (id, building) in world.resource_mut::<Buildings>().iter_mut().filter(|(_, building)| building.stands()) {
        let Some(&kind) = building.queue.first() else { continue };
        building.trained += 1;
        if building.trained >= ticks(level.rules.kind(kind).train_seconds) {
            building.trained = 0;
            finished.push((id, building.queue.remove(0)));
        }
    }
    for (building, kind) in finished {
        send_out(world, building, kind);
    }
}

fn send_out(world: &mut World, id: BuildingId, kind: KindId) -> Option<()> {
    let building = world.resource::<Buildings>()[id].clone();
    let ground = world.resource::<Ground>();
    let rules = &world.resource::<Setting>().rules;
    let toward = building.rally.map_or(building.footprint.centre + Vec2::Y * 9.0, Cell::centre);
    let doors = building.footprint.cells(1).filter(|&cell| ground.is_open(cell));
    let door =
        doors.min_by_key(|&cell| (!ground.connects(cell, Cell::of(toward)), FloatOrd(cell.centre().distance(toward))));
    let goals = &rules.kind(kind).repertoire.goals;
    let fights = rules.any_tagged(goals, Tag::Fights);
    let harvests = rules.any_tagged(goals, Tag::Gathers);
    let order = building.rally.map(|rally| {
        match world.resource::<Deposits>().iter().any(|(_, deposit)| deposit.at == rally && deposit.amount > 0) {
            true if harvests => Order::Harvest(rally.x, rally.y),
            _ if fights => Order::AttackMove(rally.x, rally.y),
            _ => Order::Move(rally.x, rally.y),
        }
    });
    let unit = recruit(world, kind, building.team, door.unwrap_or(building.at)).ok()?;
    give_order(world, &[unit], order?, false).ok()
}
