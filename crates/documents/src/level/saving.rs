//! A level and its file: following outside edits, saving, and reverting.

use std::path::Path;

use ironwill_sim::{Diagnostics, Files, storage};

use super::{LevelDocument, Texts, UndoStep, same_text};
use crate::layout::{Layout, holds, is_stored_at};
use crate::store::Writer;
use crate::{Fate, Saved, Store};

/// Why a level does not follow its file.
#[derive(Debug)]
pub enum FileTrouble {
    /// The file has mistakes, or is gone.
    Broken(Diagnostics),
    /// It has been changed from outside, and the changes that were made here cannot go on top of that.
    Changed,
}

impl LevelDocument {
    /// What [`LevelDocument::refresh`] last found.
    pub fn trouble(&self) -> Option<&FileTrouble> {
        self.trouble.as_ref()
    }

    /// Looks at its files, and takes over an outside edit. Unsaved tweaks are made again on top of that.
    pub fn refresh(&mut self) {
        self.trouble = None;
        let Some((home, saved)) = self.home.as_ref().zip(self.saved.as_ref()) else { return };
        if is_stored_at(home, saved) {
            return;
        }
        let theirs = match self.level.reopened(home, &saved.overrides) {
            Ok(theirs) => theirs,
            Err(errors) => return self.trouble = Some(FileTrouble::Broken(errors)),
        };
        let files = theirs.files.clone();
        let tweaks = if same_text(&files, &self.level.files) { Some(Vec::new()) } else { self.tweaks.clone() };
        let tweaks = tweaks.filter(|_| self.typed.is_empty());
        let on_top = |tweaks: &Vec<_>| tweaks.iter().try_fold(theirs, |level, tweak| level.tweaked(tweak)).ok();
        let Some(level) = tweaks.as_ref().and_then(on_top) else { return self.trouble = Some(FileTrouble::Changed) };
        self.begin_change(None);
        self.set_saved(files);
        self.set_level(level, tweaks);
    }

    /// Writes all that is on screen, or fails. The version that it replaces goes to the bin. A level that has no file,
    /// or whose file has other changes, gets a new one among the player's levels.
    pub fn save(&mut self, store: &Store) -> Result<Saved, String> {
        self.read_typed();
        if let Some(cause) = self.mistakes.first().map(|mistake| mistake.cause.clone()) {
            self.keep_draft(store)?;
            return Err(format!("the text has a mistake ({cause}). All of it is kept as a draft"));
        }
        let writer = store.lock()?;
        self.refresh();
        let saved = match self.home.as_ref().zip(self.saved.as_ref()) {
            Some((home, saved)) if self.trouble.is_none() && self.has_room_at(home, saved) => {
                self.write_over(home, saved, &writer)?;
                Saved { path: home.clone(), why_a_copy: None }
            }
            place => Saved {
                path: Layout::of(&self.level.files, &self.level.name).write_copy(&writer)?,
                why_a_copy: place.map(|_| "its file has been changed from outside"),
            },
        };
        self.home = Some(saved.path.clone());
        self.trouble = None;
        self.gesture = None;
        let level = self.load(self.level.files.clone()).map_err(crate::first_line)?;
        self.set_saved(level.files.clone());
        self.set_level(level, None);
        // A draft that cannot be removed costs only a line in the menu.
        self.draft.take().map(|draft| draft.discard(&writer));
        self.is_draft_due = false;
        Ok(saved)
    }

    /// Whether the files that it has come to include would replace nothing.
    fn has_room_at(&self, home: &Path, saved: &Files) -> bool {
        let mut new = self.level.files.others.iter().filter(|(path, _)| !saved.others.contains_key(*path));
        new.all(|(path, source)| {
            !storage().has(&home.with_file_name(path)) || holds(&home.with_file_name(path), source)
        })
    }

    fn write_over(&self, home: &Path, saved: &Files, writer: &Writer) -> Result<(), String> {
        let files = &self.level.files;
        let included = files.others.iter().map(|(path, source)| (home.with_file_name(path), source));
        let mut changed = Vec::from_iter(included.chain([(home.to_owned(), &files.level)]));
        changed.retain(|(path, source)| !holds(path, source));
        if !changed.is_empty() {
            Layout::of(saved, &self.level.name).put_in_bin(writer, Fate::Replaced)?;
        }
        changed.iter().try_for_each(|(path, source)| writer.write(path, source.text().as_bytes()))
    }

    /// Goes back to the saved level. Undo brings the changes back, and so does the bin, unless this fails.
    pub fn revert(&mut self, store: &Store) -> Result<(), String> {
        let Some(files) = self.saved.clone().filter(|_| self.is_unsaved()) else { return Ok(()) };
        let put_away = self.put_draft_away(store, Fate::Reverted);
        self.begin_change(None);
        self.undo.last_mut().into_iter().for_each(|step| step.was_reverted = true);
        self.go_to(UndoStep { files, typed: Texts::new(), tweaks: None, was_reverted: false });
        self.refresh();
        put_away
    }

    /// Goes back to the last text without a mistake, in the same way.
    pub fn drop_mistakes(&mut self, store: &Store) -> Result<(), String> {
        let put_away = self.put_draft_away(store, Fate::Reverted);
        self.begin_change(None);
        self.typed.clear();
        self.mistakes.clear();
        put_away
    }
}
