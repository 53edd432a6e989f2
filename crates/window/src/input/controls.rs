//! The controls that keys can be bound to, and their default keys.

use bevy_egui::egui::Key;

use super::ChangedKeys;
use crate::layers::{Layer, Layers};
use crate::platform::usable_key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    AttackMove,
    TakeCover,
    Guard,
    Patrol,
    FireAt,
    Hold,
    Release,
    Train(usize),
    Rally,
    Build(usize),
    Demolish,
    IdleHarvester,
    Army,
    LastAlert,
    WholeMap,
    Follow,
    Pan(i8, i8),
    Pause,
    Faster,
    Slower,
    StepForward,
    StepBack,
    Console,
    Help,
    Layer(Layer),
}

/// A control with its name in files, its default key and its description.
pub(super) struct ControlInfo {
    pub control: Control,
    pub name: String,
    pub default_key: Key,
    pub description: String,
}

impl ControlInfo {
    pub(super) fn key(&self, changed: &ChangedKeys) -> Key {
        changed
            .get(&self.name)
            .and_then(|name| Key::from_name(name))
            .unwrap_or(self.default_key)
    }
}

pub(super) fn all(layers: &Layers) -> Vec<ControlInfo> {
    use Control::*;
    let fixed = [
        (AttackMove, "attack_move", Key::A, "Attack-move"),
        (TakeCover, "take_cover", Key::C, "Take cover"),
        (Guard, "guard", Key::G, "Guard a place"),
        (Patrol, "patrol", Key::P, "Draw a patrol route"),
        (FireAt, "fire_at", Key::F, "Fire at a place"),
        (Hold, "hold", Key::H, "Hold"),
        (Release, "release", Key::S, "Release from orders"),
        (Rally, "rally", Key::Y, "Set the rally point"),
        (Demolish, "demolish", Key::Delete, "Pull down a building"),
        (IdleHarvester, "idle_harvester", Key::I, "Next idle worker"),
        (Army, "army", Key::X, "Select every fighter"),
        (LastAlert, "last_alert", Key::J, "Jump to the last alert"),
        (WholeMap, "whole_map", Key::Home, "Show the whole map"),
        (Follow, "follow", Key::L, "Follow the action"),
        (Pan(-1, 0), "pan_left", Key::ArrowLeft, "Pan left"),
        (Pan(1, 0), "pan_right", Key::ArrowRight, "Pan right"),
        (Pan(0, -1), "pan_up", Key::ArrowUp, "Pan up"),
        (Pan(0, 1), "pan_down", Key::ArrowDown, "Pan down"),
        (Pause, "pause", Key::Space, "Pause"),
        (Faster, "faster", Key::Plus, "Faster"),
        (Slower, "slower", Key::Minus, "Slower"),
        (StepForward, "step", Key::Period, "One tick on"),
        (StepBack, "step_back", Key::Comma, "One tick back"),
        (Console, "console", Key::Backtick, "The console"),
        (Help, "help", Key::Questionmark, "The list of keys"),
    ];
    let mut entries = Vec::new();
    let mut add = |control, name, default_key, description| {
        entries.push(ControlInfo {
            control,
            name,
            default_key,
            description,
        })
    };
    for (control, name, key, description) in fixed {
        add(control, name.to_owned(), key, description.to_owned());
    }
    for (key, number) in [Key::Q, Key::W, Key::E, Key::R, Key::T]
        .into_iter()
        .zip(1..)
    {
        add(
            Train(number - 1),
            format!("train_{number}"),
            key,
            format!("Train kind {number}"),
        );
    }
    for (key, number) in [Key::B, Key::N, Key::M, Key::V].into_iter().zip(1..) {
        add(
            Build(number - 1),
            format!("build_{number}"),
            key,
            format!("Place building {number}"),
        );
    }
    for layer in layers.all() {
        add(
            Layer(layer),
            layer.word(),
            usable_key(layer.key),
            format!("{} layer", layer.name),
        );
    }
    entries
}

pub const GROUP_KEYS: [Key; 10] = [
    Key::Num0,
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];
