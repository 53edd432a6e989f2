//! Drawing the world. Terrain is meshed once, in chunks; what else is on screen goes on the [`Canvas`] each frame.

mod belongings;
mod buildings;
mod canvas;
mod chunks;
mod effects;
mod figure;
mod fixtures;
mod icon;
pub(super) mod render;
mod ripples;
mod terrain;
mod units;
mod unknown;

use bevy::prelude::*;

pub use self::canvas::Canvas;
pub use self::icon::Icon;
use crate::window::frame::Draw;
use crate::window::view::View;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Canvas::new(1.0));
    app.add_systems(PostUpdate, clear_canvas.in_set(Draw::Begin));
    app.add_plugins((
        ripples::plugin,
        fixtures::plugin,
        belongings::plugin,
        buildings::plugin,
        units::plugin,
        effects::plugin,
        unknown::plugin,
    ));
}

fn clear_canvas(view: Res<View>, mut canvas: ResMut<Canvas>) {
    *canvas = Canvas::new(view.zoom());
}
