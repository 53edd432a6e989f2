//! The card with the status of the level's files: mistakes, unsaved edits, and changes that need a
//! restart.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};
use ironwill_documents::FileProblem;

use super::comparison::{LabComparison, StartComparison};
use crate::look::theme;
use crate::look::widgets::{card_frame, counted, shortcut_button};
use crate::session::{Edits, LevelEdit, Restart, SaveLevel, Session};

const MAX_LINES: usize = 12;

pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    comparison: Option<&LabComparison>,
    commands: &mut Commands,
) {
    let can_undo_revert = edits.is_just_reverted() && !session.game().is_solving();
    let is_clean = edits.file_problem().is_none()
        && !edits.is_unsaved()
        && edits.needs_restart_for().is_none();
    if is_clean && !can_undo_revert && session.divergence().is_none() {
        return;
    }
    card_frame().show(ui, |ui| {
        edits
            .file_problem()
            .into_iter()
            .for_each(|trouble| show_file_problem(ui, trouble));
        if let Some(divergence) = session.divergence() {
            ui.label(format!(
                "In this release, {divergence}. From there its keyframes keep it on course."
            ));
        }
        if let Some(what) = edits.needs_restart_for() {
            ui.label(format!("A change to {what} needs a restart."));
            if ui.button("Restart").clicked() {
                commands.trigger(Restart);
            }
        }
        if edits.is_unsaved() {
            ui.horizontal_wrapped(|ui| unsaved(ui, session, edits, comparison.is_some(), commands));
            if let Some(comparison) = comparison {
                comparison.show(ui, commands);
            }
        } else if can_undo_revert {
            ui.horizontal(|ui| {
                ui.label("Reverted");
                undo(ui, commands);
            });
        }
    });
}

fn show_file_problem(ui: &mut Ui, trouble: &FileProblem) {
    match trouble {
        FileProblem::Broken(errors) => {
            let excerpt = errors
                .to_string()
                .lines()
                .take(MAX_LINES)
                .collect::<Vec<_>>()
                .join("\n");
            ui.label(
                RichText::new("The file has a mistake, so the old rules go on.").color(theme::BAD),
            );
            ui.label(RichText::new(excerpt).monospace().size(11.0));
        }
        FileProblem::Changed => {
            let text = "The file has been changed from outside. Save keeps yours as a copy, and Revert takes the file's.";
            ui.label(RichText::new(text).color(theme::ACCENT));
        }
    }
}

fn undo(ui: &mut Ui, commands: &mut Commands) {
    if shortcut_button(ui, "Undo", "Ctrl+Z").clicked() {
        commands.trigger(LevelEdit::Undo);
    }
}

fn unsaved(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_comparing: bool,
    commands: &mut Commands,
) {
    let is_puzzle = session.game().level().puzzle.is_some();
    let tweaks = edits
        .tweaks()
        .filter(|tweaks| !tweaks.is_empty() && edits.mistakes().is_empty())
        // The mind editor has its own count.
        .filter(|tweaks| !tweaks.iter().any(ironwill_level::Tweak::is_rule_edit));
    let changes = tweaks.map_or("Changes".to_owned(), |tweaks| {
        counted(tweaks.len(), "change")
    });
    ui.label(if is_puzzle {
        changes
    } else {
        format!("{changes}, not saved")
    });
    let hint = "Write the changes into the level's file, or into a copy of a built-in level";
    if !is_puzzle && ui.button("Save").on_hover_text(hint).clicked() {
        commands.trigger(SaveLevel);
    }
    if edits.can_undo() {
        undo(ui, commands);
    }
    if edits.saved().is_some() && ui.button("Revert").clicked() {
        commands.trigger(LevelEdit::Revert);
    }
    let hint = "Play many games with and without the changes, while this one goes on";
    if !is_puzzle
        && !is_comparing
        && edits.saved().is_some()
        && edits.mistakes().is_empty()
        && ui.button("Is it better?").on_hover_text(hint).clicked()
    {
        commands.trigger(StartComparison);
    }
}
