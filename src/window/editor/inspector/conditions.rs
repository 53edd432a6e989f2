//! How the level is won and lost: in words, with a menu of the usual conditions, and as it is written.

use bevy::prelude::Commands;
use bevy_egui::egui::{Id, RichText, TextEdit, Ui};
use ironwill_sim::{Game, Level, Outcome, Revision, TeamId};

use super::revise;
use crate::window::look::theme;
use crate::window::look::widgets::{faint, heading, title};

/// Text that is being typed, or that has a mistake.
#[derive(Clone, Default)]
struct Typed {
    text: String,
    /// What the level said when the typing began.
    over: String,
    mistake: Option<String>,
}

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
        if let Some(text) = type_over(ui, field, written, |text| level.revised(&revision(text.to_owned())).err()) {
            revise(commands, revision(text));
        }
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

/// Returns the new text once, when the field is left. Text with a mistake stays in the field, to be mended.
fn type_over(
    ui: &mut Ui,
    field: &str,
    written: &str,
    check: impl Fn(&str) -> Option<ironwill_sim::Diagnostics>,
) -> Option<String> {
    let id = Id::new(("conditions", field));
    let kept = ui.data_mut(|data| data.remove_temp::<Typed>(id)).filter(|typed| typed.over == written);
    let mut typed = kept.unwrap_or_else(|| Typed { text: written.to_owned(), over: written.to_owned(), mistake: None });
    let editor = TextEdit::multiline(&mut typed.text).id(id).desired_rows(1).desired_width(f32::INFINITY);
    let response = ui.add(editor.hint_text(faint(format!("{field}: as it is written"))));
    let is_finished = response.lost_focus() && typed.text != written;
    if response.lost_focus() {
        let errors = is_finished.then(|| check(&typed.text)).flatten();
        typed.mistake =
            errors.and_then(|errors| errors.0.first().map(|error| format!("{}; {}", error.cause, error.fix)));
    }
    if let Some(mistake) = &typed.mistake {
        ui.label(RichText::new(format!("Not taken: {mistake}")).color(theme::BAD).size(12.0));
    }
    let accepted = (is_finished && typed.mistake.is_none()).then(|| typed.text.clone());
    if response.has_focus() || typed.mistake.is_some() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    }
    accepted
}
