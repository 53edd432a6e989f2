//! Ctrl and Shift count for the whole of the frame in which they are let go.
//!
//! egui is told only how they stand at the end of a frame, so on a slow machine a quick Ctrl+S would be a plain S.

use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

pub(in crate::window) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        hold_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
}

fn hold_modifiers(keys: Res<ButtonInput<Key>>, mut inputs: Query<&mut EguiInput>) {
    let command = keys.just_released(if cfg!(target_os = "macos") { Key::Super } else { Key::Control });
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
