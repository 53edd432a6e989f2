//! Backing up and restoring all of a player's files as one zip, and resolving write conflicts
//! between browser tabs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ironwill_text::{Archive, storage};

use crate::game::LAST_GAME;
use crate::store::{Writer, files_in, name_of, path_within, read, unique_path};
use crate::{Settings, Store};

const FOLDERS: [&str; 7] = [
    "levels",
    "minds",
    "drafts",
    "saves",
    "replays",
    "playground",
    "bin",
];
const SETTINGS: &str = "settings.ron";
/// The file whose presence marks a zip as a backup.
const MARKER_FILE: &str = "ironwill-backup.txt";
const MARKER_TEXT: &str = "These are a player's files. Drop the zip on the game, in a browser or on a desktop, to bring them in.\n";

pub(crate) fn is_backup(archive: &Archive) -> bool {
    archive.0.contains_key(MARKER_FILE)
}

/// The path of a file in a restored item. An item that is a single file has an empty `rest`.
fn path_in_item(item: &Path, rest: &Path) -> PathBuf {
    if rest == "" {
        item.to_owned()
    } else {
        item.join(rest)
    }
}

/// Whether all the `files` of `item` are already stored, with the same contents.
fn is_present(item: &Path, files: &[(PathBuf, &[u8])]) -> bool {
    files
        .iter()
        .all(|(rest, bytes)| read(&path_in_item(item, rest)).as_deref() == Ok(bytes))
}

impl Store {
    /// Returns a zip of all the player's files.
    pub fn backup(&self) -> Result<Vec<u8>, String> {
        let mut archive = Archive([(MARKER_FILE.to_owned(), MARKER_TEXT.into())].into());
        for file in FOLDERS
            .iter()
            .flat_map(|folder| files_in(&self.data().join(folder)))
        {
            archive
                .0
                .insert(path_within(self.data(), &file), read(&file)?);
        }
        archive.0.extend(
            read(&self.settings_file())
                .ok()
                .map(|bytes| (SETTINGS.to_owned(), bytes)),
        );
        archive.to_zip().map_err(|error| error.to_string())
    }

    /// Adds a backup's files to the store. Where a file differs from the stored one, both are kept.
    pub(crate) fn restore_backup(&self, archive: &Archive) -> Result<String, String> {
        // The files of one level must stay together, so a folder is copied whole.
        let mut items: BTreeMap<PathBuf, Vec<(PathBuf, &[u8])>> = BTreeMap::new();
        for (path, bytes) in &archive.0 {
            let parts = Vec::from_iter(path.split('/'));
            let depth = match parts[..] {
                ["levels" | "bin", _, ..] => 2,
                [folder, _, ..] if FOLDERS.contains(&folder) => parts.len(),
                _ => continue,
            };
            let item = self.data().join(PathBuf::from_iter(&parts[..depth]));
            items
                .entry(item)
                .or_default()
                .push((PathBuf::from_iter(&parts[depth..]), bytes));
        }
        let writer = self.lock()?;
        // If rule files that levels share differ from the stored ones, all the backup's levels go
        // into a folder of their own.
        let has_level = |item: &Path| {
            archive
                .levels()
                .iter()
                .any(|level| self.data().join(level).starts_with(item))
        };
        let is_among_levels = |item: &Path| item.starts_with(self.levels());
        let clashes = items.iter().any(|(item, files)| {
            is_among_levels(item)
                && storage().has(item)
                && !is_present(item, files)
                && !has_level(item)
        });
        let own_folder = clashes.then(|| unique_path(&self.levels().join("backup")));
        let mut count = 0;
        for (item, files) in items {
            let item = own_folder
                .as_ref()
                .filter(|_| is_among_levels(&item))
                .map_or(item.clone(), |own_folder| own_folder.join(name_of(&item)));
            if is_present(&item, &files) {
                continue;
            }
            let item = unique_path(&item);
            files
                .iter()
                .try_for_each(|(rest, bytes)| writer.write(&path_in_item(&item, rest), bytes))?;
            count += files.len();
        }
        if let Some(bytes) = archive.0.get(SETTINGS) {
            let theirs = Settings::parse(SETTINGS, bytes)?;
            writer.write_settings(
                &self
                    .read_settings()?
                    .unwrap_or_default()
                    .merged(&Settings::default(), &theirs),
            )?;
        }
        Ok(format!(
            "The backup is in: its settings and progress, and {count} of its files, which were new here."
        ))
    }

    /// A browser stores a write only later, and by then another tab may have changed the file. The
    /// page then keeps the write in a folder under `conflicts`, as `refused`, with its `path` and
    /// the `base` that it was to replace. This method merges each such write or saves it as a copy,
    /// and returns the notices for the player.
    pub fn resolve_conflicts(&self) -> Vec<String> {
        let mut conflicts = storage().list(&self.data().join("conflicts"));
        conflicts.sort();
        let resolve_conflict = |folder: &PathBuf| {
            let writer = self.lock()?;
            let notice = self.resolve_conflict(&writer, folder)?;
            files_in(folder)
                .iter()
                .try_for_each(|file| writer.remove(file))
                .map(|()| notice)
        };
        conflicts
            .iter()
            .filter_map(|folder| resolve_conflict(folder).unwrap_or_else(Some))
            .collect()
    }

    fn resolve_conflict(&self, writer: &Writer, folder: &Path) -> Result<Option<String>, String> {
        // Another tab may be half-way through removing the folder.
        let (Ok(path), Ok(refused)) = (read(&folder.join("path")), read(&folder.join("refused")))
        else {
            return Ok(None);
        };
        let path = PathBuf::from(String::from_utf8_lossy(&path).as_ref());
        if path == self.settings_file() {
            let base = read(&folder.join("base"))
                .and_then(|base| Settings::parse(SETTINGS, &base))
                .unwrap_or_default();
            let stored = self.read_settings()?.unwrap_or_default();
            return writer
                .write_settings(&Settings::parse(SETTINGS, &refused)?.merged(&base, &stored))
                .map(|()| None);
        }
        if name_of(&path) == LAST_GAME || read(&path).as_ref() == Ok(&refused) {
            return Ok(None);
        }
        let copy = unique_path(&path);
        writer.write(&copy, &refused)?;
        Ok(Some(format!(
            "Two tabs wrote {} at the same moment. Both are kept, one as {}.",
            name_of(&path),
            name_of(&copy)
        )))
    }
}
