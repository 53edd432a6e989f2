//! The settings page.

use bevy_egui::egui::{self, Event, Slider, Ui, vec2};

use crate::window::bindings::{Bindings, CONTROLS, Control};
use crate::window::settings::Settings;
use crate::window::ui::widgets::{faint, heading};

const COLUMNS: usize = 3;

pub fn show(ui: &mut Ui, settings: &mut Settings, binding: &mut Option<Control>) {
    ui.heading("Settings");
    ui.spacing_mut().slider_width = 200.0;
    egui::Grid::new("settings").spacing([16.0, 6.0]).show(ui, |ui| {
        ui.label("Volume");
        ui.add(Slider::new(&mut settings.volume, 0.0..=1.0).show_value(false));
        ui.checkbox(&mut settings.edge_scrolling, "Pan at the window's edge");
        ui.end_row();
        ui.label("Interface size").on_hover_text("For windows larger than 1280×720");
        ui.add(Slider::new(&mut settings.interface_size, 0.0..=1.0).show_value(false));
        ui.checkbox(&mut settings.full_screen, "Full screen");
    });
    heading(ui, "Keys");
    ui.label(faint("Click one, and press its new key. If that is taken, the two swap."));
    let key = ui.input(|input| {
        input
            .events
            .iter()
            .find_map(|event| if let Event::Key { key, pressed: true, .. } = event { Some(*key) } else { None })
    });
    if let Some((key, control)) =
        key.and_then(|key| Some((key, binding.take()?))).filter(|&(key, _)| Bindings::can_bind(key))
    {
        settings.keys.bind(control, key);
    }
    let rows = CONTROLS.len().div_ceil(COLUMNS);
    egui::Grid::new("bindings").spacing([8.0, 4.0]).show(ui, |ui| {
        for row in 0..rows {
            for entry in CONTROLS.iter().skip(row).step_by(rows) {
                let waits = *binding == Some(entry.control);
                let label = if waits { "…" } else { settings.keys.label(entry.control) };
                if ui.add(egui::Button::new(label).selected(waits).min_size(vec2(54.0, 0.0))).clicked() {
                    *binding = Some(entry.control);
                }
                ui.label(&entry.does);
            }
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    if ui.button("Back to the usual keys").clicked() {
        settings.keys = Bindings::default();
    }
}
