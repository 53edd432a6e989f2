//! A level that is being edited. Typed text, brushes and sliders all change this document, and
//! share one undo history.

mod draft;
mod games;
mod merge;
mod saving;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ironwill_level::{Files, Level, Revision, Tweak, Warning};
use ironwill_text::{Diagnostic, Diagnostics, Source};

use self::merge::merge;
pub use self::saving::FileProblem;
use crate::store::Autosave;

/// The path of the level's own file, among those of the files that it includes.
pub const OWN_FILE: &str = "";
const MAX_UNDO_STEPS: usize = 500;
const TYPING: &str = "typing";

/// The texts of files, by their paths from the level's folder.
type Texts = BTreeMap<String, String>;

/// A level with its unsaved changes.
pub struct LevelDocument {
    /// The level's file. A level that is built in, or came from a link, has none until it is saved.
    file_path: Option<PathBuf>,
    /// The files as last read or saved. They are unknown for a level that arrived already changed,
    /// in a link or a saved game.
    saved: Option<Files>,
    /// The last version without a mistake.
    level: Arc<Level>,
    warnings: OnceLock<Vec<Warning>>,
    /// The files whose text on screen is not that of `level`, because it has a mistake or is not
    /// yet applied.
    typed: Texts,
    mistakes: Vec<Diagnostic>,
    /// The tweaks that lead from `saved` to `level`. `None` if there are other changes too.
    tweaks: Option<Vec<Tweak>>,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    /// Changes that name the same gesture are undone together.
    gesture: Option<&'static str>,
    problem: Option<FileProblem>,
    draft: Option<Autosave>,
    is_draft_due: bool,
}

/// The state that undo or redo restores.
struct UndoStep {
    files: Files,
    typed: Texts,
    tweaks: Option<Vec<Tweak>>,
    was_reverted: bool,
}

fn source_in<'a>(files: &'a Files, path: &str) -> Option<&'a Source> {
    if path == OWN_FILE {
        Some(&files.level)
    } else {
        files.others.get(path)
    }
}

fn with_typed(mut files: Files, typed: &Texts) -> Files {
    for (path, text) in typed {
        if let Some(source) = if path == OWN_FILE {
            Some(&mut files.level)
        } else {
            files.others.get_mut(path)
        } {
            *source = Source::new(source.name(), text);
        }
    }
    files
}

/// Whether `a` and `b` have the same text, wherever they were read from.
fn same_text(a: &Files, b: &Files) -> bool {
    a.level.text() == b.level.text()
        && a.overrides == b.overrides
        && a.others.keys().eq(b.others.keys())
        && a.others
            .values()
            .map(Source::text)
            .eq(b.others.values().map(Source::text))
}

impl LevelDocument {
    /// Starts from `level`, which was read from `file_path`.
    pub fn new(level: Arc<Level>, file_path: Option<PathBuf>) -> Self {
        Self {
            file_path,
            saved: Some(level.files.clone()),
            level,
            warnings: OnceLock::new(),
            typed: Texts::new(),
            mistakes: Vec::new(),
            tweaks: Some(Vec::new()),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            problem: None,
            draft: None,
            is_draft_due: false,
        }
    }

    /// The last version without a mistake.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The file that the level is saved to.
    pub fn file_path(&self) -> Option<&Path> {
        self.file_path.as_deref()
    }

    /// The level's files as they were last read or saved, if that is known.
    pub fn saved(&self) -> Option<&Files> {
        self.saved.as_ref()
    }

    /// The unsaved changes, if they are all tweaks. Those that set the same thing count as one.
    pub fn tweaks(&self) -> Option<&[Tweak]> {
        self.tweaks.as_deref()
    }

    /// Whether anything on screen is not in its file.
    pub fn is_unsaved(&self) -> bool {
        !self.typed.is_empty() || self.tweaks.as_ref().is_none_or(|tweaks| !tweaks.is_empty())
    }

    /// What is wrong with the text that has been typed.
    pub fn mistakes(&self) -> &[Diagnostic] {
        &self.mistakes
    }

    /// The warnings about [`LevelDocument::level`].
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.get_or_init(|| self.level.warnings())
    }

    /// One of the level's files as it is on screen, including any mistakes.
    pub fn source(&self, path: &str) -> Option<Source> {
        let valid = source_in(&self.level.files, path)?;
        Some(
            self.typed
                .get(path)
                .map_or_else(|| valid.clone(), |text| Source::new(valid.name(), text)),
        )
    }

    /// All the level's files as they are on screen.
    pub fn files(&self) -> Files {
        with_typed(self.level.files.clone(), &self.typed)
    }

    /// Replaces a file's text. The change takes effect with [`LevelDocument::apply_typed`].
    pub fn type_text(&mut self, path: &str, text: String) {
        if self.source(path).is_none_or(|source| source.text() == text) {
            return;
        }
        self.begin_change(Some(TYPING));
        self.typed.insert(path.to_owned(), text);
    }

    /// Applies the typed text to the level, or records its mistakes.
    pub fn apply_typed(&mut self) {
        self.end_gesture(TYPING);
        let files = &self.level.files;
        self.typed
            .retain(|path, text| source_in(files, path).is_some_and(|valid| valid.text() != text));
        self.mistakes.clear();
        if self.typed.is_empty() {
            return;
        }
        match self.load(self.files()) {
            Ok(level) => {
                self.typed.clear();
                self.set_level(level, None);
            }
            Err(errors) => self.mistakes = errors.0,
        }
    }

    /// Applies a revision from the editor, unless the level would then have a mistake.
    pub fn revise(
        &mut self,
        revision: &Revision,
        gesture: Option<&'static str>,
    ) -> Result<(), Diagnostics> {
        let level = self.level.revised(revision)?;
        self.change_to(level, None, gesture);
        Ok(())
    }

    /// Applies a tweak from the debugger, unless the level would then have a mistake.
    pub fn tweak(&mut self, tweak: Tweak) -> Result<(), Diagnostics> {
        let level = self.level.tweaked(&tweak)?;
        let tweaks = self.tweaks.clone().map(|mut tweaks| {
            let renamed = tweaks
                .iter()
                .rposition(Tweak::renames)
                .map_or(0, |at| at + 1);
            let mut since = tweaks.split_off(renamed);
            since.retain(|earlier| !earlier.sets_same_value_as(&tweak));
            tweaks.extend(since.into_iter().chain([tweak]));
            tweaks
        });
        self.change_to(level, tweaks, None);
        Ok(())
    }

    /// The change is also merged into typed text that has a mistake, so that it survives when the
    /// mistake is fixed.
    fn change_to(
        &mut self,
        level: Level,
        tweaks: Option<Vec<Tweak>>,
        gesture: Option<&'static str>,
    ) {
        if level.files == self.level.files {
            return;
        }
        self.begin_change(gesture);
        for (path, typed) in &mut self.typed {
            if let Some((old, new)) =
                source_in(&self.level.files, path).zip(source_in(&level.files, path))
                && old.text() != new.text()
            {
                *typed = merge(old.text(), typed, new.text());
            }
        }
        self.set_level(level, tweaks);
        self.apply_typed();
    }

    /// Ends `gesture`, so that the next change gets its own undo step even if it names the same
    /// gesture.
    pub fn end_gesture(&mut self, gesture: &str) {
        self.gesture.take_if(|own| *own == gesture);
    }

    fn begin_change(&mut self, gesture: Option<&'static str>) {
        if gesture.is_none() || gesture != self.gesture {
            self.undo.push(self.step());
            self.undo
                .drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
        }
        self.gesture = gesture;
        self.redo.clear();
        self.is_draft_due = true;
    }

    fn step(&self) -> UndoStep {
        UndoStep {
            files: self.level.files.clone(),
            typed: self.typed.clone(),
            tweaks: self.tweaks.clone(),
            was_reverted: false,
        }
    }

    /// Whether there is a change to undo.
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Whether the last change was a revert.
    pub fn is_just_reverted(&self) -> bool {
        self.undo.last().is_some_and(|step| step.was_reverted)
    }

    /// Whether there is a change to redo.
    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Undoes the last change.
    pub fn undo(&mut self) {
        if let Some(step) = self.undo.pop() {
            self.redo.push(self.step());
            self.restore_step(step);
        }
    }

    /// Redoes the last change that was undone.
    pub fn redo(&mut self) {
        if let Some(step) = self.redo.pop() {
            self.undo.push(self.step());
            self.restore_step(step);
        }
    }

    fn restore_step(&mut self, step: UndoStep) {
        // These files have loaded before with the same plugins, so this does not fail.
        let Ok(level) = self.load(step.files) else {
            return;
        };
        self.set_level(level, step.tweaks);
        self.typed = step.typed;
        self.gesture = None;
        self.is_draft_due = true;
        self.apply_typed();
    }

    /// Loads `files` under their paths beside the document's file. They can include any file that
    /// the saved level does.
    fn load(&self, mut files: Files) -> Result<Level, Diagnostics> {
        for (path, source) in self.saved.iter().flat_map(|saved| &saved.others) {
            files
                .others
                .entry(path.clone())
                .or_insert_with(|| source.clone());
        }
        if let Some(file_path) = &self.file_path {
            files.level = Source::new(file_path.display().to_string(), files.level.text());
            for (path, source) in &mut files.others {
                *source = Source::new(
                    file_path.with_file_name(path).display().to_string(),
                    source.text(),
                );
            }
        }
        self.level.with_files(&files)
    }

    fn set_level(&mut self, level: impl Into<Arc<Level>>, tweaks: Option<Vec<Tweak>>) {
        self.level = level.into();
        self.warnings = OnceLock::new();
        let is_saved = self
            .saved
            .as_ref()
            .is_some_and(|saved| same_text(saved, &self.level.files));
        self.tweaks = if is_saved {
            Some(Vec::new())
        } else {
            tweaks.filter(|tweaks| !tweaks.is_empty())
        };
    }

    fn set_saved(&mut self, files: Files) {
        self.saved = Some(files);
        // The tweaks in the undo history were relative to the previous saved text.
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            step.tweaks = None;
        }
    }
}
