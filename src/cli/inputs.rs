//! Keeps an output from overwriting an input or another output, by logging every file that a
//! command opens.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ironwill_text::{Storage, storage, use_storage};

use super::Failure;

static FILES: Mutex<FileLog> = Mutex::new(FileLog {
    read: BTreeSet::new(),
    written: BTreeSet::new(),
});

/// The files that are read and written, by their canonical paths.
struct FileLog {
    read: BTreeSet<PathBuf>,
    written: BTreeSet<PathBuf>,
}

fn files() -> MutexGuard<'static, FileLog> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The path with no link and no `..` in it, as far as it exists.
fn canonical(path: &Path) -> PathBuf {
    let in_its_folder = || {
        Some(
            std::path::absolute(path)
                .ok()?
                .parent()?
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    path.canonicalize()
        .ok()
        .or_else(in_its_folder)
        .unwrap_or_else(|| path.to_owned())
}

/// Starts logging each file that is read.
pub(super) fn log_reads() {
    use_storage(Box::leak(Box::new(LoggingStorage(storage()))));
}

/// Reserves `path` for an output. Call this after all inputs have been read, and before anything is
/// written.
pub(super) fn reserve(path: &Path) -> Result<(), Failure> {
    // Writing to a pipe or a device overwrites nothing.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    let mut files = files();
    let cause = if files.read.contains(&canonical(path)) {
        "is read by this command"
    } else if !files.written.insert(canonical(path)) {
        "is named twice"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(format!(
        "{} {cause}, and would be overwritten; use another name",
        path.display()
    )))
}

/// Lets `output` overwrite `input`, if they are the same file.
pub(super) fn allow_in_place(input: &Path, output: &Path) {
    if canonical(input) == canonical(output) {
        files().read.remove(&canonical(input));
    }
}

struct LoggingStorage(&'static dyn Storage);

impl Storage for LoggingStorage {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let file = self.0.open(path)?;
        files().read.insert(canonical(path));
        Ok(file)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.0.write(path, bytes)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.0.remove(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn std::any::Any>> {
        self.0.lock(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.list(folder)
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        self.0.age(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.0.real_path(path)
    }

    fn has(&self, path: &Path) -> bool {
        self.0.has(path)
    }
}
