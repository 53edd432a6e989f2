//! How the level is won and lost: in words, with a menu of the usual conditions, and as it is written.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_sim::{Game, Level, Outcome, Revision, TeamId};

use super::field::{Field, Look};
use super::revise;
use crate::window::look::widgets::{heading, title};

pub(super) fn show(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let level = game.level();
    let lists: [(_, _, _, fn(String) -> Revision); 2] = [
        ("Win when all of", "win", Outcome::Won, Revision::Win),
        ("Lose when any of", "lose", Outcome::Lost, Revision::Lose),
    ];
    for (name, field, outcome, revision) in lists {
        heading(ui, name);
        for objective in game.objectives().into_iter().filter(|objective| objective.outcome == outcome) {
            ui.label(format!("• {}", title(&objective.words)));
        }
        let written = level.written(field).unwrap_or_default();
        ui.push_id(field, |ui| {
            ui.menu_button("Add one", |ui| {
                for (words, condition) in usual(level, outcome) {
                    if ui.button(words).clicked() {
                        let rest = written.strip_prefix('[').filter(|rest| rest.trim() != "]");
                        let list = rest.map_or(format!("[{condition}]"), |rest| format!("[{condition}, {rest}"));
                        revise(commands, revision(list));
                    }
                }
            });
        });
        Field { name: field, value: written, look: Look::Written }.show(ui, level, commands, revision);
    }
}

/// Each in words, and as it is written.
fn usual(level: &Level, outcome: Outcome) -> Vec<(String, String)> {
    let names = &level.rules.names;
    if outcome == Outcome::Lost {
        let kinds = names.buildings.iter().map(|(_, name)| name).chain(names.kinds.iter().map(|(_, name)| name));
        let losses = kinds.map(|kind| (format!("Your last {kind} falls"), format!("Lost({kind:?})")));
        return losses.chain([("Five minutes pass".to_owned(), "TimeUp(300)".to_owned())]).collect();
    }
    let enemies = level.team_names.iter().filter(|&(team, _)| level.are_enemies(team, TeamId::PLAYER));
    let enemies = enemies.map(|(_, team)| (format!("Nothing is left of {team}"), format!("Eliminate({team:?})")));
    let stocks = names.resources.iter().map(|(_, name)| (format!("Have 100 {name}"), format!("Stock({name:?}, 100)")));
    let sites = names.buildings.iter().map(|(_, name)| (format!("Build a {name}"), format!("Built({name:?})")));
    enemies.chain(stocks).chain(sites).chain([("Last five minutes".to_owned(), "Survive(300)".to_owned())]).collect()
}
