//! The player's settings and progress, kept in one file in the platform's config folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ironwill_sim::{Diagnostic, Diagnostics, Source};
use serde::{Deserialize, Serialize};

use super::bindings::Bindings;
use super::storage::{first_line, write};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    format: u32,
    /// From 0 to 1.
    pub volume: f32,
    pub edge_scrolling: bool,
    pub full_screen: bool,
    /// From 0, as small as at 1280×720, to 1, as large as the window has room for.
    pub interface_size: f32,
    /// The commander last chosen for a skirmish.
    pub opponent: String,
    pub keys: Bindings,
    /// The least game seconds in which each built-in level has been won.
    pub won: BTreeMap<String, f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: 1,
            volume: 0.7,
            edge_scrolling: true,
            full_screen: false,
            interface_size: 0.6,
            opponent: "easy".to_owned(),
            keys: Bindings::default(),
            won: BTreeMap::new(),
        }
    }
}

pub struct SettingsFile {
    /// `None` if the file could not be read. It is then left as it is, so that nothing in it is lost.
    path: Option<PathBuf>,
    written: Settings,
}

impl SettingsFile {
    /// With the settings, and what is wrong with the file if the usual ones stand in for them.
    pub fn open(folder: &Path) -> (Self, Settings, Option<String>) {
        let path = folder.join("settings.ron");
        let (settings, fault) = match path.exists().then(|| read(&path)) {
            Some(Err(errors)) => {
                let first = first_line(errors);
                (Settings::default(), Some(format!("Settings are not kept until this is mended: {first}")))
            }
            read => (read.and_then(Result::ok).unwrap_or_default(), None),
        };
        (Self { path: fault.is_none().then_some(path), written: settings.clone() }, settings, fault)
    }

    /// Writes `settings` if they have changed.
    pub fn keep(&mut self, settings: &Settings) -> Result<(), String> {
        let Some(path) = self.path.as_ref().filter(|_| *settings != self.written) else { return Ok(()) };
        self.written = settings.clone();
        write(path, ron::ser::to_string_pretty(settings, Default::default()).map_err(std::io::Error::other))
    }
}

fn read(path: &Path) -> Result<Settings, Diagnostics> {
    let settings: Settings = Source::read(path)?.parse()?;
    let out_of_range = [("volume", settings.volume), ("interface_size", settings.interface_size)]
        .into_iter()
        .find(|(_, value)| !(0.0..=1.0).contains(value))
        .map(|(name, _)| format!("{name} is not from 0 to 1"));
    match out_of_range.or_else(|| settings.keys.fault()) {
        Some(cause) => {
            Err(Diagnostic::of_file(&path.display().to_string(), cause, "correct it, or take the line out").into())
        }
        None => Ok(settings),
    }
}
