//! The fog of war, and ghosts where the team last saw its enemies.

use bevy::prelude::*;
use ironwill_sim::{Cell, TeamId};

use super::beliefs::draw_ghost;
use super::canvas::Canvas;
use crate::window::Screen;

/// Seconds over which a ghost fades.
const GHOST_SECONDS: f32 = 8.0;

pub fn draw(canvas: &mut Canvas, screen: &Screen) {
    let (game, view) = (screen.session.game(), &screen.view);
    let map = &game.level().map;
    let [first, last] = view.corners(map);
    let row = |y: i32| {
        (first.x - 1..=last.x + 1).map(|x| screen.fog.shade(game, map.clamp(Cell::new(x, y)))).collect::<Vec<_>>()
    };
    let rows: Vec<Vec<f32>> = (first.y - 1..=last.y + 1).map(row).collect();
    // Each corner takes the mean of the four cells round it, which turns steps into slopes.
    let corner = |x: usize, y: usize| (rows[y][x] + rows[y][x + 1] + rows[y + 1][x] + rows[y + 1][x + 1]) / 4.0;
    for (x, y) in (0..rows.len() - 2).flat_map(|y| (0..rows[0].len() - 2).map(move |x| (x, y))) {
        let shades = [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)];
        if shades != [0.0; 4] {
            canvas.shaded(
                first.offset(x as i32, y as i32),
                shades.map(|shade| LinearRgba::new(0.003, 0.005, 0.014, shade)),
            );
        }
    }
    for contact in
        game.teams()[TeamId::PLAYER].knowledge.contacts().iter().filter(|contact| !screen.is_known(contact.thing))
    {
        draw_ghost(canvas, game, contact, GHOST_SECONDS);
    }
}
