//! The level in the editor, with its undo and redo, and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Resource;
use ironwill_sim::{Diagnostics, Files, Level, Source, Warning, Workbench};

use crate::window::last_act::LastAct;
use crate::window::storage::{stem, write};

const MOST_UNDONE: usize = 500;

/// It exists once a level has been edited, and is kept while other things are done.
#[derive(Resource)]
pub struct Draft {
    level: Arc<Level>,
    warnings: Vec<Warning>,
    undo: Vec<Files>,
    redo: Vec<Files>,
    stroke: Stroke,
    path: Option<PathBuf>,
    /// Its text as it was opened or last saved.
    saved: Files,
    /// Where a copy of it is kept while it is not saved.
    copy: Option<PathBuf>,
    pub last_act: LastAct<Self>,
}

impl Drop for Draft {
    fn drop(&mut self) {
        std::mem::take(&mut self.last_act).perform(self);
    }
}

/// The changes of one brush stroke are undone together.
#[derive(PartialEq)]
enum Stroke {
    None,
    Begun,
    HasChanged,
}

impl Draft {
    pub(super) fn new(level: Arc<Level>, path: Option<PathBuf>) -> Self {
        Self {
            warnings: level.warnings(),
            saved: level.files.clone(),
            copy: None,
            last_act: LastAct::default(),
            level,
            undo: Vec::new(),
            redo: Vec::new(),
            stroke: Stroke::None,
            path,
        }
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn is_unsaved(&self) -> bool {
        self.level.files != self.saved
    }

    pub(super) fn begin_stroke(&mut self) {
        self.stroke = Stroke::Begun;
    }

    pub(super) fn end_stroke(&mut self) {
        self.stroke = Stroke::None;
    }

    /// Returns whether `changed` is any different.
    pub(super) fn change(&mut self, changed: Level) -> bool {
        if changed.files == self.level.files {
            return false;
        }
        if self.stroke != Stroke::HasChanged {
            self.undo.push(self.level.files.clone());
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDONE));
        }
        if self.stroke == Stroke::Begun {
            self.stroke = Stroke::HasChanged;
        }
        self.redo.clear();
        self.set_level(changed);
        true
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Returns whether there was anything to undo.
    pub(super) fn undo(&mut self) -> bool {
        let Some(level) = pop_level(&mut self.undo, &self.level) else { return false };
        self.redo.push(self.level.files.clone());
        self.set_level(level);
        true
    }

    /// Returns whether there was anything to redo.
    pub(super) fn redo(&mut self) -> bool {
        let Some(level) = pop_level(&mut self.redo, &self.level) else { return false };
        self.undo.push(self.level.files.clone());
        self.set_level(level);
        true
    }

    fn set_level(&mut self, level: Level) {
        self.warnings = level.warnings();
        self.level = Arc::new(level);
    }

    /// Writes it over its file. If it has none, or that has been changed from outside, or a file that it includes has
    /// been changed here, it gets a new one in `levels`.
    pub(super) fn save(&mut self, levels: &Path) -> Result<PathBuf, String> {
        let is_untouched = |path| Source::read(path).is_ok_and(|source| source.text() == self.saved.level.text());
        let path = match self.path() {
            Some(path) if is_untouched(path) && self.level.files.others == self.saved.others => {
                write(path, Ok(self.level.files.level.text()))?;
                path.to_owned()
            }
            _ => self.save_copy(levels)?,
        };
        self.path = Some(path.clone());
        self.saved = self.level.files.clone();
        self.copy.take_if(|copy| *copy == path);
        Ok(path)
    }

    /// Saves a copy, in the same place each time, and leaves the draft as it is.
    pub(super) fn back_up(&mut self, levels: &Path) -> Result<PathBuf, String> {
        let path = self.save_copy(levels)?;
        self.copy = Some(path.clone());
        Ok(path)
    }

    pub fn save_copy(&self, levels: &Path) -> Result<PathBuf, String> {
        let files = &self.level.files;
        let has_same = |file: &Path, source: &Source| Source::read(file).is_ok_and(|kept| kept.text() == source.text());
        let has_includes =
            |copy: &&PathBuf| files.others.iter().all(|(name, source)| has_same(&copy.with_file_name(name), source));
        match self.copy.as_ref().filter(has_includes) {
            Some(copy) => write(copy, Ok(files.level.text())).map(|()| copy.clone()),
            None => self.save_new_copy(levels).map_err(|errors| errors.to_string()),
        }
    }

    fn save_new_copy(&self, levels: &Path) -> Result<PathBuf, Diagnostics> {
        let mut files = self.level.files.clone();
        files.level = Source::new(format!("{}.ron", stem(&self.level.name)), files.level.text());
        Workbench::new(Arc::new(self.level.with_files(&files)?), None).save(levels)
    }
}

fn pop_level(stack: &mut Vec<Files>, current: &Level) -> Option<Level> {
    current.with_files(&stack.pop()?).ok()
}
