//! A level bundled with all the files that it includes, to be written as a folder or as a zip.

use std::path::{Component, Path, PathBuf};

use ironwill_level::Files;
use ironwill_text::{Archive, Source, storage};

use crate::BinReason;
use crate::store::{Writer, first_unused_path, name_of, slug};

pub(crate) struct LevelBundle {
    slug: String,
    archive: Archive,
    /// The level's own path in the archive.
    level: String,
    /// Files that are included by an absolute path, and so cannot be moved.
    fixed: Vec<(String, Source)>,
}

/// Splits a path into its number of leading `../` and the rest. Returns `None` if it is absolute.
fn split(path: &str) -> Option<(usize, &str)> {
    let rest = path.trim_start_matches("../");
    let is_inside = Path::new(rest)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    is_inside.then_some(((path.len() - rest.len()) / 3, rest))
}

impl LevelBundle {
    /// The level is nested deep enough that no `../` leads out of the bundle, since the paths are
    /// untrusted.
    pub fn of(files: &Files, title: &str) -> Self {
        let depth = files
            .others
            .keys()
            .filter_map(|path| Some(split(path)?.0))
            .max()
            .unwrap_or(0);
        let mut archive = Archive::default();
        let mut fixed = Vec::new();
        for (path, source) in &files.others {
            match split(path) {
                Some((up, rest)) => drop(
                    archive
                        .0
                        .insert("level/".repeat(depth - up) + rest, source.text().into()),
                ),
                None => fixed.push((path.clone(), source.clone())),
            }
        }
        let slug = slug(title);
        let mut names = (0..).map(|clashes| {
            format!(
                "{}{slug}{}.ron",
                "level/".repeat(depth),
                "_".repeat(clashes)
            )
        });
        let level = names
            .find(|name| archive.0.keys().all(|other| other.to_lowercase() != *name))
            .unwrap_or_default();
        archive.0.insert(level.clone(), files.level.text().into());
        Self {
            slug,
            archive,
            level,
            fixed,
        }
    }

    fn cannot_move(path: &str) -> String {
        format!(
            "the level names {path} by its absolute path; give the path from the level's folder"
        )
    }

    /// Writes the bundle into a new folder among the player's levels, and returns the path of the
    /// level.
    pub fn write_copy(&self, writer: &Writer) -> Result<PathBuf, String> {
        if let Some((path, _)) = self
            .fixed
            .iter()
            .find(|(path, source)| !file_matches(Path::new(path), source))
        {
            return Err(Self::cannot_move(path));
        }
        let folder = first_unused_path(|number| {
            writer
                .store
                .levels()
                .join(format!("{}-{number}", self.slug))
        });
        // The level comes last, so that it is never listed without its files.
        let mut files = Vec::from_iter(&self.archive.0);
        files.sort_by_key(|(path, _)| **path == self.level);
        for (path, bytes) in files {
            writer.write(&folder.join(path), bytes)?;
        }
        Ok(folder.join(&self.level))
    }

    pub fn put_in_bin(mut self, writer: &Writer, bin_reason: BinReason) -> Result<(), String> {
        for (number, (path, source)) in std::mem::take(&mut self.fixed).into_iter().enumerate() {
            self.archive.0.insert(
                format!("elsewhere/{number}/{}", name_of(Path::new(&path))),
                source.text().into(),
            );
        }
        let (name, zip) = self.to_zip()?;
        writer.put_in_bin(&name, &zip, bin_reason)
    }

    /// A name for the zip, and its bytes.
    pub fn to_zip(&self) -> Result<(String, Vec<u8>), String> {
        if let Some((path, _)) = self.fixed.first() {
            return Err(Self::cannot_move(path));
        }
        Ok((
            format!("{}.zip", self.slug),
            self.archive.to_zip().map_err(|error| error.to_string())?,
        ))
    }
}

/// Whether the file at `path` has the text of `source`.
pub(crate) fn file_matches(path: &Path, source: &Source) -> bool {
    storage().is_file(path) && Source::read(path).is_ok_and(|kept| kept.text() == source.text())
}

/// Whether the stored level at `path`, and all that it includes, matches `files`.
pub(crate) fn is_stored_at(path: &Path, files: &Files) -> bool {
    file_matches(path, &files.level)
        && files
            .others
            .iter()
            .all(|(name, source)| file_matches(&path.with_file_name(name), source))
}
