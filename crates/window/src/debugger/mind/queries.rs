//! A button for each of a unit's queries, which opens its explanation.

use bevy_egui::egui::{Button, Ui};
use ironwill_engine::UnitView;

use crate::debugger::DebuggerState;
use crate::look::widgets::faint;

pub(super) fn show(ui: &mut Ui, view: &UnitView, debugger: &mut DebuggerState) {
    let queries = view.queries();
    if queries.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("Why that"));
        for target in queries {
            let name = &view.rules().mind.vocabulary().targets[target];
            let button =
                ui.add(Button::new(format!("{name}?")).selected(debugger.query() == Some(name)));
            if button
                .on_hover_text("Show its candidates on the map, and how each is weighed")
                .clicked()
            {
                debugger.toggle_query(name);
            }
        }
    });
}
