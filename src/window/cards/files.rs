//! The card that says how the level's files stand: mistakes, unsaved edits, and changes that need a restart.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};
use ironwill_documents::FileTrouble;

use super::better::{AskIfBetter, Inquiry};
use crate::window::look::theme;
use crate::window::look::widgets::{card_frame, counted, keyed_button};
use crate::window::session::{Change, Edits, Restart, SaveLevel, Session};

const MOST_LINES: usize = 12;

pub(super) fn show(ui: &mut Ui, session: &Session, edits: &Edits, inquiry: Option<&Inquiry>, commands: &mut Commands) {
    let can_go_back = edits.is_just_reverted() && !session.game().is_solving();
    let is_in_order = edits.trouble().is_none() && !edits.is_unsaved() && edits.needs_restart_for().is_none();
    if is_in_order && !can_go_back && session.divergence().is_none() {
        return;
    }
    card_frame().show(ui, |ui| {
        edits.trouble().into_iter().for_each(|trouble| show_trouble(ui, trouble));
        if let Some(divergence) = session.divergence() {
            ui.label(format!("In this release, {divergence}. From there its keyframes keep it on course."));
        }
        if let Some(what) = edits.needs_restart_for() {
            ui.label(format!("A change to {what} needs a restart."));
            if ui.button("Restart").clicked() {
                commands.trigger(Restart);
            }
        }
        if edits.is_unsaved() {
            ui.horizontal_wrapped(|ui| unsaved(ui, session, edits, inquiry.is_some(), commands));
            if let Some(inquiry) = inquiry {
                inquiry.show(ui, commands);
            }
        } else if can_go_back {
            ui.horizontal(|ui| {
                ui.label("Reverted");
                undo(ui, commands);
            });
        }
    });
}

fn show_trouble(ui: &mut Ui, trouble: &FileTrouble) {
    match trouble {
        FileTrouble::Broken(errors) => {
            let excerpt = errors.to_string().lines().take(MOST_LINES).collect::<Vec<_>>().join("\n");
            ui.label(RichText::new("The file has a mistake, so the old rules go on.").color(theme::BAD));
            ui.label(RichText::new(excerpt).monospace().size(11.0));
        }
        FileTrouble::Changed => {
            let words =
                "The file has been changed from outside. Save keeps yours as a copy, and Revert takes the file's.";
            ui.label(RichText::new(words).color(theme::ACCENT));
        }
    }
}

fn undo(ui: &mut Ui, commands: &mut Commands) {
    if keyed_button(ui, "Undo", "Ctrl+Z", false).clicked() {
        commands.trigger(Change::Undo);
    }
}

fn unsaved(ui: &mut Ui, session: &Session, edits: &Edits, is_asking: bool, commands: &mut Commands) {
    let is_puzzle = session.game().level().puzzle.is_some();
    let tweaks = edits.tweaks().filter(|tweaks| !tweaks.is_empty() && edits.mistakes().is_empty());
    let changes = tweaks.map_or("Changes".to_owned(), |tweaks| counted(tweaks.len(), "change"));
    ui.label(if is_puzzle { changes } else { format!("{changes}, not saved") });
    let hint = "Write the changes into the level's file, or into a copy of a built-in level";
    if !is_puzzle && ui.button("Save").on_hover_text(hint).clicked() {
        commands.trigger(SaveLevel);
    }
    if edits.can_undo() {
        undo(ui, commands);
    }
    if edits.saved().is_some() && ui.button("Revert").clicked() {
        commands.trigger(Change::Revert);
    }
    let hint = "Play many games with and without the changes, while this one goes on";
    if !is_puzzle && !is_asking && tweaks.is_some() && ui.button("Is it better?").on_hover_text(hint).clicked() {
        commands.trigger(AskIfBetter);
    }
}
