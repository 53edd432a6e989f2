//! The variables of a unit, of its squad and of its team.

use bevy_egui::egui::Ui;
use ironwill_egui::parts::table;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::Holder;

use crate::look::theme;
use crate::look::widgets::{faint, meter, number};

pub(super) fn show(ui: &mut Ui, game: &Game, view: &UnitView) {
    let squad = view
        .unit
        .squad
        .map(|squad| ("squad's ", Holder::Squad(squad)));
    let holders = [
        Some(("", view.unit.id.into())),
        squad,
        Some(("team's ", Holder::Team(view.unit.team))),
    ];
    let own = holders.into_iter().flatten().flat_map(|(whose, holder)| {
        game.variables(holder)
            .into_iter()
            .map(move |var| (whose, var))
    });
    let variables = Vec::from_iter(own);
    if variables.is_empty() {
        return;
    }
    table(ui, "variables", 140.0, |ui| {
        for (whose, var) in variables {
            let label = ui.label(faint(format!("{whose}{}", var.name)));
            if !var.variable.about.is_empty() {
                label.on_hover_text(&var.variable.about);
            }
            ui.horizontal(|ui| {
                if let Some(fraction) = var.share() {
                    meter(ui, 60.0, fraction, theme::variable(&var));
                }
                ui.label(number(var.value));
            });
            ui.end_row();
        }
    });
}
