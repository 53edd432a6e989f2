//! Sight cones.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_engine::UnitView;
use ironwill_rules::Thing;

use super::vision_cone::VisionCone;
use super::{MAX_OVERLAY_UNITS, OverlayUnits};
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::{Clock, Session};
use crate::view::{UnitPositions, View, Viewpoint};

const SIGHT: Layer = Layer {
    name: "Sight",
    key: Key::F4,
    about: "Sight cones",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(SIGHT);
    app.add_systems(
        PostUpdate,
        draw_permanent_cones.after(draw_cones).in_set(Draw::Fields),
    );
    app.add_systems(
        PostUpdate,
        draw_cones.run_if(shows(SIGHT)).in_set(Draw::Fields),
    );
}

pub(super) fn draw_cones(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    units: OverlayUnits,
) {
    let level = session.game().level();
    for unit in units.within(15.0) {
        let colour = theme::lighter(theme::team(level, unit.unit.team), 0.6);
        cone(&unit, clock.render_time(&session).position(&unit)).fill(
            &mut canvas,
            &level.map,
            colour,
            0.14,
        );
    }
}

/// Draws the cones of the kinds whose rules always show them, whichever layers are on.
fn draw_permanent_cones(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    unit_positions: Res<UnitPositions>,
    viewpoint: Viewpoint,
) {
    let game = session.game();
    let is_shown = |unit: &UnitView| {
        view.shows(unit.body.at, unit.kind.sight) && viewpoint.shows(Thing::Unit(unit.unit.id))
    };
    for unit in unit_positions
        .units(game, |dot| dot.shows_sight && dot.is_alive)
        .filter(is_shown)
        .take(MAX_OVERLAY_UNITS)
    {
        let colour = theme::lighter(theme::team(game.level(), unit.unit.team), 0.3);
        cone(&unit, clock.render_time(&session).position(&unit)).fill(
            &mut canvas,
            &game.level().map,
            colour,
            0.26,
        );
    }
}

fn cone(unit: &UnitView, eye: Vec2) -> VisionCone {
    VisionCone {
        eye,
        facing: unit.body.facing,
        half_angle: unit.kind.cone.to_radians() / 2.0,
        range: unit.sight(),
    }
}
