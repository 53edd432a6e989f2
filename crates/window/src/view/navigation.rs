//! Panning and zooming. The map is a widget, so what a panel or card takes never gets to it.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, PointerButton, Pos2, Response, Sense, vec2};

use super::View;
use super::camera::lay_out;
use crate::frame::{MapUi, Pass, RootUi};
use crate::input::{Bindings, Control, is_typing};
use crate::look::layout::is_compact;
use crate::session::Session;
use crate::settings::Settings;
use crate::states::Screen;

/// Points a second.
const PAN_SPEED: f32 = 800.0;
/// Points from the window's edge within which the pointer pans.
const EDGE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let steps = (sense_map, move_view_by_pointer)
        .chain()
        .run_if(not(in_state(Screen::Menu)));
    app.add_systems(
        EguiPrimaryContextPass,
        steps.after(lay_out).in_set(Pass::LayOut),
    );
}

/// What the pointer does on the map in this pass. It is not updated while the menu is shown.
#[derive(Resource, Deref)]
pub struct MapResponse(Response);

impl MapResponse {
    /// Where the pointer is, if it is on the map or has been dragged off it.
    pub fn pointer(&self) -> Option<Pos2> {
        self.interact_pointer_pos().or(self.hover_pos())
    }

    /// Where the pointer is, on the map or not.
    pub fn pointer_anywhere(&self) -> Option<Pos2> {
        self.pointer()
            .or(self.ctx.input(|input| input.pointer.latest_pos()))
    }
}

fn sense_map(ui: Res<MapUi>, mut commands: Commands) {
    commands.insert_resource(MapResponse(ui.interact(
        ui.max_rect(),
        "map".into(),
        Sense::CLICK | Sense::DRAG,
    )));
}

fn move_view_by_pointer(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    session: Res<Session>,
    mut view: ResMut<View>,
) {
    let Some(pointer) = map.pointer() else { return };
    if let Some(fingers) = ui
        .input(|input| input.multi_touch())
        .filter(|fingers| ui.max_rect().contains(fingers.start_pos))
    {
        view.pan(-fingers.translation_delta);
        view.zoom_at(
            fingers.center_pos,
            fingers.zoom_delta,
            &session.game().level().map,
        );
        return;
    }
    if map.dragged_by(PointerButton::Middle) || is_compact(&ui) && map.dragged() {
        view.pan(-map.drag_delta());
    }
    // Two fingers on a trackpad, going sideways.
    let scroll = ui.input(|input| input.smooth_scroll_delta);
    if map.hovered() && scroll.x.abs() > scroll.y.abs() {
        view.pan(-scroll);
        return;
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
    if map.hovered() && factor != 1.0 {
        view.zoom_at(pointer, factor, &session.game().level().map);
    }
}

/// The pan keys, the key for the whole map, and the pointer at the window's edge.
pub fn move_view_by_keys(
    ui: Res<RootUi>,
    bindings: Res<Bindings>,
    settings: Res<Settings>,
    mut view: ResMut<View>,
) {
    if bindings.pressed(&ui, Control::WholeMap) {
        view.show_all();
    }
    let is_held =
        |key| !is_typing(&ui) && ui.input(|input| input.key_down(key) || input.key_pressed(key));
    let mut direction = egui::Vec2::ZERO;
    for (x, y) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        if bindings.key(Control::Pan(x, y)).is_some_and(is_held) {
            direction += vec2(x.into(), y.into());
        }
    }
    let pointer = ui.input(|input| input.pointer.hover_pos().filter(|_| input.focused));
    if settings.edge_scrolling
        && !is_compact(&ui)
        && let Some(pointer) = pointer
    {
        let past = pointer - view.window().shrink(EDGE).clamp(pointer);
        let sign = |length: f32| if length == 0.0 { 0.0 } else { length.signum() };
        direction += vec2(sign(past.x), sign(past.y));
    }
    if direction != egui::Vec2::ZERO {
        view.pan(direction * PAN_SPEED * ui.input(|input| input.stable_dt.min(0.1)));
    }
}
