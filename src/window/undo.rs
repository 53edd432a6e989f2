//! Undo and redo, which are the same for typed text, brushes and sliders.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers, Ui};

use crate::window::frame::{Pass, RootUi};
use crate::window::input::is_typing;
use crate::window::look::widgets::keyed_button;
use crate::window::session::{Change, Edits};
use crate::window::states::Screen;

pub(super) fn plugin(app: &mut App) {
    // Before Z and Y can be taken for the keys of controls. A small field undoes its own typing.
    let keys = |ui: Res<RootUi>, mut commands: Commands| {
        if !is_typing(&ui) {
            take_keys(&ui, &mut commands);
        }
    };
    app.add_systems(EguiPrimaryContextPass, keys.run_if(not(in_state(Screen::Menu))).in_set(Pass::FirstKeys));
}

pub fn take_keys(ui: &Ui, commands: &mut Commands) {
    let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
    // Redo first, since Ctrl+Z would match with Shift held too.
    for _ in 0..presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) + presses(Modifiers::COMMAND, Key::Y) {
        commands.trigger(Change::Redo);
    }
    for _ in 0..presses(Modifiers::COMMAND, Key::Z) {
        commands.trigger(Change::Undo);
    }
}

pub fn buttons(ui: &mut Ui, edits: &Edits, commands: &mut Commands) {
    if ui.add_enabled_ui(edits.can_undo(), |ui| keyed_button(ui, "Undo", "Ctrl+Z", false)).inner.clicked() {
        commands.trigger(Change::Undo);
    }
    if ui.add_enabled_ui(edits.can_redo(), |ui| keyed_button(ui, "Redo", "Ctrl+Y", false)).inner.clicked() {
        commands.trigger(Change::Redo);
    }
}
