//! Has every read of a file that is open in the editor give the editor's text. The loader then sees
//! unsaved includes without knowing of editors.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ironwill_text::{Storage, storage, use_storage};

static TEXTS: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

fn texts() -> MutexGuard<'static, BTreeMap<PathBuf, String>> {
    TEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn install() {
    use_storage(Box::leak(Box::new(WithUnsaved(storage()))));
}

/// Gives the file at the [`real`] `path` this text, or with `None` that of the disk. Returns what it had.
pub(crate) fn set(path: &Path, text: Option<String>) -> Option<String> {
    match text {
        Some(text) => texts().insert(path.to_owned(), text),
        None => texts().remove(path),
    }
}

/// The path by which a file is known, even if it has never been saved. A link to a file stays one,
/// since its includes are looked for beside it.
pub(crate) fn real(path: &Path) -> PathBuf {
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_its_folder().unwrap_or_else(|| path.to_owned())
}

/// The editor's text of the file at `path`, by whichever link that has it open.
fn text_of(path: &Path) -> Option<String> {
    let texts = texts();
    let behind_link = || {
        let file = path.canonicalize().ok()?;
        let mut others = texts.iter();
        others
            .find(|(other, _)| other.canonicalize().is_ok_and(|other| other == file))
            .map(|(_, text)| text)
    };
    texts.get(&real(path)).or_else(behind_link).cloned()
}

struct WithUnsaved(&'static dyn Storage);

impl Storage for WithUnsaved {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        match text_of(path) {
            Some(text) => Ok(Box::new(Cursor::new(text))),
            None => self.0.open(path),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.is_file(path) || texts().contains_key(&real(path))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.0
            .real_path(path)
            .or_else(|| self.has(path).then(|| real(path)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.0.write(path, bytes)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.0.remove(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        self.0.lock(path)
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
}
