//! The texts in the playground, and what is wrong with them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ironwill_sim::{Diagnostic, Level, Source};

use crate::window::storage::write;

/// The level's own file is called this among those that it includes.
const OWN: &str = "";

pub(super) struct Sheet {
    /// Its path from the level's folder.
    path: String,
    /// What mistakes call it.
    name: String,
    pub text: String,
    /// The standard rules can only be read. A level changes them in its own `rules`.
    pub is_standard: bool,
}

impl Sheet {
    pub fn title(&self) -> String {
        match Path::new(&self.name).file_stem() {
            _ if self.path == OWN => "Level".to_owned(),
            stem => stem.unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

pub(super) struct Sheets {
    /// The last sound version.
    level: Arc<Level>,
    pub all: Vec<Sheet>,
    /// The position of the one on show.
    pub open: usize,
    pub mistakes: Vec<Diagnostic>,
    /// They are worked out when they are first shown.
    warnings: Option<Vec<String>>,
    /// What was typed when this level was last open, by path, if that differs from its text now.
    earlier: Option<BTreeMap<String, String>>,
}

fn sheets_of(level: &Level) -> Vec<Sheet> {
    let files = &level.files;
    let sheet = |path: &str, source: &Source, is_standard| Sheet {
        path: path.to_owned(),
        name: source.name().to_owned(),
        text: source.text().to_owned(),
        is_standard,
    };
    let others = files.others.iter().map(|(path, source)| sheet(path, source, false));
    let standard = files.standard.iter().map(|source| sheet(source.name(), source, true));
    [sheet(OWN, &files.level, false)].into_iter().chain(others).chain(standard).collect()
}

impl Sheets {
    pub fn of(level: Arc<Level>, backup: &Path) -> Self {
        let all = sheets_of(&level);
        let mut sheets = Self { level, all, open: 0, mistakes: Vec::new(), warnings: None, earlier: None };
        let kept = Source::read(backup).ok().and_then(|kept| serde_json::from_str(kept.text()).ok());
        sheets.earlier = kept.filter(|kept| *kept != sheets.texts());
        sheets
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    fn texts(&self) -> BTreeMap<String, String> {
        self.all
            .iter()
            .filter(|sheet| !sheet.is_standard)
            .map(|sheet| (sheet.path.clone(), sheet.text.clone()))
            .collect()
    }

    /// Takes over the text of `level`, unless that would wipe out a mistake that is still being mended.
    pub fn follow(&mut self, level: &Arc<Level>) {
        if Arc::ptr_eq(level, &self.level) {
            return;
        }
        self.level = level.clone();
        self.warnings = None;
        if self.mistakes.is_empty() {
            self.drop_mistakes();
        }
    }

    /// Goes back to the last sound text.
    pub fn drop_mistakes(&mut self) {
        self.mistakes.clear();
        self.all = sheets_of(&self.level);
        self.open = self.open.min(self.all.len() - 1);
    }

    /// The level that the texts make, if it is sound and new.
    pub fn read(&mut self) -> Option<Arc<Level>> {
        let mut files = self.level.files.clone();
        for sheet in self.all.iter().filter(|sheet| !sheet.is_standard) {
            match sheet.path.as_str() {
                OWN => files.level = sheet.source(),
                path => drop(files.others.insert(path.to_owned(), sheet.source())),
            }
        }
        self.mistakes.clear();
        let level = self.level.with_files(&files).map_err(|errors| self.mistakes = errors.0).ok()?;
        (level.files != self.level.files).then(|| Arc::new(level))
    }

    pub fn warnings(&mut self) -> &[String] {
        self.warnings.get_or_insert_with(|| self.level.warnings().into_iter().map(|warning| warning.text).collect())
    }

    pub fn back_up(&self, backup: &Path) -> Result<(), String> {
        write(backup, serde_json::to_vec(&self.texts()).map_err(std::io::Error::other))
    }

    pub fn has_earlier_text(&self) -> bool {
        self.earlier.is_some()
    }

    pub fn bring_back_earlier_text(&mut self) {
        let mut earlier = self.earlier.take().unwrap_or_default();
        for sheet in self.all.iter_mut().filter(|sheet| !sheet.is_standard) {
            if let Some(text) = earlier.remove(&sheet.path) {
                sheet.text = text;
            }
        }
    }
}
