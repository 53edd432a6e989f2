//! The shrinking ring that marks where the last order was given.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Stroke;

use crate::frame::{MapUi, Pass};
use crate::look::theme;
use crate::session::InitPerGame;
use crate::states::Screen;
use crate::view::View;

const SECONDS: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<OrderMarker>();
    app.add_observer(place_marker);
    app.add_systems(
        EguiPrimaryContextPass,
        show_marker
            .run_if(in_state(Screen::Play))
            .in_set(Pass::Marks),
    );
}

/// Shows that an order has been given at this place.
#[derive(Event)]
pub struct ShowOrderMarker(pub Vec2);

/// Where the last order was given, and when.
#[derive(Resource, Default)]
struct OrderMarker(Option<(Vec2, Duration)>);

fn place_marker(
    event: On<ShowOrderMarker>,
    time: Res<Time<Real>>,
    mut marker: ResMut<OrderMarker>,
) {
    marker.0 = Some((event.0, time.elapsed()));
}

fn show_marker(ui: Res<MapUi>, marker: Res<OrderMarker>, time: Res<Time<Real>>, view: Res<View>) {
    let Some((place, since)) = marker.0 else {
        return;
    };
    let left = (1.0 - (time.elapsed() - since).as_secs_f32() / SECONDS).max(0.0);
    let stroke = Stroke::new(2.5, theme::GOOD.gamma_multiply(left));
    ui.painter()
        .circle_stroke(view.to_screen(place), 4.0 + 14.0 * left, stroke);
}
