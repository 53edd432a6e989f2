//! The bar along the top of the editor: undo, redo, save and try.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Key, Layout, Modifiers, RichText, Ui};

use super::changes::Change;
use super::{Draft, Editor, is_editing};
use crate::window::frame::{Pass, RootUi};
use crate::window::input::take;
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint, keyed_button};
use crate::window::notices::Notices;
use crate::window::session::open_level;
use crate::window::states::{Mode, Screen};
use crate::window::storage::{Folders, saved_notice};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_toolbar.run_if(is_editing).in_set(Pass::Top));
}

/// The designer has asked to see the level's text, or to be rid of it.
#[derive(Event)]
pub struct ToggleText;

fn show_toolbar(
    mut ui: ResMut<RootUi>,
    folders: Res<Folders>,
    mut draft: ResMut<Draft>,
    mut editor: ResMut<Editor>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    egui::Panel::top("editor").frame(bar_frame()).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            if let Some(change) = undo_and_redo(ui, &draft) {
                commands.trigger(change);
                // The things after one that has come or gone have other ids now.
                editor.selected = None;
            }
            if keyed_button(ui, "Save", "Ctrl+S", false).clicked() || take(ui, Modifiers::COMMAND, Key::S) {
                notices.tell(saved_notice(draft.save(&folders.levels())));
            }
            if keyed_button(ui, "Try it", "Enter", true).clicked() || take(ui, Modifiers::NONE, Key::Enter) {
                open_level(&mut commands, draft.level().clone(), draft.level().seed, Mode::Trying);
            }
            if ui.button("Text").on_hover_text("The level's text, for waves, triggers and rules").clicked() {
                commands.trigger(ToggleText);
            }
            ui.separator();
            ui.label(RichText::new(&draft.level().name).color(theme::ACCENT));
            ui.label(faint(if draft.is_unsaved() { "not saved" } else { "" }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Menu").clicked() {
                    commands.set_state(Screen::Menu);
                }
            });
        });
    });
}

fn undo_and_redo(ui: &mut Ui, draft: &Draft) -> Option<Change> {
    // Redo first, since Ctrl+Z would match with Shift held too.
    let redo_key = take(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || take(ui, Modifiers::COMMAND, Key::Y);
    let undo_key = take(ui, Modifiers::COMMAND, Key::Z);
    let undo = ui.add_enabled_ui(draft.can_undo(), |ui| keyed_button(ui, "Undo", "Ctrl+Z", false)).inner;
    let redo = ui.add_enabled_ui(draft.can_redo(), |ui| keyed_button(ui, "Redo", "Ctrl+Y", false)).inner;
    if undo.clicked() || undo_key {
        Some(Change::Undo)
    } else if redo.clicked() || redo_key {
        Some(Change::Redo)
    } else {
        None
    }
}
