//! The bar along the top of the editor: undo, redo, save and try.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Key, Layout, Modifiers, RichText, Ui};
use ironwill_documents::FileProblem;

use super::is_editing;
use crate::frame::{DeferredEvents, Pass, RootUi};
use crate::input::take_even_if_typing;
use crate::look::theme;
use crate::look::widgets::{bar_frame, default_button, faint, shortcut_button};
use crate::session::{EarlierDraft, Edits, LevelEdit, Reopen, SaveLevel};
use crate::states::{Mode, Screen};
use crate::undo;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_toolbar.run_if(is_editing).in_set(Pass::Top),
    );
}

/// Shows or hides the level's text.
#[derive(Event)]
pub struct ToggleText;

fn show_toolbar(
    mut ui: ResMut<RootUi>,
    edits: Res<Edits>,
    earlier: Res<EarlierDraft>,
    mut deferred_events: ResMut<DeferredEvents>,
    mut commands: Commands,
) {
    egui::Panel::top("editor")
        .frame(bar_frame())
        .show(&mut ui, |ui| {
            ui.horizontal(|ui| {
                buttons(ui, &edits, &mut deferred_events, &mut commands);
                ui.separator();
                ui.label(RichText::new(&edits.level().name).color(theme::ACCENT));
                ui.label(faint(if edits.is_unsaved() { "not saved" } else { "" }));
                ui.label(RichText::new(error_message(&edits)).color(theme::BAD));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.button("Menu").clicked() {
                        commands.set_state(Screen::Menu);
                    }
                    earlier.offer(ui, &edits, Mode::Editing, &mut commands);
                });
            });
        });
}

fn buttons(
    ui: &mut Ui,
    edits: &Edits,
    deferred_events: &mut DeferredEvents,
    commands: &mut Commands,
) {
    undo::buttons(ui, edits, commands);
    if shortcut_button(ui, "Save", "Ctrl+S").clicked()
        || take_even_if_typing(ui, Modifiers::COMMAND, Key::S)
    {
        deferred_events.trigger(ui, SaveLevel);
    }
    if default_button(ui, "Try it") {
        deferred_events.trigger(ui, Reopen(Mode::Trying));
    }
    if ui
        .button("Text")
        .on_hover_text("The level's text, for waves, triggers and rules")
        .clicked()
    {
        commands.trigger(ToggleText);
    }
    let can_revert = edits.is_unsaved() && edits.saved().is_some();
    if ui
        .add_enabled(can_revert, egui::Button::new("Revert"))
        .on_hover_text("Back to the saved level")
        .clicked()
    {
        commands.trigger(LevelEdit::Revert);
    }
}

fn error_message(edits: &Edits) -> &'static str {
    match edits.file_problem() {
        _ if !edits.mistakes().is_empty() => "The text has a mistake.",
        Some(FileProblem::Broken(_)) => "Its file is broken or gone, so Save makes a copy.",
        Some(FileProblem::Changed) => "Its file has changed meanwhile, so Save makes a copy.",
        None => "",
    }
}
