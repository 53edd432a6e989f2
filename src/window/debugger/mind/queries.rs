//! A unit's queries, each of which can be laid open.

use bevy_egui::egui::{Button, Ui};
use ironwill_sim::UnitView;

use crate::window::debugger::Subject;
use crate::window::look::widgets::faint;

pub(super) fn show(ui: &mut Ui, view: &UnitView, subject: &mut Subject) {
    let queries = view.queries();
    if queries.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("Why that"));
        for target in queries {
            let name = &view.rules().mind.vocabulary().targets[target];
            let button = ui.add(Button::new(format!("{name}?")).selected(subject.query() == Some(name)));
            if button.on_hover_text("Show its candidates on the map, and how each is weighed").clicked() {
                subject.toggle_query(name);
            }
        }
    });
}
