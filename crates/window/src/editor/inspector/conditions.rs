//! The win and lose conditions: their descriptions, a menu of presets, and their RON.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_engine::Game;
use ironwill_level::{Level, Outcome, Revision};
use ironwill_rules::TeamId;

use super::field::{FieldStyle, TextField};
use super::revise;
use crate::look::widgets::{heading, title};

pub(super) fn show(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let level = game.level();
    let lists: [(_, _, _, fn(String) -> Revision); 2] = [
        ("Win when all of", "win", Outcome::Won, Revision::Win),
        ("Lose when any of", "lose", Outcome::Lost, Revision::Lose),
    ];
    for (name, field, outcome, revision) in lists {
        heading(ui, name);
        for objective in game
            .objectives()
            .into_iter()
            .filter(|objective| objective.outcome == outcome)
        {
            ui.label(format!("• {}", title(&objective.words)));
        }
        let ron = level.written(field).unwrap_or_default();
        ui.push_id(field, |ui| {
            ui.menu_button("Add one", |ui| {
                preset_menu(ui, presets(level, outcome), ron, revision, commands)
            });
        });
        TextField {
            name: field,
            value: ron,
            style: FieldStyle::Ron,
        }
        .show(ui, level, commands, revision);
    }
}

/// A click on a preset puts it at the front of `list`, which is the RON of the current conditions.
fn preset_menu(
    ui: &mut Ui,
    presets: Vec<(String, String)>,
    list: &str,
    revision: fn(String) -> Revision,
    commands: &mut Commands,
) {
    for (description, condition) in presets {
        if ui.button(description).clicked() {
            let rest = list.strip_prefix('[').filter(|rest| rest.trim() != "]");
            let extended = rest.map_or(format!("[{condition}]"), |rest| {
                format!("[{condition}, {rest}")
            });
            revise(commands, revision(extended));
        }
    }
}

/// The usual conditions, each as a description and as RON.
fn presets(level: &Level, outcome: Outcome) -> Vec<(String, String)> {
    let names = &level.rules.names;
    if outcome == Outcome::Lost {
        let kinds = names
            .buildings
            .iter()
            .map(|(_, name)| name)
            .chain(names.kinds.iter().map(|(_, name)| name));
        let losses =
            kinds.map(|kind| (format!("Your last {kind} falls"), format!("Lost({kind:?})")));
        return losses
            .chain([("Five minutes pass".to_owned(), "TimeUp(300)".to_owned())])
            .collect();
    }
    let enemies = level
        .team_names
        .iter()
        .filter(|&(team, _)| level.are_enemies(team, TeamId::PLAYER));
    let enemies = enemies.map(|(_, team)| {
        (
            format!("Nothing is left of {team}"),
            format!("Eliminate({team:?})"),
        )
    });
    let stocks = names
        .resources
        .iter()
        .map(|(_, name)| (format!("Have 100 {name}"), format!("Stock({name:?}, 100)")));
    let sites = names
        .buildings
        .iter()
        .map(|(_, name)| (format!("Build a {name}"), format!("Built({name:?})")));
    enemies
        .chain(stocks)
        .chain(sites)
        .chain([("Last five minutes".to_owned(), "Survive(300)".to_owned())])
        .collect()
}
