//! No output takes the place of an input, or of another output. Every file that a command reads is noted as it is opened.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ironwill_sim::{Storage, storage, use_storage};

use super::Failure;

static FILES: Mutex<Files> = Mutex::new(Files { read: BTreeSet::new(), written: BTreeSet::new() });

/// By their real paths.
struct Files {
    read: BTreeSet<PathBuf>,
    written: BTreeSet<PathBuf>,
}

fn files() -> MutexGuard<'static, Files> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The path with no link and no `..` in it, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let in_its_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

/// From now on, notes each file that is read.
pub(super) fn watch() {
    use_storage(Box::leak(Box::new(Watched(storage()))));
}

/// Takes `path` for an output. Call it once all inputs have been read, and before anything is written.
pub(super) fn reserve(path: &Path) -> Result<(), Failure> {
    // A pipe or a device has nothing to lose.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    let mut files = files();
    let cause = if files.read.contains(&real(path)) {
        "is read by this command"
    } else if !files.written.insert(real(path)) {
        "is named twice"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(format!("{} {cause}, and would be overwritten; use another name", path.display())))
}

/// Lets `output` take the place of `input`, if they are one file.
pub(super) fn allow_in_place(input: &Path, output: &Path) {
    if real(input) == real(output) {
        files().read.remove(&real(input));
    }
}

struct Watched(&'static dyn Storage);

impl Storage for Watched {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let file = self.0.open(path)?;
        files().read.insert(real(path));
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
