//! The card that says how the level's files stand: mistakes, unsaved edits, and changes that need a restart.

use bevy_egui::egui::{RichText, Ui};

use super::cards::frame;
use crate::window::{Screen, theme};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let (session, divergence) = (&screen.session, screen.divergence);
    let (error, unsaved, restart_for) =
        (session.workbench.error().map(ToString::to_string), session.workbench.unsaved(), session.needs_restart_for);
    if error.is_none() && unsaved == 0 && restart_for.is_none() && divergence.is_none() {
        return;
    }
    frame().show(ui, |ui| {
        if let Some(error) = error {
            ui.label(RichText::new("The file has a mistake, so the old rules go on.").color(theme::BAD));
            ui.label(RichText::new(error.lines().take(12).collect::<Vec<_>>().join("\n")).monospace().size(11.0));
        }
        if let Some(divergence) = divergence {
            ui.label(format!("In this release, {divergence}. From there its keyframes keep it on course."));
        }
        if let Some(what) = restart_for {
            ui.label(format!("A change to {what} needs a restart."));
            if ui.button("Restart").clicked() {
                screen.restart();
            }
        }
        if unsaved > 0 {
            ui.horizontal(|ui| {
                ui.label(format!("{unsaved} unsaved"));
                if ui
                    .button("Save")
                    .on_hover_text("Write the changes into the level's file, or into a copy of a built-in level")
                    .clicked()
                {
                    screen.save_level();
                }
                if ui.button("Revert").clicked() && screen.session.workbench.revert().is_ok() {
                    screen.session.take_over_edits();
                }
            });
        }
    });
}
