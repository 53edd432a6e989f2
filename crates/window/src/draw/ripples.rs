//! Ripples, which drift along the water.

use bevy::prelude::*;
use ironwill_map::{Cell, Map, Terrain};

use super::canvas::Canvas;
use super::noise::noise;
use crate::frame::Draw;
use crate::look::landscape::LandscapePalette;
use crate::look::theme;
use crate::session::Session;
use crate::view::View;

/// Cells to each side that are sampled to find the direction of flow.
const FLOW_SAMPLE_RADIUS: i32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        draw_ripples.after(Draw::Begin).before(Draw::Unseen),
    );
}

fn draw_ripples(mut canvas: ResMut<Canvas>, session: Res<Session>, view: Res<View>) {
    if canvas.is_distant() {
        return;
    }
    let game = session.game();
    let map = &game.level().map;
    let colour = theme::lighter(LandscapePalette::of(game.level().landscape).water[0], 0.5);
    let [first, last] = view.corners_on(map);
    let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Cell::new(x, y)));
    for cell in cells.filter(|&cell| map.terrain(cell) == Terrain::Water) {
        let age = (game.tick().seconds() * 0.45 + f64::from(noise(cell, 6))).fract() as f32;
        let flow = flow(map, cell);
        let at =
            cell.centre() + flow * (age - 0.5) * 0.6 + flow.perp() * (noise(cell, 8) - 0.5) * 0.4;
        let opacity = (age * (1.0 - age) * 2.4).min(0.6);
        for side in [-1.0, 1.0] {
            canvas.line(
                at + flow * 0.05,
                at + flow.perp() * side * 0.16 - flow * 0.03,
                0.05,
                colour.gamma_multiply(opacity),
            );
        }
    }
}

/// South or east, whichever way the water runs further.
fn flow(map: &Map, cell: Cell) -> Vec2 {
    let run = |dx, dy| {
        (-FLOW_SAMPLE_RADIUS..=FLOW_SAMPLE_RADIUS)
            .filter(|step| map.terrain(cell.offset(dx * step, dy * step)) == Terrain::Water)
            .count()
    };
    if run(1, 0) > run(0, 1) {
        Vec2::X
    } else {
        Vec2::Y
    }
}
