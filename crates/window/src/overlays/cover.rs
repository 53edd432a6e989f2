//! The layer of cover, ambush and lookout spots.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_map::Purpose;

use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, Layers};
use crate::look::theme;
use crate::session::Session;
use crate::view::View;

const COVER: Layer = Layer {
    name: "Cover",
    key: Key::F5,
    about: "Cover spots, and the side that each shelters from",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(COVER);
    app.add_systems(PostUpdate, draw_spots.in_set(Draw::Spots));
}

fn draw_spots(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    view: Res<View>,
    layers: Res<Layers>,
) {
    let radius = view.area().size().length() / 2.0 / view.zoom();
    let width = canvas.points(1.8);
    let shows_cover = layers.shows(COVER);
    let spots = session.game().level().map.spots_near(view.centre(), radius);
    // The spots that a level has placed for a purpose always show, since nothing else marks them.
    for spot in spots.filter(|spot| shows_cover || spot.kind != Purpose::Cover) {
        let at = spot.at.centre();
        let ahead = spot.facing.direction();
        let colour = theme::goal(["take_cover", "ambush", "explore"][spot.kind as usize]);
        canvas.disc(at, 0.08, colour);
        for side in [1.0, -1.0] {
            canvas.line(
                at + ahead * 0.4,
                at + ahead * 0.15 + ahead.perp() * side * 0.3,
                width,
                colour,
            );
        }
    }
}
