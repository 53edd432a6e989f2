//! The right button. A click gives the order that fits. Holding it opens the command ring, a radial
//! menu in which the player moves toward an order and releases.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Color32, FontId, LayerId, Pos2, Shape, Stroke};

use super::{ActiveTool, PointerSet, RightClick, ShowOrderMarker, Tool, UseTool};
use crate::frame::{MapUi, Pass};
use crate::look::theme;
use crate::session::{InitPerGame, Session};
use crate::states::Screen;
use crate::view::{MapResponse, Selection, View};

/// The ring's orders, clockwise from the top.
const ORDERS: [Tool; 6] = [
    Tool::Move,
    Tool::FireAt,
    Tool::TakeCover,
    Tool::Release,
    Tool::Hold,
    Tool::Flank,
];
const HOLD_SECONDS: f64 = 0.25;
/// The ring's radii, in points. A release inside the inner radius is a plain right click.
const INNER_RADIUS: f32 = 30.0;
const OUTER_RADIUS: f32 = 108.0;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<RightPress>();
    app.add_systems(
        EguiPrimaryContextPass,
        (press, release).chain().in_set(PointerSet::RightButton),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        show_ring.run_if(in_state(Screen::Play)).in_set(Pass::Marks),
    );
}

/// Where the right button went down, and when.
#[derive(Resource, Default)]
pub(super) struct RightPress(Option<(Pos2, f64)>);

impl RightPress {
    pub(super) fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// The centre of the ring, if it is open.
    fn ring(&self, now: f64, session: &Session, selection: &Selection) -> Option<Pos2> {
        let (origin, since) = self.0?;
        let is_open =
            now - since >= HOLD_SECONDS && !selection.commanded(session.game()).is_empty();
        is_open.then_some(origin)
    }
}

/// The order in whose sector the pointer is.
fn hovered_order(centre: Pos2, pointer: Pos2) -> Option<Tool> {
    let offset = pointer - centre;
    let turn = (offset.angle() / TAU + 0.25).rem_euclid(1.0);
    let sector = (turn * ORDERS.len() as f32).round() as usize % ORDERS.len();
    (offset.length() > INNER_RADIUS).then_some(ORDERS[sector])
}

/// With an active tool, the press only clears that tool.
fn press(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    mut active_tool: ResMut<ActiveTool>,
    mut press: ResMut<RightPress>,
) {
    let Some(pointer) = map.pointer_anywhere() else {
        return;
    };
    if !map.contains_pointer() || !ui.input(|input| input.pointer.secondary_pressed()) {
        return;
    }
    if active_tool.tool().is_some() {
        active_tool.clear();
    } else {
        press.0 =
            Some(ui.input(|input| (input.pointer.press_origin().unwrap_or(pointer), input.time)));
    }
}

fn release(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    session: Res<Session>,
    selection: Res<Selection>,
    view: Res<View>,
    mut press: ResMut<RightPress>,
    mut commands: Commands,
) {
    let Some(pointer) = map.pointer_anywhere() else {
        return;
    };
    let Some((origin, _)) = press.0 else { return };
    if ui.input(|input| input.pointer.secondary_down()) {
        return;
    }
    let at = view.to_world(origin);
    let modifiers = ui.input(|input| input.modifiers);
    let ring = press.ring(ui.input(|input| input.time), &session, &selection);
    press.0 = None;
    match ring.and_then(|centre| hovered_order(centre, pointer)) {
        Some(tool) => {
            commands.trigger(UseTool {
                tool,
                at,
                modifiers,
            });
            commands.trigger(ShowOrderMarker(at));
        }
        None => commands.trigger(RightClick { at, modifiers }),
    }
}

fn show_ring(
    ui: Res<MapUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    press: Res<RightPress>,
) {
    let Some(centre) = press.ring(ui.input(|input| input.time), &session, &selection) else {
        return;
    };
    let chosen = ui
        .input(|input| input.pointer.latest_pos())
        .and_then(|pointer| hovered_order(centre, pointer));
    let painter = ui
        .ctx()
        .layer_painter(LayerId::new(egui::Order::Foreground, "ring".into()));
    for (index, tool) in ORDERS.into_iter().enumerate() {
        let toward = |sector: f32| {
            egui::Vec2::angled(((index as f32 + sector) / ORDERS.len() as f32 - 0.25) * TAU)
        };
        let is_chosen = chosen == Some(tool);
        let fill = if is_chosen {
            theme::ACCENT
        } else {
            theme::PANEL.gamma_multiply(0.92)
        };
        let text_colour = if is_chosen { theme::INK } else { theme::TEXT };
        let outer = (-4..=4).map(|step| centre + toward(step as f32 / 8.3) * OUTER_RADIUS);
        let inner = [0.46, -0.46].map(|sector| centre + toward(sector) * INNER_RADIUS);
        painter.add(Shape::convex_polygon(
            outer.chain(inner).collect(),
            fill,
            Stroke::new(1.0, theme::RAISED),
        ));
        let label_centre = centre + toward(0.0) * (INNER_RADIUS + OUTER_RADIUS) * 0.52;
        painter.text(
            label_centre,
            Align2::CENTER_CENTER,
            tool.name(),
            FontId::proportional(13.5),
            text_colour,
        );
    }
    painter.circle_stroke(centre, 6.0, Stroke::new(2.0, Color32::WHITE));
}
