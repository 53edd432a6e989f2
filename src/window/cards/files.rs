//! The card that says how the level's files stand: mistakes, unsaved edits, and changes that need a restart.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};

use super::better::{AskIfBetter, Inquiry};
use crate::window::look::theme;
use crate::window::look::widgets::{card_frame, counted};
use crate::window::session::{Edits, Restart, RevertLevel, SaveLevel, Session};

const MOST_LINES: usize = 12;

pub(super) fn show(ui: &mut Ui, session: &Session, edits: &Edits, inquiry: Option<&Inquiry>, commands: &mut Commands) {
    let is_in_order =
        edits.error().is_none() && edits.unsaved() == 0 && !edits.is_rewritten() && edits.needs_restart_for().is_none();
    if is_in_order && session.divergence().is_none() {
        return;
    }
    card_frame().show(ui, |ui| {
        if let Some(error) = edits.error() {
            let excerpt = error.to_string().lines().take(MOST_LINES).collect::<Vec<_>>().join("\n");
            ui.label(RichText::new("The file has a mistake, so the old rules go on.").color(theme::BAD));
            ui.label(RichText::new(excerpt).monospace().size(11.0));
        }
        if let Some(divergence) = session.divergence() {
            ui.label(format!("In this release, {divergence}. From there its keyframes keep it on course."));
        }
        if let Some(what) = edits.needs_restart_for() {
            ui.label(format!("A change to {what} needs a restart."));
            if ui.button("Restart").clicked() {
                commands.trigger(Restart);
            }
        }
        if edits.unsaved() > 0 || edits.is_rewritten() {
            ui.horizontal(|ui| unsaved(ui, session, edits, inquiry.is_some(), commands));
            if let Some(inquiry) = inquiry {
                inquiry.show(ui, commands);
            }
        }
    });
}

fn unsaved(ui: &mut Ui, session: &Session, edits: &Edits, is_asking: bool, commands: &mut Commands) {
    let is_puzzle = session.game().level().puzzle.is_some();
    let changes = if edits.is_rewritten() { "New text".to_owned() } else { counted(edits.unsaved(), "change") };
    ui.label(if is_puzzle { changes } else { format!("{changes}, not saved") });
    let hint = "Write the changes into the level's file, or into a copy of a built-in level";
    if !is_puzzle && ui.button("Save").on_hover_text(hint).clicked() {
        commands.trigger(SaveLevel);
    }
    if ui.button("Revert").clicked() {
        commands.trigger(RevertLevel);
    }
    let can_ask = !is_puzzle && !is_asking && !edits.is_rewritten();
    let hint = "Play many games with and without the changes, while this one goes on";
    if can_ask && ui.button("Is it better?").on_hover_text(hint).clicked() {
        commands.trigger(AskIfBetter);
    }
}
