//! An order to several units gives each a cell of its own, so that they do not jostle for one.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;

use crate::map::{Ground, match_up};
use crate::state::{Buildings, Dead, Setting, Teams};
use crate::{Blackboard, Body, Cell, OrderKind, TeamId};

/// Cells from the ordered place within which cover is looked for.
const COVER_WITHIN: f32 = 8.0;
/// Cells to the side of the ordered place at which a flanking move ends.
const FLANK_DISTANCE: f32 = 5.0;

/// A cell near `goal` for the unit at each of `positions`.
pub(super) fn to_stand(world: &mut World, positions: &[Vec2], goal: Cell) -> Vec<Cell> {
    if positions.len() == 1 {
        return vec![goal];
    }
    share_out(world, positions, goal, Vec::new())
}

/// As [`to_stand`], but behind enemy walls too, since those who come to fight break through.
pub(super) fn to_storm(world: &mut World, positions: &[Vec2], goal: Cell, team: TeamId) -> Vec<Cell> {
    let has_walls = world.resource::<Buildings>().iter().any(|(_, building)| {
        let level = world.resource::<Setting>();
        building.stands() && level.rules.building(building.kind).barrier && level.are_enemies(building.team, team)
    });
    match world.resource::<Ground>().nearest(goal, |_| true) {
        Some(start) if has_walls && positions.len() > 1 => share_out_from(world, positions, start, Vec::new()),
        _ => to_stand(world, positions, goal),
    }
}

pub(super) fn in_cover(world: &mut World, positions: &[Vec2], goal: Cell, team: TeamId) -> Vec<Cell> {
    let mut taken = BTreeSet::new();
    for (body, board) in world
        .query_filtered::<(&Body, &Blackboard), Without<Dead>>()
        .iter(world)
        .filter(|(body, _)| !positions.contains(&body.at))
    {
        taken.extend(
            board.order.filter(|order| order.kind == OrderKind::TakeCover).map(|order| Cell::of(order.place.centre)),
        );
        taken.extend(body.anchored.then(|| Cell::of(body.at)));
    }
    let (map, ground, centre) = (&world.resource::<Setting>().map, world.resource::<Ground>(), goal.centre());
    let armed = world.resource::<Teams>()[team].knowledge.contacts.iter().filter(|contact| contact.threat > 0.0);
    let enemy = armed
        .map(|contact| contact.place.centre)
        .filter(|enemy| enemy.distance(centre) < 20.0)
        .min_by_key(|enemy| enemy.distance(centre).to_bits());
    let spots = map.spots_near(centre, COVER_WITHIN).map(|spot| spot.at);
    let mut spots: Vec<Cell> =
        spots.filter(|&cell| ground.connects(Cell::of(positions[0]), cell) && taken.insert(cell)).collect();
    spots.sort_by_key(|&cell| {
        let exposed = enemy.is_some_and(|enemy| !map.shelters(cell.centre(), enemy));
        let across = !ground.can_walk(centre, cell.centre(), 0.1);
        (cell.centre().distance(centre) + f32::from(exposed) * 4.0 + f32::from(across) * 2.0).to_bits()
    });
    spots.truncate(positions.len());
    share_out(world, positions, goal, spots)
}

pub(super) fn on_flank(world: &mut World, positions: &[Vec2], goal: Cell) -> Vec<Cell> {
    let from = positions.iter().sum::<Vec2>() / positions.len() as f32;
    let side = crate::squad::flank_of(
        &world.resource::<Setting>().map,
        world.resource::<Ground>(),
        positions[0],
        from,
        goal.centre(),
        FLANK_DISTANCE,
    );
    share_out(world, positions, side.unwrap_or(goal), Vec::new())
}

/// Hands out `cells`, and as many more round `goal` as are needed.
fn share_out(world: &World, positions: &[Vec2], goal: Cell, cells: Vec<Cell>) -> Vec<Cell> {
    share_out_from(world, positions, world.resource::<Ground>().nearest_reachable(Cell::of(positions[0]), goal), cells)
}

fn share_out_from(world: &World, positions: &[Vec2], start: Cell, mut cells: Vec<Cell>) -> Vec<Cell> {
    let ground = world.resource::<Ground>();
    let chosen: BTreeSet<Cell> = cells.iter().copied().collect();
    let more = ground
        .spread(start)
        .map(|(cell, _)| cell)
        .filter(|cell| !chosen.contains(cell))
        .chain(std::iter::repeat(start));
    cells.extend(more.take(positions.len() - cells.len()));
    let places: Vec<Vec2> = cells.iter().map(|cell| cell.centre()).collect();
    match_up(positions, &places).into_iter().map(|place| cells[place]).collect()
}
