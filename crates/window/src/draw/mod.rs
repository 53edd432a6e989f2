//! Drawing the world. Terrain is meshed once, in chunks; everything else is drawn on the [`Canvas`]
//! each frame.

mod buildings;
mod canvas;
mod chunks;
mod effects;
mod fog;
mod icon;
mod indicators;
mod items;
mod masonry;
mod noise;
pub(super) mod render;
mod ripples;
mod scenery;
mod sprite;
mod statuses;
mod terrain;
mod units;

use bevy::prelude::*;

pub use self::canvas::Canvas;
pub use self::icon::Icon;
use crate::frame::Draw;
use crate::view::View;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Canvas::new(1.0));
    app.add_systems(PostUpdate, clear_canvas.in_set(Draw::Begin));
    app.add_plugins((
        ripples::plugin,
        items::plugin,
        indicators::plugin,
        buildings::plugin,
        units::plugin,
        effects::plugin,
        fog::plugin,
    ));
}

fn clear_canvas(view: Res<View>, mut canvas: ResMut<Canvas>) {
    *canvas = Canvas::new(view.zoom());
}
