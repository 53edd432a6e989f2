//! The command ring: hold the right button, move toward an order, and let go.

use std::f32::consts::TAU;

use bevy_egui::egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, Ui, Vec2};

use super::orders::Tool;
use crate::window::{Screen, theme};

/// Clockwise from the top.
const ORDERS: [Tool; 6] = [Tool::Move, Tool::FireAt, Tool::TakeCover, Tool::Release, Tool::Hold, Tool::Flank];
const HOLD_SECONDS: f64 = 0.25;
/// Points. Letting go inside the inner radius is a plain right click.
const INNER: f32 = 30.0;
const OUTER: f32 = 108.0;

/// The middle of the ring, if it is open.
fn middle(screen: &Screen, now: f64) -> Option<Pos2> {
    let (origin, since) = screen.interface.right_press?;
    (now - since >= HOLD_SECONDS && !screen.selection.commanded(screen.session.game()).is_empty()).then_some(origin)
}

/// The order that the pointer is toward.
pub fn choice(screen: &Screen, pointer: Pos2, now: f64) -> Option<Tool> {
    let offset = Some(pointer - middle(screen, now)?).filter(|offset| offset.length() > INNER)?;
    let turn = (offset.angle() / TAU + 0.25).rem_euclid(1.0);
    Some(ORDERS[(turn * ORDERS.len() as f32).round() as usize % ORDERS.len()])
}

pub fn show(ui: &Ui, screen: &Screen) {
    let (now, pointer) = ui.input(|input| (input.time, input.pointer.latest_pos()));
    let Some(middle) = middle(screen, now) else { return };
    let chosen = pointer.and_then(|pointer| choice(screen, pointer, now));
    let painter =
        ui.ctx().layer_painter(bevy_egui::egui::LayerId::new(bevy_egui::egui::Order::Foreground, "ring".into()));
    for (index, tool) in ORDERS.into_iter().enumerate() {
        let toward = |sector: f32| Vec2::angled(((index as f32 + sector) / ORDERS.len() as f32 - 0.25) * TAU);
        let (fill, ink) = if chosen == Some(tool) {
            (theme::ACCENT, theme::INK)
        } else {
            (theme::PANEL.gamma_multiply(0.92), theme::TEXT)
        };
        let outer = (-4..=4).map(|step| middle + toward(step as f32 / 8.3) * OUTER);
        let inner = [0.46, -0.46].map(|sector| middle + toward(sector) * INNER);
        painter.add(Shape::convex_polygon(outer.chain(inner).collect(), fill, Stroke::new(1.0, theme::RAISED)));
        painter.text(
            middle + toward(0.0) * (INNER + OUTER) * 0.52,
            Align2::CENTER_CENTER,
            tool.name(),
            FontId::proportional(13.5),
            ink,
        );
    }
    painter.circle_stroke(middle, 6.0, Stroke::new(2.0, Color32::WHITE));
}
