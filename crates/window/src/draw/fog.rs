//! Fog of war: the fog, ground that the viewed unit's team has never seen, and ghosts where enemies
//! were last seen.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::{Contact, Game};
use ironwill_map::Cell;
use ironwill_rules::TeamId;

use super::units::draw_shape;
use super::{Canvas, scenery};
use crate::frame::Draw;
use crate::look::theme;
use crate::session::Session;
use crate::view::{FogOfWar, View, Viewpoint};

/// The fog is drawn in bands. Each has the shade at which it starts, and its alpha.
const FOG_BANDS: [(f32, u8); 3] = [(0.14, 50), (0.3, 70), (0.6, 150)];
const HAZE: f32 = 0.45;
/// Seconds over which a ghost in the fog fades.
const GHOST_SECONDS: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    let is_foggy =
        |fog: FogOfWar, viewpoint: Viewpoint| fog.is_on() && viewpoint.viewer().is_none();
    app.add_systems(
        PostUpdate,
        (draw_fog, draw_team_ghosts)
            .chain()
            .run_if(is_foggy)
            .in_set(Draw::Fog),
    );
    app.add_systems(
        PostUpdate,
        (
            draw_unseen_ground.in_set(Draw::Unseen),
            draw_believed_ghosts.in_set(Draw::Ghosts),
        ),
    );
}

fn draw_fog(mut canvas: ResMut<Canvas>, session: Res<Session>, view: Res<View>, fog: FogOfWar) {
    let map = &session.game().level().map;
    let [first, last] = view.corners();
    // Nobody lights the land beyond the edge.
    let shade = |cell| {
        fog.shade(map.clamp(cell))
            .max(HAZE * (scenery::depth(map, cell) / 3.0).min(1.0))
    };
    let row = |y: i32| {
        (first.x - 1..=last.x + 1)
            .map(|x| shade(Cell::new(x, y)))
            .collect()
    };
    let rows: Vec<Vec<f32>> = (first.y - 1..=last.y + 1).map(row).collect();
    // Each corner takes the mean of the four cells round it, which turns steps into slopes.
    let corner = |x: usize, y: usize| {
        (rows[y][x] + rows[y][x + 1] + rows[y + 1][x] + rows[y + 1][x + 1]) / 4.0
    };
    for y in 0..rows.len() - 2 {
        for x in 0..rows[0].len() - 2 {
            let shades = [
                corner(x, y),
                corner(x + 1, y),
                corner(x + 1, y + 1),
                corner(x, y + 1),
            ];
            for (threshold, alpha) in FOG_BANDS {
                let colour = Color32::from_rgba_unmultiplied(10, 16, 32, alpha);
                canvas.fill_contour(
                    first.offset(x as i32, y as i32).centre() - 0.5,
                    1.0,
                    shades,
                    threshold,
                    colour,
                );
            }
        }
    }
}

fn draw_team_ghosts(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let game = session.game();
    let contacts = game.teams()[TeamId::PLAYER].knowledge.contacts();
    for contact in contacts
        .iter()
        .filter(|contact| view.shows(contact.place.centre, 1.0) && !fog.reveals(contact.thing))
    {
        draw_ghost(&mut canvas, game, contact, GHOST_SECONDS);
    }
}

fn draw_unseen_ground(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    view: Res<View>,
    viewpoint: Viewpoint,
) {
    let Some(viewer) = viewpoint.viewer() else {
        return;
    };
    let game = session.game();
    let knowledge = &game.teams()[viewer.unit.team].knowledge;
    let [first, last] = view.corners_on(&game.level().map);
    for y in first.y..=last.y {
        let row: Vec<Cell> = (first.x..=last.x).map(|x| Cell::new(x, y)).collect();
        let runs = row.chunk_by(|a, b| knowledge.is_unseen(*a) == knowledge.is_unseen(*b));
        for run in runs.filter(|run| knowledge.is_unseen(run[0])) {
            canvas.rect(
                run[0].centre() - 0.5,
                run[run.len() - 1].centre() + 0.5,
                Color32::from_black_alpha(235),
            );
        }
    }
}

fn draw_believed_ghosts(mut canvas: ResMut<Canvas>, session: Res<Session>, viewpoint: Viewpoint) {
    let Some(viewer) = viewpoint.viewer() else {
        return;
    };
    for contact in viewer
        .board
        .contacts()
        .iter()
        .filter(|contact| !contact.visible)
    {
        draw_ghost(&mut canvas, session.game(), contact, viewer.kind.memory);
    }
}

/// Draws an enemy where it was last seen. The ghost fades over `seconds`.
fn draw_ghost(canvas: &mut Canvas, game: &Game, contact: &Contact, seconds: f32) {
    let Some(enemy) = contact.thing.unit().and_then(|id| game.unit(id)) else {
        return;
    };
    let freshness = (1.0 - game.tick().since(contact.seen) / seconds).max(0.0);
    let pale = theme::lighter(theme::team(game.level(), enemy.unit.team), 0.4);
    let colour = pale.gamma_multiply(0.08 + 0.45 * freshness);
    draw_shape(
        canvas,
        enemy.kind.shape,
        contact.place.centre,
        Vec2::NEG_Y,
        enemy.kind.radius * 1.15,
        colour,
    );
    canvas.ring(contact.place.centre, 0.6, canvas.points(1.5), colour);
}
