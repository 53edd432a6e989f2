//! The player's folders, and writing in them under a lock.

use std::any::Any;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ironwill_text::storage;
use xxhash_rust::xxh3::xxh3_64;

use crate::BinReason;

/// How many folders deep files are looked for. The limit is needed because symbolic links can form
/// a cycle.
const MAX_DEPTH: usize = 8;

/// Where a player's files are. Any number of windows or tabs can share them.
#[derive(Clone, Debug, Default)]
pub struct Store {
    data: PathBuf,
    config: PathBuf,
}

/// Where something has been saved.
#[derive(Debug, PartialEq)]
pub struct Saved {
    /// The file.
    pub path: PathBuf,
    /// Why a copy was written instead of the intended file, if one was.
    pub copy_reason: Option<&'static str>,
}

impl Store {
    /// `config` holds the settings, and `data` all the rest.
    pub fn new(data: &Path, config: &Path) -> Self {
        Self {
            data: data.to_owned(),
            config: config.to_owned(),
        }
    }

    /// The folder that holds all but the settings.
    pub fn data(&self) -> &Path {
        &self.data
    }

    /// The folder of the player's levels.
    pub fn levels(&self) -> PathBuf {
        self.data.join("levels")
    }

    pub(crate) fn drafts(&self) -> PathBuf {
        self.data.join("drafts")
    }

    pub(crate) fn saves(&self) -> PathBuf {
        self.data.join("saves")
    }

    pub(crate) fn replays(&self) -> PathBuf {
        self.data.join("replays")
    }

    pub(crate) fn bin(&self) -> PathBuf {
        self.data.join("bin")
    }

    pub(crate) fn settings_file(&self) -> PathBuf {
        self.config.join("settings.ron")
    }

    /// Takes the write lock, waiting for other windows. Do not call this while another `Writer` is
    /// alive.
    pub(crate) fn lock(&self) -> Result<Writer<'_>, String> {
        let lock = storage()
            .lock(&self.data.join(".lock"))
            .map_err(io_error("write in", &self.data))?;
        Ok(Writer {
            store: self,
            _lock: lock,
        })
    }

    /// Writes an exported file for the player, under a name that is unused in `folder`.
    pub fn write_export(&self, folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = unique_path(&folder.join(name));
        storage()
            .write(&path, bytes)
            .map_err(io_error("write", &path))?;
        Ok(path)
    }
}

/// A guard on the write lock, which one window holds at a time.
pub(crate) struct Writer<'a> {
    pub store: &'a Store,
    _lock: Box<dyn Any>,
}

impl Writer<'_> {
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        storage()
            .write(path, bytes)
            .map_err(io_error("write", path))
    }

    /// Removes a file, and any folders that this leaves empty.
    pub fn remove(&self, path: &Path) -> Result<(), String> {
        storage().remove(path).map_err(io_error("remove", path))?;
        let is_own = |folder: &&Path| {
            folder
                .parent()
                .is_some_and(|parent| parent != self.store.data)
        };
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(is_own)
            .filter(|folder| folder.starts_with(&self.store.data))
        {
            if storage().remove(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// A file that one document writes repeatedly and automatically.
#[derive(Debug)]
pub(crate) struct Autosave {
    pub path: PathBuf,
    version: u64,
    /// Whether this document wrote that version. A version that it only read may be the last copy
    /// of another's work.
    is_own: bool,
}

impl Autosave {
    pub fn from_existing(path: &Path, bytes: &[u8]) -> Self {
        Self {
            path: path.to_owned(),
            version: xxh3_64(bytes),
            is_own: false,
        }
    }

    /// Whether the file still has the version that this document last read or wrote.
    pub fn is_intact(&self) -> bool {
        version_at(&self.path) == Some(self.version)
    }

    /// Overwrites the `current` file if it is intact, and otherwise writes to `new_path`. Returns
    /// true if another window had changed the current file.
    pub fn write(
        current: &mut Option<Self>,
        writer: &Writer,
        bytes: &[u8],
        new_path: impl FnOnce() -> PathBuf,
    ) -> Result<bool, String> {
        let intact = current.as_ref().filter(|current| current.is_intact());
        let was_changed = intact.is_none()
            && current
                .as_ref()
                .is_some_and(|current| storage().has(&current.path));
        if let Some(read) = intact.filter(|current| !current.is_own) {
            writer.copy_to_bin(&read.path, BinReason::Replaced)?;
        }
        let path = intact.map_or_else(new_path, |current| current.path.clone());
        writer.write(&path, bytes)?;
        *current = Some(Self {
            path,
            version: xxh3_64(bytes),
            is_own: true,
        });
        Ok(was_changed)
    }

    /// Moves the file to the bin, unless another window has changed it.
    pub fn move_to_bin_if_intact(
        &self,
        writer: &Writer,
        bin_reason: BinReason,
    ) -> Result<(), String> {
        if self.is_intact() {
            writer.move_to_bin(&self.path, bin_reason)
        } else {
            Ok(())
        }
    }

    /// Removes the file once its document is saved elsewhere. A version that the document did not
    /// write goes to the bin.
    pub fn discard(&self, writer: &Writer) -> Result<(), String> {
        if self.is_own && self.is_intact() {
            writer.remove(&self.path)
        } else {
            self.move_to_bin_if_intact(writer, BinReason::Replaced)
        }
    }
}

pub(crate) fn io_error(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {verb} {}: {}", path.display(), error.kind())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    storage()
        .open(path)
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(io_error("read", path))?;
    Ok(bytes)
}

/// A version is a hash of the contents, since two writes can fall within one tick of a file
/// system's clock.
pub(crate) fn version_at(path: &Path) -> Option<u64> {
    read(path).ok().map(|bytes| xxh3_64(&bytes))
}

/// The files in a folder and its subfolders, except hidden files and Git's.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut unlisted = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = unlisted.pop() {
        for path in storage().list(&folder) {
            if storage().is_file(&path) {
                files.extend(Some(path).filter(|path| !name_of(path).starts_with('.')));
            } else if depth < MAX_DEPTH && name_of(&path) != ".git" {
                unlisted.push((path, depth + 1));
            }
        }
    }
    files.sort();
    files
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The path of `file` relative to `folder`, in the form that an archive uses.
pub(crate) fn path_within(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}

/// The first unused path among those that `numbered` gives for 1, 2 and so on.
pub(crate) fn first_unused_path(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..)
        .map(numbered)
        .find(|path| !storage().has(path))
        .unwrap_or_default()
}

/// Returns `path` if it is unused, and otherwise an unused path in the same folder with the same
/// extension.
pub(crate) fn unique_path(path: &Path) -> PathBuf {
    first_unused_path(|number| match number {
        1 => path.to_owned(),
        _ => path.with_file_name(format!("copy-{}-{}", number - 1, name_of(path))),
    })
}

/// Turns a title into part of a file name.
pub(crate) fn slug(title: &str) -> String {
    let letters = title.to_lowercase();
    let slug = String::from_iter(letters.chars().take(60).map(|letter| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '_'
        }
    }));
    if slug.is_empty() {
        "level".to_owned()
    } else {
        slug
    }
}
