//! The variables that a mind can read: its own, its squad's and its team's. Its modifiers follow.

use bevy_egui::egui::Ui;
use ironwill_egui::parts::table;
use ironwill_engine::Game;
use ironwill_rules::{Attributes, Holder};

use crate::debugger::holder::{team_of, unit_of};
use crate::look::theme;
use crate::look::widgets::{faint, meter, number};

pub(super) fn show(ui: &mut Ui, game: &Game, holder: Holder) {
    let squad = unit_of(game, holder).and_then(|view| view.unit.squad);
    let team = team_of(game, holder).map(Holder::Team);
    let holders = [
        Some(("", holder)),
        squad.map(|squad| ("squad's ", Holder::Squad(squad))),
        team.filter(|&team| team != holder)
            .map(|team| ("team's ", team)),
    ];
    let own = holders.into_iter().flatten().flat_map(|(whose, holder)| {
        game.variables(holder)
            .into_iter()
            .map(move |var| (whose, var))
    });
    let variables = Vec::from_iter(own);
    let modifiers = game.modifiers(holder);
    if variables.is_empty() && modifiers.is_empty() {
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
        for (name, changes) in modifiers {
            ui.label(faint(name));
            ui.label(Attributes::describe(changes));
            ui.end_row();
        }
    });
}
