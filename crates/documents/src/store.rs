//! The player's folders, and writing in them under a lock.

use std::any::Any;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ironwill_sim::storage;
use xxhash_rust::xxh3::xxh3_64;

use crate::Fate;

/// How many folders deep files are looked for. Links can lead round in a circle.
const DEEPEST: usize = 8;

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
    /// Why that is not the file that it was meant for.
    pub why_a_copy: Option<&'static str>,
}

impl Store {
    /// `config` holds the settings, and `data` all the rest.
    pub fn new(data: &Path, config: &Path) -> Self {
        Self { data: data.to_owned(), config: config.to_owned() }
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

    /// Waits for other windows to finish writing. It must not be called while the result of another call is alive.
    pub(crate) fn lock(&self) -> Result<Writer<'_>, String> {
        let lock = storage().lock(&self.data.join(".lock")).map_err(cannot("write in", &self.data))?;
        Ok(Writer { store: self, _lock: lock })
    }

    /// Writes a file that is the player's to take away, under a name that is free in `folder`.
    pub fn hand_over(&self, folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = free_beside(&folder.join(name));
        storage().write(&path, bytes).map_err(cannot("write", &path))?;
        Ok(path)
    }
}

/// The right to write, which one window has at a time.
pub(crate) struct Writer<'a> {
    pub store: &'a Store,
    _lock: Box<dyn Any>,
}

impl Writer<'_> {
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        storage().write(path, bytes).map_err(cannot("write", path))
    }

    /// The folders that it leaves empty go too.
    pub fn remove(&self, path: &Path) -> Result<(), String> {
        storage().remove(path).map_err(cannot("remove", path))?;
        let is_own = |folder: &&Path| folder.parent().is_some_and(|parent| parent != self.store.data);
        for folder in path.ancestors().skip(1).take_while(is_own).filter(|folder| folder.starts_with(&self.store.data))
        {
            if storage().remove(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// A file that is written again and again without being asked for, by one document.
#[derive(Debug)]
pub(crate) struct Autosave {
    pub path: PathBuf,
    version: u64,
    /// Whether this document wrote that version. One that it only read may be all that is left of another's work.
    is_own: bool,
}

impl Autosave {
    pub fn read_as(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.to_owned(), version: xxh3_64(bytes), is_own: false }
    }

    pub fn is_intact(&self) -> bool {
        version_at(&self.path) == Some(self.version)
    }

    /// Writes over the `held` file if that is intact, and else at `fresh`. True if another window had changed it.
    pub fn write(
        held: &mut Option<Self>,
        writer: &Writer,
        bytes: &[u8],
        fresh: impl FnOnce() -> PathBuf,
    ) -> Result<bool, String> {
        let intact = held.as_ref().filter(|held| held.is_intact());
        let is_taken = intact.is_none() && held.as_ref().is_some_and(|held| storage().has(&held.path));
        if let Some(read) = intact.filter(|held| !held.is_own) {
            writer.copy_to_bin(&read.path, Fate::Replaced)?;
        }
        let path = intact.map_or_else(fresh, |held| held.path.clone());
        writer.write(&path, bytes)?;
        *held = Some(Self { path, version: xxh3_64(bytes), is_own: true });
        Ok(is_taken)
    }

    /// Moves it to the bin, unless another window has changed it.
    pub fn retire(&self, writer: &Writer, fate: Fate) -> Result<(), String> {
        if self.is_intact() { writer.move_to_bin(&self.path, fate) } else { Ok(()) }
    }

    /// Removes it, now that what its document holds is saved elsewhere.
    pub fn discard(&self, writer: &Writer) -> Result<(), String> {
        if self.is_own && self.is_intact() { writer.remove(&self.path) } else { self.retire(writer, Fate::Replaced) }
    }
}

pub(crate) fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {verb} {}: {}", path.display(), error.kind())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    storage().open(path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(cannot("read", path))?;
    Ok(bytes)
}

/// A version is a hash of the contents, since two writes can fall within one tick of a file system's clock.
pub(crate) fn version_at(path: &Path) -> Option<u64> {
    read(path).ok().map(|bytes| xxh3_64(&bytes))
}

/// The files in a folder and in those below it, hidden files and Git's aside.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut unlisted = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = unlisted.pop() {
        for path in storage().list(&folder) {
            if storage().is_file(&path) {
                files.extend(Some(path).filter(|path| !name_of(path).starts_with('.')));
            } else if depth < DEEPEST && name_of(&path) != ".git" {
                unlisted.push((path, depth + 1));
            }
        }
    }
    files.sort();
    files
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The path of `file` from `folder`, as an archive has it.
pub(crate) fn path_within(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}

/// The first of the paths that `numbered` gives for 1, 2 and so on at which there is nothing yet.
pub(crate) fn first_free(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !storage().has(path)).unwrap_or_default()
}

/// `path` if that is free, and else one beside it with the same ending.
pub(crate) fn free_beside(path: &Path) -> PathBuf {
    first_free(|number| match number {
        1 => path.to_owned(),
        _ => path.with_file_name(format!("copy-{}-{}", number - 1, name_of(path))),
    })
}

/// A title as part of a file's name.
pub(crate) fn stem(title: &str) -> String {
    let letters = title.to_lowercase();
    let stem =
        String::from_iter(letters.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }));
    if stem.is_empty() { "level".to_owned() } else { stem }
}
