//! A level and its file: following outside edits, saving, and reverting.

use std::path::Path;

use ironwill_level::Files;
use ironwill_text::{Diagnostics, storage};

use super::{LevelDocument, Texts, UndoStep, same_text};
use crate::bundle::{LevelBundle, file_matches, is_stored_at};
use crate::store::Writer;
use crate::{BinReason, Saved, Store};

/// Why a document cannot reload its file.
#[derive(Debug)]
pub enum FileProblem {
    /// The file has mistakes, or is gone.
    Broken(Diagnostics),
    /// The file was changed from outside, and the unsaved changes cannot be applied on top of it.
    Changed,
}

impl LevelDocument {
    /// The problem that [`LevelDocument::refresh`] last found.
    pub fn file_problem(&self) -> Option<&FileProblem> {
        self.problem.as_ref()
    }

    /// Reloads the level if its files were edited from outside. Unsaved tweaks are applied again on
    /// top.
    pub fn refresh(&mut self) {
        self.problem = None;
        let Some((file_path, saved)) = self.file_path.as_ref().zip(self.saved.as_ref()) else {
            return;
        };
        if is_stored_at(file_path, saved) {
            return;
        }
        let theirs = match self.level.reopened(file_path, &saved.overrides) {
            Ok(theirs) => theirs,
            Err(errors) => return self.problem = Some(FileProblem::Broken(errors)),
        };
        let files = theirs.files.clone();
        let tweaks = if same_text(&files, &self.level.files) {
            Some(Vec::new())
        } else {
            self.tweaks.clone()
        };
        let tweaks = tweaks.filter(|_| self.typed.is_empty());
        let on_top = |tweaks: &Vec<_>| {
            tweaks
                .iter()
                .try_fold(theirs, |level, tweak| level.tweaked(tweak))
                .ok()
        };
        let Some(level) = tweaks.as_ref().and_then(on_top) else {
            return self.problem = Some(FileProblem::Changed);
        };
        self.begin_change(None);
        self.set_saved(files);
        self.set_level(level, tweaks);
    }

    /// Writes all that is on screen, or fails. The replaced version goes to the bin. A level that
    /// has no file, or whose file was changed from outside, gets a new one among the player's
    /// levels.
    pub fn save(&mut self, store: &Store) -> Result<Saved, String> {
        self.apply_typed();
        if let Some(cause) = self.mistakes.first().map(|mistake| mistake.cause.clone()) {
            self.save_draft(store)?;
            return Err(format!(
                "the text has a mistake ({cause}). All of it is kept as a draft"
            ));
        }
        let writer = store.lock()?;
        self.refresh();
        let saved = match self.file_path.as_ref().zip(self.saved.as_ref()) {
            Some((file_path, saved))
                if self.problem.is_none() && self.can_add_includes(file_path, saved) =>
            {
                self.overwrite(file_path, saved, &writer)?;
                Saved {
                    path: file_path.clone(),
                    copy_reason: None,
                }
            }
            place => Saved {
                path: LevelBundle::of(&self.level.files, &self.level.name).write_copy(&writer)?,
                copy_reason: place.map(|_| "its file has been changed from outside"),
            },
        };
        self.file_path = Some(saved.path.clone());
        self.problem = None;
        self.gesture = None;
        let level = self
            .load(self.level.files.clone())
            .map_err(crate::first_line)?;
        self.set_saved(level.files.clone());
        self.set_level(level, None);
        // A draft that cannot be removed costs only a line in the menu.
        self.draft.take().map(|draft| draft.discard(&writer));
        self.is_draft_due = false;
        Ok(saved)
    }

    /// Whether the newly included files can be written without overwriting anything.
    fn can_add_includes(&self, file_path: &Path, saved: &Files) -> bool {
        let mut new = self
            .level
            .files
            .others
            .iter()
            .filter(|(path, _)| !saved.others.contains_key(*path));
        new.all(|(path, source)| {
            !storage().has(&file_path.with_file_name(path))
                || file_matches(&file_path.with_file_name(path), source)
        })
    }

    fn overwrite(&self, file_path: &Path, saved: &Files, writer: &Writer) -> Result<(), String> {
        let files = &self.level.files;
        let included = files
            .others
            .iter()
            .map(|(path, source)| (file_path.with_file_name(path), source));
        let mut changed = Vec::from_iter(included.chain([(file_path.to_owned(), &files.level)]));
        changed.retain(|(path, source)| !file_matches(path, source));
        if !changed.is_empty() {
            LevelBundle::of(saved, &self.level.name).put_in_bin(writer, BinReason::Replaced)?;
        }
        changed
            .iter()
            .try_for_each(|(path, source)| writer.write(path, source.text().as_bytes()))
    }

    /// Reverts to the saved level. The changes can be recovered with undo, and from the bin unless
    /// this call fails.
    pub fn revert(&mut self, store: &Store) -> Result<(), String> {
        let Some(files) = self.saved.clone().filter(|_| self.is_unsaved()) else {
            return Ok(());
        };
        let result = self.move_draft_to_bin(store, BinReason::Reverted);
        self.begin_change(None);
        self.undo
            .last_mut()
            .into_iter()
            .for_each(|step| step.was_reverted = true);
        self.restore_step(UndoStep {
            files,
            typed: Texts::new(),
            tweaks: None,
            was_reverted: false,
        });
        self.refresh();
        result
    }

    /// Reverts to the last text without a mistake. The dropped text can be recovered as after
    /// [`LevelDocument::revert`].
    pub fn drop_mistakes(&mut self, store: &Store) -> Result<(), String> {
        let result = self.move_draft_to_bin(store, BinReason::Reverted);
        self.begin_change(None);
        self.typed.clear();
        self.mistakes.clear();
        result
    }
}
