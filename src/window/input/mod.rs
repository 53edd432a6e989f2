//! The keyboard: which key does what, and whether one has gone down.

mod bindings;
pub(super) mod chords;
mod controls;

use bevy_egui::egui::{Key, Modifiers, Ui};

pub use self::bindings::{Bindings, ChangedKeys};
pub use self::controls::{Control, GROUP_KEYS};

/// Whether the keys go to a text field.
pub fn is_typing(ui: &Ui) -> bool {
    ui.ctx().text_edit_focused()
}

/// Whether `key` has gone down, and is not being typed into a text field.
pub fn pressed(ui: &Ui, key: Key) -> bool {
    !is_typing(ui) && ui.input(|input| input.key_pressed(key))
}

/// As [`pressed`], and nothing else gets the key.
pub fn take(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    !is_typing(ui) && ui.input_mut(|input| input.consume_key(modifiers, key))
}
