//! What rule files add to the map: pennants, the bars of variables, and signals.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::Game;
use ironwill_rules::{Holder, TeamId};

use super::Canvas;
use crate::frame::Draw;
use crate::look::theme;
use crate::session::Session;
use crate::view::FogOfWar;

/// Seconds in which a ring of a signal spreads.
const RIPPLE_SECONDS: f32 = 0.9;
/// The maximum radius of that ring, in cells, however far the signal carries.
const MAX_RIPPLE_RADIUS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_signals.in_set(Draw::Spots));
}

pub(super) fn draw_pennant(canvas: &mut Canvas, foot: Vec2, colour: Color32) {
    let top = foot - Vec2::Y * 1.25;
    canvas.line(foot, top, 0.14, theme::INK);
    canvas.line(foot, top, 0.06, theme::TEXT);
    canvas.fan(
        [
            top - Vec2::Y * 0.09,
            top + Vec2::new(1.0, 0.3),
            top + Vec2::Y * 0.7,
        ],
        theme::INK,
    );
    canvas.fan(
        [
            top + Vec2::X * 0.04,
            top + Vec2::new(0.8, 0.3),
            top + Vec2::new(0.04, 0.6),
        ],
        colour,
    );
}

/// Draws the pennants that `holder` carries.
pub(super) fn draw_pennants(canvas: &mut Canvas, game: &Game, holder: Holder, foot: Vec2) {
    let pennants = game
        .goods(holder)
        .into_iter()
        .filter(|&(resource, _)| game.level().rules.is_pennant(resource));
    for (position, (resource, _)) in pennants.enumerate() {
        draw_pennant(
            canvas,
            foot + Vec2::X * 0.25 * position as f32,
            theme::resource(game.level(), resource),
        );
    }
}

/// Draws a bar for each variable that the rules mark as shown and that is above its minimum, from
/// `first` downward.
pub(super) fn draw_variables(
    canvas: &mut Canvas,
    game: &Game,
    holder: Holder,
    first: Vec2,
    width: f32,
) {
    let variables = game.variables(holder);
    let shown = variables
        .iter()
        .filter(|var| var.variable.show)
        .filter_map(|var| Some((var, var.share().filter(|&fraction| fraction > 0.0)?)));
    for (row, (var, fraction)) in shown.enumerate() {
        canvas.bar(
            first + Vec2::Y * 0.2 * row as f32,
            width,
            fraction,
            theme::variable(var),
        );
    }
}

fn draw_signals(mut canvas: ResMut<Canvas>, session: Res<Session>, fog: FogOfWar) {
    let game = session.game();
    let level = game.level();
    for signal in game
        .signals()
        .iter()
        .filter(|signal| signal.is_for(TeamId::PLAYER, level) || fog.is_in_view(signal.about))
    {
        let kind = level.rules_of(signal.team).signal(signal.kind);
        let Some(colour) = kind.colour.map(theme::rgb) else {
            continue;
        };
        let spread = (game.tick().since(signal.sent) / RIPPLE_SECONDS).fract();
        let width = canvas.points(2.5);
        canvas.ring(
            signal.about,
            0.2 + spread * kind.range.min(MAX_RIPPLE_RADIUS),
            width,
            colour.gamma_multiply(1.0 - spread),
        );
    }
}
