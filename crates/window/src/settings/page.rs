//! The settings page of the menu.

use bevy_egui::egui::{self, Event, Key, Ui, vec2};

use super::Settings;
use crate::input::{Bindings, Control};
use crate::look::widgets::slider;
use crate::look::widgets::{faint, heading};

const COLUMNS: usize = 3;

#[derive(Default)]
pub struct SettingsPage {
    /// The control that the next key is bound to.
    binding: Option<Control>,
}

impl SettingsPage {
    pub fn awaits_key(&self) -> bool {
        self.binding.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, settings: &mut Settings, bindings: &mut Bindings) {
        ui.heading("Settings");
        options(ui, settings);
        heading(ui, "Keys");
        ui.label(faint(
            "Click one, and press its new key. If that is taken, the two swap.",
        ));
        if let Some(key) = first_key_pressed(ui)
            && let Some(control) = self.binding.take()
            && Bindings::can_bind(key)
        {
            bindings.bind(control, key);
        }
        self.keys(ui, bindings);
        ui.add_space(6.0);
        if ui.button("Back to the usual keys").clicked() {
            bindings.reset();
        }
    }

    fn keys(&mut self, ui: &mut Ui, bindings: &Bindings) {
        let controls = bindings.controls();
        let rows = controls.len().div_ceil(COLUMNS);
        egui::Grid::new("bindings")
            .spacing([8.0, 4.0])
            .show(ui, |ui| {
                for row in 0..rows {
                    for (control, description) in controls.iter().skip(row).step_by(rows) {
                        let waits = self.binding == Some(*control);
                        let label = if waits {
                            "…"
                        } else {
                            bindings.label(*control)
                        };
                        if ui
                            .add(
                                egui::Button::new(label)
                                    .selected(waits)
                                    .min_size(vec2(54.0, 0.0)),
                            )
                            .clicked()
                        {
                            self.binding = Some(*control);
                        }
                        ui.label(description);
                    }
                    ui.end_row();
                }
            });
    }
}

fn options(ui: &mut Ui, settings: &mut Settings) {
    ui.spacing_mut().slider_width = 200.0;
    egui::Grid::new("settings")
        .spacing([16.0, 6.0])
        .show(ui, |ui| {
            ui.label("Volume");
            slider(ui, &mut settings.volume, (0.0, 1.0), 0.01);
            ui.checkbox(&mut settings.edge_scrolling, "Pan at the window's edge");
            ui.end_row();
            ui.label("Interface size")
                .on_hover_text("For windows larger than 1280×720");
            slider(ui, &mut settings.interface_size, (0.0, 1.0), 0.01);
            ui.checkbox(&mut settings.full_screen, "Full screen");
        });
}

fn first_key_pressed(ui: &Ui) -> Option<Key> {
    let pressed = |event: &Event| match event {
        Event::Key {
            key, pressed: true, ..
        } => Some(*key),
        _ => None,
    };
    ui.input(|input| input.events.iter().find_map(pressed))
}
