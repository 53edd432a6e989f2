//! The keyboard: which key does what, and whether one has gone down.

mod bindings;

mod controls;
pub(super) mod events;

use bevy::prelude::{App, IntoScheduleConfigs, Single};
use bevy_egui::egui::{Event, Id, Key, Modifiers, Ui};
use bevy_egui::{EguiContext, EguiPrimaryContextPass};

pub use self::bindings::Bindings;
use self::bindings::ChangedKeys;
pub use self::controls::{Control, GROUP_KEYS};
use super::frame::Pass;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, record_typing.in_set(Pass::End));
}

#[derive(Clone)]
struct WasTyping;

fn record_typing(mut context: Single<&mut EguiContext>) {
    let context = context.get_mut();
    let is_typing = context.text_edit_focused();
    context.data_mut(|data| {
        if is_typing {
            data.insert_temp(Id::NULL, WasTyping);
        } else {
            data.remove::<WasTyping>(Id::NULL);
        }
    });
}

/// Whether the keys go to a text field. That includes the Enter or Escape by which the field is
/// left.
pub fn is_typing(ui: &Ui) -> bool {
    let is_leaving =
        || ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Escape));
    ui.ctx().text_edit_focused()
        || ui
            .data(|data| data.get_temp::<WasTyping>(Id::NULL))
            .is_some()
            && is_leaving()
}

/// How often `key` has gone down in this frame. A key that is held goes down only once, though the
/// system repeats it.
fn press_count(ui: &Ui, wanted: Key) -> usize {
    let is_press = |event: &&Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    ui.input(|input| input.events.iter().filter(is_press).count())
}

/// Whether `key` has gone down, and is not being typed into a text field.
pub fn pressed(ui: &Ui, key: Key) -> bool {
    !is_typing(ui) && press_count(ui, key) > 0
}

/// Like [`pressed`], but consumes the key so that nothing else gets it.
pub fn take(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    pressed(ui, key) && ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// Like [`take`], but works even while a text field has the focus.
pub fn take_even_if_typing(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    press_count(ui, key) > 0 && ui.input_mut(|input| input.consume_key(modifiers, key))
}
