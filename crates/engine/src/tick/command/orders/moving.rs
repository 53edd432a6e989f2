//! Orders to go somewhere, or to stay.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, flank_cell};
use ironwill_rules::Engages;

use super::{AddOrder, OrderRequest, OrderRule};
use crate::state::{Aim, Blackboard, Body, FAR, Teams, UnitEntities};

pub(super) fn plugin(app: &mut App) {
    app.add_order("move", OrderRule::new(in_a_group).keeps_together())
        .add_order("flank", OrderRule::new(on_flank))
        .add_order(
            "take_cover",
            OrderRule::new(in_cover)
                .reserves_place()
                .endless()
                .stays()
                .engages(Engages::FromItsPlace),
        )
        .add_order(
            "hold",
            OrderRule::new(where_they_stand)
                .endless()
                .stays()
                .engages(Engages::InRange),
        );
}

/// Cells from the ordered place within which cover is searched for.
const COVER_RADIUS: f32 = 8.0;
/// Cells from the ordered place within which an enemy decides which way cover must face.
const ENEMY_RADIUS: f32 = 20.0;
/// Cells to the side of the ordered place at which a flanking move ends.
const FLANK_DISTANCE: f32 = 5.0;

fn in_a_group(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    /// So few are no gift to a grenade, and a player who moves them means the very spot.
    const HANDFUL: usize = 4;
    Ok(
        if request.are_fighters && request.positions.len() > HANDFUL {
            request.in_ranks(request.start_at(request.cell))
        } else {
            request.a_cell_each()
        },
    )
}

fn where_they_stand(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    Ok(request
        .positions
        .iter()
        .map(|&at| request.on_ground(Cell::of(at)))
        .collect())
}

fn on_flank(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let OrderRequest {
        positions, cell, ..
    } = *request;
    let front = positions.iter().sum::<Vec2>() / positions.len() as f32;
    let side = flank_cell(
        &request.level().map,
        request.ground(),
        positions[0],
        front,
        cell.centre(),
        FLANK_DISTANCE,
    );
    Ok(request.assign_cells(side.unwrap_or(cell), Vec::new()))
}

fn in_cover(request: &OrderRequest) -> Result<Vec<Aim>, String> {
    let map = &request.level().map;
    let ground = request.ground();
    let centre = request.cell.centre();
    let contacts = request.world.resource::<Teams>()[request.team]
        .knowledge
        .contacts();
    let armed = contacts
        .iter()
        .filter(|contact| contact.is_armed())
        .map(|contact| contact.place.centre);
    let enemy = armed
        .filter(|enemy| enemy.distance(centre) < ENEMY_RADIUS)
        .min_by_key(|enemy| FloatOrd(enemy.distance(centre)));

    let mut taken = cells_held_by_others(request);
    let is_free =
        |&cell: &Cell| ground.connects(Cell::of(request.positions[0]), cell) && taken.insert(cell);
    let mut spots: Vec<Cell> = map
        .spots_near(centre, COVER_RADIUS)
        .map(|spot| spot.at)
        .filter(is_free)
        .collect();
    spots.sort_by_cached_key(|&cell| FloatOrd(cover_cost(request, cell, enemy)));
    spots.truncate(request.positions.len());
    Ok(request.assign_cells(request.cell, spots))
}

/// How bad `cell` is as cover against `enemy`, in cells of walking from the ordered place.
fn cover_cost(request: &OrderRequest, cell: Cell, enemy: Option<Vec2>) -> f32 {
    let map = &request.level().map;
    let ground = request.ground();
    let centre = request.cell.centre();
    let exposed = enemy.is_some_and(|enemy| !map.has_cover_from(cell.centre(), enemy));
    let detour = ground
        .detour(map, centre, Footprint::point(cell.centre()))
        .unwrap_or(FAR);
    let across = !ground.can_walk(centre, cell.centre(), 0.1);
    ground.tie_break.distance(centre, cell.centre())
        + f32::from(exposed) * 4.0
        + f32::from(across) * 2.0
        + detour
}

fn cells_held_by_others(request: &OrderRequest) -> BTreeSet<Cell> {
    let rules = request
        .world
        .resource::<crate::state::GameConfig>()
        .rules_of(request.team);
    let mut held = BTreeSet::new();
    for entity in request.world.resource::<UnitEntities>().entities() {
        let Ok((body, board)) = request
            .world
            .entity(entity)
            .get_components::<(&Body, &Blackboard)>()
        else {
            continue;
        };
        if request.positions.contains(&body.at) {
            continue;
        }
        if let Some(order) = board
            .order()
            .filter(|order| rules.order(order.id).reserves_place)
        {
            held.insert(Cell::of(order.place.centre));
        }
        if body.anchored {
            held.insert(Cell::of(body.at));
        }
    }
    held
}
