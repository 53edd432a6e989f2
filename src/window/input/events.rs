//! Corrections to the events that egui is handed.

use std::collections::BTreeMap;

use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers};
use bevy_egui::{EguiClipboard, EguiInput, EguiPreUpdateSet};

use crate::window::platform::is_mac;

pub(in crate::window) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (release_as_pressed, hold_modifiers, finish_quick_chords, read_digits_by_place, note_pointer_gone)
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

fn command_key() -> Key {
    if is_mac() { Key::Super } else { Key::Control }
}

/// A key that goes down as `+` comes up as `=` if Shift is let go first. egui would take it to be still held, and each
/// later press for a repeat.
fn release_as_pressed(mut inputs: Query<&mut EguiInput>, mut held: Local<BTreeMap<egui::Key, egui::Key>>) {
    for event in inputs.iter_mut().flat_map(|input| &mut input.into_inner().0.events) {
        let Event::Key { key, physical_key: Some(place), pressed, .. } = event else { continue };
        if *pressed {
            held.insert(*place, *key);
        } else {
            *key = held.remove(place).unwrap_or(*key);
        }
    }
}

/// Control groups are the row of digits, whatever a layout such as AZERTY writes with those keys.
fn read_digits_by_place(mut inputs: Query<&mut EguiInput>) {
    use egui::Key::*;
    for event in inputs.iter_mut().flat_map(|input| &mut input.into_inner().0.events) {
        // egui counts the number pad among the digits, and with Num Lock off that moves the cursor.
        if let Event::Key { key, physical_key: Some(place), .. } = event
            && super::GROUP_KEYS.contains(place)
            && ![ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Home, End, PageUp, PageDown, Insert].contains(key)
        {
            *key = *place;
        }
    }
}

/// Or the pointer would stay for ever at the edge by which it left, and scroll the map. A drag goes on outside.
fn note_pointer_gone(
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut inputs: Query<&mut EguiInput>,
    mut was_here: Local<bool>,
) {
    let is_here = window.cursor_position().is_some() || buttons.get_pressed().next().is_some();
    if std::mem::replace(&mut *was_here, is_here) && !is_here {
        for mut input in &mut inputs {
            input.0.events.push(Event::PointerGone);
        }
    }
}

/// Ctrl and Shift count for the whole of the frame in which they are let go. egui is told only how they stand at the
/// end of a frame, so on a slow machine a quick Ctrl+S would be a plain S.
fn hold_modifiers(keys: Res<ButtonInput<Key>>, mut inputs: Query<&mut EguiInput>) {
    let command = keys.just_released(command_key());
    let let_go = Modifiers {
        command,
        ctrl: keys.just_released(Key::Control),
        shift: keys.just_released(Key::Shift),
        ..default()
    };
    for event in inputs.iter_mut().flat_map(|input| &mut input.into_inner().0.events) {
        if let Event::Key { modifiers, .. }
        | Event::PointerButton { modifiers, .. }
        | Event::ModifiersChanged(modifiers) = event
        {
            *modifiers |= let_go;
        }
    }
}

/// For the same reason a quick Ctrl+C comes as the letter c. It is to copy, and likewise cut and paste.
fn finish_quick_chords(
    keys: Res<ButtonInput<Key>>,
    mut clipboard: ResMut<EguiClipboard>,
    mut inputs: Query<&mut EguiInput>,
) {
    if !keys.just_released(command_key()) {
        return;
    }
    for event in inputs.iter_mut().flat_map(|input| &mut input.into_inner().0.events) {
        let Event::Text(letter) = event else { continue };
        *event = match letter.as_str() {
            "c" => Event::Copy,
            "x" => Event::Cut,
            "v" => Event::Paste(clipboard.get_text().unwrap_or_default()),
            _ => Event::Text(String::new()),
        };
    }
}
