//! A level as its designer has it now: the files on disk, with the tweaks that are not yet saved.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::level::{Files, Level, Loader, Tweak};
use crate::text::{Diagnostic, Diagnostics, Source, storage};

/// Keeps a level in step with its files, and with changes made in the game.
pub struct Workbench {
    /// `None` for a level that is built in, or came in a saved game.
    path: Option<PathBuf>,
    /// As they were last read without a mistake.
    on_disk: Files,
    unsaved: Vec<Tweak>,
    /// Whether its text has been changed by hand, which cannot be done again on top of an outside edit.
    is_rewritten: bool,
    level: Arc<Level>,
    error: Option<Diagnostics>,
}

impl Workbench {
    /// Starts from `level`, which was loaded from `path`.
    pub fn new(level: Arc<Level>, path: Option<PathBuf>) -> Self {
        Self { path, on_disk: level.files.clone(), unsaved: Vec::new(), is_rewritten: false, level, error: None }
    }

    /// The last sound version of the level, with every tweak.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// What is wrong with the files on disk.
    pub fn error(&self) -> Option<&Diagnostics> {
        self.error.as_ref()
    }

    /// How many tweaks are not saved. Those that set the same thing count as one.
    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    /// The tweaks that are not saved, and the files without them.
    pub fn changes(&self) -> (&[Tweak], &Files) {
        (&self.unsaved, &self.on_disk)
    }

    /// Makes a change, in memory only.
    pub fn tweak(&mut self, tweak: Tweak) -> Result<(), Diagnostics> {
        self.level = Arc::new(self.level.tweaked(&tweak)?);
        self.unsaved.retain(|earlier| !earlier.has_subject_of(&tweak));
        self.unsaved.push(tweak);
        Ok(())
    }

    /// Takes `level`, which is its own with other text, in memory only. Until it is saved or reverted, outside edits
    /// are not followed.
    pub fn rewrite(&mut self, level: Arc<Level>) {
        self.is_rewritten = level.files != self.on_disk;
        self.unsaved.clear();
        self.level = level;
    }

    /// Whether it has text from [`Workbench::rewrite`] that is not saved.
    pub fn is_rewritten(&self) -> bool {
        self.is_rewritten
    }

    /// Drops the changes that are not saved.
    pub fn revert(&mut self) -> Result<(), Diagnostics> {
        self.level = Arc::new(self.level.with_files(&self.on_disk)?);
        self.unsaved.clear();
        if std::mem::take(&mut self.is_rewritten) {
            self.refresh();
        }
        Ok(())
    }

    /// Looks at the disk. True if the level has changed. Unsaved tweaks are made again on top of an outside edit, where they still fit.
    pub fn refresh(&mut self) -> bool {
        if self.is_rewritten {
            return false;
        }
        let Some(path) = self.path.as_ref().filter(|path| self.error.is_some() || !self.matches_disk(path)) else {
            return false;
        };
        // A file that has gone must not be taken for the name of a built-in level.
        let load = |_| Loader::of_path(path, &self.level.rules.lexicon)?.with_overrides(&self.on_disk.overrides).load();
        match Source::read(path).map_err(Diagnostics::from).and_then(load) {
            Err(errors) => self.error = Some(errors),
            Ok(level) if level.files == self.on_disk => self.error = None,
            Ok(mut level) => {
                self.on_disk = level.files.clone();
                self.error = None;
                self.unsaved.retain(|tweak| level.tweaked(tweak).map(|tweaked| level = tweaked).is_ok());
                self.level = Arc::new(level);
                return true;
            }
        }
        false
    }

    /// Text is compared, not times, since two saves can fall within one tick of a file system's clock.
    fn matches_disk(&self, path: &Path) -> bool {
        let others = self.on_disk.others.iter().map(|(name, source)| (path.with_file_name(name), source));
        others
            .chain([(path.to_owned(), &self.on_disk.level)])
            .all(|(path, known)| Source::read(&path).is_ok_and(|source| source.text() == known.text()))
    }

    /// Writes the tweaks into the level's file, on top of any outside edit, and returns its path.
    /// A level that has no file is copied into a new folder inside `copies`, and is watched there from then on.
    /// So is one that has been both rewritten and edited from outside.
    pub fn save(&mut self, copies: &Path) -> Result<PathBuf, Diagnostics> {
        self.refresh();
        if self.is_rewritten && self.path.as_ref().is_none_or(|path| !self.can_write_over(path)) {
            self.path = None;
            self.error = None;
        }
        if let Some(errors) = &self.error {
            return Err(errors.clone());
        }
        let failure = |path: &Path, error: io::Error| {
            Diagnostic::of_file(
                &path.display().to_string(),
                format!("cannot save: {}", error.kind()),
                "check the folder",
            )
        };
        let path = match &self.path {
            Some(path) => {
                for (name, source) in self.rewritten_includes() {
                    let file = path.with_file_name(name);
                    storage().write(&file, source.text().as_bytes()).map_err(|error| failure(&file, error))?;
                }
                path.clone()
            }
            None => self.lay_out_copy(copies).map_err(|error| failure(copies, error))?,
        };
        storage().write(&path, self.level.files.level.text().as_bytes()).map_err(|error| failure(&path, error))?;
        self.path = Some(path.clone());
        self.on_disk = self.level.files.clone();
        self.unsaved.clear();
        self.is_rewritten = false;
        Ok(path)
    }

    fn rewritten_includes(&self) -> impl Iterator<Item = (&String, &Source)> {
        let is_kept =
            |name, source: &Source| self.on_disk.others.get(name).is_some_and(|old| old.text() == source.text());
        self.level.files.others.iter().filter(move |(name, source)| !is_kept(*name, source))
    }

    /// Whether saving at `path` would replace only what it has read.
    fn can_write_over(&self, path: &Path) -> bool {
        let mut new = self.rewritten_includes().filter(|(name, _)| !self.on_disk.others.contains_key(*name));
        self.matches_disk(path) && new.all(|(name, _)| !storage().has(&path.with_file_name(name)))
    }

    /// Writes the included files, and returns where the level is to go.
    fn lay_out_copy(&self, copies: &Path) -> io::Result<PathBuf> {
        let files = &self.level.files;
        // The names come from a file that may be a stranger's, so none may lead out of the folder.
        let is_inside =
            |name: &String| Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        if !files.others.keys().all(is_inside) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        let stem = Path::new(files.level.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|letter: char| !letter.is_alphanumeric(), "_");
        let folder = (1..)
            .map(|number| copies.join(format!("{stem}-{number}")))
            .find(|folder| !storage().has(folder))
            .unwrap_or_default();
        for (path, source) in files.others.iter().map(|(name, source)| (folder.join(name), source)) {
            storage().write(&path, source.text().as_bytes())?;
        }
        Ok(folder.join(format!("{stem}.ron")))
    }
}
