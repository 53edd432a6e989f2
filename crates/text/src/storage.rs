//! Where files are kept: on the disk, unless the program has given another place, as it does in a
//! browser.

use std::any::Any;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::WholeFile;

static CHOSEN: OnceLock<&dyn Storage> = OnceLock::new();

/// A place for files. Levels, rules and stored games are all read from [`storage`].
pub trait Storage: Send + Sync {
    /// Starts reading a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Writes a file whole or not at all, and makes its folder first.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Removes a file, or a folder that is empty.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Waits until no other process holds the lock at `path`, and holds it until the result is
    /// dropped.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>>;

    /// Whether there is a plain file there.
    fn is_file(&self, path: &Path) -> bool;

    /// Whether there is a folder there.
    fn is_folder(&self, path: &Path) -> bool;

    /// The files and folders in a folder, in any order.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// How long ago a file was written.
    fn age(&self, path: &Path) -> Option<Duration>;

    /// The path with no link and no `..` in it.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// Whether there is a file or a folder there.
    fn has(&self, path: &Path) -> bool {
        self.is_file(path) || self.is_folder(path)
    }
}

/// The place that this process keeps its files in.
pub fn storage() -> &'static dyn Storage {
    CHOSEN.get().copied().unwrap_or(&Disk)
}

/// Has this process keep its files in `storage`, and not on the disk. Only the first call counts.
pub fn use_storage(storage: &'static dyn Storage) {
    CHOSEN.get_or_init(|| storage);
}

struct Disk;

impl Storage for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        WholeFile::write_to(path, bytes)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            std::fs::remove_dir(path)
        } else {
            std::fs::remove_file(path)
        }
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = std::fs::File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path)?;
        file.lock()?;
        Ok(Box::new(file))
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect()
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        Some(
            path.metadata()
                .ok()?
                .modified()
                .ok()?
                .elapsed()
                .unwrap_or_default(),
        )
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    /// Pipes and devices too.
    fn has(&self, path: &Path) -> bool {
        path.exists()
    }
}
