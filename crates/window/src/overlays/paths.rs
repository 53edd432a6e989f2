//! A unit's patrol route, its path, and a line to its target.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_engine::UnitView;
use ironwill_map::Cell;
use ironwill_rules::Thing;

use super::OverlayUnits;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::{Clock, Session};

const PATHS: Layer = Layer {
    name: "Paths",
    key: Key::F3,
    about: "Paths and target lines",
    starts_on: true,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(PATHS);
    app.add_systems(
        PostUpdate,
        draw_paths.run_if(shows(PATHS)).in_set(Draw::Lines),
    );
}

pub(super) fn draw_paths(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    units: OverlayUnits,
) {
    for unit in units.within(40.0) {
        draw_route(&mut canvas, &unit.unit.route);
        draw_path(
            &mut canvas,
            &unit,
            clock.render_time(&session).position(&unit),
        );
    }
}

fn draw_route(canvas: &mut Canvas, route: &[Cell]) {
    let colour = theme::goal("patrol");
    for (index, point) in route.iter().enumerate() {
        let next = route[(index + 1) % route.len()];
        canvas.ring(
            point.centre(),
            0.18,
            canvas.points(1.2),
            colour.gamma_multiply(0.6),
        );
        canvas.line(
            point.centre(),
            next.centre(),
            canvas.points(1.0),
            colour.gamma_multiply(0.2),
        );
    }
}

fn draw_path(canvas: &mut Canvas, unit: &UnitView, at: Vec2) {
    let colour = theme::goal(unit.goal().unwrap_or("idle"));
    let mut end = at;
    for corner in unit.path() {
        canvas.dashes(end, corner, canvas.points(2.0), colour);
        end = corner;
    }
    let Some(aim) = unit.aim().filter(|aim| aim.place.distance(at) > 0.6) else {
        return;
    };
    canvas.line(
        end,
        aim.place.nearest(end),
        canvas.points(1.0),
        colour.gamma_multiply(0.55),
    );
    let radius = match aim.thing {
        Thing::Ground(_) => 0.25,
        _ => aim.place.half * 1.3 + (0.7 - aim.place.half).max(0.4),
    };
    canvas.ring(
        aim.place.centre,
        radius,
        canvas.points(1.5),
        colour.gamma_multiply(0.8),
    );
}
