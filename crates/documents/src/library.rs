//! The player's files as the menu shows them: listing, renaming, deleting, restoring and exporting.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ironwill_engine::{GameBuilder, Stored};
use ironwill_level::{Level, Outcome, Revision};
use ironwill_rules::Tick;
use ironwill_text::{Archive, Source, storage};
use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::bin::name_in_bin;
use crate::bundle::LevelBundle;
use crate::game::UNFINISHED;
use crate::store::{
    Writer, files_in, first_unused_path, name_of, path_within, read, slug, unique_path,
};
use crate::{BinReason, LevelDocument, Store, first_line};

/// The subfolder, among saves and among replays, for files that the player has named. It keeps
/// their names from clashing with a quick save's.
pub(crate) const NAMED: &str = "named";
/// File systems allow 255 bytes, and a name may still get a prefix and an extension.
const MAX_NAME_BYTES: usize = 200;

/// The kind of a player's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// A level's unsaved changes.
    Draft,
    /// A level, or in the bin a zip of one.
    Level,
    /// A game that the player has saved.
    Save,
    /// A game's autosave.
    Unfinished,
    /// A replay.
    Replay,
}

/// One of the player's files.
#[derive(Clone, Debug, PartialEq)]
pub struct FileEntry {
    /// The file's path.
    pub path: PathBuf,
    /// The file's kind.
    pub kind: FileKind,
    /// How long ago the file was written.
    pub age: Duration,
    /// Why the file is in the bin, if it is there.
    pub bin_reason: Option<BinReason>,
}

/// A summary of a file's contents.
pub struct Description {
    /// The name that the player gave the file, or else the name of its level.
    pub name: String,
    /// The file's level.
    pub level: Arc<Level>,
    /// The tick of a saved game, or the last tick of a replay.
    pub tick: Option<Tick>,
    /// Whether the file is a draft whose text has a mistake.
    pub has_mistake: bool,
    /// The outcome so far of a saved game.
    pub outcome: Outcome,
}

impl Description {
    fn of_level(level: Arc<Level>) -> Self {
        Self {
            name: level.name.clone(),
            level,
            tick: None,
            has_mistake: false,
            outcome: Outcome::Undecided,
        }
    }
}

impl FileEntry {
    fn at(path: PathBuf, bin_reason: Option<BinReason>) -> Option<Self> {
        let file_kind = match path.extension()?.to_str()?.to_lowercase().as_str() {
            "draft" => FileKind::Draft,
            "ron" | "zip" => FileKind::Level,
            "save" if name_of(&path).ends_with(UNFINISHED) && !is_named(&path) => {
                FileKind::Unfinished
            }
            "save" => FileKind::Save,
            "replay" => FileKind::Replay,
            _ => return None,
        };
        Some(Self {
            age: storage().age(&path).unwrap_or_default(),
            path,
            kind: file_kind,
            bin_reason,
        })
    }

    /// The file's name, without its extension.
    pub fn file_name(&self) -> String {
        percent_decode_str(&self.path.file_stem().unwrap_or_default().to_string_lossy())
            .decode_utf8_lossy()
            .into()
    }

    /// Reads the file and describes it. An error does not repeat the file's path.
    pub fn describe(&self, builder: &GameBuilder) -> Result<Description, String> {
        let stored = match self.kind {
            FileKind::Draft => {
                let draft = LevelDocument::open_draft(builder, &self.path)?;
                return Ok(Description {
                    has_mistake: !draft.mistakes().is_empty(),
                    ..Description::of_level(draft.level().clone())
                });
            }
            FileKind::Level => {
                let folder = self.path.with_file_name("").display().to_string();
                let level = builder
                    .open(&self.path)
                    .map_err(|errors| first_line(errors).replacen(&folder, "", 1))?;
                return Ok(Description::of_level(level.into()));
            }
            _ => builder
                .stored_from_bytes(&name_of(&self.path), &read(&self.path)?)
                .map_err(first_line)?,
        };
        let mut description = match &stored {
            Stored::Save(game) => Description {
                tick: Some(game.tick()),
                outcome: game.outcome(),
                ..Description::of_level(game.level().clone())
            },
            Stored::Replay(replay) => Description {
                tick: Some(replay.end()),
                ..Description::of_level(replay.level().clone())
            },
            _ => return Err("it is of a sort that this program cannot show".to_owned()),
        };
        if is_named(&self.path)
            || self.kind != FileKind::Unfinished
                && !self.file_name().contains(&slug(&description.name))
        {
            description.name = self.file_name();
        }
        Ok(description)
    }

    /// Returns a name and the bytes for exporting the entry as one file. A level becomes a zip with
    /// all that it includes.
    pub fn export(&self, builder: &GameBuilder) -> Result<(String, Vec<u8>), String> {
        match self.kind {
            FileKind::Draft => {
                let title = self
                    .describe(builder)
                    .map_or_else(|_| self.file_name(), |draft| draft.name);
                LevelBundle::of(&LevelDocument::files_of_draft(&self.path)?, &title).to_zip()
            }
            FileKind::Level if let Ok(level) = builder.open(&self.path) => {
                LevelBundle::of(&level.files, &level.name).to_zip()
            }
            _ => Ok((name_of(&self.path), read(&self.path)?)),
        }
    }
}

pub(crate) fn is_named(path: &Path) -> bool {
    path.parent().is_some_and(|folder| name_of(folder) == NAMED)
}

/// Makes a file name from `name`, by percent-encoding the characters that file systems forbid.
fn escaped(name: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in name.char_indices() {
        if letter.is_ascii_control() || r#"/\:*?"<>|%"#.contains(letter) || letter == '.' && at == 0
        {
            escaped.push_str(percent_encode_byte(letter as u8));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

fn newest_first(entries: impl IntoIterator<Item = FileEntry>) -> Vec<FileEntry> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by(|a, b| (a.age, &a.path).cmp(&(b.age, &b.path)));
    entries
}

/// A file that cannot be read counts as a level, so that the player is told what is wrong with it.
fn may_be_level(path: &Path) -> bool {
    !Source::read(path).is_ok_and(|source| source.is_rules())
}

impl Store {
    /// The player's levels and drafts, newest first.
    pub fn list_levels(&self) -> Vec<FileEntry> {
        let files = [files_in(&self.levels()), files_in(&self.drafts())].concat();
        let entries = files
            .into_iter()
            .filter_map(|path| FileEntry::at(path, None));
        newest_first(entries.filter(|entry| {
            entry.kind == FileKind::Draft
                || entry.kind == FileKind::Level && may_be_level(&entry.path)
        }))
    }

    /// The saves, then the unfinished games, then the replays, each newest first.
    pub fn list_games(&self) -> Vec<FileEntry> {
        let files = [files_in(&self.saves()), files_in(&self.replays())].concat();
        let mut entries = newest_first(
            files
                .into_iter()
                .filter_map(|path| FileEntry::at(path, None)),
        );
        entries.retain(|entry| entry.kind >= FileKind::Save);
        entries.sort_by_key(|entry| entry.kind);
        entries
    }

    /// The files in the bin, newest first.
    pub fn list_bin(&self) -> Vec<FileEntry> {
        newest_first(files_in(&self.bin()).into_iter().filter_map(|path| {
            let bin_reason = BinReason::of(&path);
            FileEntry::at(path, Some(bin_reason))
        }))
    }

    /// Gives a level or a draft another title, or a game another name. A game that has a name is
    /// never replaced.
    pub fn rename(
        &self,
        builder: &GameBuilder,
        entry: &FileEntry,
        name: &str,
    ) -> Result<(), String> {
        let name = name.trim();
        if name.is_empty() {
            return Err("the name is empty".to_owned());
        }
        let retitle = |document: &mut LevelDocument| {
            document
                .revise(&Revision::Name(name.to_owned()), None)
                .map_err(first_line)
        };
        match entry.kind {
            FileKind::Level => {
                let level = builder.open(&entry.path).map_err(first_line)?;
                let is_zip = Archive::is_zip(&entry.path);
                let mut document =
                    LevelDocument::new(level.into(), Some(entry.path.clone()).filter(|_| !is_zip));
                retitle(&mut document)?;
                document.save(self)?;
                if is_zip {
                    self.lock()?.move_to_bin(&entry.path, BinReason::Replaced)
                } else {
                    Ok(())
                }
            }
            FileKind::Draft => {
                let mut document = LevelDocument::open_draft(builder, &entry.path)?;
                retitle(&mut document)?;
                document.save_draft(self).map(drop)
            }
            _ => {
                let file = format!(
                    "{}.{}",
                    escaped(name),
                    if entry.kind == FileKind::Replay {
                        "replay"
                    } else {
                        "save"
                    }
                );
                let path = self.folder_of(entry.kind).join(NAMED).join(&file);
                let writer = self.lock()?;
                if file.len() > MAX_NAME_BYTES {
                    return Err("the name is too long".to_owned());
                } else if storage().has(&path) {
                    return Err(format!("there is one called {name:?} already"));
                }
                writer.write(&path, &read(&entry.path)?)?;
                writer.remove(&entry.path)
            }
        }
    }

    pub(crate) fn folder_of(&self, kind: FileKind) -> PathBuf {
        match kind {
            FileKind::Draft => self.drafts(),
            FileKind::Level => self.levels(),
            FileKind::Save | FileKind::Unfinished => self.saves(),
            FileKind::Replay => self.replays(),
        }
    }

    /// Moves a file to the bin.
    pub fn delete(&self, builder: &GameBuilder, entry: &FileEntry) -> Result<(), String> {
        let writer = self.lock()?;
        if entry.kind != FileKind::Level || Archive::is_zip(&entry.path) {
            return writer.move_to_bin(&entry.path, BinReason::Deleted);
        }
        let Ok(level) = builder.open(&entry.path) else {
            // A level that does not load has unknown includes, so they stay. The zip records its
            // path, to restore it beside them.
            let archive =
                Archive([(path_within(&self.levels(), &entry.path), read(&entry.path)?)].into());
            let zip = archive.to_zip().map_err(|error| error.to_string())?;
            writer.put_in_bin(
                &name_of(&entry.path.with_extension("zip")),
                &zip,
                BinReason::Deleted,
            )?;
            return writer.remove(&entry.path);
        };
        LevelBundle::of(&level.files, &level.name).put_in_bin(&writer, BinReason::Deleted)?;
        writer.remove(&entry.path)?;
        self.remove_includes(&writer, builder, &entry.path, &level)
    }

    /// Removes the included files that are in the player's levels folder, unless another level may
    /// need them.
    fn remove_includes(
        &self,
        writer: &Writer,
        builder: &GameBuilder,
        path: &Path,
        level: &Level,
    ) -> Result<(), String> {
        let includes = |path: &Path, level: &Level| {
            Vec::from_iter(
                level
                    .files
                    .others
                    .keys()
                    .filter_map(|name| storage().real_path(&path.with_file_name(name))),
            )
        };
        let mut unused = includes(path, level);
        for other in self
            .list_levels()
            .into_iter()
            .filter(|other| other.kind == FileKind::Level)
        {
            if unused.is_empty() {
                break;
            }
            let needed = builder
                .open(&other.path)
                .map_or_else(|_| unused.clone(), |level| includes(&other.path, &level));
            unused.retain(|file| !needed.contains(file));
        }
        let is_unused = |file: &PathBuf| {
            storage()
                .real_path(file)
                .is_some_and(|real| unused.contains(&real))
        };
        let own = storage().real_path(&self.levels()).unwrap_or_default();
        let is_own = |file: &PathBuf| {
            storage()
                .real_path(file)
                .is_some_and(|real| real.starts_with(&own))
        };
        files_in(&self.levels())
            .into_iter()
            .filter(is_unused)
            .filter(is_own)
            .try_for_each(|file| writer.remove(&file))
    }

    /// Restores a file from the bin. If another file has taken its place, the restored one gets a
    /// new name.
    pub fn restore_from_bin(
        &self,
        builder: &GameBuilder,
        entry: &FileEntry,
    ) -> Result<PathBuf, String> {
        let writer = self.lock()?;
        let name = name_of(&entry.path);
        let path = if entry.kind == FileKind::Level {
            let archive = Archive::read(&entry.path, &name).map_err(first_line)?;
            let level = archive
                .only_level(&name)
                .ok()
                .and_then(|path| builder.open_archived(&archive, path).ok());
            match level {
                Some(level) => LevelBundle::of(&level.files, &level.name).write_copy(&writer)?,
                None => self.unpack(&writer, &archive, &entry.file_name())?,
            }
        } else {
            let path = unique_path(&self.folder_of(entry.kind).join(name_in_bin(&entry.path)));
            writer.write(&path, &read(&entry.path)?).map(|()| path)?
        };
        writer.remove(&entry.path).map(|()| path)
    }

    /// Restores a level that does not load. If it was put in the bin without its includes, it
    /// returns to its old path.
    fn unpack(&self, writer: &Writer, archive: &Archive, name: &str) -> Result<PathBuf, String> {
        let folder = match archive.0.len() {
            1 => self.levels(),
            _ => first_unused_path(|number| self.levels().join(format!("{}-{number}", slug(name)))),
        };
        for (path, bytes) in &archive.0 {
            writer.write(&unique_path(&folder.join(path)), bytes)?;
        }
        Ok(folder)
    }
}
