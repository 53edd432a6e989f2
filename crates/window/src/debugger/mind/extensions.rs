//! The state that plugins store: a unit's components, and the game's resources and entities.

use bevy_egui::egui::{CollapsingHeader, Ui};
use ironwill_engine::{Game, UnitView};

use crate::look::widgets::faint;

pub(super) fn show(ui: &mut Ui, game: &Game, view: &UnitView) {
    section(ui, "What plugins keep on it", &view.extensions());
    section(ui, "What plugins keep in the world", &game.extensions());
}

fn section(ui: &mut Ui, title: &str, values: &[(String, String)]) {
    if values.is_empty() {
        return;
    }
    CollapsingHeader::new(title)
        .default_open(true)
        .show(ui, |ui| {
            for (name, value) in values {
                ui.horizontal_wrapped(|ui| {
                    ui.label(faint(name));
                    ui.label(value);
                });
            }
        });
}
