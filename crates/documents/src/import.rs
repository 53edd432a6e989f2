//! Importing files: levels with their rule files, zips, folders, saves and replays.

use std::path::{Path, PathBuf};

use ironwill_engine::{GameBuilder, Stored};
use ironwill_text::{Archive, Source, storage};

use crate::backup::is_backup;
use crate::bundle::{LevelBundle, is_stored_at};
use crate::library::NAMED;
use crate::store::{files_in, name_of, path_within, read, unique_path};
use crate::{FileKind, Store, first_line};

/// The result of an import.
#[derive(Debug, Default)]
pub struct Imported {
    /// The paths at which the levels, saves and replays are stored.
    pub games: Vec<PathBuf>,
    /// The notices for the player.
    pub notices: Vec<String>,
}

impl Imported {
    fn add(&mut self, result: Result<PathBuf, String>) {
        match result {
            Ok(path) => self.games.push(path),
            Err(reason) => self.notices.push(reason),
        }
    }
}

fn is_stored_game(bytes: &[u8]) -> bool {
    bytes.starts_with(b"IRONWILL ")
}

impl Store {
    /// Copies a group of files into the player's folders. A file that is already there is not
    /// copied again.
    pub fn import(&self, builder: &GameBuilder, paths: &[PathBuf]) -> Imported {
        let mut imported = Imported::default();
        let mut loose = Archive::default();
        for path in paths {
            let name = name_of(path);
            if storage().is_folder(path) {
                // A folder can hold many files that have nothing to do with the game.
                let is_relevant = |file: &PathBuf| {
                    [".ron", ".map", ".save", ".replay"]
                        .iter()
                        .any(|end| name_of(file).to_lowercase().ends_with(end))
                };
                let files = files_in(path).into_iter().filter(is_relevant);
                loose.0.extend(files.filter_map(|file| {
                    Some((
                        format!("{name}/{}", path_within(path, &file)),
                        read(&file).ok()?,
                    ))
                }));
            } else if Archive::is_zip(path) {
                match Archive::read(path, &name) {
                    Ok(archive) if is_backup(&archive) => imported.notices.push(
                        self.restore_backup(&archive)
                            .unwrap_or_else(|reason| reason),
                    ),
                    Ok(archive) => self.import_archive(builder, &archive, &name, &mut imported),
                    Err(error) => imported.notices.push(first_line(error)),
                }
            } else {
                loose.0.insert(name, read(path).unwrap_or_default());
            }
        }
        if let Some(first) = paths.iter().find(|path| !Archive::is_zip(path)) {
            self.import_archive(builder, &loose, &name_of(first), &mut imported);
        }
        imported
    }

    fn import_archive(
        &self,
        builder: &GameBuilder,
        archive: &Archive,
        name: &str,
        imported: &mut Imported,
    ) {
        let games = Vec::from_iter(archive.0.iter().filter(|(_, bytes)| is_stored_game(bytes)));
        let levels = archive.levels();
        if games.is_empty() && levels.is_empty() {
            imported.notices.push(Self::nothing_playable(
                name,
                archive.0.get(name).map(Vec::as_slice),
            ));
        }
        for (path, bytes) in games {
            imported.add(self.import_game(builder, &name_of(Path::new(path)), bytes));
        }
        for path in levels {
            imported.add(self.import_level(builder, archive, path));
        }
    }

    /// The notice for a file, zip or folder that holds nothing playable. `bytes` is given only for
    /// a single file.
    fn nothing_playable(name: &str, bytes: Option<&[u8]>) -> String {
        let is_text = bytes.is_some_and(|bytes| Source::from_bytes(name, bytes).is_ok());
        let is_part = is_text
            && [".ron", ".map"]
                .iter()
                .any(|end| name.to_lowercase().ends_with(end));
        let advice = if is_part {
            " A rule file or a map comes in together with its level."
        } else {
            ""
        };
        let verb = if bytes.is_some() { "is" } else { "holds" };
        format!("{name} {verb} no level, saved game or replay.{advice}")
    }

    /// The notice for the file at `path`, if it is not a level, a saved game or a replay.
    pub fn why_unplayable(path: &Path) -> Option<String> {
        let bytes = read(path)
            .ok()
            .filter(|_| storage().is_file(path) && !Archive::is_zip(path))?;
        let name = name_of(path);
        let is_level = Source::from_bytes(&name, &bytes).is_ok_and(|source| source.is_level());
        (!is_level && !is_stored_game(&bytes)).then(|| Self::nothing_playable(&name, Some(&bytes)))
    }

    fn import_game(
        &self,
        builder: &GameBuilder,
        name: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, String> {
        let (kind, extension) = match builder.stored_from_bytes(name, bytes).map_err(first_line)? {
            Stored::Save(_) => (FileKind::Save, "save"),
            _ => (FileKind::Replay, "replay"),
        };
        let writer = self.lock()?;
        let folder = self.folder_of(kind).join(NAMED);
        if let Some(same) = files_in(&folder)
            .into_iter()
            .find(|path| read(path).as_deref() == Ok(bytes))
        {
            return Ok(same);
        }
        let path = unique_path(
            &folder
                .join(name.trim_start_matches('.'))
                .with_extension(extension),
        );
        writer.write(&path, bytes).map(|()| path)
    }

    fn import_level(
        &self,
        builder: &GameBuilder,
        archive: &Archive,
        path: &str,
    ) -> Result<PathBuf, String> {
        let level = builder.open_archived(archive, path).map_err(|errors| {
            let lacks_a_file = errors
                .0
                .iter()
                .any(|error| error.cause.starts_with("there is no file"));
            let advice = if lacks_a_file {
                ". Bring its files in with it, or its folder, or a zip of that"
            } else {
                ""
            };
            format!("{}{advice}", first_line(errors))
        })?;
        let writer = self.lock()?;
        let same = files_in(&self.levels())
            .into_iter()
            .find(|path| is_stored_at(path, &level.files));
        same.map_or_else(
            || LevelBundle::of(&level.files, &level.name).write_copy(&writer),
            Ok,
        )
    }
}
