//! A commander's influence map: where it expects the enemy's strength, and the enemy's workers.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::danger::draw_danger;
use crate::debugger::DebuggerState;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::Session;
use crate::view::View;

const INFLUENCE: Layer = Layer {
    name: "Influence",
    key: Key::U,
    about: "Where a commander expects its enemy's fighters (red) and workers (yellow)",
    starts_on: false,
};

/// The maximum number of squares across the view.
const MAX_SQUARES: i32 = 72;
/// The enemy strength, or number of workers, at which a square has half of its maximum opacity.
const HALF_OPACITY_AT: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(INFLUENCE);
    app.add_systems(
        PostUpdate,
        draw_influence
            .run_if(shows(INFLUENCE))
            .before(draw_danger)
            .in_set(Draw::Fields),
    );
}

/// Draws the map of the commander in the mind panel, or else of the first commander.
fn draw_influence(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    debugger: Res<DebuggerState>,
    view: Res<View>,
) {
    let game = session.game();
    let Some(commander) = debugger.commander(game).or(game.commanders().first()) else {
        return;
    };
    let [first, last] = view.corners_on(&game.level().map);
    let side = 1 + (last.x - first.x) / MAX_SQUARES;
    let along = |from: i32, to: i32| (from - from % side..=to).step_by(side as usize);
    for (x, y) in along(first.y, last.y).flat_map(|y| along(first.x, last.x).map(move |x| (x, y))) {
        let min = Vec2::new(x as f32, y as f32) - 0.5;
        let max = min + side as f32;
        let influence = commander.influence(min.midpoint(max), game.tick());
        for (amount, colour) in [
            (influence.prey, theme::ACCENT),
            (influence.threat, theme::BAD),
        ] {
            if amount > 0.0 {
                canvas.rect(
                    min,
                    max,
                    colour.gamma_multiply(0.55 * amount / (amount + HALF_OPACITY_AT)),
                );
            }
        }
    }
}
