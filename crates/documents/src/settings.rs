//! Settings, keys and progress. They share one file, and changes from several windows are merged.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_text::{Diagnostic, Source, storage};
use serde::{Deserialize, Serialize};

use crate::store::{Writer, read};
use crate::{ArenaProgress, Store, first_line};

/// The contents of `settings.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    format: u32,
    /// The volume, from 0 to 1.
    pub volume: f32,
    /// Whether the map moves when the pointer is at its edge.
    pub edge_scrolling: bool,
    /// Whether the window fills the screen.
    pub full_screen: bool,
    /// From 0, as small as at 1280×720, to 1, as large as the window has room for.
    pub interface_size: f32,
    /// The commander last chosen for a skirmish.
    pub opponent: String,
    /// The names of the keys that differ from the defaults, by the name of their control.
    pub keys: BTreeMap<String, String>,
    won: BTreeMap<String, f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    solved: BTreeMap<String, Medals>,
    /// Progress in the arena.
    #[serde(skip_serializing_if = "ArenaProgress::is_empty")]
    pub arena: ArenaProgress,
}

/// The medals that a solution of a puzzle has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Medals {
    /// Earned by making no more changes than the puzzle needs.
    pub few_changes: bool,
    /// Earned by winning within the puzzle's time.
    pub quick: bool,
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
            keys: BTreeMap::new(),
            won: BTreeMap::new(),
            solved: BTreeMap::new(),
            arena: ArenaProgress::default(),
        }
    }
}

impl Settings {
    /// The shortest time, in game seconds, in which a built-in level has been won.
    pub fn best_time(&self, level: &str) -> Option<f32> {
        self.won.get(level).copied()
    }

    /// Records a win, unless a quicker one is already recorded.
    pub fn record_win(&mut self, level: &str, seconds: f32) {
        let best = self.won.entry(level.to_owned()).or_insert(seconds);
        *best = best.min(seconds);
    }

    /// The medals earned for a puzzle. `None` if it has not been solved.
    pub fn medals(&self, puzzle: &str) -> Option<Medals> {
        self.solved.get(puzzle).copied()
    }

    /// Adds `medals` to those already earned for a puzzle.
    pub fn award(&mut self, puzzle: &str, medals: Medals) {
        let held = self.solved.entry(puzzle.to_owned()).or_default();
        held.few_changes |= medals.few_changes;
        held.quick |= medals.quick;
    }

    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let settings: Self = Source::from_bytes(name, bytes)
            .map_err(first_line)?
            .parse()
            .map_err(first_line)?;
        for (field, value) in [
            ("volume", settings.volume),
            ("interface_size", settings.interface_size),
        ] {
            if !(0.0..=1.0).contains(&value) {
                return Err(settings_error(name, format!("{field} is not from 0 to 1")));
            }
        }
        Ok(settings)
    }

    /// `theirs`, with what `self` has changed since `base`, and with the progress of both.
    pub(crate) fn merged(&self, base: &Self, theirs: &Self) -> Self {
        let mut merged = Self {
            volume: pick(&self.volume, &base.volume, &theirs.volume),
            edge_scrolling: pick(
                &self.edge_scrolling,
                &base.edge_scrolling,
                &theirs.edge_scrolling,
            ),
            full_screen: pick(&self.full_screen, &base.full_screen, &theirs.full_screen),
            interface_size: pick(
                &self.interface_size,
                &base.interface_size,
                &theirs.interface_size,
            ),
            opponent: pick(&self.opponent, &base.opponent, &theirs.opponent),
            arena: self.arena.merged(&base.arena, &theirs.arena),
            ..theirs.clone()
        };
        let controls = BTreeSet::from_iter(self.keys.keys().chain(base.keys.keys()));
        for control in controls
            .into_iter()
            .filter(|control| self.keys.get(*control) != base.keys.get(*control))
        {
            let key = self.keys.get(control);
            // A key is bound to only one control.
            merged
                .keys
                .retain(|other, theirs| other != control && Some(&*theirs) != key);
            merged
                .keys
                .extend(key.map(|key| (control.clone(), key.clone())));
        }
        self.won
            .iter()
            .for_each(|(level, seconds)| merged.record_win(level, *seconds));
        self.solved
            .iter()
            .for_each(|(puzzle, medals)| merged.award(puzzle, *medals));
        merged
    }
}

/// `own` if it has changed since `base`, and otherwise `theirs`.
pub(crate) fn pick<T: PartialEq + Clone>(own: &T, base: &T, theirs: &T) -> T {
    if own == base {
        theirs.clone()
    } else {
        own.clone()
    }
}

fn settings_error(name: &str, cause: String) -> String {
    first_line(Diagnostic::of_file(
        name,
        cause,
        "correct it, or take the line out",
    ))
}

impl Store {
    /// `None` if there is no file.
    pub(crate) fn read_settings(&self) -> Result<Option<Settings>, String> {
        let path = self.settings_file();
        storage()
            .has(&path)
            .then(|| Settings::parse(&path.display().to_string(), &read(&path)?))
            .transpose()
    }
}

impl Writer<'_> {
    pub fn write_settings(&self, settings: &Settings) -> Result<(), String> {
        let text = ron::ser::to_string_pretty(settings, Default::default())
            .map_err(|error| error.to_string())?;
        self.write(&self.store.settings_file(), text.as_bytes())
    }
}

/// The settings of one window.
#[derive(Default)]
pub struct SettingsDocument {
    /// The settings that the window uses.
    pub settings: Settings,
    /// The settings as they were last read or written.
    base: Settings,
}

impl SettingsDocument {
    /// Whether the settings have unwritten changes.
    pub fn is_changed(&self) -> bool {
        self.settings != self.base
    }

    /// Merges the file's changes with the window's, and writes the result if needed. A file that
    /// cannot be read, or whose settings fail `check`, is left as it is, and the window's changes
    /// stay pending.
    pub fn sync(
        &mut self,
        store: &Store,
        check: impl Fn(&Settings) -> Result<(), String>,
    ) -> Result<(), String> {
        let writer = self.is_changed().then(|| store.lock()).transpose()?;
        let stored = store.read_settings()?.unwrap_or_else(|| self.base.clone());
        check(&stored)
            .map_err(|cause| settings_error(&store.settings_file().display().to_string(), cause))?;
        let merged = self.settings.merged(&self.base, &stored);
        self.base = match writer {
            Some(writer) => writer.write_settings(&merged).map(|()| merged.clone())?,
            // If the file lacks progress that is known here, the next call writes it.
            None => stored,
        };
        self.settings = merged;
        Ok(())
    }
}
