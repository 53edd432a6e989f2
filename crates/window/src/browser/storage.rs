//! The browser's file storage. A folder exists for as long as a file is in it.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use ironwill_text::Storage;

use crate::page;

pub(super) struct PageStorage;

fn normalised(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => normalised.push(name),
            Component::ParentDir => drop(normalised.pop()),
            _ => {}
        }
    }
    normalised
}

fn key(path: &Path) -> String {
    normalised(path).to_string_lossy().into_owned()
}

impl Storage for PageStorage {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(
            page::read(&key(path)).ok_or(io::ErrorKind::NotFound)?,
        )))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        page::write(&key(path), bytes);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if page::remove(&key(path)) {
            Ok(())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    /// A tab cannot wait for a lock. The page compares versions again as it stores, and keeps a
    /// conflicting write separately.
    fn lock(&self, _: &Path) -> io::Result<Box<dyn std::any::Any>> {
        Ok(Box::new(()))
    }

    fn is_file(&self, path: &Path) -> bool {
        self.age(path).is_some()
    }

    fn is_folder(&self, path: &Path) -> bool {
        !self.list(path).is_empty()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = normalised(folder);
        let entry = |path: String| {
            Some(
                folder.join(
                    Path::new(&path)
                        .strip_prefix(&folder)
                        .ok()?
                        .components()
                        .next()?,
                ),
            )
        };
        BTreeSet::from_iter(page::paths_in(&key(&folder)).into_iter().filter_map(entry))
            .into_iter()
            .collect()
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        page::age(&key(path))
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(normalised(path))
    }
}
