//! What keys do, and which key does each.

use std::collections::BTreeMap;

use bevy_egui::egui::{Key, Ui};
use serde::{Deserialize, Serialize};

use super::layers::Layer;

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
    Pan(i8, i8),
    Pause,
    Faster,
    Slower,
    Step,
    StepBack,
    Console,
    Help,
    Layer(Layer),
}

/// A control with its name in files, its usual key, and what it does.
pub struct Entry {
    pub control: Control,
    pub name: String,
    usual: Key,
    pub does: String,
}

pub static CONTROLS: std::sync::LazyLock<Vec<Entry>> = std::sync::LazyLock::new(|| {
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
        (Pan(-1, 0), "pan_left", Key::ArrowLeft, "Pan left"),
        (Pan(1, 0), "pan_right", Key::ArrowRight, "Pan right"),
        (Pan(0, -1), "pan_up", Key::ArrowUp, "Pan up"),
        (Pan(0, 1), "pan_down", Key::ArrowDown, "Pan down"),
        (Pause, "pause", Key::Space, "Pause"),
        (Faster, "faster", Key::Plus, "Faster"),
        (Slower, "slower", Key::Minus, "Slower"),
        (Step, "step", Key::Period, "One tick on"),
        (StepBack, "step_back", Key::Comma, "One tick back"),
        (Console, "console", Key::Backtick, "The console"),
        (Help, "help", Key::Questionmark, "The list of keys"),
    ];
    let entry = |control, name: String, usual, does: String| Entry { control, name, usual, does };
    let numbered = |control: fn(usize) -> Control, name: &'static str, does: &'static str, keys: &'static [Key]| {
        keys.iter().zip(1..).map(move |(&key, number)| {
            entry(control(number - 1), format!("{name}_{number}"), key, format!("{does} {number}"))
        })
    };
    let fixed =
        fixed.into_iter().map(|(control, name, key, does)| entry(control, name.to_owned(), key, does.to_owned()));
    let layers = super::layers::Layer::ALL
        .map(|(layer, key, name, _)| entry(Layer(layer), name.to_lowercase(), key, format!("{name} layer")));
    fixed
        .chain(numbered(Train, "train", "Train kind", &[Key::Q, Key::W, Key::E, Key::R, Key::T]))
        .chain(numbered(Build, "build", "Place building", &[Key::B, Key::N, Key::M, Key::V]))
        .chain(layers)
        .collect()
});

pub const GROUP_KEYS: [Key; 10] =
    [Key::Num0, Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// The keys that differ from the usual ones, by the name of their control.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(BTreeMap<String, String>);

impl Bindings {
    pub fn key(&self, control: Control) -> Option<Key> {
        let entry = CONTROLS.iter().find(|entry| entry.control == control)?;
        Some(self.0.get(&entry.name).and_then(|name| Key::from_name(name)).unwrap_or(entry.usual))
    }

    /// The key as a button shows it.
    pub fn label(&self, control: Control) -> &'static str {
        self.key(control).map_or("", |key| match key {
            Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => key.name(),
            _ => key.symbol_or_name(),
        })
    }

    pub fn can_bind(key: Key) -> bool {
        ![Key::Escape, Key::Enter, Key::Tab].contains(&key) && !GROUP_KEYS.contains(&key)
    }

    /// A control that had the key gets the other's old one, so that no key does two things and no control has none.
    pub fn bind(&mut self, control: Control, key: Key) {
        let Some(old) = self.key(control) else { return };
        for entry in CONTROLS.iter() {
            let new = match self.key(entry.control) {
                _ if entry.control == control => key,
                taken if taken == Some(key) => old,
                _ => continue,
            };
            self.0.insert(entry.name.clone(), new.name().to_owned());
            self.0.retain(|name, _| new != entry.usual || *name != entry.name);
        }
    }

    /// The first entry that names no control or no key.
    pub fn fault(&self) -> Option<String> {
        self.0.iter().find_map(|(name, key)| match CONTROLS.iter().any(|entry| entry.name == *name) {
            true => Key::from_name(key).is_none().then(|| format!("there is no key {key:?}")),
            false => Some(format!("there is no control {name:?}")),
        })
    }

    /// The key of `control`, and one that shares its cap or stands in for it, if that is free.
    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        let twin = match self.key(control) {
            Some(Key::Plus) => Some(Key::Equals),
            Some(Key::Questionmark) => Some(Key::Slash),
            Some(Key::Backtick) => Some(Key::F10),
            _ => None,
        };
        self.key(control).into_iter().chain(twin.filter(|twin| self.0.values().all(|name| name != twin.name())))
    }

    /// How often its key has gone down in this frame, other than in a text field.
    pub fn presses(&self, ui: &Ui, control: Control) -> usize {
        if ui.ctx().text_edit_focused() {
            0
        } else {
            self.keys(control).map(|key| ui.input(|input| input.num_presses(key))).sum()
        }
    }

    pub fn pressed(&self, ui: &Ui, control: Control) -> bool {
        self.presses(ui, control) > 0
    }

    /// `text` with each name of a control in braces replaced by its key.
    pub fn fill_in(&self, text: &str) -> String {
        CONTROLS.iter().fold(text.to_owned(), |text, entry| {
            text.replace(&format!("{{{}}}", entry.name), self.label(entry.control))
        })
    }
}
