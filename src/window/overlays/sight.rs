//! Sight cones.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::Covered;
use super::field::Field;
use crate::window::draw::Canvas;
use crate::window::frame::Draw;
use crate::window::layers::{AddLayer, Layer, shows};
use crate::window::look::theme;
use crate::window::session::{Clock, Session};

const SIGHT: Layer = Layer { name: "Sight", key: Key::F4, about: "Sight cones", starts_on: false };

pub(super) fn plugin(app: &mut App) {
    app.add_layer(SIGHT);
    app.add_systems(PostUpdate, draw_cones.run_if(shows(SIGHT)).in_set(Draw::Fields));
}

pub(super) fn draw_cones(mut canvas: ResMut<Canvas>, session: Res<Session>, clock: Res<Clock>, covered: Covered) {
    let level = session.game().level();
    for unit in covered.within(15.0) {
        let cone = Field {
            eye: clock.moment(&session).position(&unit),
            facing: unit.body.facing,
            half_angle: unit.kind.cone.to_radians() / 2.0,
            range: unit.sight(),
        };
        cone.draw(&mut canvas, &level.map, theme::lighter(theme::team(level, unit.unit.team), 0.6));
    }
}
