//! Undo and redo, which are the same for typed text, brushes and sliders.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers, Ui};

use crate::frame::{Pass, RootUi};
use crate::input::is_typing;
use crate::look::widgets::shortcut_button;
use crate::session::{Edits, LevelEdit};
use crate::states::Screen;

pub(super) fn plugin(app: &mut App) {
    // This runs before Z and Y can be taken as the keys of controls. A small field undoes its own
    // typing.
    app.add_systems(
        EguiPrimaryContextPass,
        handle_keys
            .run_if(not(in_state(Screen::Menu)))
            .in_set(Pass::FirstKeys),
    );
}

fn handle_keys(ui: Res<RootUi>, mut commands: Commands) {
    if !is_typing(&ui) {
        take_keys(&ui, &mut commands);
    }
}

pub fn take_keys(ui: &Ui, commands: &mut Commands) {
    let presses =
        |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
    // Redo first, since Ctrl+Z would match with Shift held too.
    for _ in 0..presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
        + presses(Modifiers::COMMAND, Key::Y)
    {
        commands.trigger(LevelEdit::Redo);
    }
    for _ in 0..presses(Modifiers::COMMAND, Key::Z) {
        commands.trigger(LevelEdit::Undo);
    }
}

pub fn buttons(ui: &mut Ui, edits: &Edits, commands: &mut Commands) {
    if ui
        .add_enabled_ui(edits.can_undo(), |ui| shortcut_button(ui, "Undo", "Ctrl+Z"))
        .inner
        .clicked()
    {
        commands.trigger(LevelEdit::Undo);
    }
    if ui
        .add_enabled_ui(edits.can_redo(), |ui| shortcut_button(ui, "Redo", "Ctrl+Y"))
        .inner
        .clicked()
    {
        commands.trigger(LevelEdit::Redo);
    }
}
