//! The level in the editor, with its undo and redo, and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironwill_sim::{Diagnostics, Files, Level, Source, Warning, Workbench};

use super::storage::{stem, write};

const MOST_UNDONE: usize = 500;

pub struct Draft {
    level: Arc<Level>,
    pub warnings: Vec<Warning>,
    undo: Vec<Files>,
    redo: Vec<Files>,
    pub path: Option<PathBuf>,
    /// Its text as it was opened or last saved.
    saved: Source,
}

impl Draft {
    pub fn new(level: Arc<Level>, path: Option<PathBuf>) -> Self {
        Self {
            warnings: level.warnings(),
            saved: level.files.level.clone(),
            level,
            undo: Vec::new(),
            redo: Vec::new(),
            path,
        }
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn is_unsaved(&self) -> bool {
        self.level.files.level.text() != self.saved.text()
    }

    /// With `continues`, it is undone together with the change before it, as the cells of one brush stroke are.
    pub fn change(&mut self, changed: Level, continues: bool) {
        if changed.files == self.level.files {
            return;
        }
        if !continues {
            self.undo.push(self.level.files.clone());
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDONE));
        }
        self.redo.clear();
        self.show(changed);
    }

    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [!self.undo.is_empty(), !self.redo.is_empty()]
    }

    pub fn step(&mut self, back: bool) {
        let (from, to) = if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(Ok(level)) = from.pop().map(|files| Level::from_files(&files)) {
            to.push(self.level.files.clone());
            self.show(level);
        }
    }

    fn show(&mut self, level: Level) {
        (self.warnings, self.level) = (level.warnings(), Arc::new(level));
    }

    /// Writes it over its file. If it has none, or that has been changed from outside, it gets a new one in `levels`.
    pub fn save(&mut self, levels: &Path) -> Result<PathBuf, String> {
        let untouched = |path: &PathBuf| Source::read(path).is_ok_and(|source| source.text() == self.saved.text());
        let path = match self.path.clone().filter(untouched) {
            Some(path) => write(&path, Ok(self.level.files.level.text())).map(|()| path)?,
            None => self.save_copy(levels).map_err(|errors| errors.to_string())?,
        };
        (self.path, self.saved) = (Some(path.clone()), self.level.files.level.clone());
        Ok(path)
    }

    pub fn save_copy(&self, levels: &Path) -> Result<PathBuf, Diagnostics> {
        let mut files = self.level.files.clone();
        files.level = Source::new(format!("{}.ron", stem(&self.level.name)), files.level.text());
        Workbench::new(Arc::new(Level::from_files(&files)?), None).save(levels)
    }
}
