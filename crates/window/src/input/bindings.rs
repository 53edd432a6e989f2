//! Which key each control has.

use std::collections::BTreeMap;

use bevy::prelude::Resource;
use bevy_egui::egui::{Key, Ui};

use super::controls::{self, Control, ControlInfo, GROUP_KEYS};
use super::is_typing;
use crate::layers::Layers;
use crate::platform::{usable_key, with_platform_key_names};

/// The names of the keys that differ from the defaults, by the name of their control.
pub type ChangedKeys = BTreeMap<String, String>;

#[derive(Resource)]
pub struct Bindings {
    entries: Vec<ControlInfo>,
    changed: ChangedKeys,
}

impl Bindings {
    pub fn with_defaults(layers: &Layers) -> Self {
        Self {
            entries: controls::all(layers),
            changed: ChangedKeys::new(),
        }
    }

    /// Every control, with what it does.
    pub fn controls(&self) -> Vec<(Control, String)> {
        self.entries
            .iter()
            .map(|entry| (entry.control, entry.description.clone()))
            .collect()
    }

    pub fn changed(&self) -> &ChangedKeys {
        &self.changed
    }

    /// Fails if `changed` names an unknown control or key.
    pub fn check(&self, changed: &ChangedKeys) -> Result<(), String> {
        for (name, key) in changed {
            if self.entries.iter().all(|entry| entry.name != *name) {
                return Err(format!("there is no control {name:?}"));
            }
            if Key::from_name(key).is_none() {
                return Err(format!("there is no key {key:?}"));
            }
        }
        Ok(())
    }

    pub fn restore(&mut self, changed: &ChangedKeys) {
        self.changed.clone_from(changed);
    }

    pub fn reset(&mut self) {
        self.changed.clear();
    }

    pub fn key(&self, control: Control) -> Option<Key> {
        let entry = self.entries.iter().find(|entry| entry.control == control)?;
        Some(entry.key(&self.changed))
    }

    /// The key as a button shows it.
    pub fn label(&self, control: Control) -> &'static str {
        match self.key(control) {
            Some(key @ (Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown)) => {
                key.name()
            }
            Some(key) => key.symbol_or_name(),
            None => "",
        }
    }

    pub fn can_bind(key: Key) -> bool {
        ![Key::Escape, Key::Enter, Key::Tab].contains(&key)
            && !GROUP_KEYS.contains(&key)
            && usable_key(key) == key
    }

    /// Binds `key` to `control`. If another control has that key, the two swap keys, so that each
    /// control keeps a key of its own.
    pub fn bind(&mut self, control: Control, key: Key) {
        let Some(old) = self.key(control) else { return };
        for entry in &self.entries {
            let new = if entry.control == control {
                key
            } else if entry.key(&self.changed) == key {
                old
            } else {
                continue;
            };
            if new == entry.default_key {
                self.changed.remove(&entry.name);
            } else {
                self.changed
                    .insert(entry.name.clone(), new.name().to_owned());
            }
        }
    }

    /// The key of `control`, and an alias (the same physical key, or a substitute) if the alias is
    /// free.
    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        let key = self.key(control);
        let alias = match key {
            Some(Key::Plus) => Some(Key::Equals),
            Some(Key::Questionmark) => Some(Key::Slash),
            Some(Key::Backtick) => Some(Key::F10),
            _ => None,
        };
        let is_free = |alias: &Key| self.changed.values().all(|name| name != alias.name());
        // Settings from before a control was added may have given its key to another.
        let is_rebound = self
            .entries
            .iter()
            .any(|entry| entry.control == control && self.changed.contains_key(&entry.name));
        key.filter(|key| is_rebound || is_free(key))
            .into_iter()
            .chain(alias.filter(is_free))
    }

    /// How often the control's key was pressed in this frame, outside text fields. Only stepping
    /// repeats while a key is held.
    pub fn presses(&self, ui: &Ui, control: Control) -> usize {
        if is_typing(ui) {
            return 0;
        }
        let repeats = matches!(control, Control::StepForward | Control::StepBack);
        self.keys(control)
            .map(|key| {
                if repeats {
                    ui.input(|input| input.num_presses(key))
                } else {
                    super::press_count(ui, key)
                }
            })
            .sum()
    }

    pub fn pressed(&self, ui: &Ui, control: Control) -> bool {
        self.presses(ui, control) > 0
    }

    /// Replaces each `{control}` in `text` with that control's key, and uses this platform's key
    /// names.
    pub fn fill_in(&self, text: &str) -> String {
        let mut text = with_platform_key_names(text);
        for entry in &self.entries {
            text = text.replace(&format!("{{{}}}", entry.name), self.label(entry.control));
        }
        text
    }
}
