//! The level's warnings, as a list and as marks on the map.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, FontId, RichText, Sense, Stroke, Ui, vec2};

use super::is_editing;
use crate::frame::{MapUi, Pass};
use crate::look::theme;
use crate::look::widgets::tag;
use crate::session::Edits;
use crate::view::{MapResponse, View};

const MAX_LISTED: usize = 20;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        mark_on_map.run_if(is_editing).in_set(Pass::Marks),
    );
}

/// Lists the warnings. A click on one moves the view to it.
pub(super) fn list(ui: &mut Ui, edits: &Edits, view: &mut View) {
    for warning in edits.warnings().iter().take(MAX_LISTED) {
        let text = RichText::new(format!("! {}", warning.text))
            .color(theme::ACCENT)
            .size(12.0);
        if ui.add(egui::Label::new(text).sense(Sense::CLICK)).clicked()
            && let Some(cell) = warning.at
        {
            view.look_at(cell.centre());
        }
    }
}

fn mark_on_map(ui: Res<MapUi>, map: Res<MapResponse>, edits: Res<Edits>, view: Res<View>) {
    let painter = ui.painter();
    for warning in edits.warnings() {
        let Some(cell) = warning.at else { continue };
        let at = view.to_screen(cell.centre());
        let badge = at + vec2(0.6, -0.6) * view.zoom();
        painter.circle_stroke(at, view.zoom() * 0.8, Stroke::new(2.0, theme::ACCENT));
        painter.circle(badge, 8.0, theme::ACCENT, Stroke::new(1.0, theme::INK));
        painter.text(
            badge,
            Align2::CENTER_CENTER,
            "!",
            FontId::proportional(14.0),
            theme::INK,
        );
        if map
            .hover_pos()
            .is_some_and(|pointer| pointer.distance(at) < view.zoom() + 8.0)
        {
            tag(
                painter,
                badge - vec2(0.0, 12.0),
                &warning.text,
                theme::INK,
                theme::ACCENT,
                &mut Vec::new(),
            );
        }
    }
}
