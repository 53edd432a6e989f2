//! Corrections to the events that egui is handed.

use std::collections::BTreeMap;

use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers};
use bevy_egui::{EguiClipboard, EguiInput, EguiPreUpdateSet};

use crate::platform::is_mac;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            release_as_pressed,
            hold_modifiers,
            restore_clipboard_shortcuts,
            use_physical_digits,
            send_pointer_gone,
        )
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

fn command_key() -> Key {
    if is_mac() { Key::Super } else { Key::Control }
}

/// A key that goes down as `+` comes up as `=` if Shift is let go first. egui would take it to be
/// still held, and each later press for a repeat.
fn release_as_pressed(
    mut inputs: Query<&mut EguiInput>,
    mut held: Local<BTreeMap<egui::Key, egui::Key>>,
) {
    for event in inputs
        .iter_mut()
        .flat_map(|input| &mut input.into_inner().0.events)
    {
        let Event::Key {
            key,
            physical_key: Some(physical),
            pressed,
            ..
        } = event
        else {
            continue;
        };
        if *pressed {
            held.insert(*physical, *key);
        } else {
            *key = held.remove(physical).unwrap_or(*key);
        }
    }
}

/// Control groups are the row of digits, whatever a layout such as AZERTY writes with those keys.
fn use_physical_digits(mut inputs: Query<&mut EguiInput>) {
    use egui::Key::*;
    for event in inputs
        .iter_mut()
        .flat_map(|input| &mut input.into_inner().0.events)
    {
        // egui counts the number pad among the digits, and with Num Lock off that moves the cursor.
        if let Event::Key {
            key,
            physical_key: Some(physical),
            ..
        } = event
            && super::GROUP_KEYS.contains(physical)
            && ![
                ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Home, End, PageUp, PageDown, Insert,
            ]
            .contains(key)
        {
            *key = *physical;
        }
    }
}

/// Without this event, the pointer would stay at the edge by which it left, and scroll the map for
/// ever. A drag continues outside the window.
fn send_pointer_gone(
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut inputs: Query<&mut EguiInput>,
    mut was_inside: Local<bool>,
) {
    let is_inside = window.cursor_position().is_some() || buttons.get_pressed().next().is_some();
    if std::mem::replace(&mut *was_inside, is_inside) && !is_inside {
        for mut input in &mut inputs {
            input.0.events.push(Event::PointerGone);
        }
    }
}

/// Ctrl and Shift count for the whole of the frame in which they are let go. egui is told only how
/// they stand at the end of a frame, so on a slow machine a quick Ctrl+S would be a plain S.
fn hold_modifiers(keys: Res<ButtonInput<Key>>, mut inputs: Query<&mut EguiInput>) {
    let command = keys.just_released(command_key());
    let released = Modifiers {
        command,
        ctrl: keys.just_released(Key::Control),
        shift: keys.just_released(Key::Shift),
        ..default()
    };
    for event in inputs
        .iter_mut()
        .flat_map(|input| &mut input.into_inner().0.events)
    {
        if let Event::Key { modifiers, .. }
        | Event::PointerButton { modifiers, .. }
        | Event::ModifiersChanged(modifiers) = event
        {
            *modifiers |= released;
        }
    }
}

/// On a slow frame a quick Ctrl+C arrives as the letter c. This turns it back into a copy, and
/// likewise for cut and paste.
fn restore_clipboard_shortcuts(
    keys: Res<ButtonInput<Key>>,
    mut clipboard: ResMut<EguiClipboard>,
    mut inputs: Query<&mut EguiInput>,
) {
    if !keys.just_released(command_key()) {
        return;
    }
    for event in inputs
        .iter_mut()
        .flat_map(|input| &mut input.into_inner().0.events)
    {
        let Event::Text(letter) = event else { continue };
        *event = match letter.as_str() {
            "c" => Event::Copy,
            "x" => Event::Cut,
            "v" => Event::Paste(clipboard.get_text().unwrap_or_default()),
            _ => Event::Text(String::new()),
        };
    }
}
