//! All of a player's files as one zip, and back; and writes that a browser has refused after the fact.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ironwill_sim::{Archive, storage};

use crate::game::LAST_GAME;
use crate::store::{Writer, files_in, free_beside, name_of, path_within, read};
use crate::{Settings, Store};

const FOLDERS: [&str; 6] = ["levels", "drafts", "saves", "replays", "playground", "bin"];
const SETTINGS: &str = "settings.ron";
/// The file by which a backup is known.
const MARK: &str = "ironwill-backup.txt";
const ABOUT: &str =
    "These are a player's files. Drop the zip on the game, in a browser or on a desktop, to bring them in.\n";

pub(crate) fn is_backup(archive: &Archive) -> bool {
    archive.0.contains_key(MARK)
}

impl Store {
    /// A zip of all its files.
    pub fn backup(&self) -> Result<Vec<u8>, String> {
        let mut archive = Archive([(MARK.to_owned(), ABOUT.into())].into());
        for file in FOLDERS.iter().flat_map(|folder| files_in(&self.data().join(folder))) {
            archive.0.insert(path_within(self.data(), &file), read(&file)?);
        }
        archive.0.extend(read(&self.settings_file()).ok().map(|bytes| (SETTINGS.to_owned(), bytes)));
        archive.to_zip().map_err(|error| error.to_string())
    }

    /// Adds what a backup holds to what is here. Where the two differ, both are kept.
    pub(crate) fn restore(&self, archive: &Archive) -> Result<String, String> {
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
            items.entry(item).or_default().push((PathBuf::from_iter(&parts[depth..]), bytes));
        }
        let writer = self.lock()?;
        let at = |item: &Path, rest: &Path| if rest == "" { item.to_owned() } else { item.join(rest) };
        let is_here = |item: &Path, files: &[(PathBuf, &[u8])]| {
            files.iter().all(|(rest, bytes)| read(&at(item, rest)).as_deref() == Ok(bytes))
        };
        // Where rules that levels share differ, all the levels come in together, in a folder of their own.
        let has_level = |item: &Path| archive.levels().iter().any(|level| self.data().join(level).starts_with(item));
        let is_among_levels = |item: &Path| item.starts_with(self.levels());
        let clashes = items.iter().any(|(item, files)| {
            is_among_levels(item) && storage().has(item) && !is_here(item, files) && !has_level(item)
        });
        let apart = clashes.then(|| free_beside(&self.levels().join("backup")));
        let mut count = 0;
        for (item, files) in items {
            let item = apart
                .as_ref()
                .filter(|_| is_among_levels(&item))
                .map_or(item.clone(), |apart| apart.join(name_of(&item)));
            if is_here(&item, &files) {
                continue;
            }
            let item = free_beside(&item);
            files.iter().try_for_each(|(rest, bytes)| writer.write(&at(&item, rest), bytes))?;
            count += files.len();
        }
        if let Some(bytes) = archive.0.get(SETTINGS) {
            let theirs = Settings::parse(SETTINGS, bytes)?;
            writer.write_settings(&self.read_settings()?.unwrap_or_default().merged(&Settings::default(), &theirs))?;
        }
        Ok(format!("The backup is in: its settings and progress, and {count} of its files, which were new here."))
    }

    /// A browser stores a write only later, and by then another tab may have changed the file. The page then keeps it in
    /// a folder of `conflicts`, as `refused`, with its `path` and the `base` that it was to replace. This merges
    /// each, or makes it a copy, and returns what the player is to be told.
    pub fn settle_conflicts(&self) -> Vec<String> {
        let mut conflicts = storage().list(&self.data().join("conflicts"));
        conflicts.sort();
        let settle = |folder: &PathBuf| {
            let writer = self.lock()?;
            let notice = self.settle(&writer, folder)?;
            files_in(folder).iter().try_for_each(|file| writer.remove(file)).map(|()| notice)
        };
        conflicts.iter().filter_map(|folder| settle(folder).unwrap_or_else(Some)).collect()
    }

    fn settle(&self, writer: &Writer, folder: &Path) -> Result<Option<String>, String> {
        // Another tab may be half-way through removing it.
        let (Ok(path), Ok(refused)) = (read(&folder.join("path")), read(&folder.join("refused"))) else {
            return Ok(None);
        };
        let path = PathBuf::from(String::from_utf8_lossy(&path).as_ref());
        if path == self.settings_file() {
            let base = read(&folder.join("base")).and_then(|base| Settings::parse(SETTINGS, &base)).unwrap_or_default();
            let stored = self.read_settings()?.unwrap_or_default();
            return writer.write_settings(&Settings::parse(SETTINGS, &refused)?.merged(&base, &stored)).map(|()| None);
        }
        if name_of(&path) == LAST_GAME || read(&path).as_ref() == Ok(&refused) {
            return Ok(None);
        }
        let copy = free_beside(&path);
        writer.write(&copy, &refused)?;
        Ok(Some(format!(
            "Two tabs wrote {} at the same moment. Both are kept, one as {}.",
            name_of(&path),
            name_of(&copy)
        )))
    }
}
